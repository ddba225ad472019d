//! Conversations that are being gathered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use turnlight_chat::Role;

use crate::entry::{Entry, Event};
use crate::speaker::Speaker;
use crate::time::Time;
use crate::{Format, MAX_BYTES, MAX_VALUES, Problem, ReadError};

/// What a source holds about one conversation.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) format: Format,
    pub(crate) id: Option<String>,
    pub(crate) line: usize,
    pub(crate) entries: Vec<Entry>,
    pub(crate) listing: Listing,
    pub(crate) escalate: Option<bool>,
    pub(crate) lang: Option<String>,
    /// When it began, where the source says so apart from its messages.
    pub(crate) started: Option<Time>,
    pub(crate) customer_id: Option<String>,
    /// The customer's name, where the source gives it apart from the messages.
    pub(crate) customer_name: Option<String>,
    /// Whether more of it may come in another page, webhook or file.
    pub(crate) is_part: bool,
    /// Whether it may carry on from such a part, though nothing need wait for more of it.
    pub(crate) may_continue: bool,
    /// Whether the source shows that there is more of it.
    pub(crate) incomplete: bool,
    /// Whether a record was lost that may have belonged to it.
    pub(crate) has_hole: bool,
    /// The roles that the source gives to speakers' ids.
    pub(crate) roles: BTreeMap<String, Role>,
    /// The label of each button that has been offered, by its payload.
    pub(crate) button_labels: BTreeMap<String, String>,
    /// The first fault in any entry, for which the chat is refused whole.
    pub(crate) fault: Option<ReadError>,
}

/// The order in which a source lists its entries.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Listing {
    /// Their times show it.
    #[default]
    Unknown,
    /// Newest first, unless their times show otherwise.
    NewestFirst,
    /// As they were said, whatever their times show.
    AsSaid,
}

impl Draft {
    pub(crate) fn messages(&self) -> impl Iterator<Item = (&Speaker, &str)> {
        self.entries.iter().filter_map(Entry::message)
    }

    pub(crate) fn known_line(&self) -> Option<usize> {
        Some(self.line).filter(|&line| line > 0)
    }
}

/// Keeps the first of the values that a source gives for a field.
pub(crate) fn fill(field: &mut Option<String>, value: &str) {
    if field.is_none() && !value.trim().is_empty() {
        *field = Some(value.trim().to_owned());
    }
}

/// How much is being held in memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub(crate) values: usize,
    pub(crate) bytes: usize,
}

impl Load {
    pub(crate) fn add(&mut self, more: Self) {
        self.values += more.values;
        self.bytes += more.bytes;
    }

    pub(crate) fn is_too_much(self) -> bool {
        self.values > MAX_VALUES || self.bytes > MAX_BYTES
    }
}

/// Conversations whose entries may be interleaved, in order of appearance.
#[derive(Default)]
pub(crate) struct Drafts {
    pub(crate) list: Vec<Draft>,
    /// The line being read, which a new draft takes as its own.
    pub(crate) line: usize,
    /// The header of the table that they come from.
    pub(crate) header: Vec<String>,
    pub(crate) load: Load,
    places: BTreeMap<(u8, Option<String>), usize>,
    /// One copy of each, for their messages to share.
    speakers: BTreeSet<Arc<Speaker>>,
}

impl Drafts {
    /// The place in the list of the conversation with this id, which is added if it is new.
    pub(crate) fn place(&mut self, format: Format, id: Option<&str>) -> usize {
        let id = id.map(str::to_owned);
        let place = *self.places.entry((format as u8, id.clone())).or_insert(self.list.len());
        if place == self.list.len() {
            self.load.bytes += id.as_ref().map_or(0, String::len);
            self.list.push(Draft { format, id, line: self.line, ..Draft::default() });
        }
        place
    }

    /// Adds a conversation without an id, which nothing else belongs to.
    pub(crate) fn place_apart(&mut self, format: Format) -> usize {
        self.list.push(Draft { format, line: self.line, ..Draft::default() });
        self.list.len() - 1
    }

    pub(crate) fn of(&mut self, format: Format, id: Option<&str>) -> &mut Draft {
        let place = self.place(format, id);
        &mut self.list[place]
    }

    pub(crate) fn push(
        &mut self,
        format: Format,
        id: Option<&str>,
        entry: Entry,
    ) -> Result<&mut Draft, Problem> {
        let place = self.place(format, id);
        self.push_at(place, entry)?;
        Ok(&mut self.list[place])
    }

    pub(crate) fn push_at(&mut self, place: usize, mut entry: Entry) -> Result<(), Problem> {
        let mut bytes = entry.id.as_ref().map_or(0, String::len);
        if let Event::Message { speaker, text, .. } = &mut entry.event {
            bytes += text.len();
            if let Some(shared) = self.speakers.get(speaker) {
                *speaker = shared.clone();
            } else {
                bytes += speaker.word.len() + speaker.name.len();
                self.speakers.insert(speaker.clone());
            }
        }
        self.load.add(Load { values: 1, bytes });
        if self.load.is_too_much() {
            return Err(Problem::TooLarge);
        }
        self.list[place].entries.push(entry);
        Ok(())
    }
}
