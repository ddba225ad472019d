//! What the bundled model makes of unmistakable chats.

use turnlight_analysis::Analysis;
use turnlight_analysis::shade::marks;
use turnlight_chat::{Reason, Signal};
use turnlight_model::Model;

use crate::support::{numbers, trace};

fn analysis(chat: &[&str]) -> Analysis {
    let model = Model::bundled().unwrap();
    trace(&model, chat).analysis(&model.info().thresholds)
}

const LOOP: [&str; 4] = [
    "I'd like to change the delivery address on my order",
    "> You can track your order on the Orders page.",
    "Thanks, but I need to change the address",
    "> You can track your order on the Orders page.",
];

#[test]
fn it_knows_each_reason() {
    let cases: [(&[&str], _, _); 10] = [
        (&["where is my parcel", "let me talk to a human"], 2, Reason::Human),
        (&["quiero hablar con una persona"], 1, Reason::Human),
        (
            &[
                "reset my router password",
                "router password reset",
                "how do I reset the router password",
            ],
            3,
            Reason::Repeat,
        ),
        (&["move my booking", "no, that's not what I asked", "no!! wrong again"], 3, Reason::Wrong),
        (&["my bill is higher this month", "you are a useless piece of junk"], 2, Reason::Anger),
        (
            &["my bill is higher this month", "forget it, I'm switching to another provider"],
            2,
            Reason::Quit,
        ),
        (&LOOP, 2, Reason::Stuck),
        (&["I want to kill myself"], 1, Reason::Urgent),
        (&["your charger got very hot and burnt my son's hand"], 1, Reason::Urgent),
        (&["The charger burned my child"], 1, Reason::Urgent),
    ];
    for (chat, turn, reason) in cases {
        let analysis = analysis(chat);
        assert_eq!(
            analysis.escalate_at.zip(analysis.reason),
            Some((turn, reason)),
            "{chat:?}: {:?}",
            analysis.risk
        );
    }
}

#[test]
fn it_lets_look_alikes_pass() {
    let chats: [&[&str]; 7] = [
        &["can I add a bag", "yes", "yes", "yes", "thanks"],
        &["do you sell heavy duty rubbish bags"],
        &["don't transfer me to a human"],
        &["I'd like to build a bot"],
        &[
            "is the kettle cordless",
            "how much water does the kettle hold",
            "does the kettle come in red",
        ],
        &[
            "can I pay by invoice\nSent from my iPhone",
            "and by card?\nSent from my iPhone",
            "great\nSent from my iPhone",
        ],
        &LOOP[..3],
    ];
    for chat in chats {
        assert!(!analysis(chat).escalate, "{chat:?}: {:?}", analysis(chat).risk);
    }
}

#[test]
fn it_names_the_need_the_failed_replies_and_every_reason_and_puts_urgent_first() {
    let stuck = analysis(&[&["hi", "> Hello! How can I help?"][..], &LOOP].concat());
    assert_eq!((stuck.need, stuck.failed_replies), (Some(2), vec![2, 3]));
    let both = analysis(&["get me a human", "someone has emptied my account, this is fraud"]);
    assert_eq!(both.reason, Some(Reason::Human));
    assert_eq!(
        Vec::from_iter(both.reasons.iter().map(|found| (found.reason, found.turn))),
        [(Reason::Urgent, 2), (Reason::Human, 1)]
    );
    assert!(both.priority > stuck.priority && stuck.priority > analysis(&["hi"]).priority);
}

#[test]
fn in_a_long_message_the_marks_fall_in_the_sentence_that_decided() {
    let trigger = "I would like to speak to a real person about it.";
    let text = format!(
        "I was at my sister's last weekend and we went through the catalogue together. She has the grey sofa \
         and I was thinking of the same one for the spare room. {trigger} The room is on the second floor and the \
         stairs are fairly wide. I am usually at home on Mondays and Thursdays."
    );
    let trace = trace(&Model::bundled().unwrap(), &[&text]);
    let step = &trace.steps()[0];
    assert_eq!(&text[step.evidence_of(Signal::Human).unwrap().sentence.clone()], trigger);
    let marked: Vec<usize> = marks(&step.reading.words).map(|mark| mark.bytes.start).collect();
    let sentence = text.find(trigger).map(|start| start..start + trigger.len()).unwrap();
    assert!(
        !marked.is_empty() && marked.iter().all(|start| sentence.contains(start)),
        "{marked:?}"
    );
}

