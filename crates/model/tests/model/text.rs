use rand::seq::IndexedRandom;
use turnlight_model::{Model, Sentences, Tokenizer, for_each_word};
use unicode_segmentation::UnicodeSegmentation;

use crate::support::random;

fn words(text: &str) -> Vec<(&str, String)> {
    let mut words = Vec::new();
    for_each_word(text, |bytes, spelling| words.push((&text[bytes], spelling.to_owned())));
    words
}

#[test]
fn words_keep_their_place_as_typed_and_are_spelled_plainly() {
    let cases: [(&str, &[(&str, &str)]); 6] = [
        ("Don’t, 'ok'", &[("Don’t", "dont"), (",", ","), ("'", "'"), ("ok", "ok"), ("'", "'")]),
        ("Ma\u{301}laga MÁLAGA", &[("Ma\u{301}laga", "malaga"), ("MÁLAGA", "malaga")]),
        ("👩‍👩‍👧help", &[("👩‍👩‍👧", "👩"), ("help", "help")]),
        ("HELLOOOO 1000", &[("HELLOOOO", "helloo"), ("1000", "1000")]),
        ("hu\u{200b}man\r\n\u{200f}", &[("hu\u{200b}man", "human")]),
        ("\u{1b}[31mred", &[("[", "["), ("31mred", "31mred")]),
    ];
    for (text, expected) in cases {
        assert_eq!(
            words(text),
            Vec::from_iter(expected.iter().map(|&(typed, spelled)| (typed, spelled.to_owned())))
        );
    }
}

#[test]
fn the_longest_pieces_win_and_a_word_with_an_unknown_piece_is_unknown() {
    let tokenizer = Tokenizer::new("[UNK]\nre\nref\n##und\n##u\n##s".into());
    let tokens = tokenizer.tokenize("Refunds refx re");
    assert_eq!(tokens.ids, [2, 3, 5, 0, 1]);
    assert_eq!(tokens.words, [(0..7, 0..3), (8..12, 3..4), (13..15, 4..5)]);
}

#[test]
fn capitals_numbers_and_links_get_markers_only_where_the_vocabulary_has_them() {
    let text = "NO 7741 https://no.example/no no";
    let marked = Tokenizer::new("[UNK]\nno\n[CAPITALS]\n[NUMBER]\n[LINK]".into()).tokenize(text);
    assert_eq!(marked.ids, [1, 2, 3, 4, 1]);
    assert_eq!(
        Vec::from_iter(marked.words.into_iter().map(|(bytes, _)| &text[bytes])),
        Vec::from_iter(text.split(' '))
    );
    assert_eq!(Tokenizer::new("[UNK]\nno".into()).tokenize("NO 7741 no").ids, [1, 0, 1]);
}

#[test]
fn sentences_end_at_stops_and_blank_lines_and_the_budget_says_what_is_left() {
    let model = Model::bundled().unwrap();
    let text = "It costs 3.50 now. \"Really?\" Yes\nindeed\r\n\r\nThe end";
    let read = |budget| {
        let sentences = Sentences::read(text, model.parts().vocabulary().tokenizer(), budget);
        (
            Vec::from_iter(sentences.read.into_iter().map(|(bytes, _)| &text[bytes])),
            sentences.unread_from.map(|at| &text[at..]),
        )
    };
    assert_eq!(
        read(100),
        (vec!["It costs 3.50 now.", "\"Really?\"", "Yes\nindeed", "The end"], None)
    );
    assert_eq!(read(12).1, Some("The end"));
}

#[test]
fn no_word_splits_a_grapheme_and_no_text_escapes_the_budget() {
    let model = Model::bundled().unwrap();
    let long_word = "ab".repeat(200);
    let pieces = [
        "a",
        "É",
        "e\u{301}",
        "'",
        " ",
        "\n",
        ".",
        "👩‍👩‍👧",
        "🇪🇸",
        "\u{200d}",
        "\u{301}",
        "中",
        "ش",
        "\u{202e}",
        "\0",
        "İ",
        "ß",
        "7",
        &long_word,
    ];
    for seed in 0..300 {
        let random = &mut random(seed);
        let text: String = (0..seed % 40).map(|_| *pieces.choose(random).unwrap()).collect();
        let edges: Vec<usize> =
            text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
        let mut end = 0;
        for (bytes, _) in model.parts().vocabulary().tokenizer().tokenize(&text).words {
            assert!(
                end <= bytes.start && edges.contains(&bytes.start) && edges.contains(&bytes.end),
                "{text:?}"
            );
            end = bytes.end;
        }
        let sentences = Sentences::read(&text, model.parts().vocabulary().tokenizer(), 20).read;
        assert!(
            (1..700).contains(&sentences.iter().map(|(_, tokens)| tokens.ids.len()).sum::<usize>()),
            "{text:?}"
        );
    }
}
