use super::*;

fn features(text: &str) -> Vec<usize> {
    let mut buckets = Vec::new();
    for_each_feature(text, |bucket| buckets.push(bucket));
    buckets
}

/// A table that knows one German word and one word of another language.
fn detector() -> Detector {
    let mut bytes = vec![0; BUCKETS * CLASSES];
    for (word, class) in [("danke", 1), ("tack", LANGUAGES.len())] {
        features(word).into_iter().for_each(|bucket| bytes[bucket * CLASSES + class] = 3);
    }
    Detector::from_bytes(&bytes).unwrap()
}

#[test]
fn case_drawn_out_letters_names_and_codes_change_no_feature() {
    for text in
        ["DANKE soo", "Danke sooooo", "danke Kowalski soo", "danke, AB12 soo jo@mail.example"]
    {
        assert_eq!(features(text), features("danke soo"), "{text}");
    }
}

#[test]
fn a_lone_word_takes_more_evidence_than_a_phrase() {
    for (text, judgement) in [
        ("danke", Judgement::Known("de")),
        ("tack", Judgement::Known("en")),
        ("tack igen", Judgement::Other),
        ("Tack Igen", Judgement::NoWords),
        ("👍 4471", Judgement::NoWords),
        ("danke, где мой заказ", Judgement::Other),
        ("退款", Judgement::Other),
    ] {
        assert_eq!(detector().judge(text), judgement, "{text}");
    }
}

#[test]
fn a_table_is_read_back_whole_or_not_at_all() {
    assert_eq!(Detector::from_bytes(&detector().to_bytes()), Some(detector()));
    assert_eq!(Detector::from_bytes(&[0; CLASSES]), None);
}
