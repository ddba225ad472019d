//! The data sets, each divided once and for all into a part to train on, one to tune on and one to test on.

mod public;
mod written;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
use turnlight_chat::Chat;
use turnlight_train::fingerprint;

pub(crate) use self::written::Kit;
pub use self::written::Phrases;
pub use crate::part::Part;

/// A chat of some set.
#[derive(Clone, Debug)]
pub struct Item {
    /// What it may be used for.
    pub part: Part,
    /// The chat and its labels.
    pub chat: Chat,
    /// What its authors called it: an intent, or its emotions.
    pub label: String,
    /// Whether a model has labelled it by the guide. Public chats are otherwise only presumed calm.
    pub is_reviewed: bool,
}

/// Every data set, by name.
pub struct Sources {
    sets: BTreeMap<String, Vec<Item>>,
    /// Written text that is not a chat.
    pub phrases: Phrases,
}

impl Sources {
    /// Reads the project's `data` folder, and the folder of public sets if one is given.
    pub fn read(data: &Path, public: Option<&Path>) -> Result<Self> {
        let mut sets = written::read(data)?;
        if let Some(folder) = public {
            sets.extend(public::read(folder, &data.join("labels"))?);
        }
        Ok(Self::new(sets, Phrases::read(data)?))
    }

    /// Drops each training chat that has the same customer's words as one that is tuned or tested on.
    pub fn new(mut sets: BTreeMap<String, Vec<Item>>, phrases: Phrases) -> Self {
        let words = |item: &Item| fingerprint(item.chat.scored_texts());
        let held_out: HashSet<u64> =
            sets.values().flatten().filter(|item| item.part != Part::Train).map(words).collect();
        for items in sets.values_mut() {
            items.retain(|item| item.part != Part::Train || !held_out.contains(&words(item)));
        }
        Self { sets, phrases }
    }

    /// One part of one set. Empty if that set was not read.
    pub fn items(&self, set: &str, part: Part) -> impl Iterator<Item = &Item> {
        self.sets.get(set).into_iter().flatten().filter(move |item| item.part == part)
    }

    /// The chats of one part of one set.
    pub fn chats(&self, set: &str, part: Part) -> impl Iterator<Item = &Chat> {
        self.items(set, part).map(|item| &item.chat)
    }

    /// The names of the sets that were read.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sets.keys().map(String::as_str)
    }
}
