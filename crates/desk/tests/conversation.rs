//! Reconciling what a desk sends. A message is `text` or `id:text`, and the bot's is in brackets.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turnlight_chat::{MAX_TURNS, Role, Turn};
use turnlight_desk::{Conversation, DeskError, Extent, Hints, Message, Window};

fn message(word: &str) -> Message {
    let (id, text) = word.split_once(':').map_or((None, word), |(id, text)| (Some(id), text));
    let role = if text.starts_with('(') { Role::Bot } else { Role::Customer };
    Message { id: id.map(Into::into), turn: Turn::new(role, text), is_last_with_bot: false }
}

/// A leading `!` marks the whole conversation, `~` a part of it, and `-id` a deletion.
fn window(words: &str) -> Window {
    let mut window = Window { id: Some("chat".into()), ..Window::default() };
    for word in words.split_whitespace() {
        match (word, word.strip_prefix('-')) {
            ("!", _) => window.extent = Extent::Whole,
            ("~", _) => window.extent = Extent::Part,
            (_, Some(id)) => window.removed.push(id.into()),
            _ => window.messages.push(message(word)),
        }
    }
    window
}

fn texts(conversation: &Conversation) -> String {
    conversation.chat().scored_texts().collect::<Vec<_>>().join(" ")
}

#[test]
fn windows_are_reconciled() {
    // The windows in turn, then the result, with `?` if it may be incomplete.
    let cases = [
        ("a b | a b c", "a b c"),
        ("a b c | a X c", "a X c"),
        ("a b c | X b c", "X b c"),
        ("a b c | a b X", "a b X"),
        ("a (s) b (s) c | a (s) X (s) c", "a X c"),
        ("a (s) | a (t)", "a"),
        ("a (s) | a", "a"),
        // In doubt, messages are kept.
        ("a | X", "a X?"),
        ("hi (help) human (sorry) | hi (sorry)", "hi human hi?"),
        ("hi (help) human (sorry) | hi (help) ok (sorry)", "hi human hi ok?"),
        ("ok (what) human (what) | ok (what)", "ok human ok?"),
        ("ok (what) human (what) | ! ok (what)", "ok"),
        ("hi human ok | hi ok", "hi human ok hi ok?"),
        ("hi human ok | hi ok bye", "hi human ok hi ok bye?"),
        ("hi (help) human (sorry) | ok (sorry)", "hi human ok?"),
        ("hi (help) human (sorry) | (help) ok (sorry)", "hi human ok?"),
        ("hi (help) human (sorry) | (sorry) ok (sorry)", "hi human ok"),
        ("human (sorry) ok (sorry) | thanks (sorry) ok (sorry)", "human ok thanks ok?"),
        ("hi ok (sorry) human (sorry) | ok (sorry)", "hi ok human ok?"),
        ("a b c d e | a c d e", "a c d e"),
        ("a b c d e f g h | a b c", "a b c d e f g h a b c?"),
        ("a | a a | a a a", "a a a"),
        ("a a a | a a", "a a a"),
        ("a b c | b c d | c d e", "a b c d e"),
        ("a b c d | b X d e", "a b X d e"),
        ("a y y | y y y", "a y y y"),
        ("h x s y s | y s z s", "h x s y s z s"),
        ("h b h b h | b h b h b | h b h b h | b h b h b", "h b h b h b h b"),
        ("~ e f | a b c d e f", "a b c d e f"),
        ("a b | c d", "a b c d?"),
        ("a b | ", "a b"),
        ("a b c | ! b c", "b c"),
        ("~ b c | ~ c d", "b c d?"),
        ("~ b c | ! b c", "b c"),
        ("a b | ~ a b c | ~ b c d", "a b c d"),
        ("1:a 2:a | 2:a 3:a | 3:a 4:a", "a a a a"),
        ("1:a 2:b 3:c | 1:a 3:C", "a C"),
        ("1:a 2:b 3:c | 1:a 2:b", "a b"),
        ("1:a 2:b 3:c | ~ 1:a 2:b", "a b c"),
        ("1:a 2:b 3:c 4:d | 2:b 3:c", "a b c d"),
        ("1:a 2:b 3:c | 2:b 4:d", "a b d"),
        ("1:a 2:b 3:c | -2 3:c", "a c"),
        ("1:a | -1", ""),
        ("~ 3:c 4:d | 1:a 2:b 3:c", "a b c d"),
        ("~ 3:c 4:d | 1:a 2:b", "a b c d?"),
        ("1:a 2:b | 5:e 6:f", "a b e f?"),
        ("1:a 2:b | 5:e | 2:b 3:c 4:d 5:e", "a b c d e"),
        ("a b | 1:a 2:b 3:c", "a b c"),
    ];
    for (windows, expected) in cases {
        let mut conversation = Conversation::default();
        for words in windows.split('|') {
            conversation.merge(window(words)).unwrap();
            let once = conversation.chat();
            conversation.merge(window(words)).unwrap();
            assert_eq!(conversation.chat(), once, "{windows}");
        }
        let doubt = if conversation.chat().incomplete { "?" } else { "" };
        assert_eq!(texts(&conversation) + doubt, expected, "{windows}");
    }
}

