//! Records that hold a list of others.

use serde_json::Value;
use turnlight_chat::Role;

use super::choose::{Chooser, Setting};
use super::field::{self, Field, Item};
use super::layout::Body;
use super::names::{CHAT, MESSAGE_LISTS, PAGE_LISTS, names_a_chat};
use super::sample::Sample;
use super::sink::{GLIMPSE, SAMPLE_RECORDS, Sink};
use crate::error::{excerpt, quoted};
use crate::json::Lenient;
use crate::recall::customer_text;
use crate::speaker::{is_among, usual_role};
use crate::{Options, Problem, ReadError, formats};

/// The fields beside a list are looked through anew for each conversation.
const MOST_OUTER_FIELDS: usize = 500;

/// What a JSON record holds in its lists.
pub(crate) enum Nesting {
    /// Nothing that matters: the record is itself a message, an exchange or a transcript.
    None,
    /// The messages or exchanges of a conversation, or of a page of a log.
    Conversation(List),
    /// Records to be read each in its own right.
    Collection(List),
}

pub(crate) fn nesting(record: &Value, options: &Options) -> Result<Nesting, Problem> {
    let values = || record.as_object().into_iter().flat_map(|object| object.values());
    let mut nesting = Nesting::None;
    if values().any(|value| value.is_array() || value.is_object()) {
        nesting = nesting_of(&field::of_json("", &[record.into()]), record, options);
    }
    let may_say_something =
        values().count() > 1 || values().any(Value::is_object) || record.has("transcript");
    if matches!(nesting, Nesting::None) && !may_say_something {
        let keys: Vec<_> =
            record.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect();
        return Err(Problem::UnknownFormat(match keys[..] {
            [] => "JSON without \"turns\" or any other field".into(),
            _ => format!("JSON without \"turns\", with the fields {}", quoted(&keys)),
        }));
    }
    Ok(nesting)
}

pub(super) fn nesting_of(fields: &[Field], record: &Value, options: &Options) -> Nesting {
    let entries = |field: &Field| field.value(record.into()).items();
    let is_list = |field: &&Field| {
        entries(field).first().is_some_and(|first| first.is_object() || first.is_array())
    };
    let mut lists: Vec<_> = fields.iter().filter(is_list).collect();
    if lists.is_empty() {
        return Nesting::None;
    }
    let own = Sample { fields, items: &[record.into()] };
    if Chooser::new(own, Setting::Log, options).reads_as_exchange_with_history() {
        return Nesting::None;
    }
    let is_usual = |field: &Field| {
        field.depth() == 1
            && (is_among(&field.key, MESSAGE_LISTS) || is_among(&field.key, PAGE_LISTS))
    };
    lists.sort_by_key(|field| (!is_usual(field), usize::MAX - entries(field).len()));

    let reads_as_talk = |fields: &[Field], items: &[Item<'_>]| {
        Chooser::new(Sample { fields, items }, Setting::Log, options).reads_as_talk()
    };
    let mut talks = lists.iter().filter(|field| {
        let items: Vec<_> = entries(field).iter().take(GLIMPSE).map(Item::from).collect();
        let has_own_lists = items.iter().any(|item| item.own["messages"].is_array());
        !has_own_lists
            && !items.iter().any(|item| formats::has_own_reader(item.own))
            && reads_as_talk(&field::of_json(&field.name, &items), &items)
    });
    let list = |field: &Field| List {
        field: field.clone(),
        outer: fields.iter().take(MOST_OUTER_FIELDS).cloned().collect(),
    };
    let talk = talks.next();
    let by_id =
        || talks.take(GLIMPSE).find_map(|other| talk?.fork(other)).filter(|_| record.is_object());
    match talk {
        Some(talk) if is_usual(talk) => Nesting::Conversation(list(talk)),
        _ if reads_as_talk(fields, &[record.into()]) => Nesting::None,
        Some(talk) => match by_id() {
            Some(object) => Nesting::Collection(list(&object)),
            None => Nesting::Conversation(list(talk)),
        },
        None if is_usual(lists[0]) || (lists[0].depth() <= 2 && entries(lists[0]).len() > 1) => {
            Nesting::Collection(list(lists[0]))
        }
        None => Nesting::None,
    }
}

/// A field that holds a list of records.
pub(crate) struct List {
    pub(super) field: Field,
    /// The fields of the record that it is in.
    outer: Vec<Field>,
}

