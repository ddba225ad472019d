//! The columns of a table and the fields of JSON records, which are one thing here.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;
use turnlight_chat::Role;

use crate::column_key;
use crate::json::{self, Lenient};
use crate::speaker::usual_role;

const DEEPEST: usize = 4;
/// Objects that use ids as their keys would otherwise make a field of each.
const MOST_KEYS: usize = 300;
const MOST_FIELDS: usize = 1_000;
/// Where an object keeps its text, if it is the value of a text field.
const TEXT_KEYS: &str = "text value content parts body message messages data kwargs";
const QUESTION_KEYS: &str = "question query input prompt";
const ANSWER_KEYS: &str = "answer response output reply result choices";

/// A record, with the one whose list it is in. A table's row is an array of its cells.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) own: &'a Value,
    pub(super) outer: &'a Value,
}

impl<'a> From<&'a Value> for Item<'a> {
    fn from(own: &'a Value) -> Self {
        Self { own, outer: &Value::Null }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Column(usize),
    Key(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Field {
    /// As the user sees it: `Sent On`, or `messages.author.role`.
    pub(super) name: String,
    /// The [`column_key`] of its path within the record.
    pub(super) key: String,
    /// Whether it belongs to the record that holds the list.
    pub(super) is_outer: bool,
    path: Vec<Step>,
}

impl Field {
    pub(super) fn value<'a>(&self, item: Item<'a>) -> &'a Value {
        let mut value = if self.is_outer { item.outer } else { item.own };
        for step in &self.path {
            value = match step {
                Step::Column(column) => &value[column],
                Step::Key(key) => &value[key],
            };
        }
        value
    }

    pub(super) fn value_mut<'a>(&self, record: &'a mut Value) -> Option<&'a mut Value> {
        self.path.iter().try_fold(record, |value, step| match step {
            Step::Column(column) => value.get_mut(column),
            Step::Key(key) => value.get_mut(key),
        })
    }

    pub(super) fn text<'a>(&self, item: Item<'a>) -> Cow<'a, str> {
        text_of(self.value(item), Role::Customer)
    }

    pub(super) fn as_outer(&self) -> Self {
        Self { is_outer: true, ..self.clone() }
    }

    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// The key of the last `steps` steps of its path, if it is longer than that.
    pub(super) fn tail_key(&self, steps: usize) -> Option<String> {
        let start = self.path.len().checked_sub(steps).filter(|&start| start > 0)?;
        let keys = self.path[start..].iter().map(|step| match step {
            Step::Key(key) => column_key(key),
            Step::Column(_) => String::new(),
        });
        Some(keys.collect())
    }

    /// The object under two of whose keys these fields lie alike, as `a.log` and `b.log` do.
    pub(super) fn fork(&self, other: &Self) -> Option<Self> {
        let shared =
            self.path.iter().zip(&other.path).take_while(|(one, other)| one == other).count();
        let is_alike = self.path.get(shared + 1..)? == other.path.get(shared + 1..)?;
        is_alike.then(|| Self { path: self.path[..shared].to_vec(), ..Self::default() })
    }

    fn child(&self, key: &str) -> Self {
        let name = if self.name.is_empty() { key.into() } else { format!("{}.{key}", self.name) };
        let path = [&self.path[..], &[Step::Key(key.into())]].concat();
        Self { name, key: self.key.clone() + &column_key(key), is_outer: self.is_outer, path }
    }
}

/// A table's columns. One that has no header of its own goes by its number.
pub(super) fn columns(header: &[String]) -> Vec<Field> {
    let mut seen = BTreeSet::new();
    let mut fields = Vec::with_capacity(header.len());
    for (column, name) in header.iter().enumerate() {
        let is_named = !name.trim().is_empty() && seen.insert(name.trim());
        let name = if is_named { name.trim().into() } else { format!("column {}", column + 1) };
        let path = vec![Step::Column(column)];
        fields.push(Field { key: column_key(&name), name, is_outer: false, path });
    }
    fields
}

/// The fields of JSON records, outermost first, with `prefix` before their names.
pub(super) fn of_json(prefix: &str, items: &[Item<'_>]) -> Vec<Field> {
    let root = Field { name: prefix.into(), ..Field::default() };
    with_nested(vec![root], items).split_off(1)
}

/// The fields, followed by those of the objects that they hold.
pub(super) fn with_nested(mut fields: Vec<Field>, items: &[Item<'_>]) -> Vec<Field> {
    let (mut next, most) = (0, fields.len() + MOST_FIELDS);
    while let Some(parent) =
        fields.get(next).filter(|field| field.depth() < DEEPEST && fields.len() < most)
    {
        let mut keys = BTreeSet::new();
        for object in items.iter().filter_map(|&item| parent.value(item).as_object()) {
            keys.extend(object.keys().take(MOST_KEYS.saturating_sub(keys.len())));
        }
        let children: Vec<_> = keys.into_iter().map(|key| parent.child(key)).collect();
        fields.extend(children);
        next += 1;
    }
    fields
}

/// Fields that stand in for each other: the first that a record fills is taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pick(pub(super) Vec<Field>);

impl Pick {
    pub(super) fn first(&self) -> Option<&Field> {
        self.0.first()
    }

    pub(super) fn text<'a>(&self, item: Item<'a>) -> Cow<'a, str> {
        self.said_by(Role::Customer, item)
    }

    /// One side of an exchange. A tracing tool may store it as JSON in a string.
    pub(super) fn unwrapped<'a>(&self, side: Role, item: Item<'a>) -> Cow<'a, str> {
        let text = self.said_by(side, item);
        let json = json::embedded(&text).filter(|json| !json.is_string());
        let inner = json.map(|json| text_of(&json, side).into_owned());
        inner.filter(|inner| !inner.is_empty()).map_or(text, Cow::Owned)
    }

    pub(super) fn said_by<'a>(&self, side: Role, item: Item<'a>) -> Cow<'a, str> {
        let mut texts = self.0.iter().map(|field| text_of(field.value(item), side));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }
}

impl From<Option<&Field>> for Pick {
    fn from(field: Option<&Field>) -> Self {
        Self(field.into_iter().cloned().collect())
    }
}

/// The words in a value, however an LLM's log has wrapped them.
///
/// A list is of parts, whose texts are joined, or it is the history that was sent to the model.
/// Of a history, only the last message by `side` is new.
pub(super) fn text_of(value: &Value, side: Role) -> Cow<'_, str> {
    let role = |item: &Value| usual_role(item.get("role").unwrap_or(&item["type"]).text());
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
        Value::Array(items) if items.iter().any(|item| role(item).is_some()) => {
            let last = items.iter().rfind(|item| role(item) == Some(side));
            last.map(|message| text_of(message, side)).unwrap_or_default()
        }
        Value::Array(parts) => {
            let is_text = |part: &&Value| {
                matches!(part["type"].text(), "" | "text" | "input_text" | "output_text")
                    && part["thought"] != true
            };
            let texts = parts.iter().filter(is_text).map(|part| text_of(part, side));
            texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n").into()
        }
        Value::Object(object) => {
            let own_keys = if side == Role::Customer { QUESTION_KEYS } else { ANSWER_KEYS };
            let keys = own_keys.split(' ').chain(TEXT_KEYS.split(' '));
            let mut texts =
                keys.filter_map(|key| object.get(key)).map(|value| text_of(value, side));
            texts.find(|text| !text.is_empty()).unwrap_or_default()
        }
    }
}
