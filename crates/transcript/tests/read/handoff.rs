use serde_json::{Value, json};
use turnlight_chat::Chat;
use turnlight_transcript::Options;

use crate::only;

fn native(script: &str, mut labels: Value) -> Chat {
    let turn = |line: &str| {
        let (role, text) = line.split_once(": ").unwrap();
        json!({"role": role, "text": text})
    };
    labels["turns"] = script.split('|').map(turn).collect();
    only(labels.to_string(), &Options::default()).chat
}

fn text(file: String) -> Chat {
    only(file, &Options::default()).chat
}

#[test]
fn the_queue_is_found_without_a_marker() {
    let waiting = "customer: ok|customer: still there?|agent: Hi|customer: at last";
    for (before, kept) in [
        ("customer: bag|bot: Pardon?|customer: human", &["bag", "human"][..]),
        ("customer: human|bot: I'm passing you to a colleague.|bot: Thanks!", &["human"]),
        ("customer: human|bot: Transferring you.|customer: hm|bot: 2nd in the queue.", &["human"]),
        ("customer: a|bot: I'll connect you.|customer: b|bot: No.|customer: c", &["a", "b", "c"]),
        ("customer: bag|bot: I'll transfer you, shall I?|customer: yes", &["bag", "yes"]),
        ("bot: Someone will be with you.|customer: bag", &["bag"]),
        ("customer: bag|customer: human", &["bag", "human", "ok", "still there?"]),
    ] {
        let script = format!("{before}|{waiting}");
        let rows = script.replace(": ", "\t").replace('|', "\n");
        let read = native(&script, json!({}));
        let built = Chat { handoff_at: None, ..read.clone() };
        for chat in [read, text(format!("role\ttext\n{rows}")), text(script.replace('|', "\n"))] {
            assert_eq!(chat.handoff_at, Some(kept.len()), "{script}");
            assert_eq!(chat.cut_at_handoff().scored_texts().collect::<Vec<_>>(), kept);
        }
        assert_eq!(built.cut_at_handoff().scored_texts().collect::<Vec<_>>(), kept);
    }
}

#[test]
fn a_queue_notice_starts_the_wait_and_an_arrival_only_ends_it() {
    let with = |notice: &str| {
        let lines =
            format!("User: a\nBot: b\nUser: c\nUser: d\n*** {notice} ***\nUser: e\nAgent: f");
        text(lines).handoff_at
    };
    assert_eq!((with("Transferred"), with("Noor joined")), (Some(3), Some(2)));
}

#[test]
fn labels_outrank_the_guess_and_a_chat_with_no_person_is_whole() {
    let script = "customer: a|bot: b|customer: c|customer: d|customer: e";
    assert_eq!(native(script, json!({"escalate": true})).handoff_at, None);
    for (labels, handoff) in [
        (json!({"handoff_at": 4}), 4),
        (json!({"escalate_at": 3}), 3),
        (json!({"causes": [1, 4]}), 4),
        (json!({"escalate_at": 5}), 4),
    ] {
        let chat = native(&format!("{script}|agent: f|customer: g"), labels);
        assert_eq!(chat.handoff_at, Some(handoff));
    }
}

#[test]
fn a_labelled_turn_means_that_the_chat_escalates_even_once_it_is_cut_off() {
    let chat = native("customer: a|customer: b", json!({"escalate_at": 2, "handoff_at": 1}));
    assert_eq!(chat.escalate, Some(true));
    let cut = chat.cut_at_handoff();
    assert_eq!((cut.escalate, cut.escalate_at), (Some(true), None));
}
