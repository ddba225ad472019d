//! Chooses a log's fields: as the user says, or else by their names, or else by their values.

mod body;
mod chat;

use turnlight_chat::Role;

use super::field::{Field, Pick};
use super::history;
use super::layout::{Body, LabelKind, Layout, is_blank};
use super::names::{self, ANY_LOG, VENDORS, Vendor};
use super::sample::Sample;
use crate::speaker::{is_among, usual_role};
use crate::time::{Scale, Time};
use crate::{Column, Doubt, Format, Options, Problem};

const LONGEST_NAME_WORDS: usize = 3;

/// Where the records are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Table(Format),
    /// JSON records that may belong to any conversation.
    Log,
    /// The list of one conversation's messages.
    Conversation,
}

/// What the user has said about a column.
#[derive(Clone, Copy, PartialEq)]
enum Given<'a> {
    Nothing,
    Absent,
    Is(&'a Field),
}

impl<'a> Given<'a> {
    fn or_else(self, find: impl FnOnce() -> Option<&'a Field>) -> Option<&'a Field> {
        match self {
            Self::Nothing => find(),
            Self::Absent => None,
            Self::Is(field) => Some(field),
        }
    }
}

pub(super) struct Chooser<'a> {
    sample: Sample<'a>,
    setting: Setting,
    options: &'a Options,
    vendor: &'static Vendor,
    pub(super) doubts: Vec<Doubt>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(sample: Sample<'a>, setting: Setting, options: &'a Options) -> Self {
        let is_marked = |vendor: &&Vendor| {
            sample.named(vendor.marks).count() == vendor.marks.split(' ').count()
        };
        let vendor = VENDORS.iter().find(is_marked).unwrap_or(&ANY_LOG);
        Self { sample, setting, options, vendor, doubts: Vec::new() }
    }

    fn is_table(&self) -> bool {
        matches!(self.setting, Setting::Table(_))
    }

    /// Whether the records are clearly messages or exchanges.
    pub(super) fn reads_as_talk(&mut self) -> bool {
        matches!(self.clear_body(), Ok(Some(Body::Messages { .. } | Body::Exchanges { .. })))
    }

    /// Whether the records are exchanges that also list the messages before them.
    pub(super) fn reads_as_exchange_with_history(&mut self) -> bool {
        if history::field(&self.sample).is_none() {
            return false;
        }
        let Ok(Some(Body::Exchanges { text, reply })) = self.clear_body() else { return false };
        // Beside a whole conversation, fields such as `customer` and `bot` hold names.
        let may_be_names =
            text.0.iter().chain(&reply.0).any(|field| usual_role(&field.key).is_some());
        self.sample.items.iter().all(|&item| {
            let reply = reply.said_by(Role::Bot, item);
            let is_sentence =
                reply.ends_with(['.', '?', '!']) || reply.split(' ').count() > LONGEST_NAME_WORDS;
            !text.text(item).is_empty() && (is_sentence || !may_be_names)
        })
    }

    pub(super) fn layout(&mut self) -> Result<Layout, Problem> {
        let body = match self.clear_body()? {
            Some(body) => body,
            None => self.likely_body()?,
        };
        let sample = &self.sample;
        let is_free = |field: &&Field| !body.uses(field);
        let usual =
            |keys| Pick::from(sample.named(keys).find(is_free).or_else(|| sample.outer(keys)));
        let is_own_customer = !matches!(body, Body::Messages { .. });
        let mut layout = Layout {
            vendor: self.vendor,
            format: self.format(),
            is_table: self.is_table(),
            id: Pick::from(
                sample.named(if self.is_table() { "messageid" } else { "messageid id" }).next(),
            ),
            speaker_name: Pick::from(
                sample
                    .named(names::SPEAKER_NAME)
                    .find(|field| is_free(field) && sample.is_filled(field)),
            ),
            customer_name: usual(names::CUSTOMER_NAME),
            customer_id: usual(names::CUSTOMER_ID),
            lang: usual(names::LANG),
            private: usual(names::PRIVATE),
            public: Pick::from(sample.named(names::PUBLIC).next()),
            kind: Pick::from(sample.named(names::KIND).find(is_free)),
            text_type: usual(self.vendor.text_type),
            started: Pick::from(sample.outer(self.vendor.time)),
            ..Layout::of(body.clone())
        };
        if layout.customer_name.first().is_none() {
            let own = sample
                .named("username customer user sender")
                .filter(|_| is_own_customer)
                .find(is_free);
            layout.customer_name = own.or_else(|| sample.outer("username customer")).into();
        }
        if let (Body::Exchanges { text, reply }, Some(list)) = (&body, history::field(sample)) {
            layout.history = Some(list).into();
            layout.history_holds_exchange =
                (text.first().zip(reply.first())).is_some_and(|(text, reply)| {
                    history::holds_the_exchange(list, sample.items, text, reply)
                });
        }
        self.choose_label(&mut layout)?;
        self.choose_time(&mut layout)?;
        self.choose_chat(&mut layout)?;
        Ok(layout)
    }

