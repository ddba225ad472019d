//! Invented files in the shapes of real exports. `expected.json` has each one's right result.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use turnlight_chat::{Chat, Role};
use turnlight_transcript::{Column, Options};

use crate::read_files;

pub fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)
}

pub fn cases() -> Vec<Value> {
    serde_json::from_slice(&fs::read(case("expected.json")).unwrap()).unwrap()
}

fn options(flags: &Value) -> Options {
    let mut options = Options::default();
    let flags: Vec<String> = serde_json::from_value(flags.clone()).unwrap_or_default();
    for pair in flags.chunks(2) {
        let value = pair[1].clone();
        match &*pair[0] {
            "--customer" => options.customer.push(value),
            "--bot" => options.bot.push(value),
            "--role-column" => options.columns.set(Column::Role, Some(value)),
            "--text-column" => options.columns.set(Column::Text, Some(value)),
            other => panic!("unknown flag {other}"),
        }
    }
    options
}

fn files(path: &Path) -> Vec<(String, Vec<u8>)> {
    let mut paths = match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path.to_owned()],
    };
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), fs::read(path).unwrap())).collect()
}

fn texts(chat: &Chat, role: Role) -> Vec<&str> {
    chat.turns.iter().filter(|turn| turn.role == role).map(|turn| &*turn.text).collect()
}

#[test]
fn every_case_gives_its_expected_chats() {
    let mut faults = Vec::new();
    for expected in cases() {
        let name = expected["file"].as_str().unwrap();
        let (mut chats, mut failed) = (Vec::new(), Vec::new());
        for item in read_files(&files(&case(name)), &options(&expected["flags"])) {
            match item {
                Ok(record) => chats.extend(record.into_chat()),
                Err(error) => failed.push(error.id.clone().unwrap_or_else(|| error.to_string())),
            }
        }
        let each = |read: &dyn Fn(&Chat) -> Value| chats.iter().map(read).collect::<Value>();
        let found = [
            ("customer_turns", each(&|chat| json!(texts(chat, Role::Customer)))),
            ("bot_turn_counts", each(&|chat| json!(texts(chat, Role::Bot).len()))),
            ("agent_turn_counts", each(&|chat| json!(texts(chat, Role::Agent).len()))),
            ("handoff_at", each(&|chat| json!(chat.handoff_at))),
            ("escalate", each(&|chat| json!(chat.escalate))),
        ];
        for (key, found) in found {
            if expected.get(key).is_some_and(|expected| *expected != found) {
                faults.push(format!("{name}: {key} is {found}"));
            }
        }
        if failed != Vec::from_iter(expected["broken_record"].as_str()) {
            faults.push(format!("{name}: {failed:?} could not be read"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
