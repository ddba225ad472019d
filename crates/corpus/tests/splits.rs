//! No chat that is tuned or tested on reaches training.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use turnlight_corpus::lessons::{Pools, lessons};
use turnlight_corpus::sources::{Part, Sources};

const NEVER_TRAINED_ON: [&str; 13] = [
    "retail",
    "telecom",
    "counters",
    "kiosks",
    "traps",
    "trips",
    "misleading",
    "dstc2",
    "dfrustration",
    "airline-tweets",
    "wmt24",
    "crsarena",
    "hint3",
];
const FILES: [&str; 16] = [
    "star",
    "rsics",
    "multidogo",
    "convabuse",
    "dbdc3",
    "natcs",
    "clinc150",
    "sgd",
    "taskmaster4",
    "woz",
    "brighter",
    "dstc2",
    "dfrustration",
    "airline-tweets",
    "wmt24",
    "crsarena",
];

fn data() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data"))
}

fn write(folder: &Path, name: &str, lines: impl Iterator<Item = Value>) {
    let mut file = GzEncoder::new(
        File::create(folder.join(format!("{name}.jsonl.gz"))).unwrap(),
        Compression::fast(),
    );
    lines.for_each(|line| writeln!(file, "{line}").unwrap());
    file.finish().unwrap();
}

/// Stand-ins for the public sets, in which each chat has a number that no other has.
fn sources() -> Sources {
    let folder = tempfile::tempdir().unwrap();
    for (set, name) in (100..).zip(FILES) {
        let chat = |number: usize| {
            let turns = [json!({"role": "customer", "text": format!("ticket 77{set}{number:03}")})];
            let reason = number.is_multiple_of(5).then_some("human");
            json!({"id": format!("{name}{number}"), "group": (number / 2).to_string(), "turns": turns, "escalate": reason.is_some(), "reason": reason})
        };
        write(folder.path(), name, (0..200).map(chat));
    }
    let utterance = |number: usize| {
        let source = ["hint3", "banking77"][number % 2];
        json!({"source": source, "label": "ORDER_STATUS", "text": format!("ticket 77999{number:03}")})
    };
    write(folder.path(), "utterances", (0..200).map(utterance));
    Sources::read(data(), Some(folder.path())).unwrap()
}

#[test]
fn nothing_of_a_held_out_chat_is_in_the_vocabulary_or_a_lesson() {
    let sources = sources();
    for name in NEVER_TRAINED_ON {
        assert_eq!(sources.chats(name, Part::Train).count(), 0, "{name}");
        assert!(
            sources.chats(name, Part::Tune).chain(sources.chats(name, Part::Test)).count() > 0,
            "{name}"
        );
    }
    let held_out = sources
        .names()
        .flat_map(|name| sources.chats(name, Part::Tune).chain(sources.chats(name, Part::Test)));
    let held_out: Vec<Vec<&str>> = held_out.map(|chat| chat.scored_texts().collect()).collect();
    let tickets: HashSet<&str> =
        held_out.iter().filter_map(|texts| texts[0].strip_prefix("ticket 77")).collect();
    let held_out: HashSet<&[&str]> = held_out.iter().map(Vec::as_slice).collect();
    let has_ticket = |text: &str| {
        text.split("77")
            .skip(1)
            .any(|rest| rest.get(..6).is_some_and(|number| tickets.contains(number)))
    };
    assert!(has_ticket("ticket 77999000"));

    let mut pools = Pools::gather(&sources);
    assert!(!pools.texts().iter().any(|(_, text)| has_ticket(text)));
    pools.sort(HashMap::new());
    let mut public_lessons = 0;
    for lesson in lessons(&pools, 5_000, 1) {
        lesson.chat.validate().unwrap();
        let texts: Vec<&str> = lesson.chat.scored_texts().collect();
        assert!(!texts.iter().any(|text| has_ticket(text)), "{texts:?}");
        // A lone "thanks" may be in both by chance.
        assert!(texts.concat().len() < 30 || !held_out.contains(&texts[..]), "{texts:?}");
        public_lessons += usize::from(texts.concat().contains("ticket 77"));
    }
    assert!(public_lessons > 100);
}

#[test]
fn a_group_lies_in_one_part() {
    let sources = sources();
    for name in FILES {
        let groups =
            |part| HashSet::<_>::from_iter(sources.chats(name, part).map(|chat| &chat.group));
        let [train, tune, test] = [Part::Train, Part::Tune, Part::Test].map(groups);
        assert!(
            train.is_disjoint(&tune) && train.is_disjoint(&test) && tune.is_disjoint(&test),
            "{name}"
        );
    }
}

#[test]
fn the_files_that_fine_tuning_rehearses_hold_no_test_group() {
    let sources = Sources::read(data(), None).unwrap();
    let held_out = NEVER_TRAINED_ON
        .iter()
        .flat_map(|name| sources.chats(name, Part::Tune).chain(sources.chats(name, Part::Test)));
    let groups: HashSet<&str> = held_out.filter_map(|chat| chat.group.as_deref()).collect();
    for file in fs::read_dir(data().join("written")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            assert!(
                !groups.contains(
                    serde_json::from_str::<Value>(line).unwrap()["group"].as_str().unwrap()
                ),
                "{line}"
            );
        }
    }
}
