//! OpenAI-style messages: a role and its content, in order.

use serde_json::Value;

use super::csv::CHAT_HEADERS;
use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::said_by;
use crate::{Format, Problem, column_key};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if value["messages"].items().iter().any(is_message) {
        return Some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))));
    }
    let is_document = value.has("label") && value.has("text");
    (is_message(value) && !is_document)
        .then_some(Shape::Message(|message, sink| read_message(message, chat_id(message), sink)))
}

fn is_message(value: &Value) -> bool {
    value["role"].is_string() && ["content", "text", "tool_calls"].iter().any(|key| value.has(key))
}

/// The format has no id of its own, but logs add one under the names that CSV columns have.
fn chat_id(value: &Value) -> Option<String> {
    let mut fields = value.as_object()?.iter();
    fields.find_map(|(key, id)| id.name().filter(|_| CHAT_HEADERS.contains(&&*column_key(key))))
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
