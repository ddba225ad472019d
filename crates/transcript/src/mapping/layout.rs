//! Which field holds what, and so what one record says.

use std::borrow::Cow;

use serde_json::Value;
use turnlight_chat::Role;

use super::field::{Field, Item, Pick};
use super::history::{self, Said};
use super::names::{ANY_LOG, IS_BOT, IS_CUSTOMER, Vendor, flag, has_bot_first, outcome};
use super::sample::cell_text;
use crate::draft::{Draft, Drafts, Listing, fill};
use crate::entry::{Entry, Event};
use crate::error::excerpt;
use crate::speaker::{Speaker, is_among, is_note, is_own_name, usual_role};
use crate::time::{Time, has_lost_its_hour};
use crate::{
    Columns, Format, Options, Problem, Survey, column_key, formats, html, is_rounded_number, pasted,
};

/// What each record holds.
#[derive(Clone)]
pub(super) enum Body {
    Messages {
        role: Pick,
        text: Pick,
    },
    /// A customer's message and the bot's reply.
    Exchanges {
        text: Pick,
        reply: Pick,
    },
    /// A whole conversation, as text or as a vendor's JSON.
    Transcripts(Field),
}

impl Body {
    pub(super) fn uses(&self, field: &Field) -> bool {
        match self {
            Self::Messages { role: one, text: other }
            | Self::Exchanges { text: one, reply: other } => {
                one.0.contains(field) || other.0.contains(field)
            }
            Self::Transcripts(whole) => whole == field,
        }
    }

    /// Whether a record has no speaker and nothing said.
    pub(super) fn is_empty(&self, item: Item<'_>) -> bool {
        match self {
            Self::Messages { role, text } => {
                role.text(item).is_empty() && text.text(item).is_empty()
            }
            Self::Exchanges { text, reply } => {
                text.text(item).is_empty() && reply.said_by(Role::Bot, item).is_empty()
            }
            Self::Transcripts(whole) => whole.value(item).is_null() || whole.value(item) == "",
        }
    }

    /// The field that holds the customer's words.
    pub(super) fn text(&self) -> Option<&Field> {
        match self {
            Self::Messages { text, .. } | Self::Exchanges { text, .. } => text.first(),
            Self::Transcripts(whole) => Some(whole),
        }
    }
}

/// How a label says whether the chat escalated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LabelKind {
    Flag,
    /// A word for how the chat ended, of which only some say yes or no.
    Outcome,
    /// The time at which it did, or a blank.
    Moment,
}

pub(super) struct Layout {
    pub(super) vendor: &'static Vendor,
    pub(super) format: Format,
    pub(super) is_table: bool,
    pub(super) body: Body,
    /// The earlier messages, beside an exchange.
    pub(super) history: Pick,
    /// Whether the exchange itself is among them.
    pub(super) history_holds_exchange: bool,
    pub(super) chat: Pick,
    /// In a log of senders and recipients, the business's own address, which names no chat.
    pub(super) own_address: String,
    /// Whether a blank chat means the one above.
    pub(super) has_merged_cells: bool,
    pub(super) time: Pick,
    /// The date, where it has a field apart from the time.
    pub(super) date: Pick,
    /// Whether a time that cannot be read is a fault.
    pub(super) time_is_strict: bool,
    pub(super) started: Pick,
    pub(super) label: Pick,
    pub(super) label_kind: LabelKind,
    pub(super) id: Pick,
    pub(super) speaker_name: Pick,
    pub(super) customer_name: Pick,
    pub(super) customer_id: Pick,
    pub(super) lang: Pick,
    pub(super) private: Pick,
    pub(super) public: Pick,
    pub(super) kind: Pick,
    pub(super) text_type: Pick,
}

impl Layout {
    /// A layout with no fields but the body's.
    pub(super) fn of(body: Body) -> Self {
        let none = Pick::default;
        Self {
            vendor: &ANY_LOG,
            format: Format::Json,
            is_table: false,
            body,
            history: none(),
            history_holds_exchange: false,
            chat: none(),
            own_address: String::new(),
            has_merged_cells: false,
            time: none(),
            date: none(),
            time_is_strict: false,
            started: none(),
            label: none(),
            label_kind: LabelKind::Flag,
            id: none(),
            speaker_name: none(),
            customer_name: none(),
            customer_id: none(),
            lang: none(),
            private: none(),
            public: none(),
            kind: none(),
            text_type: none(),
        }
    }

    /// Whether a field has a use that rules it out as the name of the chat.
    pub(super) fn uses(&self, field: &Field) -> bool {
        let picks = [
            &self.time,
            &self.date,
            &self.label,
            &self.lang,
            &self.private,
            &self.public,
            &self.kind,
        ];
        self.body.uses(field) || picks.iter().any(|pick| pick.0.contains(field))
    }