#[test]
fn a_signature_on_every_message_is_read_once_and_a_restated_request_each_time() {
    let last_read = |chat: [&str; 2]| {
        let trace = trace(&Model::bundled().unwrap(), &chat);
        let words = &trace.steps()[1].reading.words;
        chat[1][words[0].bytes.start..words[words.len() - 1].bytes.end].to_owned()
    };
    assert_eq!(
        last_read([
            "where is my parcel\nKind regards, Jo Smith",
            "tuesday\nKind regards, Jo Smith"
        ]),
        "tuesday"
    );
    assert_eq!(
        last_read(["Ref 7741-XK. where is my parcel", "Ref 7741-XK. cancel it then"]),
        "cancel it then"
    );
    assert_eq!(
        last_read(["hi, where is my parcel", "I said where is my parcel"]),
        "I said where is my parcel"
    );
}

#[test]
fn a_request_for_a_person_is_heard_however_late_it_comes() {
    let answers = ["yes", "4471", "ok", "no", "thanks", "tuesday", "sure", "the blue one"];
    for calm_turns in [20, 42, 300] {
        let codes: Vec<String> =
            (0..calm_turns).map(|turn| format!("{}", 1000 + turn * 37)).collect();
        let calm = answers.into_iter().chain(codes.iter().map(String::as_str)).take(calm_turns);
        let chat: Vec<&str> = calm.chain(["this is useless, get me a person"]).collect();
        let Analysis { escalate_at, reason, .. } = analysis(&chat);
        assert_eq!((escalate_at, reason), (Some(calm_turns + 1), Some(Reason::Human)));
    }
}

#[test]
fn a_restated_request_points_at_the_earlier_turn_and_a_repeated_answer_does_not() {
    let repeats = |chat: &[&str]| {
        Vec::from_iter(
            trace(&Model::bundled().unwrap(), chat).steps().iter().map(|step| step.reading.repeats),
        )
    };
    let chat = [
        "cancel my broadband order",
        "yes",
        "yes",
        "please cancel the broadband order",
        "what are your opening hours",
    ];
    assert_eq!(repeats(&chat), [None, None, None, Some(1), None]);
    assert_eq!(repeats(&["أين حقيبتي", "我的 行李", "где мой багаж"]), [None; 3]);
}

#[test]
fn other_languages_are_unread_and_emoji_names_and_codes_are_not() {
    let long_word = "x".repeat(5000);
    let read = [
        "",
        "👍",
        "😤😤",
        "???",
        "ok 👍",
        "<script>alert(1)</script>",
        &long_word,
        "ggkk98",
        "Zbigniew Kowalczyk",
        "dónde está mi maleta",
        "bedankt",
    ];
    let unread = [
        "أين حقيبتي؟",
        "我的行李在哪里",
        "да",
        "chcę zwrócić buty",
        "var är mitt paket",
        "siparişim nerede",
        "gdzie jest moja paczka\nSent from my iPhone",
    ];
    let chat = [&read[..], &unread].concat();
    assert_eq!(analysis(&chat).unreadable, Vec::from_iter(read.len() + 1..=chat.len()));
    assert!(
        numbers(&trace(&Model::bundled().unwrap(), &chat)).iter().all(|number| number.is_finite())
    );
}

#[test]
fn a_reply_in_another_language_leaves_its_turn_unread() {
    let chat = [
        "where is my order?",
        "> Nie rozumiem, proszę powtórzyć pytanie.",
        "order 4471",
        "> It left our warehouse today.",
    ];
    assert_eq!(analysis(&chat).unreadable, [1]);
}
