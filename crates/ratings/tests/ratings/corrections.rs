use turnlight_chat::{Chat, Reason, Role, Turn};
use turnlight_ratings::{Correction, Judgement};

use crate::chat;

const CORRECTION_V1: &str = include_str!("../fixtures/correction-v1.json");

fn repeated(causes: &[usize]) -> Judgement {
    Judgement {
        escalate: true,
        reason: Some(Reason::Repeat),
        causes: causes.into(),
        flagged_at: Some(2),
    }
}

#[test]
fn version_1_opens_whole_and_a_newer_one_is_refused() {
    let stored = Correction::from_json(CORRECTION_V1).unwrap();
    assert_eq!(stored.judgement(), repeated(&[1, 2]));
    assert_eq!(stored, Correction::new(&chat("c", &["my bag", "my bag!"]), &repeated(&[2, 1])));
    assert_eq!(Correction::from_json(&stored.to_json()).unwrap(), stored);
    let newer = Correction::from_json(&CORRECTION_V1.replace(":1,", ":2,")).unwrap_err();
    assert!(newer.to_string().contains("a newer Turnlight"), "{newer}");
}

#[test]
fn it_escalates_where_it_was_flagged_unless_that_turn_is_no_cause() {
    let chat = chat("c", &["my bag", "my bag!", "hello", "my bag!!"]);
    for (flagged_at, causes, expected) in [
        (Some(2), &[1, 2, 4][..], 2),
        (Some(2), &[4, 1, 3], 3),
        (Some(2), &[1], 1),
        (None, &[1, 2, 4], 4),
    ] {
        let correction = Correction::new(&chat, &Judgement { flagged_at, ..repeated(causes) });
        assert_eq!(correction.chat().escalate_at, Some(expected), "{causes:?}");
    }
}

#[test]
fn a_calm_verdict_leaves_no_label_that_contradicts_it() {
    let labelled = Correction::from_json(CORRECTION_V1).unwrap().chat().clone();
    let labelled = Chat { escalate_message: Some(3), ..labelled };
    let calm = Correction::new(&labelled, &Judgement { escalate: false, ..repeated(&[1]) });
    let plain = chat("c", &["my bag", "my bag!"]);
    assert_eq!(*calm.chat(), Chat { escalate: Some(false), causes: Some(Vec::new()), ..plain });
}

#[test]
fn it_ends_at_the_handoff_and_is_found_again_by_its_chat() {
    let mut whole = chat("1", &["my bag", "my bag!"]);
    whole.turns.extend([Turn::new(Role::Agent, "Ana here."), Turn::new(Role::Customer, "at last")]);
    let correction = Correction::new(&whole, &repeated(&[2, 3]));
    assert_eq!(correction.judgement(), repeated(&[2]));
    assert_eq!(correction.chat().turns.len(), 4);
    assert_eq!(correction.chat().validate(), Ok(()));
    assert_eq!(Correction::key(correction.chat()), Correction::key(&whole));
    assert_ne!(Correction::key(&chat("1", &["my coat"])), Correction::key(&whole));
}
