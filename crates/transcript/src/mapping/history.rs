//! The earlier messages that a log repeats beside each exchange.

use std::borrow::Cow;

use serde_json::Value;
use turnlight_chat::Role;

use super::field::{Field, Item, text_of};
use super::names::{MESSAGE_LISTS, QUESTION, REPLY, ROLE};
use super::sample::Sample;
use crate::column_key;
use crate::json::Lenient;
use crate::speaker::{is_among, is_machinery, usual_role};

pub(super) type Said<'a> = (Role, Cow<'a, str>);

/// The field in which the records list messages whose sides are clear.
pub(super) fn field<'a>(sample: &Sample<'a>) -> Option<&'a Field> {
    let has_messages =
        |field: &&Field| sample.items.iter().any(|&item| !messages(field.value(item)).is_empty());
    sample.named(MESSAGE_LISTS).find(has_messages)
}

/// The messages in a list of messages or exchanges, or none if any entry is unclear.
pub(super) fn messages(list: &Value) -> Vec<Said<'_>> {
    let mut messages = Vec::new();
    for entry in list.items() {
        let named = |keys| {
            let fields = entry.as_object().into_iter().flatten();
            fields.filter(move |(key, _)| is_among(&column_key(key), keys)).map(|(_, value)| value)
        };
        let words = || named(ROLE).chain([&entry["type"]]).map(Lenient::text);
        if let Some(role) = words().find_map(usual_role) {
            messages.push((role, text_of(entry, role)));
        } else if let Some((asked, answered)) = named(QUESTION).zip(named(REPLY)).next() {
            messages.push((Role::Customer, text_of(asked, Role::Customer)));
            messages.push((Role::Bot, text_of(answered, Role::Bot)));
        } else if !words().any(is_machinery) {
            return Vec::new();
        }
    }
    messages.retain(|(_, text)| !text.is_empty());
    messages
}

/// Whether the history of every record runs on into the record's own exchange.
pub(super) fn holds_the_exchange<'a>(
    history: &Field,
    items: &[Item<'a>],
    text: &Field,
    reply: &Field,
) -> bool {
    items.iter().all(|&item| {
        let (messages, asked) = (messages(history.value(item)), text.text(item));
        match messages.last() {
            Some((Role::Customer, last)) => *last == asked,
            Some((_, last)) => {
                *last == text_of(reply.value(item), Role::Bot)
                    && messages.contains(&(Role::Customer, asked))
            }
            None => false,
        }
    })
}
