//! Which chats are selected, and in what order.

use std::rc::Rc;

use turnlight_analysis::shade::Badge;
use turnlight_chat::Reason;
use turnlight_metrics::{Outcome, Summary};
use turnlight_switches::Thresholds;
use yew::{AttrValue, Reducible};

/// A column of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Field {
    Chat,
    Turns,
    #[default]
    Risk,
    Reason,
    Uniformity,
    Outcome,
}

/// A condition on one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    Escalates(bool),
    /// From the first up to, but not including, the second.
    Risk(f64, f64),
    Reason(Reason),
    Uniformity(Badge),
    Right(bool),
    Outcome(Option<Outcome>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// At most one for each field.
    pub filters: Vec<(Field, Filter)>,
    /// Keeps the false alarms that attended to this word.
    pub word: Option<AttrValue>,
    pub sort: Field,
    pub ascending: bool,
}

/// The query, and the page of its chats that shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Browsing {
    pub query: Query,
    pub page: usize,
}

pub enum Action {
    Filter(Field, Option<Filter>),
    /// Replaces every filter with this word, or with nothing.
    OnlyWord(Option<AttrValue>),
    /// Sorts by a field, or reverses the order if it does already.
    Sort(Field),
    Page(usize),
}

impl Reducible for Browsing {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let (mut query, mut page) = (self.query.clone(), 0);
        match action {
            Action::Filter(field, filter) => {
                query.filters.retain(|(other, _)| *other != field);
                query.filters.extend(filter.map(|filter| (field, filter)));
            }
            Action::OnlyWord(word) => (query.filters, query.word) = (Vec::new(), word),
            Action::Sort(field) if field == query.sort => query.ascending ^= true,
            Action::Sort(field) => {
                query.sort = field;
                query.ascending = !matches!(field, Field::Turns | Field::Risk);
            }
            Action::Page(wanted) => page = wanted,
        }
        Rc::new(Self { query, page })
    }
}

/// The badge at the escalation turn, or else at the last.
pub fn badge(chat: &Summary, thresholds: &Thresholds) -> Badge {
    match chat.alpha {
        None => Badge::TooShort,
        Some(alpha) if thresholds.is_uniform(alpha) => Badge::Uniform,
        Some(_) => Badge::Distinct,
    }
}

impl Filter {
    fn keeps(self, chat: &Summary, thresholds: &Thresholds) -> bool {
        let escalates = chat.escalation.is_some();
        match self {
            Self::Escalates(wanted) => escalates == wanted,
            Self::Risk(from, to) => (from..to).contains(&chat.peak_risk),
            Self::Reason(reason) => chat.escalation.is_some_and(|at| at.reason == Some(reason)),
            Self::Uniformity(wanted) => badge(chat, thresholds) == wanted,
            Self::Right(wanted) => chat.label.is_some_and(|label| (label == escalates) == wanted),
            Self::Outcome(outcome) => chat.outcome() == outcome,
        }
    }
}

impl Query {
    pub fn is_filtered(&self) -> bool {
        !self.filters.is_empty() || self.word.is_some()
    }

    /// The indices of the chats that pass, in order. Ties keep the file's order.
    pub fn select(&self, chats: &[Summary], thresholds: &Thresholds) -> Vec<usize> {
        let has_word = |chat: &Summary, word: &str| {
            chat.false_alarm_words.iter().any(|attended| attended.word == word)
        };
        // A rank above an index makes one integer, which sorts several times faster than pairs.
        let mut keys: Vec<u64> = (chats.iter().enumerate())
            .filter(|(_, chat)| {
                self.filters.iter().all(|(_, filter)| filter.keeps(chat, thresholds))
            })
            .filter(|(_, chat)| self.word.as_ref().is_none_or(|word| has_word(chat, word)))
            .map(|(index, chat)| u64::from(self.rank(index, chat)) << 32 | index as u64)
            .collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| key as u32 as usize).collect()
    }

    /// Chats without a value come last, whatever the direction.
    fn rank(&self, index: usize, chat: &Summary) -> u32 {
        // The bits of floats that are not negative are in the floats' order.
        let value = match self.sort {
            Field::Chat => Some(index as u32),
            Field::Turns => Some(chat.turns as u32),
            Field::Risk => Some((chat.peak_risk as f32).to_bits()),
            Field::Reason => chat.escalation.and_then(|at| Some(at.reason? as u32)),
            Field::Uniformity => chat.alpha.map(|alpha| (alpha as f32).to_bits()),
            Field::Outcome => chat.outcome().map(|outcome| outcome as u32),
        };
        value.map_or(u32::MAX, |value| if self.ascending { value } else { u32::MAX - 1 - value })
    }
}