    /// Whether a record that names no chat is a conversation by itself.
    pub(super) fn is_whole(&self) -> bool {
        matches!(self.body, Body::Transcripts(_)) || self.history.first().is_some()
    }

    /// The id of a record's conversation, or nothing.
    pub(super) fn chat_of<'a>(&self, item: Item<'a>) -> Cow<'a, str> {
        let mut ids = self.chat.0.iter().map(|field| field.text(item));
        ids.find(|id| !id.is_empty() && *id != self.own_address).unwrap_or_default()
    }

    /// The names of the fields that a user may choose.
    pub(super) fn columns(&self) -> Columns {
        let name = |pick: &Pick| pick.first().map(|field| field.name.clone());
        let (role, reply) = match &self.body {
            Body::Messages { role, .. } => (role.0.last().map(|field| field.name.clone()), None),
            Body::Exchanges { reply, .. } => (None, name(reply)),
            Body::Transcripts(_) => (None, None),
        };
        let text = self.body.text().map(|field| field.name.clone());
        let time = name(&self.time).or_else(|| name(&self.started));
        Columns { chat: name(&self.chat), role, text, reply, time, label: name(&self.label) }
    }

    /// Adds what a record says to the conversation at `place`.
    pub(super) fn read(
        &self,
        item: Item<'_>,
        drafts: &mut Drafts,
        place: usize,
        options: &Options,
        survey: &mut Survey,
    ) -> Result<(), Problem> {
        self.describe(item, &mut drafts.list[place])?;
        let time = self.time(&self.time, item)?;
        let id = Some(self.id.text(item).into_owned())
            .filter(|id| !id.is_empty() && !is_rounded_number(id));
        match &self.body {
            Body::Messages { role, text } => {
                let event = self.message(
                    &self.role_word(role, item),
                    &text.text(item),
                    item,
                    &mut drafts.list[place],
                )?;
                drafts.push_at(place, Entry::new(id, time, event))
            }
            Body::Exchanges { text, reply } => {
                fill(&mut drafts.list[place].customer_id, &self.customer_id.text(item));
                let (history, exchange) = self.exchange(text, reply, item);
                let recalled = history.len();
                for (at, (role, text)) in history.into_iter().chain(exchange).enumerate() {
                    let id = id.as_ref().filter(|_| at >= recalled).map(|id| match role {
                        Role::Customer => id.clone(),
                        _ => format!("{id}/reply"),
                    });
                    let entry = Entry::new(id, time, Event::message(role, &text));
                    let (is_sequel, is_recalled) = (at > 0, at < recalled);
                    drafts.push_at(place, Entry { is_sequel, is_recalled, ..entry })?;
                }
                Ok(())
            }
            Body::Transcripts(whole) => match whole.value(item) {
                Value::String(cell) => {
                    let entries =
                        pasted::read(&cell_text(cell), options, survey).ok_or_else(|| {
                            Problem::Invalid(format!(
                                "\"{}\" holds no transcript that can be read: \"{}\"",
                                excerpt(&whole.name),
                                excerpt(cell)
                            ))
                        })?;
                    pasted::add(entries, drafts, place)
                }
                json => formats::read_embedded(json, drafts, place),
            },
        }
    }

    /// The history that a record repeats, and the messages that are new in it.
    fn exchange<'a>(
        &self,
        text: &Pick,
        reply: &Pick,
        item: Item<'a>,
    ) -> (Vec<Said<'a>>, Vec<Said<'a>>) {
        let list = self.history.first().map_or(&Value::Null, |field| field.value(item));
        let mut history = history::messages(list);
        let asked = (Role::Customer, text.unwrapped(Role::Customer, item));
        let answered = (Role::Bot, reply.unwrapped(Role::Bot, item));
        let last_question = history.iter().rposition(|(role, _)| *role == Role::Customer);
        let is_bot_first = (text.first().zip(reply.first()))
            .is_some_and(|(text, reply)| has_bot_first(&text.key, &reply.key));
        let exchange = match last_question.filter(|_| self.history_holds_exchange) {
            Some(start) => {
                let mut exchange = history.split_off(start);
                if exchange
                    .last()
                    .is_some_and(|(role, last)| *role == Role::Customer || *last != answered.1)
                {
                    exchange.push(answered);
                }
                exchange
            }
            None if is_bot_first => vec![answered, asked],
            None => vec![asked, answered],
        };
        (history, exchange)
    }

    /// Takes what a record says about its conversation as a whole.
    fn describe(&self, item: Item<'_>, draft: &mut Draft) -> Result<(), Problem> {
        if let Some(id) = draft.id.as_deref().filter(|id| self.is_table && is_rounded_number(id)) {
            return Err(Problem::Invalid(format!(
                "a spreadsheet has rounded the id {id}, which may now stand for several conversations; save that column as text"
            )));
        }
        let label = self.label.text(item);
        let escalated = match self.label_kind {
            LabelKind::Flag => flag(&label),
            LabelKind::Outcome => outcome(&label),
            LabelKind::Moment => Some(!is_blank(&label)),
        };
        if escalated.is_none() && self.label_kind == LabelKind::Flag && !is_blank(&label) {
            return Err(Problem::Invalid(format!(
                "the label must be true or false, not \"{}\"",
                excerpt(&label)
            )));
        }
        // A label may stand on every row, or only on the one at which the chat escalated.
        draft.escalate = draft.escalate.max(escalated);
        if draft.started.is_none() {
            draft.started = self.time(&self.started, item).unwrap_or_default().map(Time::into_date);
        }
        fill(&mut draft.lang, &self.lang.text(item));
        let name = self.customer_name.text(item);
        if draft.customer_name.is_none() && !name.is_empty() && is_own_name(&name) {
            fill(&mut draft.customer_name, &name);
        }
        if self.vendor.is_newest_first {
            draft.listing = Listing::NewestFirst;
        }
        Ok(())
    }

    pub(super) fn time(&self, field: &Pick, item: Item<'_>) -> Result<Option<Time>, Problem> {
        let time = field.text(item);
        if is_blank(&time) || has_lost_its_hour(&time) {
            return Ok(None);
        }
        let date = self.date.text(item);
        // A workbook's date may come with a clock of its own, at midnight.
        let stamp = format!("{} {time}", date.trim_end_matches("T00:00:00Z"));
        match Time::read(stamp.trim()) {
            None if self.time_is_strict => Err(Problem::Invalid(format!(
                "cannot read the time \"{}\"; write it as 2025-03-14 09:14:00, or leave the column out to keep the rows' order",
                excerpt(stamp.trim())
            ))),
            time => Ok(time),
        }
    }

    /// Who wrote a message, in the usual words where the log has its own.
    fn role_word<'a>(&self, role: &Pick, item: Item<'a>) -> Cow<'a, str> {
        let word = role.text(item);
        let key = role.first().map_or("", |field| &field.key);
        if (is_among(key, IS_BOT) || is_among(key, IS_CUSTOMER))
            && let Some(is_so) = flag(&word)
        {
            return if is_so == is_among(key, IS_BOT) { "bot" } else { "customer" }.into();
        }
        let usual = self.vendor.role_words.iter().find(|(own, _)| *own == word);
        usual.map_or(word, |&(_, usual)| usual.into())
    }

    fn message(
        &self,
        role: &str,
        text: &str,
        item: Item<'_>,
        draft: &mut Draft,
    ) -> Result<Event, Problem> {
        let kind = self.kind.text(item);
        let is_set =
            |field: &Pick, value| field.first().is_some() && flag(&field.text(item)) == Some(value);
        if is_set(&self.private, true) || is_set(&self.public, false) || is_note(&kind) {
            return Ok(Event::Note);
        }
        if role.is_empty() {
            // Among an LLM's messages are tool calls and reasoning, which have a type and no role.
            let is_machinery = text.is_empty() || (!self.is_table && !kind.is_empty());
            let fault = || Problem::Invalid("this row does not say who wrote it".into());
            return is_machinery.then_some(Event::Notice).ok_or_else(fault);
        }
        let mut speaker = Speaker::from(role);
        // A vendor whose own word is "agent" means a person by it.
        speaker.is_declared =
            self.vendor.format == Some(Format::Zendesk) && usual_role(&speaker.word).is_some();
        if self.speaker_name.first().is_some() || self.customer_id.first().is_some() {
            let role = usual_role(&speaker.word);
            if role.is_some() {
                speaker.name = self.speaker_name.text(item).trim().to_owned();
            }
            if role == Some(Role::Customer) {
                fill(&mut draft.customer_id, &self.customer_id.text(item));
            }
        }
        Ok(match self.text_type.text(item).contains("html") {
            true => Event::message(speaker, &html::to_text(text)),
            false => Event::message(speaker, text),
        })
    }
}

/// Whether a cell is empty, or holds a word for a missing value.
pub(super) fn is_blank(cell: &str) -> bool {
    let key = column_key(cell.get(..cell.len().min(8)).unwrap_or(cell));
    key.is_empty() || is_among(&key, "na nan nat null none")
}
