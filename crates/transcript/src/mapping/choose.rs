//! Chooses a log's fields: as the user says, or else by their names, or else by their values.

use std::collections::{BTreeMap, BTreeSet};

use turnlight_chat::Role;

use super::field::{Field, Pick};
use super::layout::{Body, Layout};
use super::names::{self, ANY_LOG, VENDORS, Vendor};
use super::sample::{Sample, Sides};
use crate::speaker::{is_among, usual_role};
use crate::time::{Scale, Time};
use crate::{Column, Doubt, Format, Options, Part, Problem};

/// More records than this are seldom one chat.
const LONGEST_LIKELY_CHAT: usize = 60;
/// The bot's name comes back at every second record, or every third with chats interleaved.
const SPEAKER_ALTERNATION: f64 = 0.15;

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

    /// The field of role words, or else the one that is named like a sender's.
    fn role(&self) -> Option<&'a Field> {
        let sample = &self.sample;
        let by_name = || sample.named(names::ROLE).filter(|field| sample.is_filled(field));
        let is_typed = |field: &Field| field.key.ends_with("type") || field.key.ends_with("role");
        (sample.named(self.vendor.role).next())
            .or_else(|| by_name().find(|field| sample.sides(field) != Sides::Neither))
            .or_else(|| sample.own().find(|field| sample.sides(field) == Sides::Both))
            .or_else(|| sample.named(names::IS_BOT).chain(sample.named(names::IS_CUSTOMER)).next())
            .or_else(|| by_name().next())
            .or_else(|| {
                sample.own().find(|field| is_typed(field) && sample.sides(field) == Sides::One)
            })
            .or_else(|| sample.named(names::ROLE).find(|_| self.is_table()))
    }

    fn text(&self, given: Given<'a>) -> Pick {
        // JSON records differ among themselves: some have `content`, and others `parts`.
        let most = if self.is_table() { 1 } else { usize::MAX };
        let usual: Vec<_> = self.sample.named(names::TEXT).take(most).cloned().collect();
        match given {
            Given::Nothing if !usual.is_empty() => Pick(usual),
            given => given.or_else(|| self.sample.nested(names::TEXT)).into(),
        }
    }

    /// What each record holds, if the options or the fields themselves make that clear.
    fn clear_body(&mut self) -> Result<Option<Body>, Problem> {
        let (given_role, given_text) = (self.given(Column::Role)?, self.given(Column::Text)?);
        let given_reply = self.given(Column::Reply)?;
        let (sample, options) = (&self.sample, self.options);
        let role = given_role.or_else(|| self.role());
        let text = self.text(given_text);
        let has_speakers = matches!(given_role, Given::Is(_))
            || role.is_some_and(|role| sample.sides(role) == Sides::Both);

        if !has_speakers && !matches!(given_reply, Given::Is(_)) {
            let holds_them = |field: &&'a Field| sample.holds_transcripts(field, options);
            let whole = match given_text {
                Given::Is(field) => Some(field).filter(holds_them),
                _ => sample
                    .named(names::TRANSCRIPT)
                    .find(|field| role.is_none() || holds_them(field))
                    .or_else(|| {
                        let is_candidate =
                            |field: &&Field| role.is_none() || text.0.contains(field);
                        sample.own().filter(is_candidate).find(holds_them)
                    }),
            };
            if let Some(whole) =
                whole.filter(|whole| sample.items.iter().any(|&item| !whole.value(item).is_null()))
            {
                return Ok(Some(Body::Transcripts(whole.clone())));
            }
        }

        // A column such as "User" may hold what was said, or only who said it.
        let is_said = |field: &&'a Field| {
            usual_role(&field.key).is_none()
                || sample.values(field).any(|value| value.contains(' '))
                || sample
                    .wordy()
                    .iter()
                    .all(|(other, is_long)| !is_long || is_among(&other.key, names::REPLY))
        };
        let has_words = |field: &&'a Field| {
            let is_object = |&item| field.value(item).is_object() || field.value(item).is_array();
            sample.wordiness(field) > 0.0 || sample.items.iter().any(is_object)
        };
        let reply = given_reply.or_else(|| {
            sample
                .named(names::REPLY)
                .filter(|_| {
                    !has_speakers || (text.first().is_none() && given_role == Given::Nothing)
                })
                .filter(is_said)
                .find(has_words)
        });
        if let Some(reply) = reply {
            let text = given_text.or_else(|| {
                sample.named(names::QUESTION).filter(|&field| field != reply).find(is_said)
            });
            if text.is_some() || matches!(given_reply, Given::Is(_)) {
                return Ok(text.map(|text| Body::Exchanges {
                    text: Some(text).into(),
                    reply: Some(reply).into(),
                }));
            }
        }
        let role = match (given_role, self.vendor.role) {
            (Given::Nothing, keys) if !keys.is_empty() => {
                Pick(sample.named(keys).cloned().collect())
            }
            _ => role.into(),
        };
        Ok((role.first().is_some() && text.first().is_some())
            .then_some(Body::Messages { role, text }))
    }

    /// What the values suggest, for the fields that their names leave open.
    fn likely_body(&mut self) -> Result<Body, Problem> {
        let (given_role, given_reply) = (self.given(Column::Role)?, self.given(Column::Reply)?);
        let given_text = self.given(Column::Text)?;
        let (known_role, known_text) = (given_role.or_else(|| self.role()), self.text(given_text));
        let mut wordy = self.sample.wordy();
        wordy.retain(|(field, _)| Some(*field) != known_role && given_reply != Given::Is(field));
        let mut text = known_text
            .first()
            .and_then(|known| self.sample.called(&known.name))
            .or(wordy.first().map(|(field, _)| *field));
        let is_long = |field: &Field| wordy.contains(&(field, true));

        let rated = (self.sample.own().filter(|&field| {
            Some(field) != text
                && !is_long(field)
                && !self.sample.holds_dates(field)
                && !is_among(&field.key, names::LABEL)
        }))
        .map(|field| (field, self.sample.likeness_to_speaker(field)));
        let speaker = rated
            .min_by(|(_, one), (_, other)| other.total_cmp(one))
            .filter(|_| given_role == Given::Nothing);
        let alternates = speaker.is_some_and(|(_, share)| share >= SPEAKER_ALTERNATION);
        let mut reply = given_reply.or_else(|| {
            let other = wordy.iter().find(|(field, is_long)| *is_long && Some(*field) != text);
            other.map(|(field, _)| *field).filter(|_| known_role.is_none() && !alternates)
        });
        // Of two columns that were both guessed, the question comes first.
        let place = |field: Option<&Field>| self.sample.own().position(|own| Some(own) == field);
        if reply.is_some()
            && given_reply == Given::Nothing
            && known_text.first().is_none()
            && place(reply) < place(text)
        {
            std::mem::swap(&mut text, &mut reply);
        }

        let mut settle = |column, known: Pick, likely| match known.first() {
            Some(_) => Ok(known),
            None => self.ask(column, likely),
        };
        if reply.is_some() {
            let reply = settle(Column::Reply, given_reply.or_else(|| None).into(), reply)?;
            return Ok(Body::Exchanges { text: settle(Column::Text, known_text, text)?, reply });
        }
        let role = settle(Column::Role, known_role.into(), speaker.map(|(field, _)| field))?;
        Ok(Body::Messages { role, text: settle(Column::Text, known_text, text)? })
    }

    fn choose_label(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Label)?;
        let sample = &self.sample;
        let usual = |keys| sample.named(keys).next().or_else(|| sample.outer(keys));
        let Some(field) =
            given.or_else(|| usual(names::LABEL).or_else(|| usual(names::MAYBE_LABEL)))
        else {
            return Ok(());
        };
        layout.label_is_outcome = field.key.ends_with("outcome") && given == Given::Nothing;
        let has_flags = sample.values(field).any(|value| names::flag(&value).is_some());
        let is_blank = sample.values(field).all(|value| super::layout::is_blank(&value));
        if has_flags || is_blank || layout.label_is_outcome || given != Given::Nothing {
            layout.label = Some(field).into();
        } else if is_among(&field.key, names::LABEL) && !self.options.label_from_agent {
            self.doubts.push(Doubt::NotALabel(field.name.clone()));
        }
        Ok(())
    }

    fn choose_time(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Time)?;
        let sample = &self.sample;
        // Outside a table of messages, a "time" that is a small number is how long a reply took.
        let is_trusted = self.is_table() && matches!(layout.body, Body::Messages { .. });
        let is_moment = |text: &str| {
            Time::read(text)
                .is_some_and(|time| time.scale != Scale::Number || time.unix_seconds().is_some())
        };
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

    fn choose_chat(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Chat)?;
        let sample = &self.sample;
        let is_whole = matches!(layout.body, Body::Transcripts(_));
        let candidates = || {
            let by_pattern = sample.own().filter(|field| {
                names::names_a_chat(&field.key)
                    && !field.key.contains("toolcall")
                    && (self.is_table() || sample.is_mostly_filled(field))
            });
            sample
                .named(self.vendor.chat)
                .chain(by_pattern)
                .filter(|field| !layout.body.uses(field))
        };
        let is_plain =
            |field: &&'a Field| sample.items.iter().all(|&item| !field.value(item).is_object());
        let own = given.or_else(|| {
            (candidates().filter(is_plain).find(|field| sample.is_filled(field)))
                .or_else(|| sample.named("id").find(|_| is_whole))
                .or_else(|| candidates().find(is_plain))
        });
        let outer = (sample.outer("id").or_else(|| sample.outer(names::CHAT))).or_else(|| {
            sample.fields.iter().find(|field| field.is_outer && names::names_a_chat(&field.key))
        });
        layout.chat = Pick(
            own.into_iter().chain(outer.filter(|_| given == Given::Nothing)).cloned().collect(),
        );
        if own.is_none()
            && given == Given::Nothing
            && !is_whole
            && self.setting != Setting::Conversation
        {
            layout.chat = self.unnamed_chat(layout)?;
        }
        layout.id.0.retain(|id| !layout.chat.0.contains(id));

        let sample = &self.sample;
        if let Some(chat) = layout.chat.first().filter(|chat| !chat.is_outer) {
            // Merged cells name each conversation once, on its first row.
            let mut seen = BTreeSet::new();
            let mut ids =
                sample.items.iter().map(|&item| chat.text(item)).filter(|id| !id.is_empty());
            layout.has_merged_cells = self.is_table() && !is_whole && ids.all(|id| seen.insert(id));
            if layout.time.first().is_none() && self.options.columns.time.is_none() {
                let is_counted = |field: &&'a Field| {
                    sample.values(field).all(|value| value.parse::<f64>().is_ok())
                };
                layout.time = sample.named(names::SEQUENCE).find(is_counted).into();
            }
        }
        Ok(())
    }

    /// Records that do not name their chat are one chat, unless some field seems to divide them.
    fn unnamed_chat(&mut self, layout: &Layout) -> Result<Pick, Problem> {
        let sample = &self.sample;
        let divider =
            sample.own().find(|field| !layout.uses(field) && self.divides_chats(field, layout));
        if let Some(field) = divider {
            if is_among(&field.key, names::CUSTOMER_ID) {
                self.doubts.push(Doubt::Guessed(Column::Chat, field.name.clone()));
            } else if field.key != "id" {
                return self.ask(Column::Chat, divider);
            }
            return Ok(divider.into());
        }
        let is_customer = |item| match &layout.body {
            Body::Messages { role, .. } => {
                let word = role.text(item);
                self.options.part_of(&word).or(usual_role(&word).map(Part::Speaks))
                    == Some(Part::Speaks(Role::Customer))
            }
            _ => true,
        };
        let mut has_several_customers = false;
        for customer in [&layout.customer_id, &layout.customer_name] {
            let ids = sample
                .items
                .iter()
                .filter(|&&item| is_customer(item))
                .map(|&item| customer.text(item));
            has_several_customers |=
                ids.filter(|id| !id.is_empty()).collect::<BTreeSet<_>>().len() > 1;
            if let (true, Body::Exchanges { .. }, Some(field)) =
                (has_several_customers, &layout.body, customer.first())
            {
                self.doubts.push(Doubt::Guessed(Column::Chat, field.name.clone()));
                return Ok(customer.clone());
            }
        }
        if has_several_customers && !self.options.guesses {
            return Err(self.unknown(Column::Chat, None));
        }
        if has_several_customers || sample.items.len() > LONGEST_LIKELY_CHAT {
            self.doubts.push(Doubt::OneChat);
        }
        Ok(Pick::default())
    }

    /// Whether a field has several values, each with both sides of a dialogue under it.
    fn divides_chats(&self, field: &'a Field, layout: &Layout) -> bool {
        let counts_steps = ["turn", "request", "exchange", "message", "trace", "intent"]
            .iter()
            .any(|step| field.key.starts_with(step));
        if counts_steps || self.sample.holds_dates(field) {
            return false;
        }
        let mut first_speakers = BTreeMap::new();
        let (mut has_dialogue, mut runs, mut previous) = (false, 0, None);
        for (place, &item) in self.sample.items.iter().enumerate() {
            let value = field.text(item);
            if value.is_empty() {
                return false;
            }
            // Every exchange has both sides, so there a value need only come twice.
            let speaker = match &layout.body {
                Body::Messages { role, .. } => role.text(item),
                _ => place.to_string().into(),
            };
            has_dialogue |=
                *first_speakers.entry(value.clone()).or_insert(speaker.clone()) != speaker;
            runs += usize::from(previous.as_ref() != Some(&value));
            previous = Some(value);
        }
        let is_code = |value: &str| {
            value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['.', ','])
        };
        let are_codes = first_speakers.keys().all(|value| is_code(value));
        let is_grouped = runs == first_speakers.len();
        let looks_the_part = match layout.body {
            Body::Messages { .. } => are_codes || is_grouped,
            _ => {
                are_codes
                    && (is_grouped
                        || first_speakers.keys().any(|value| value.parse::<u16>().is_err()))
            }
        };
        first_speakers.len() > 1 && has_dialogue && (looks_the_part || field.key.ends_with("id"))
    }
}
