//! Reads files through the public API.

mod cases;
mod exchanges;
mod fuzz;
mod handoff;
mod joining;
mod json;
mod mapping;
mod pasted;
mod samples;
mod text;
mod vendors;
mod workbook;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use turnlight_transcript::{Options, ReadError, Reader, Record, Survey, Transcript};

fn names(customer: &[&str], bot: &[&str]) -> Options {
    let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    Options { customer: owned(customer), bot: owned(bot), ..Options::default() }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read_files(
    files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    options: &Options,
) -> Vec<Result<Record, ReadError>> {
    let (mut reader, mut items) = (Reader::without_files(options), Vec::new());
    for (name, bytes) in files {
        reader.open(bytes.as_ref(), name.as_ref());
        items.extend(std::iter::from_fn(|| reader.next_in_file()));
    }
    items.extend(reader);
    items
}

#[track_caller]
fn only(file: impl AsRef<[u8]>, options: &Options) -> Transcript {
    match &Reader::new(file.as_ref(), "f", options).collect::<Vec<_>>()[..] {
        [Ok(Record::Chat(transcript))] => transcript.clone(),
        other => panic!("expected one chat: {other:?}"),
    }
}

/// A record as `id c:customer b:bot a:agent`, then its label, handoff and incompleteness.
fn brief(record: Record) -> String {
    let Transcript { chat, .. } = match record {
        Record::Chat(transcript) => transcript,
        Record::Document(document) => {
            return format!("{} {:?} {}", document.id, document.label, document.text);
        }
    };
    let mut parts = vec![chat.id];
    let initial = |role| format!("{role:?}")[..1].to_lowercase();
    parts.extend(chat.turns.iter().map(|turn| format!("{}:{}", initial(turn.role), turn.text)));
    parts.extend(chat.escalate.map(|label| format!("escalate={label}")));
    parts.extend(chat.handoff_at.map(|turn| format!("handoff={turn}")));
    parts.extend(chat.incomplete.then(|| "incomplete".into()));
    parts.join(" ")
}

/// Compares each record with its [`brief`], and each error with "! " and the start of its message.
#[track_caller]
fn check_with(options: &Options, file: impl AsRef<[u8]>, expected: &[&str]) {
    let found: Vec<String> = Reader::new(file.as_ref(), "f", options)
        .map(|item| item.map_or_else(|error| format!("! {error}"), brief))
        .collect();
    let matches = |(found, expected): (&String, &&str)| {
        found == expected || (expected.starts_with('!') && found.starts_with(expected))
    };
    let is_equal = found.len() == expected.len() && found.iter().zip(expected).all(matches);
    assert!(is_equal, "found {found:#?}\nexpected {expected:#?}");
}

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &[&str]) {
    check_with(&Options::default(), file, expected);
}

/// The same for several files, read together.
#[track_caller]
fn check_files(files: &[(&str, &str)], expected: &[&str]) {
    let found = read_files(files, &Options::default()).into_iter();
    let found: Vec<_> =
        found.map(|item| item.map_or_else(|error| format!("! {error}"), brief)).collect();
    assert_eq!(found, expected);
}

/// The chats of a file, and how it was understood.
fn surveyed(file: impl AsRef<[u8]>, options: &Options) -> (Vec<String>, Survey) {
    let mut reader = Reader::new(file.as_ref(), "f", options);
    let chats = reader.by_ref().map(|record| brief(record.unwrap())).collect();
    (chats, reader.survey().clone())
}
