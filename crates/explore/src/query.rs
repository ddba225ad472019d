//! Which chats are selected, and in what order.

use std::rc::Rc;

use turnlight_analysis::shade::Badge;
use turnlight_chat::Reason;
use turnlight_metrics::{Outcome, Summary};
use turnlight_report::{Day, Figure};
use turnlight_switches::Thresholds;
use turnlight_ui::{Pacer, Shared};
use yew::{AttrValue, Reducible};

use crate::scoring::Scored;
use crate::task::CarryOn;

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
    /// Why it first escalated.
    Reason(Reason),
    ReasonAtAnyTurn(Reason),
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
    /// Keeps the chats behind a part of the report. They stay the same under another model.
    pub among: Option<Figure>,
    /// Keeps the chats that hold this text.
    pub text: AttrValue,
    pub sort: Field,
    pub ascending: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Report,
    Chats,
    Teach,
}

/// All that the user has chosen for a file. It outlasts a change of model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Browsing {
    pub screen: Screen,
    /// The screen before the last action.
    pub previous: Screen,
    pub query: Query,
    pub page: usize,
    /// The day that divides the reported period from the earlier one.
    pub since: Option<Day>,
}

pub enum Action {
    Filter(Field, Option<Filter>),
    /// Replaces every filter with this word, or with nothing.
    OnlyWord(Option<AttrValue>),
    /// Replaces every filter with a part of the report, and lists its chats.
    Only(Figure),
    Search(AttrValue),
    /// Sorts by a field, or reverses the order if it does already.
    Sort(Field),
    Page(usize),
    Show(Screen),
    Since(Option<Day>),
    /// Forgets every choice, for another file.
    Reset,
}

impl Reducible for Browsing {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let Self { mut screen, mut query, mut since, .. } = Self::clone(&self);
        let unfiltered = Query { sort: query.sort, ascending: query.ascending, ..Query::default() };
        let mut page = 0;
        match action {
            Action::Filter(field, filter) => {
                query.filters.retain(|(other, _)| *other != field);
                query.filters.extend(filter.map(|filter| (field, filter)));
            }
            Action::OnlyWord(word) => query = Query { word, ..unfiltered },
            Action::Only(figure) => {
                (screen, query) = (Screen::Chats, Query { among: Some(figure), ..unfiltered })
            }
            // From the report, which covers every chat, so does a search.
            Action::Search(text) if screen == Screen::Report => {
                (screen, query) = (Screen::Chats, Query { text, ..unfiltered })
            }
            Action::Search(text) => (screen, query.text) = (Screen::Chats, text),
            Action::Sort(field) if field == query.sort => query.ascending ^= true,
            Action::Sort(field) => {
                query.sort = field;
                query.ascending = !matches!(field, Field::Turns | Field::Risk);
            }
            Action::Page(wanted) => page = wanted,
            Action::Show(wanted) => (screen, page) = (wanted, self.page),
            Action::Since(day) => since = day,
            Action::Reset => return Rc::default(),
        }
        Rc::new(Self { screen, previous: self.screen, query, page, since })
    }
}

/// Whether each chat has the text in its id or a message, in any case.
pub async fn search(
    (scored, text): (Shared<Scored>, AttrValue),
    carry_on: CarryOn,
) -> Option<Vec<bool>> {
    let wanted = text.trim().to_lowercase();
    let mut found = vec![true; scored.chats.len()];
    let mut pacer = Pacer::start();
    for (index, chat) in scored.chats.iter().enumerate().filter(|_| !wanted.is_empty()) {
        let mut texts = chat.turns.iter().map(|turn| &turn.text).chain([&chat.id]);
        found[index] = texts.any(|text| text.to_lowercase().contains(&wanted));
        if pacer.breathe().await && !carry_on(index) {
            return None;
        }
    }
    Some(found)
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
            Self::ReasonAtAnyTurn(reason) => chat.reasons.contains(&reason),
            Self::Uniformity(wanted) => badge(chat, thresholds) == wanted,
            Self::Right(wanted) => chat.label.is_some_and(|label| (label == escalates) == wanted),
            Self::Outcome(outcome) => chat.outcome() == outcome,
        }
    }
}

impl Query {
    pub fn is_filtered(&self) -> bool {
        !self.filters.is_empty()
            || self.word.is_some()
            || self.among.is_some()
            || !self.text.is_empty()
    }

    /// The indices of the chats that pass, in order. `found` is what [`search`] gave. Ties keep the
    /// file's order.
    pub fn select(&self, chats: &[Summary], found: &[bool], thresholds: &Thresholds) -> Vec<usize> {
        let mut is_among = vec![self.among.is_none(); chats.len()];
        for &index in self.among.iter().flat_map(|figure| &*figure.chats) {
            if let Some(is_among) = is_among.get_mut(index) {
                *is_among = true;
            }
        }
        let has_word = |chat: &Summary, word: &str| {
            chat.false_alarm_words.iter().any(|attended| attended.word == word)
        };
        // A rank above an index makes one integer, which sorts several times faster than pairs.
        let mut keys: Vec<u64> = (chats.iter().enumerate())
            .filter(|&(index, _)| is_among[index] && found[index])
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
