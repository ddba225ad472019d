//! The rows and words that every view draws.

use turnlight_analysis::shade::Column;
use turnlight_analysis::sheet::{self, RowKind, Sheet};
use turnlight_analysis::{Analysis, Language, Phrase, Trace};
use turnlight_chat::{Chat, Role, Turn};

/// A letter for each message: `c`ustomer, `b`ot or `a`gent, and `t` for the bot handing over.
fn chat(speakers: &str) -> Chat {
    let turn = |speaker| match speaker {
        'c' => Turn::new(Role::Customer, "hi"),
        'b' => Turn::new(Role::Bot, "Pardon?"),
        't' => Turn::new(Role::Bot, "Transferring you."),
        _ => Turn::new(Role::Agent, "Hello"),
    };
    Chat { turns: speakers.chars().map(turn).collect(), ..Chat::default() }
}

fn calm(turns: usize) -> Analysis {
    Analysis { risk: vec![0.1; turns], ..Analysis::default() }
}

fn sheet_of(chat: &Chat, analysis: Analysis) -> Sheet {
    Sheet::of_chat(chat, &Trace::default(), &analysis.about(chat), None)
}

fn in_words(sheet: &Sheet) -> String {
    let notices = sheet.notices.iter().map(|notice| format!(" {}", notice.in_words()));
    sheet.verdict.in_language(Language::ENGLISH) + &notices.collect::<String>()
}

#[test]
fn only_a_chat_that_was_read_whole_is_called_calm() {
    let said = |chat: &Chat| in_words(&sheet_of(chat, calm(chat.scored_texts().count())));
    for whole in ["cbc", "cbca", "cacb", "cbabc"] {
        assert_eq!(said(&chat(whole)), "No clear cause to escalate.", "{whole}");
    }
    assert_eq!(said(&chat("b")), "No customer turns yet.");
    assert_eq!(
        said(&chat("ctcac")),
        "No cause found before the handoff. 2 customer messages after the handoff were not judged."
    );
    let escalated = Analysis { escalate: true, escalate_at: Some(1), ..calm(1) };
    assert_eq!(in_words(&sheet_of(&chat("ctcac"), escalated)), "Escalates at turn 1.");
    for (partial, because) in [
        (said(&chat("caca")), "If the agent is your bot"),
        (said(&Chat { incomplete: true, ..chat("c") }), "may be incomplete"),
        (said(&Chat { handoff_at: Some(0), ..chat("c") }), "Nothing in this chat was judged"),
        (in_words(&sheet_of(&chat("cbc"), calm(1))), "up to turn 1"),
        (
            in_words(&sheet_of(&chat("c"), Analysis { unreadable: vec![1], ..calm(1) })),
            "cannot read",
        ),
    ] {
        assert!(partial.contains(because) && !partial.contains("No clear cause"), "{partial}");
    }
}

#[test]
fn rows_mark_where_the_chat_changed_hands() {
    let rows = sheet_of(&chat("ctcacabc"), calm(2)).rows;
    let shown: Vec<_> = (rows.iter())
        .map(|row| match (row.kind, row.remarks.first()) {
            (_, Some(remark)) => remark.in_language(Language::ENGLISH),
            (RowKind::Divider(phrase), _) => Language::ENGLISH.say(phrase).into(),
            _ => row.label(Language::ENGLISH),
        })
        .collect();
    let expected = "1|Bot|Handed to a person|Not scored: waiting for a person|Agent|\
        Not scored: a person had taken over|Agent|Back with the bot|Bot|2";
    assert_eq!(shown.join("|"), expected);
}

#[test]
fn key_turns_are_few_in_order_and_hold_the_escalation() {
    let key_turns = |escalate_at, cause: &[f64]| {
        let attention = vec![0.9, 0.05, 0.05];
        let cause = cause.to_vec();
        sheet::key_turns(&Analysis { escalate_at, cause, attention, ..Default::default() })
    };
    assert!(key_turns(None, &[0.9, 0.9]).is_empty());
    assert_eq!(key_turns(Some(2), &[0.6, 0.7, 0.1, 0.99, 0.8]), [2, 4, 5]);
    assert_eq!(key_turns(Some(2), &[0.9; 5]), [1, 2, 3]);
    assert_eq!(key_turns(Some(2), &[0.1, 0.2, 0.3]), [2]);
    assert_eq!(key_turns(Some(3), &[]), [1, 3]);
    assert_eq!(key_turns(Some(4), &[0.9, 0.8, 0.7, 0.1]), [1, 2, 4]);
}

#[test]
fn key_turns_hold_the_gravest_reason() {
    let reasons =
        vec![turnlight_analysis::FoundReason { reason: turnlight_chat::Reason::Urgent, turn: 4 }];
    let cause = vec![0.9, 0.9, 0.8, 0.1];
    let analysis = Analysis { escalate_at: Some(2), reasons, cause, ..Default::default() };
    assert_eq!(sheet::key_turns(&analysis), [1, 2, 4]);
}

#[test]
fn the_column_that_the_badge_does_not_trust_is_never_deep() {
    for uniform in [false, true] {
        let (attention, switch) = (vec![1.0, 0.0, 0.0], vec![1.0, 0.0, 0.0]);
        let sheet = sheet_of(&chat("ccc"), Analysis { attention, switch, uniform, ..calm(3) });
        let levels = [Column::Attention, Column::Switch]
            .map(|column| sheet.rows[0].cell(column).unwrap().shade.level());
        assert_eq!(levels, if uniform { [2, 5] } else { [5, 2] });
    }
}

#[test]
fn every_phrase_has_the_same_blanks_in_every_language() {
    for &phrase in Phrase::ALL {
        let blanks =
            Language::CODES.map(|code| Language::of_tag(code).say(phrase).matches("{}").count());
        assert_eq!(blanks, [blanks[0]; 7], "{phrase:?}");
    }
    assert_eq!(
        ["pt-BR", "DE_ch", "ja", ""].map(|tag| Language::of_tag(tag).code()),
        ["pt", "de", "en", "en"]
    );
}
