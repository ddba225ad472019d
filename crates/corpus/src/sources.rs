//! The data sets, each divided once and for all into a part to train on, one to tune on and one to test on.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use turnlight_chat::{Chat, Role, Turn};
use turnlight_train::{HELD_OUT_GROUP, written_chats};
use turnlight_transcript::{Options, Reader};

use crate::messages::Messages;

const TUNING_GROUP: &str = "telecom";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Train,
    Tune,
    Test,
}

impl Part {
    /// Puts about `train` percent of keys in training and `tune` percent in tuning.
    pub fn of(key: &str, train: u32, tune: u32) -> Self {
        match crc32fast::hash(key.as_bytes()) % 100 {
            lot if lot < train => Self::Train,
            lot if lot < train + tune => Self::Tune,
            _ => Self::Test,
        }
    }
}

pub struct Divided(pub Vec<(Part, Chat)>);

impl Divided {
    /// Divides by group, or chat by chat where there is none.
    fn read(path: &Path, train: u32, tune: u32) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let mut chats = Vec::new();
        for record in Reader::new(file, "corpus", &Options::default()) {
            let chat = record?.into_chat().context("expected chats")?;
            chats.push((Part::of(chat.group.as_ref().unwrap_or(&chat.id), train, tune), chat));
        }
        Ok(Self(chats))
    }

    pub fn part(&self, wanted: Part) -> impl Iterator<Item = &Chat> {
        self.0.iter().filter(move |(part, _)| *part == wanted).map(|(_, chat)| chat)
    }
}

pub struct Sources {
    pub written: Divided,
    pub star: Divided,
    pub rsics: Divided,
    pub multidogo: Divided,
    /// Its licence is unclear, so none of it is trained on.
    pub dstc2: Divided,
    pub messages: Messages,
}

impl Sources {
    pub fn read(folder: &Path) -> Result<Self> {
        let part = |chat: &Chat| match chat.group.as_deref() {
            Some(HELD_OUT_GROUP) => Part::Test,
            Some(TUNING_GROUP) => Part::Tune,
            _ => Part::Train,
        };
        Ok(Self {
            written: Divided(written_chats().map(|chat| (part(&chat), chat)).collect()),
            star: Divided::read(&folder.join("star.jsonl.gz"), 75, 0)?,
            rsics: Divided::read(&folder.join("rsics.jsonl.gz"), 70, 0)?,
            multidogo: Divided::read(&folder.join("multidogo.jsonl.gz"), 100, 0)?,
            dstc2: Divided::read(&folder.join("dstc2.jsonl.gz"), 0, 50)?,
            messages: Messages::read(&folder.join("utterances.jsonl.gz"))?,
        })
    }

    pub fn evaluated(&self) -> [(&'static str, &Divided); 5] {
        [
            ("written", &self.written),
            ("rsics", &self.rsics),
            ("star", &self.star),
            ("dstc2", &self.dstc2),
            ("hint3", &self.messages.unseen),
        ]
    }
}

pub fn customer_turns(texts: impl IntoIterator<Item = String>) -> Vec<Turn> {
    texts.into_iter().map(|text| Turn::new(Role::Customer, text)).collect()
}