    fn format(&self) -> Format {
        self.vendor.format.unwrap_or(match self.setting {
            Setting::Table(format) => format,
            _ if self.sample.named("role").next().is_some() => Format::OpenAi,
            _ => Format::Json,
        })
    }

    fn given(&mut self, column: Column) -> Result<Given<'a>, Problem> {
        let Some(name) = self.options.columns.get(column) else { return Ok(Given::Nothing) };
        match self.sample.called(name) {
            _ if name.is_empty() => Ok(Given::Absent),
            Some(field) => Ok(Given::Is(field)),
            None if self.is_table() => Err(self.unknown(column, None)),
            // One command may read a table, for which the name is meant, and JSON besides.
            None => {
                self.doubts.push(Doubt::NoSuchField(column, name.into()));
                Ok(Given::Nothing)
            }
        }
    }

    fn unknown(&self, missing: Column, likely: Option<&Field>) -> Problem {
        let found = self.sample.survey().into_iter().map(|field| field.name).collect();
        Problem::UnknownColumn { missing, found, likely: likely.map(|field| field.name.clone()) }
    }

    /// Takes the likeliest field if guesses are wanted, and otherwise asks.
    fn ask(&mut self, column: Column, likely: Option<&'a Field>) -> Result<Pick, Problem> {
        let field =
            likely.filter(|_| self.options.guesses).ok_or_else(|| self.unknown(column, likely))?;
        self.doubts.push(Doubt::Guessed(column, field.name.clone()));
        Ok(Some(field).into())
    }

    fn choose_label(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Label)?;
        let sample = &self.sample;
        let usual = |keys| sample.named(keys).next().or_else(|| sample.outer(keys));
        let filled = |field| sample.values(field).filter(|value| !is_blank(value));
        // In a chat line these two count turns, and a null there says nothing.
        let is_time = |field: &&'a Field| {
            names::names_time_of_label(&field.key)
                && filled(field).all(|value| is_moment(&value))
                && (sample.is_filled(field) || !is_among(&field.key, "handoffat escalateat"))
        };
        let is_hinted = |field: &&'a Field| {
            names::hints_at_label(&field.key)
                && !names::names_time_of_label(&field.key)
                && sample.is_filled(field)
                && filled(field).all(|value| names::flag(&value).is_some())
        };
        let named = given.or_else(|| {
            (usual(names::LABEL).or_else(|| usual(names::MAYBE_LABEL)))
                .or_else(|| sample.fields.iter().find(is_time))
        });
        let Some(field) = named else {
            if let Some(field) = given.or_else(|| sample.fields.iter().find(is_hinted)) {
                self.doubts.push(Doubt::Guessed(Column::Label, field.name.clone()));
                layout.label = Some(field).into();
            }
            return Ok(());
        };
        if is_time(&field) {
            layout.label_kind = LabelKind::Moment;
        } else if field.key.ends_with("outcome") && given == Given::Nothing {
            layout.label_kind = LabelKind::Outcome;
        }
        let has_flags = sample.values(field).any(|value| names::flag(&value).is_some());
        let is_empty = filled(field).next().is_none();
        if has_flags || is_empty || layout.label_kind != LabelKind::Flag || given != Given::Nothing
        {
            layout.label = Some(field).into();
        } else if is_among(&field.key, names::LABEL) && !self.options.label_from_agent {
            self.doubts.push(Doubt::NotALabel(field.name.clone()));
        }
        Ok(())
    }

    fn choose_time(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Time)?;
        let sample = &self.sample;
        // In JSON and beside an exchange, a "time" that is a small number is how long a reply took.
        let is_trusted = self.is_table() && !matches!(layout.body, Body::Exchanges { .. });
        let is_time = |field: &&'a Field| {
            is_trusted
                || field.key == "timestamp"
                || sample.values(field).any(|value| is_moment(&value))
        };
        let has_clocks = |field: &&'a Field| sample.values(field).all(|value| value.contains(':'));
        let time = given.or_else(|| {
            (sample.named(self.vendor.time).find(is_time)).or_else(|| {
                sample
                    .own()
                    .filter(|field| !layout.body.uses(field) && sample.holds_dates(field))
                    .filter(|field| !names::names_time_of_label(&field.key))
                    .find(has_clocks)
            })
        });
        let is_clock = |field: &&'a Field| {
            sample
                .values(field)
                .all(|value| Time::read(&value).is_some_and(|time| time.scale == Scale::Clock))
        };
        layout.date = time
            .filter(is_clock)
            .and_then(|time| sample.own().find(|&field| field != time && sample.holds_dates(field)))
            .into();
        layout.time_is_strict = self.is_table() || given != Given::Nothing;
        match time {
            Some(time) if time.is_outer || matches!(layout.body, Body::Transcripts(_)) => {
                layout.started = Some(time).into()
            }
            None if given == Given::Absent => layout.started = Pick::default(),
            time => layout.time = time.into(),
        }
        Ok(())
    }
}

/// Whether a text is a point in time, and not a count or a duration.
fn is_moment(text: &str) -> bool {
    Time::read(text)
        .is_some_and(|time| time.scale != Scale::Number || time.unix_seconds().is_some())
}
