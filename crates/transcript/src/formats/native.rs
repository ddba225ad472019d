//! Our own chat and document lines.

use serde::Deserialize;
use serde_json::Value;
use turnlight_chat::{Chat, Document, Reason, Role, Signal, Turn};

use crate::error::excerpt;
use crate::json::Lenient;
use crate::speaker::usual_role;
use crate::{Options, Part, Problem, Record, Survey, Transcript};

/// Whether an object is meant as a chat line, however faulty. Other logs have `turns` too.
pub(super) fn is_chat(value: &Value) -> bool {
    let Some(fields) = value.as_object() else { return false };
    match fields.get("turns") {
        Some(Value::Array(turns)) => {
            let is_foreign = |turn: &Value| {
                turn.as_object().is_some_and(|turn| turn.len() > 1)
                    && !(turn.has("role") && turn.has("text"))
            };
            turns.is_empty() || !turns.iter().all(is_foreign)
        }
        Some(_) => !fields.values().any(Value::is_array) && !value.has("transcript"),
        None => false,
    }
}

/// A text with a sender is some other system's message, and must not pass for a document.
pub(super) fn is_document(value: &Value) -> bool {
    let has_sender = || {
        let mut fields = value.as_object().into_iter().flatten();
        fields.any(|(key, field)| {
            ["speaker", "sender", "user", "from", "role", "reply", "response"].contains(&&**key)
                || (key != "text"
                    && key != "source"
                    && field.text().len() < 30
                    && usual_role(field.text()).is_some())
        })
    };
    value.has("text") && (value.has("label") || !has_sender())
}

pub(crate) fn chat(
    line: &mut Value,
    options: &Options,
    survey: &mut Survey,
) -> Result<Record, Problem> {
    let Value::Array(turns) = line["turns"].take() else {
        return Err(Problem::Invalid("\"turns\" must be a list".into()));
    };
    let mut chat = Chat {
        id: optional(line, "id", "text", label)?.unwrap_or_default(),
        turns: Vec::with_capacity(turns.len()),
        escalate: optional(line, "escalate", "true or false", flag)?,
        escalate_at: optional(line, "escalate_at", "a turn number", turn_number)?,
        escalate_message: optional(line, "escalate_message", "a message number", turn_number)?,
        handoff_at: optional(line, "handoff_at", "a turn number", turn_number)?,
        causes: optional(line, "causes", "a list of turn numbers", |causes| {
            causes.as_array()?.iter().map(turn_number).collect()
        })?,
        reason: optional(
            line,
            "reason",
            &format!("one of {}", serde_json::json!(Reason::ALL)),
            |reason| Reason::deserialize(reason).ok(),
        )?,
        group: optional(line, "group", "text", label)?.filter(|group| !group.is_empty()),
        lang: optional(line, "lang", "text", label)?,
        started_at: optional(line, "started_at", "text", label)?,
        customer_name: optional(line, "customer_name", "text", label)?,
        incomplete: optional(line, "incomplete", "true or false", flag)?.unwrap_or_default(),
    };
    let mut message_ids = Vec::with_capacity(turns.len());
    for (number, message) in (1..).zip(turns) {
        message_ids.push(message["id"].name());
        let turn = turn(message);
        chat.turns
            .push(turn.map_err(|fault| Problem::Invalid(format!("message {number}: {fault}")))?);
    }
    recast_agent(&mut chat, options, survey);
    chat.escalate_at =
        chat.escalate_at.or(chat.escalate_message.and_then(|number| chat.turn_of_message(number)));
    chat.escalate = chat.escalate.or(chat.escalate_at.map(|_| true));
    chat.handoff_at = chat.handoff();
    Ok(Record::Chat(Transcript { chat, message_ids, ..Transcript::default() }))
}

/// A chat line says who is who, but one without a bot may have called its bot "agent".
fn recast_agent(chat: &mut Chat, options: &Options, survey: &mut Survey) {
    let first = |role| chat.turns.iter().find(|turn| turn.role == role);
    let (None, Some(agent)) = (first(Role::Bot), first(Role::Agent)) else { return };
    let is_bot = options.part_of("agent") == Some(Part::Speaks(Role::Bot));
    survey.meet("agent", Part::Speaks(if is_bot { Role::Bot } else { Role::Agent }), &agent.text);
    if is_bot {
        chat.turns
            .iter_mut()
            .filter(|turn| turn.role == Role::Agent)
            .for_each(|turn| turn.role = Role::Bot);
        chat.handoff_at = None;
    }
}

pub(crate) fn document(line: &mut Value) -> Result<Record, Problem> {
    Ok(Record::Document(Document {
        id: optional(line, "id", "text", label)?.unwrap_or_default(),
        label: optional(line, "label", "text", label)?.filter(|label| !label.is_empty()),
        text: text(line)?,
    }))
}

fn turn(mut message: Value) -> Result<Turn, Problem> {
    let role = &message["role"];
    let role =
        usual_role(role.text()).ok_or_else(|| wrong("role", "customer, bot or agent", role))?;
    let signals = optional(&message, "signals", "a list of known signals", |signals| {
        Vec::<Signal>::deserialize(signals).ok()
    })?;
    Ok(Turn { role, text: text(&mut message)?, signals })
}

fn text(object: &mut Value) -> Result<String, Problem> {
    match object.get_mut("text").map(Value::take).unwrap_or_default() {
        Value::String(text) => Ok(text),
        other => Err(wrong("text", "text in quotes", &other)),
    }
}

fn optional<T>(
    line: &Value,
    field: &str,
    expected: &str,
    read: fn(&Value) -> Option<T>,
) -> Result<Option<T>, Problem> {
    match &line[field] {
        Value::Null => Ok(None),
        value => read(value).map(Some).ok_or_else(|| wrong(field, expected, value)),
    }
}

fn wrong(field: &str, expected: &str, found: &Value) -> Problem {
    Problem::Invalid(match found {
        Value::Null => format!("\"{field}\" is missing; it must be {expected}"),
        _ => format!("\"{field}\" must be {expected}, not {}", excerpt(&found.to_string())),
    })
}

fn label(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| turn_number(value).filter(|&bit| bit <= 1).map(|bit| bit == 1))
}

/// Data-frame libraries write 3 as 3.0 in a column that has gaps.
fn turn_number(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    number.filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|n| n as usize)
}
