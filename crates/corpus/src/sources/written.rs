//! The project's own model-written text.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use turnlight_chat::{Chat, Role};

use super::{Item, Part};
use crate::disguise::Padding;
use crate::files::{read_folder, read_lines};

/// A message typed in a queue, or sent to one.
#[derive(Deserialize)]
pub struct InQueue {
    pub lang: String,
    pub role: Role,
    pub text: String,
}

/// The parts of many chats about one need. Where there are several, they are wordings of one thing.
#[derive(Clone, Deserialize)]
pub struct Kit {
    pub lang: String,
    pub statements: [String; 4],
    pub answer: String,
    /// Replies that miss the need, and what the customer says to them.
    pub misses: [String; 2],
    pub corrections: [String; 2],
    /// Replies that plainly fail, and what the customer says to them.
    pub errors: [String; 2],
    pub retry: String,
    /// The bot asks for one detail, and the customer gives it.
    pub asks: [String; 3],
    pub values: [String; 2],
    /// The bot's question, and the customer's answer.
    pub other_detail: [String; 2],
    /// The customer's question, and the bot's answer.
    pub other_need: [String; 2],
}

impl Kit {
    /// The texts whose meanings the turn level compares.
    pub fn compared_texts(&self) -> impl Iterator<Item = &str> {
        let texts = self.statements.iter().chain(&self.asks).chain(&self.misses);
        texts
            .chain(&self.other_need)
            .chain([&self.answer, &self.other_detail[0]])
            .map(String::as_str)
    }
}

/// A phrase in a language that the model does not read.
#[derive(Deserialize)]
pub struct Foreign {
    pub lang: String,
    pub text: String,
}

impl Foreign {
    pub fn part(&self) -> Part {
        Part::of(&self.text, 50, 20)
    }
}

/// Written text that is not a chat.
#[derive(Default)]
pub struct Phrases {
    pub(crate) padding: Vec<Padding>,
    /// Padding in other words, for the flip check alone.
    pub(crate) test_padding: Vec<Padding>,
    pub(crate) in_queue: Vec<InQueue>,
    pub(crate) foreign: Vec<Foreign>,
    pub(crate) kits: Vec<Kit>,
}

impl Phrases {
    pub(super) fn read(data: &Path) -> Result<Self> {
        Ok(Self {
            padding: read_lines(&data.join("padding.jsonl"))?,
            test_padding: read_lines(&data.join("test/disguises.jsonl"))?,
            in_queue: read_lines(&data.join("waiting.jsonl"))?,
            foreign: read_lines(&data.join("other-languages.jsonl"))?,
            kits: read_lines(&data.join("kits.jsonl"))?,
        })
    }
}

pub fn read(data: &Path) -> Result<BTreeMap<String, Vec<Item>>> {
    let mut sets: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    let mut add = |set: &str, part, chat: Chat| {
        // Chats without signals were labelled before `urgent` was a reason.
        let is_reviewed = chat.turns.iter().any(|turn| turn.signals.is_some());
        sets.entry(set.into()).or_default().push(Item {
            part,
            chat,
            label: String::new(),
            is_reviewed,
        });
    };
    for chat in read_lines::<Chat>(&data.join("support-chats.jsonl"))? {
        match chat.group.as_deref() {
            Some("retail") => add("retail", Part::Test, chat),
            Some("telecom") => add("telecom", Part::Tune, chat),
            _ => add("written", Part::Train, chat),
        }
    }
    for (set, part, chats) in [
        ("written", Part::Train, read_folder(&data.join("written"))?),
        ("counters", Part::Tune, read_lines(&data.join("validation/counters.jsonl"))?),
        ("kiosks", Part::Tune, read_lines(&data.join("validation/kiosks.jsonl"))?),
        ("traps", Part::Tune, read_lines(&data.join("validation/traps.jsonl"))?),
        ("trips", Part::Test, read_lines(&data.join("test/trips.jsonl"))?),
        ("misleading", Part::Test, read_lines(&data.join("test/misleading.jsonl"))?),
    ] {
        chats.into_iter().for_each(|chat| add(set, part, chat));
    }
    Ok(sets)
}
