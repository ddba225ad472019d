//! Joins the pages, webhooks and daily files of one conversation.
//!
//! Within a file, an id is enough. Unrelated files often number their chats alike, so between
//! files there must be some further sign of one conversation, and no sign of two.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::draft::{Draft, Drafts, Listing, Load};
use crate::entry::{Entry, Event};
use crate::time::{DAY, Time, month_named, numbers};
use crate::{Record, order};

const HOUR: f64 = 3_600.0;
/// An id this long was not counted from 1, so it is unique across files.
const UNIQUE_ID_CHARS: usize = 16;
/// How many of the latest conversations with an id a new part is compared with.
const CANDIDATES: usize = 8;

/// Where a batch of conversations comes from.
struct Origin {
    file: Arc<str>,
    header: Vec<String>,
    first_ids: Vec<String>,
}

/// What is waiting to be yielded, in order.
pub(crate) enum Waiting {
    Record(Box<Record>, usize),
    Conversation(Box<Draft>),
}

/// Holds records back while more of a conversation may come.
#[derive(Default)]
pub(crate) struct Joiner {
    slots: Vec<Slot>,
    /// The slots of the conversations that may have more parts, by format and id.
    open: BTreeMap<(u8, Option<String>), Vec<usize>>,
    load: Load,
}

enum Slot {
    Record(Arc<str>, Box<Record>, usize),
    Parts(Parts),
}

impl Slot {
    fn parts(&mut self) -> Option<&mut Parts> {
        match self {
            Self::Parts(parts) => Some(parts),
            Self::Record(..) => None,
        }
    }
}

impl Joiner {
    pub(crate) fn add_record(&mut self, file: &Arc<str>, record: Box<Record>, line: usize) {
        self.load.add(match &*record {
            Record::Chat(read) => {
                let turns = &read.chat.turns;
                Load {
                    values: 1 + turns.len(),
                    bytes: turns.iter().map(|turn| turn.text.len()).sum(),
                }
            }
            Record::Document(document) => Load { values: 1, bytes: document.text.len() },
        });
        self.slots.push(Slot::Record(file.clone(), record, line));
    }

    pub(crate) fn add_drafts(&mut self, file: &Arc<str>, mut drafts: Drafts) {
        order::settle(&mut drafts.list);
        self.load.add(drafts.load);
        let first_ids = drafts.list.iter().take(3).filter_map(|draft| draft.id.clone()).collect();
        let origin = Arc::new(Origin { file: file.clone(), header: drafts.header, first_ids });
        for draft in drafts.list {
            let part = Piece { origin: origin.clone(), draft };
            match self.home_of(&part) {
                Some(parts) => parts.push(part),
                None => {
                    if part.draft.is_part {
                        self.open.entry(key(&part.draft)).or_default().push(self.slots.len());
                    }
                    let mut parts = Parts::default();
                    parts.push(part);
                    self.slots.push(Slot::Parts(parts));
                }
            }
        }
    }

    fn home_of(&mut self, part: &Piece) -> Option<&mut Parts> {
        let may_join = part.draft.is_part || part.draft.may_continue;
        let places = self.open.get(&key(&part.draft)).filter(|_| may_join)?;
        let place =
            *places.iter().rev().take(CANDIDATES).find(|&&place| {
                self.slots[place].parts().is_some_and(|parts| parts.accepts(part))
            })?;
        self.slots[place].parts()
    }

    /// Whether it is worth waiting for more before yielding what is held.
    pub(crate) fn is_waiting(&self) -> bool {
        !self.open.is_empty() && !self.load.is_too_much()
    }

    /// All that is held, each with the name of the file in which it began.
    pub(crate) fn release(&mut self) -> impl Iterator<Item = (Arc<str>, Waiting)> + use<> {
        std::mem::take(self).slots.into_iter().filter_map(|slot| match slot {
            Slot::Record(file, record, line) => Some((file, Waiting::Record(record, line))),
            Slot::Parts(parts) => {
                parts.merge().map(|(file, draft)| (file, Waiting::Conversation(draft.into())))
            }
        })
    }
}

fn key(draft: &Draft) -> (u8, Option<String>) {
    (draft.format as u8, draft.id.clone())
}

struct Piece {
    origin: Arc<Origin>,
    draft: Draft,
}

/// The parts of one conversation.
#[derive(Default)]
struct Parts {
    list: Vec<Piece>,
    /// The first and last moment of them all.
    span: Option<(f64, f64)>,
    has_last_page: bool,
    /// The text of each message, by its [`identity`], for the first `indexed` parts.
    texts: BTreeMap<u64, u64>,
    indexed: usize,
}

impl Parts {
    fn push(&mut self, part: Piece) {
        self.span = match (self.span, span(&part.draft)) {
            (Some(held), Some(new)) => Some((held.0.min(new.0), held.1.max(new.1))),
            (held, new) => held.or(new),
        };
        self.has_last_page |= !part.draft.incomplete;
        self.list.reserve_exact(usize::from(self.list.is_empty()));
        self.list.push(part);
    }

