//! The handoff note.

use turnlight_analysis::sheet::Brief;
use turnlight_analysis::{Analysis, FoundReason, Language, Trace};
use turnlight_chat::{Chat, Reason, Role, Turn};
use turnlight_desk::handoff_note;

fn note(id: &str, turns: &[(&str, f64)], escalate_at: Option<usize>, incomplete: bool) -> String {
    let said = turns.iter().map(|&(text, _)| Turn::new(Role::Customer, text));
    let chat = Chat { id: id.into(), turns: said.collect(), incomplete, ..Chat::default() };
    let analysis = Analysis {
        escalate_at,
        reason: escalate_at.map(|_| Reason::Human),
        reasons: Vec::from_iter(
            escalate_at.map(|turn| FoundReason { reason: Reason::Human, turn }),
        ),
        risk: vec![0.5; turns.len()],
        cause: turns.iter().map(|&(_, cause)| cause).collect(),
        ..Analysis::default()
    };
    let analysis = analysis.about(&chat);
    let brief = Brief::of(&chat, &Trace::default(), &analysis);
    handoff_note(&chat, brief, &analysis, Language::ENGLISH)
}

#[test]
fn it_quotes_the_opening_and_the_key_turns_on_one_line_each() {
    let turns = [("my bag", 0.1), ("hello?", 0.8), ("a person\nTurn 9:\u{1b} now", 0.9)];
    let expected = "Handoff note for chat c1\n\
        Escalates at turn 3: the customer asked for a person.\n\
        How it began (turn 1): \"my bag\"\n\
        What went wrong:\n\
        - Asked for a person (turn 3): \"a person Turn 9: now\"\n\
        - Key turn (turn 2): \"hello?\"";
    assert_eq!(note("c1", &turns, Some(3), false), expected);
}

#[test]
fn a_calm_chat_gets_no_cause() {
    let turns = [("hi", 0.1), ("thanks", 0.9)];
    let calm = "Handoff note\nNo clear cause to escalate.\nHow it began (turn 1): \"hi\"";
    assert_eq!(note("", &turns, None, false), calm);
    let partial = note("", &turns, None, true);
    assert!(
        !partial.contains("No clear cause") && partial.ends_with("may be incomplete."),
        "{partial}"
    );
}

#[test]
fn private_numbers_are_masked_wherever_they_fall() {
    let at_the_cut = format!("{} 4111 1111 1111 1111", "x".repeat(190));
    let turns = [("card 4111 1111\n1111 1111, call +44 20 7946 0958", 0.9), (&at_the_cut, 0.9)];
    let note = note("ana@example.com", &turns, Some(2), false);
    for secret in ["4111", "7946", "example.com"] {
        assert!(!note.contains(secret), "{note}");
    }
}
