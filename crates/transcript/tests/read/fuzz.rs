//! Damages the samples at random. Whatever is read must be sound, and nothing may panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use turnlight_transcript::{Options, Reader, Record};

use crate::cases::{case, cases};
use crate::samples::{SAMPLES, hints};
use crate::{gzip, only, sample};

/// `PROPTEST_CASES` asks for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |asked| asked.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const TOKENS: [&str; 26] = [
    "",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    ",",
    ";",
    ":",
    "\n",
    "\r",
    "\0",
    "<",
    "<!--",
    "&#",
    "é",
    "🧳",
    "\u{feff}",
    "(1:00)",
    "99999",
    "-",
    "+",
    " ",
    "***",
    "\n{\"turns\":[",
];

fn check_sound(file: &[u8]) {
    let mut items = 0;
    let options = Options { guesses: file.len().is_multiple_of(2), ..hints() };
    for item in Reader::new(file, "f", &options) {
        items += 1;
        assert!(items <= file.len() + 1, "the reader does not end");
        match item {
            Ok(Record::Chat(read)) => {
                assert_eq!(read.chat.validate(), Ok(()));
                assert_eq!(read.message_ids.len(), read.chat.turns.len());
                assert_eq!(
                    only(serde_json::to_string(&read.chat).unwrap(), &hints()).chat,
                    read.chat
                );
            }
            Ok(Record::Document(document)) => assert!(!document.id.is_empty()),
            Err(error) => assert!(error.to_string().len() < 8_000),
        }
    }
    assert!(items > 0);
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| pointers(field, format!("{path}/{key}"), found))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| pointers(item, format!("{path}/{index}"), found)),
        _ => {}
    }
    found.push(path);
}

fn files() -> Vec<Vec<u8>> {
    let cases =
        cases().into_iter().flat_map(|named| std::fs::read(case(named["file"].as_str().unwrap())));
    SAMPLES.iter().map(|(name, ..)| sample(name)).chain(cases).collect()
}

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&TOKENS[..]), 0..12).prop_map(|tokens| tokens.concat())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damaged_bytes(
        mut file in select(files()),
        edits in prop::collection::vec((any::<Index>(), 0..40_usize, soup()), 1..5),
        is_packed: bool,
    ) {
        for (place, length, tokens) in edits {
            let start = place.index(file.len() + 1);
            file.splice(start..file.len().min(start + length), tokens.bytes());
        }
        check_sound(&if is_packed { gzip(&file) } else { file });
    }

    #[test]
    fn fields_of_the_wrong_type(
        mut file in select(files().iter().flat_map(|file| serde_json::from_slice(file)).collect::<Vec<Value>>()),
        edits in prop::collection::vec((any::<Index>(), 0..7_usize, soup()), 1..8),
    ) {
        let mut places = Vec::new();
        pointers(&file, String::new(), &mut places);
        for (place, kind, text) in edits {
            let values = [json!(null), json!(true), json!(-1e308), json!([]), json!({}), json!([[null]]), json!(text)];
            if let Some(field) = file.pointer_mut(place.get::<String>(&places)) {
                *field = values[kind].clone();
            }
        }
        check_sound(file.to_string().as_bytes());
    }

    #[test]
    fn files_cut_and_joined(
        parts in prop::collection::vec((select(&SAMPLES[..]), any::<[Index; 2]>(), soup()), 1..4),
    ) {
        let mut file = Vec::new();
        for ((name, ..), [start, end], glue) in parts {
            let text = sample(name);
            let text = serde_json::from_slice::<Value>(&text).map_or(text, |json| format!("{json}\n").into());
            // Half of the cuts fall outside the sample, which leaves that end whole.
            let start = start.index(2 * text.len()).saturating_sub(text.len());
            file.extend(&text[start..end.index(2 * text.len()).clamp(start, text.len())]);
            file.extend(glue.bytes());
        }
        check_sound(&file);
    }

    #[test]
    fn odd_times(time in "([0-9]{1,5}|[-+:./ TZé]|pm|mar){1,12}") {
        check_sound(format!("role;text;time\nuser;a;{time}\nbot;b;2025-03-14 09:00:00+{time}").as_bytes());
    }

    #[test]
    fn short_files(start in select(&["", "role,text\n", "User: "][..]), text in soup()) {
        check_sound(format!("{start}{text}").as_bytes());
    }
}
