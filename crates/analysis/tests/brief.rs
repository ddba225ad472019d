//! The brief and a team's rules, on traces that are written out.

use proptest::prelude::*;
use turnlight_analysis::sheet::{Brief, Sheet};
use turnlight_analysis::{Evidence, Language, Policy, Step, Thresholds, Trace, Word};
use turnlight_chat::{Chat, Reason, Role, Signal, Turn};
use turnlight_mask::ChatMask;

/// A turn, the reply to it, and the signals of the two. A `|` marks where the evidence begins.
type Line<'a> = (&'a str, &'a str, &'a [Signal]);

const VIP: &str = r#"[{"name": "VIP", "phrases": ["platinum plan", "avocat", "Straße", "can't"]}]"#;

/// The chat escalates for the first reason that a customer's signal shows.
fn scored(lines: &[Line]) -> (Chat, Trace) {
    let (mut chat, mut trace) = (Chat::default(), Trace::default());
    for &(marked, reply, signals) in lines {
        let (start, text) = (marked.find('|').unwrap_or(0), marked.replacen('|', "", 1));
        let evidence = |&signal: &Signal| {
            let sentence = if signal.is_of_replies() { 0..reply.len() } else { start..text.len() };
            Evidence { signal, probability: 0.9, sentence }
        };
        let is_shown =
            |reason: &Reason| *reason != Reason::Stuck && signals.contains(&reason.shown_by().0);
        let reason = Reason::ALL.into_iter().find(is_shown);
        let mut step =
            Step { reason, risk: if reason.is_some() { 0.9 } else { 0.1 }, ..Step::default() };
        step.evidence = signals.iter().map(evidence).collect();
        step.reading
            .words
            .extend(text.find("HUMAN").map(|at| Word { bytes: at..at + 5, weight: 1.0 }));
        for sentence in text.split_inclusive(['.', '?']) {
            let start = step.reading.sentences.last().map_or(0, |last| last.end);
            step.reading.sentences.push(start..start + sentence.len());
        }
        trace.push(step).unwrap();
        chat.turns.push(Turn::new(Role::Customer, text));
        chat.turns.extend((!reply.is_empty()).then(|| Turn::new(Role::Bot, reply)));
    }
    (chat, trace)
}

