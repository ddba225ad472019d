//! Which turns are scored. A chat is written as `who: text` between bars.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turnlight_chat::{Chat, Role, Stage, Turn};

fn chat(script: &str) -> Chat {
    let turn = |line: &str| match line.split_once(": ").unwrap() {
        ("c", text) => Turn::new(Role::Customer, text),
        ("b", text) => Turn::new(Role::Bot, text),
        (_, text) => Turn::new(Role::Agent, text),
    };
    Chat { turns: script.split('|').map(turn).collect(), ..Chat::default() }
}

fn scored(chat: &Chat) -> String {
    chat.scored_texts().collect::<Vec<_>>().join(" ")
}

#[test]
fn turns_are_scored_while_the_bot_has_the_chat() {
    for (script, expected) in [
        ("a: Hello|c: 1|b: x|c: 2|a: x|c: no", "1 2"),
        // A person who spoke early, and a customer who came back.
        ("c: 1|a: x|c: 2|b: x|c: 3", "1 2 3"),
        ("c: 1|b: x|a: x|c: no|a: Bye|b: Hello|c: 2", "1 2"),
        ("c: 1|b: x|a: x|c: no|a: Bye|c: 2|c: 3|b: x|c: 4|c: no|a: x|c: no", "1 2 3 4"),
        ("c: 1|b: x|a: x|c: no|a: Bye|b: Rate us", "1"),
        // The queue, before and after a person arrives.
        ("c: 1|b: x|c: 2|b: Transferring you.|c: no|b: Please hold.|c: no", "1 2"),
        ("c: 1|b: x|c: 2|b: Transferring you.|c: no|b: Please hold.|c: no|a: x", "1 2"),
        ("c: 1|b: Ich verbinde Sie.|c: no", "1"),
        ("c: 1|b: Transferring you.|c: 2|b: Nobody is in. Can I help?|c: 3", "1 2 3"),
        // These are no handoff.
        ("c: 1|b: We are transferring your refund.|c: 2", "1 2"),
        ("c: 1|b: The parcel will be with you soon.|c: 2", "1 2"),
        ("c: 1|b: If that fails, I'll transfer you.|c: 2|b: Transferring you.|c: no", "1 2"),
        ("c: 1|b: Please wait.|c: 2", "1 2"),
    ] {
        assert_eq!(scored(&chat(script)), expected, "{script}");
    }
}

/// Where the handoff is found when the bot answers a request, and then two more turns alike.
fn handoff_after(answer: &str, then: &str) -> Option<usize> {
    chat(&format!("c: 1|b: {answer}|c: ok|b: {then}|c: a joke|b: {then}|a: Hi")).handoff()
}

#[test]
fn the_wait_begins_at_an_announcement_in_any_language() {
    for (announcement, hold) in [
        ("Let me get someone from our team", "Please hold"),
        ("I can't help with that, so I'll get someone who can.", "We are all busy."),
        ("A colleague will take over. Anything to add?", "Thanks for waiting."),
        ("Ich verbinde Sie mit einem Mitarbeiter.", "Bitte warten"),
        ("Da hole ich eine Kollegin dazu.", "Bitte haben Sie noch etwas Geduld."),
        ("Je vous transfère à un conseiller.", "Veuillez patienter"),
        ("Je passe la main à un conseiller.", "Un instant."),
        ("Te transfiero con un agente.", "Espere, por favor"),
        ("Vou transferir para um atendente.", "Aguarde"),
        ("Ti trasferisco a un operatore.", "Attendere prego"),
        ("Ik verbind u door met een medewerker.", "Een moment"),
        ("Ik haal er een collega bij.", "Even geduld."),
    ] {
        assert_eq!(handoff_after(announcement, hold), Some(1), "{announcement}");
        let held_once = chat(&format!("c: 1|b: {announcement}|c: ok|b: {hold}|c: a joke|a: Hi"));
        assert_eq!(scored(&held_once), "1", "{hold}");
    }
    assert_eq!(handoff_after("Let me get someone.", "Your chat matters to us."), Some(1));
}

#[test]
fn an_offer_a_refusal_or_a_failing_bot_begins_no_wait() {
    for offer in [
        "Shall I transfer you to an agent? Just say so.",
        "I can connect you with a colleague.",
        "I'll transfer you to an agent if that fails.",
        "I can't transfer you to an agent.",
        "Type HELP to be transferred to an agent.",
        "Ich kann Sie mit einem Mitarbeiter verbinden.",
        "Je peux vous transférer à un conseiller.",
        "No puedo transferirte con un agente.",
        "Se quiser, vou transferir para um atendente.",
        "Posso trasferirti a un operatore.",
        "Ik kan u doorverbinden met een medewerker.",
        "We are transferring your refund.",
    ] {
        assert_eq!(handoff_after(offer, "Please wait."), Some(3), "{offer}");
    }
    for failure in ["Sorry, I didn't get that", "Das habe ich nicht verstanden.", "Pardon?"] {
        assert_eq!(handoff_after(failure, failure), Some(3), "{failure}");
        assert_eq!(handoff_after("Let me get someone.", failure), Some(3), "{failure}");
    }
}

#[test]
fn a_labelled_handoff_ends_the_session_that_it_falls_in() {
    let two_sessions = chat("c: 1|b: x|c: 2|b: x|a: x|c: 3|b: x|c: 4|b: x");
    for (handoff_at, expected) in [(0, "3 4"), (1, "1 3 4"), (2, "1 2 3 4"), (3, "1 2 3")] {
        let labelled = Chat { handoff_at: Some(handoff_at), ..two_sessions.clone() };
        assert_eq!(scored(&labelled), expected, "{handoff_at}");
    }
    assert_eq!(scored(&two_sessions.cut_at_handoff()), "1 2");
}

#[test]
fn waiting_is_told_from_talking_to_a_person() {
    let chat = chat("c: 1|b: Connecting you.|c: no|a: x|c: no|a: x|b: Hello|c: 2");
    let stages: Vec<_> = chat.messages().iter().map(|message| message.stage).collect();
    let [bot, queue, person] = [Stage::Bot, Stage::Queue, Stage::Person];
    assert_eq!(stages, [bot, bot, queue, person, person, person, bot, bot]);
    assert_eq!(chat.exchanges()[0].replies, ["Connecting you."], "a greeting answers nothing");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn every_way_to_list_the_scored_turns_agrees(
        lines in prop::collection::vec("[abc]: (x|y|Connecting you)", 1..14),
        handoff_at in prop::option::of(0_usize..4),
    ) {
        let chat = Chat { handoff_at, ..chat(&lines.join("|")) };
        let texts: Vec<_> = chat.exchanges().iter().map(|exchange| exchange.text).collect();
        prop_assert_eq!(&texts, &chat.scored_texts().collect::<Vec<_>>());
        let cut = chat.clone().cut_at_handoff();
        prop_assert_eq!(cut.scored_texts().count(), cut.customer_turns());
        prop_assert!(scored(&chat).starts_with(&scored(&cut)));
    }
}