impl List {
    /// Takes the records out. An object that holds them under their ids gives each its id.
    pub(crate) fn take(&self, record: &mut Value) -> Vec<Value> {
        let with_id = |(id, mut value): (String, Value)| {
            if value.is_array() {
                value = Value::from_iter([("messages", value)]);
            }
            value.as_object_mut()?.entry("id").or_insert(id.into());
            Some(value)
        };
        match self.field.value_mut(record).map(Value::take) {
            Some(Value::Array(records)) => records,
            Some(Value::Object(records)) => records.into_iter().filter_map(with_id).collect(),
            _ => Vec::new(),
        }
    }

    /// Reads the list's messages, which take their chat, label and time from `outer` too.
    pub(crate) fn read(
        &self,
        outer: &Value,
        line: usize,
        sink: &mut Sink<'_>,
    ) -> Result<(), ReadError> {
        let items: Vec<_> =
            self.field.value(outer.into()).items().iter().map(|own| Item { own, outer }).collect();
        if items.is_empty() {
            return Err(Problem::Invalid(format!(
                "\"{}\" holds no list of messages that can be read",
                excerpt(&self.field.name)
            ))
            .at(line));
        }
        let sample = &items[..items.len().min(SAMPLE_RECORDS)];
        let mut fields = field::of_json(&self.field.name, sample);
        let is_plain = |field: &&Field| {
            !matches!(field.value(outer.into()), Value::Array(_) | Value::Object(_))
        };
        fields.extend(self.outer.iter().filter(is_plain).map(Field::as_outer));
        let has_more = fields.iter().find(|field| field.is_outer && field.key.ends_with("hasmore"));
        let setting = if is_among(&self.field.key, PAGE_LISTS) && !outer.has("id") {
            Setting::Log
        } else {
            Setting::Conversation
        };
        let mut layout =
            sink.choose(&fields, sample, setting).map_err(|problem| problem.at(line))?;

        // A record with one question may be an exchange of its session. Its `id` is then its own.
        let session = fields.iter().find(|field| {
            field.is_outer
                && (is_among(&field.key, CHAT) || names_a_chat(&field.key))
                && !field.text(items[0]).is_empty()
        });
        let is_one_exchange = has_one_question(&layout.body, &items);
        if is_one_exchange
            && session.is_some()
            && sink.options.columns.chat.is_none()
            && layout.chat.first().is_some_and(|chat| chat.is_outer && chat.key == "id")
        {
            layout.chat = session.into();
        }
        let is_of_session = has_more.is_none()
            && layout.chat.first().is_some_and(|chat| chat.is_outer && chat.key != "id");

        let is_log = layout.chat.first().is_some_and(|chat| !chat.is_outer);
        let (mut unnamed, mut start) = (None, None);
        for &item in &items {
            let place = match &*layout.chat_of(item) {
                "" if is_log && matches!(layout.body, Body::Exchanges { .. }) => {
                    sink.drafts.place_apart(layout.format)
                }
                "" => *unnamed.get_or_insert_with(|| sink.drafts.place_apart(layout.format)),
                id => sink.drafts.place(layout.format, Some(id)),
            };
            let draft = &mut sink.drafts.list[place];
            draft.is_part = has_more.is_some() || (is_log && draft.id.is_some());
            draft.incomplete = has_more.is_some_and(|has_more| has_more.value(item) == true);
            start.get_or_insert((place, draft.entries.len()));
            sink.read(&layout, item, place, None)?;
        }
        if let Some((place, start)) = start.filter(|_| is_of_session) {
            let draft = &mut sink.drafts.list[place];
            draft.may_continue = draft.id.is_some();
            draft.is_part = draft.may_continue && is_one_exchange;
            let entries = &mut draft.entries[start..];
            let last_question = entries.iter().rposition(|entry| customer_text(entry).is_some());
            for entry in &mut entries[..last_question.unwrap_or(0)] {
                entry.is_recalled = true;
            }
        }
        Ok(())
    }
}

fn has_one_question(body: &Body, items: &[Item<'_>]) -> bool {
    let Body::Messages { role, .. } = body else { return false };
    let is_question = |item: &&Item<'_>| usual_role(&role.text(**item)) == Some(Role::Customer);
    items.iter().filter(is_question).count() == 1
}