#[test]
fn appending_edits_by_id_and_never_merges_text() {
    let mut conversation = Conversation::default();
    for word in ["a", "a", "1:b", "2:c", "1:B", "1:B"] {
        conversation.append(window(word)).unwrap();
    }
    conversation.remove("2");
    assert_eq!(texts(&conversation), "a a B");
}

#[test]
fn a_chat_past_the_limit_is_refused_and_left_as_it_was() {
    let mut conversation = Conversation::default();
    conversation.merge(window(&"a ".repeat(MAX_TURNS))).unwrap();
    let before = conversation.clone();
    let error = conversation.append(window("b")).unwrap_err();
    assert!(error.to_string().contains("the limit is 1000"), "{error}");
    assert_eq!(conversation, before);
}

#[test]
fn one_of_several_conversations_must_be_chosen() {
    let file = r#"{"id": "a", "turns": [{"role": "customer", "text": "one"}]}
        {"id": "b", "turns": [{"id": 7, "role": "customer", "text": "two"}]}"#;
    let several = DeskError::Several { count: 2, first: "a".into() };
    assert_eq!(Window::read(file, Hints::default()), Err(several));
    let chosen = Window::read(file, Hints { id: Some("b".into()), ..Hints::default() });
    assert_eq!(chosen.unwrap().messages, [message("7:two")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn a_sliding_window_with_ids_rebuilds_the_chat(
        chat in prop::collection::vec("[ab]", 1..40),
        size in 2_usize..8,
    ) {
        let words: Vec<_> = chat.iter().zip(1..).map(|(text, id)| format!("{id}:{text}")).collect();
        let mut conversation = Conversation::default();
        for end in 1..=words.len() {
            conversation.merge(window(&words[end.saturating_sub(size)..end].join(" "))).unwrap();
        }
        prop_assert_eq!(texts(&conversation), chat.join(" "));
        prop_assert!(!conversation.chat().incomplete);
    }

    #[test]
    fn whatever_came_before_a_window_is_shown_whole_and_resending_it_changes_nothing(
        windows in prop::collection::vec("([abc] ){1,7}", 1..6),
    ) {
        let mut conversation = Conversation::default();
        for words in &windows {
            conversation.merge(window(words)).unwrap();
            prop_assert!(texts(&conversation).ends_with(words.trim()));
            let once = conversation.chat();
            conversation.merge(window(words)).unwrap();
            prop_assert_eq!(conversation.chat(), once);
        }
    }

    #[test]
    fn without_ids_a_bot_that_repeats_itself_never_costs_a_customer_message(
        replies in prop::collection::vec("[st]", 1..12),
        size in 1_usize..7,
        stride in 1_usize..7,
    ) {
        let words: Vec<_> = (replies.iter().enumerate())
            .flat_map(|(turn, reply)| [format!("c{turn}"), format!("({reply})")])
            .collect();
        let mut conversation = Conversation::default();
        let mut sent = BTreeSet::new();
        for end in (1..=words.len()).step_by(stride) {
            let part = &words[end.saturating_sub(size)..end];
            sent.extend(part.iter().filter(|word| word.starts_with('c')).cloned());
            conversation.merge(window(&part.join(" "))).unwrap();
        }
        let kept: BTreeSet<_> = texts(&conversation).split_whitespace().map(String::from).collect();
        prop_assert_eq!(kept, sent);
    }
}