fn own_thresholds() -> Thresholds {
    serde_json::from_str(r#"{"risk": 0.5, "tau_a": 0.18, "tau_c": 1, "tau_v": 1}"#).unwrap()
}

/// The verdict and the masked brief.
fn told(lines: &[Line], rules: Option<&str>) -> String {
    let (chat, trace) = scored(lines);
    let analysis = Policy::new(None, rules).unwrap().analyse(&chat, &trace, &own_thresholds());
    let Sheet { verdict, mut brief, .. } = Sheet::of_chat(&chat, &trace, &analysis, None);
    brief.mask(&chat, &ChatMask::of(&chat));
    [vec![verdict.in_language(Language::ENGLISH)], brief.lines(Language::ENGLISH)]
        .concat()
        .join("\n")
}

#[test]
fn it_quotes_a_request_in_pieces_and_every_reason_with_the_gravest_first() {
    let lines: [Line; 5] = [
        ("hi", "", &[]),
        ("I want a refund", "", &[Signal::Need]),
        ("for the blender", "We open at nine.", &[Signal::Fail]),
        ("are you even\nreading these", "Pardon?", &[Signal::Anger]),
        ("a person, or I leave", "", &[Signal::Human, Signal::Quit]),
    ];
    let expected = r#"Escalates at turn 4: the customer is angry. Turn 5: asked for a person.
What they want:
- turn 2: "I want a refund"
- turn 3: "for the blender"
What went wrong:
- Asked for a person · Is about to leave (turn 5): "a person, or I leave"
- Is angry (turn 4): "are you even reading these"
  Failed reply (turn 3): "We open at nine.""#;
    assert_eq!(told(&lines, None), expected);
}

#[test]
fn urgent_leads_whenever_it_comes() {
    let lines: [Line; 2] =
        [("useless", "", &[Signal::Anger]), ("I smell gas", "", &[Signal::Urgent])];
    let verdict = "Urgent: the customer may be at risk (turn 2). Escalates at turn 1.";
    assert_eq!(told(&lines, None).lines().next(), Some(verdict));
}

#[test]
fn a_protest_is_not_what_they_want() {
    let lines: [Line; 4] = [
        ("hi", "", &[]),
        ("I returned the boots", "", &[]),
        ("no refund yet", "", &[Signal::Need]),
        ("are you even reading these", "Pardon?", &[Signal::Anger, Signal::Waiting]),
    ];
    let told = told(&lines, None);
    let wants = "- turn 2: \"I returned the boots\"\n- turn 3: \"no refund yet\"\nWhat went wrong";
    assert!(told.contains(wants), "{told}");
}

#[test]
fn an_urgent_message_is_quoted_for_what_it_is_about_and_not_its_afterthought() {
    let text = format!("It is about my lamp. |It caught fire. {}", "I have the box. ".repeat(6));
    let told = told(&[(&text, "", &[Signal::Need, Signal::Urgent])], None);
    assert!(told.contains("What they want (turn 1): \"It is about my lamp. …\""), "{told}");
}

#[test]
fn a_long_message_is_quoted_at_its_request() {
    let story = "We moved house in the spring and it has been a long year. ".repeat(5);
    let request = "Could you send the last three invoices to my new address?";
    let told = told(&[(&format!("{story}{request} {story}"), "", &[Signal::Need])], None);
    assert!(told.contains(request) && !told.contains("spring"), "{told}");
}

#[test]
fn a_reply_is_quoted_once_under_what_it_provoked() {
    let lines: [Line; 3] = [
        ("where is my bag", "Pardon?", &[Signal::Need, Signal::Fail]),
        ("useless", "Pardon?", &[Signal::Anger, Signal::Fail]),
        ("I am off", "Goodbye!", &[Signal::Quit]),
    ];
    let expected = r#"- Is about to leave (turn 3): "I am off"
- Is angry · Is stuck with the bot (turn 2): "useless"
  Failed reply, sent 2 times (turn 1): "Pardon?""#;
    let told = told(&lines, None);
    assert!(told.ends_with(expected), "{told}");
}

#[test]
fn a_long_message_is_cut_around_the_words_that_matter() {
    let padding = "and so on ".repeat(60);
    for text in [format!("{padding}. |Get me a HUMAN."), format!("{padding} a HUMAN {padding}")] {
        let told = told(&[(&text, "", &[Signal::Human])], None);
        let finding = told.lines().last().unwrap();
        assert!(
            finding.contains("\"…") && finding.contains("a HUMAN") && finding.len() < 260,
            "{told}"
        );
    }
}

#[test]
fn a_rule_matches_whole_words_in_any_case() {
    for text in ["my PLATINUM\n plan!", "l’avocat", "STRASSE", "I can’t", "ok.Avocat"] {
        let told = told(&[(text, "", &[])], Some(VIP));
        assert!(told.starts_with("Escalates at turn 1 by the rule “VIP”."), "{told}");
    }
    for text in ["platinum planet", "avocats", "platinum. Plan", "I can"] {
        assert!(told(&[(text, "platinum plan", &[])], Some(VIP)).starts_with("No clear"), "{text}");
    }
}

#[test]
fn a_rule_never_passes_for_the_model() {
    let (chat, trace) = scored(&[("platinum plan", "", &[]), ("useless", "", &[Signal::Anger])]);
    let analyse = |threshold| {
        Policy::new(threshold, Some(VIP)).unwrap().analyse(&chat, &trace, &own_thresholds())
    };
    let (both, alone) = (analyse(None), analyse(Some(0.95)));
    assert_eq!((both.escalate_at, both.reason, both.reasons.len()), (Some(1), None, 1));
    assert!(alone.escalate && alone.reasons.is_empty() && (1.0..2.0).contains(&alone.priority));
    let findings = Brief::of(&chat, &trace, &both).findings;
    let labels: Vec<_> = findings.iter().map(|finding| finding.label(Language::ENGLISH)).collect();
    assert_eq!(labels, ["Is angry", "Rule “VIP”"]);
}

#[test]
fn a_policy_that_could_not_work_is_refused() {
    for threshold in ["", "NaN", "-0.1", "70", "high"] {
        assert!(Policy::parse_threshold(threshold).is_err(), "{threshold}");
    }
    for rule in [
        r#"{"name": "a"}"#,
        r#"{"name": "a", "phrases": [" "]}"#,
        r#"{"name": "", "phrases": ["a"]}"#,
    ] {
        assert!(Policy::new(None, Some(&format!("[{rule}]"))).is_err(), "{rule}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn no_cut_shows_part_of_a_card(before in "[xé👍 ]{0,300}", between in "[xé👍 ]{60,120}") {
        let text = format!("{before} avocat HUMAN {between} 4111 1111 1111 1111 {before}");
        let told = told(&[(&text, &text, &[Signal::Human, Signal::Need, Signal::Fail])], Some(VIP));
        prop_assert!(!told.contains("11") && told.contains("HUMAN"), "{}", told);
    }
}