    fn accepts(&mut self, new: &Piece) -> bool {
        let Some(last) = self.list.last() else { return false };
        let is_same_file = Arc::ptr_eq(&last.origin.file, &new.origin.file);
        if is_same_file && last.origin.header.is_empty() && new.draft.id.is_some() {
            return true;
        }
        let is_same_customer = agree(&last.draft.customer_id, &new.draft.customer_id);
        let is_same_name = agree(&last.draft.customer_name, &new.draft.customer_name);
        if last.origin.header != new.origin.header
            || [is_same_customer, is_same_name].contains(&Some(false))
        {
            return false;
        }
        let is_series = is_same_file || series(&last.origin.file) == series(&new.origin.file);
        let is_renumbered = is_renumbered(&last.origin.first_ids, &new.origin.first_ids);
        let is_copy = last.draft.messages().eq(new.draft.messages());
        if let Some(shares_messages) = self.shares_messages(&new.draft) {
            return shares_messages;
        }
        // Negative if the two overlap.
        let gap =
            self.span.zip(span(&new.draft)).map(|(held, new)| (new.0 - held.1).max(held.0 - new.1));
        let is_within = |seconds: f64| gap.is_some_and(|gap| gap <= seconds);
        let is_table = !new.origin.header.is_empty();
        match &new.draft.id {
            // Pages without an id: one of them must say that there are more.
            None => {
                let patience = if is_same_customer == Some(true) { 7.0 * DAY } else { HOUR };
                (new.draft.incomplete || !self.has_last_page) && is_within(patience)
            }
            // The same words at a later time were said again.
            Some(_) if is_copy && gap.is_none_or(|gap| gap <= 0.0) => false,
            Some(id) if id.len() >= UNIQUE_ID_CHARS => true,
            Some(_) if is_table && gap.is_some_and(|gap| gap < 0.0) => false,
            Some(_) if is_renumbered => is_series && is_within(HOUR),
            Some(_) if is_series => gap.is_none() || is_within(7.0 * DAY),
            Some(_) => is_within(if is_table && is_same_customer.is_none() { HOUR } else { DAY }),
        }
    }

    /// True if both hold one message, and false if they give one message id to different texts.
    fn shares_messages(&mut self, new: &Draft) -> Option<bool> {
        for part in &self.list[self.indexed..] {
            self.texts.extend(part.draft.entries.iter().filter_map(identity));
        }
        self.indexed = self.list.len();
        let known = new.entries.iter().filter_map(identity);
        known.filter_map(|(identity, text)| Some(*self.texts.get(&identity)? == text)).min()
    }

    fn merge(mut self) -> Option<(Arc<str>, Draft)> {
        let is_timed = self.list.iter().all(|part| span(&part.draft).is_some());
        if self.list.len() > 1 {
            // By number, so that "day 10" follows "day 9".
            self.list.sort_by_cached_key(|part| {
                let start = span(&part.draft).filter(|_| is_timed).map(|span| span.0 as i64);
                let in_name = numbers(&part.origin.file).map(|digits| digits.parse::<u64>().ok());
                (start, in_name.collect::<Vec<_>>())
            });
        }
        let mut parts = self.list.into_iter();
        let Piece { origin, draft: mut whole } = parts.next()?;
        let (mut file, mut seen) = (origin.file.clone(), BTreeSet::new());
        let mut indexed = 0;
        for Piece { origin, draft: part } in parts {
            // Exports that overlap repeat rows, which only their time and text can show.
            seen.extend(whole.entries[indexed..].iter().filter_map(identity));
            indexed = whole.entries.len();
            let is_repeat = |entry: &Entry| {
                entry.id.is_none() && identity(entry).is_some_and(|it| seen.contains(&it))
            };
            whole.entries.extend(part.entries.into_iter().filter(|entry| !is_repeat(entry)));
            whole.escalate = whole.escalate.max(part.escalate);
            whole.lang = whole.lang.or(part.lang);
            whole.started = whole.started.or(part.started);
            whole.customer_name = whole.customer_name.or(part.customer_name);
            whole.has_hole |= part.has_hole;
            whole.roles.extend(part.roles);
            if whole.fault.is_none() && part.fault.is_some() {
                (file, whole.fault) = (origin.file.clone(), part.fault);
            }
        }
        whole.incomplete = !self.has_last_page;
        if indexed > 0 && is_timed && whole.listing != Listing::AsSaid {
            order::sort(&mut whole.entries);
        }
        Some((file, whole))
    }
}

fn agree(one: &Option<String>, other: &Option<String>) -> Option<bool> {
    Some(one.as_ref()? == other.as_ref()?)
}

fn span(draft: &Draft) -> Option<(f64, f64)> {
    let mut moments = draft.entries.iter().filter_map(|entry| entry.time?.unix_seconds());
    let first = moments.next().or_else(|| draft.started.and_then(Time::unix_seconds))?;
    Some((first, moments.next_back().unwrap_or(first)))
}

/// Digests of what identifies a message, which is its id or else its time and text, and of its text.
fn identity(entry: &Entry) -> Option<(u64, u64)> {
    let Event::Message { text, is_edit: false, .. } = &entry.event else { return None };
    let identity = match &entry.id {
        Some(id) => digest(id),
        None => digest((entry.time?.unix_seconds()?.to_bits(), text)),
    };
    Some((identity, digest(text)))
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A file's name without its dates and numbers, which is the same for all files of a series.
fn series(file: &str) -> Vec<String> {
    let is_date =
        |word: &str| month_named(word).is_some() && word.len() <= 3 || word.ends_with("day");
    let words = file.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !is_date(word) && word != "gz").collect()
}

/// Whether two files open with the same ids, as when each numbers its chats from the start.
fn is_renumbered(ids: &[String], other_ids: &[String]) -> bool {
    let in_common = ids.iter().zip(other_ids).take_while(|(id, other)| id == other).count();
    let first_number = ids.first().and_then(|id| numbers(id).last()?.parse::<u64>().ok());
    in_common > 2 || (in_common == 2 && first_number.is_some_and(|number| number % 100 <= 1))
}
