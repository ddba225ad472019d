//! OpenAI-style messages: a role and its content, in order.

use serde_json::Value;
use turnlight_chat::Role;

use super::csv::{CHAT_HEADERS, CUSTOMER_HEADERS};
use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::{said_by, usual_role};
use crate::{Format, Problem, column_key};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if value["messages"].items().iter().any(is_message) {
        return Some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))));
    }
    let is_document = value.has("label") && value.has("text");
    (is_message(value) && !is_document).then_some(Shape::Message(read_loose))
}

/// A log without conversation ids is one chat, unless it shows that several customers wrote it.
fn read_loose(message: &Value, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let chat = chat_id(message);
    if chat.is_none()
        && usual_role(message["role"].text()) == Some(Role::Customer)
        && let Some(customer) = id_under(message, CUSTOMER_HEADERS)
    {
        let line = sink.drafts.line;
        let draft = sink.drafts.of(Format::OpenAi, None);
        if draft.customer.get_or_insert_with(|| customer.clone()) != &customer {
            let fault = "these are several customers' messages; give each a \"conversation_id\"";
            draft.fault.get_or_insert(Problem::Invalid(fault.into()).at(line));
        }
    }
    read_message(message, chat, sink)
}

fn is_message(value: &Value) -> bool {
    value["role"].is_string() && ["content", "text", "tool_calls"].iter().any(|key| value.has(key))
}

/// The format has no id of its own, but logs add one under the names that CSV columns have.
fn chat_id(value: &Value) -> Option<String> {
    id_under(value, CHAT_HEADERS)
}

/// The value of the earliest of these keys that the object has.
fn id_under(value: &Value, keys: &[&str]) -> Option<String> {
    let ranked = value.as_object()?.iter().filter_map(|(key, id)| {
        let key = column_key(key);
        Some((keys.iter().position(|known| *known == key)?, id.name()?))
    });
    ranked.min().map(|(_, id)| id)
}

async fn read(conversation: &Value, mut sink: Sink<'_>) -> Result<(), Problem> {
    let id = conversation["id"].name().or_else(|| chat_id(conversation));
    sink.each(conversation["messages"].items(), &|message, sink| {
        read_message(message, chat_id(message).or_else(|| id.clone()), sink)
    })
    .await?;
    let escalate = conversation["escalate"].as_bool();
    sink.drafts.list.iter_mut().for_each(|draft| draft.escalate = escalate);
    Ok(())
}

fn read_message(message: &Value, chat: Option<String>, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let content = message.get("content").unwrap_or(&message["text"]);
    let is_text =
        |part: &&Value| matches!(part["type"].text(), "" | "text" | "input_text" | "output_text");
    let parts = content
        .items()
        .iter()
        .filter(is_text)
        .map(|part| part.as_str().unwrap_or(part["text"].text()));
    let text = content.name().unwrap_or_else(|| parts.collect::<Vec<_>>().join("\n"));
    let event = match message["role"].text() {
        _ if message["private"] == true => Event::Note,
        "" => Event::Notice,
        role => said_by(role, &text, sink.options),
    };
    let entry = Entry { id: message["id"].name(), time: None, event };
    sink.drafts.push(Format::OpenAi, chat.as_deref(), entry).map(drop)
}
