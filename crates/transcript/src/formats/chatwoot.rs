//! Chatwoot's Dashboard App context, REST pages and webhooks.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::{Format, Problem, column_key};

/// The dashboard and the REST API both load this many messages at a time.
const PAGE: usize = 20;
/// A conversation is created with its first message, so a longer gap means that some are missing.
const FIRST_MESSAGE_SECONDS: f64 = 5.0;

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if value.has("message_type") && value.has("content") {
        return Some(Shape::Message(|message, sink| read_message(message, None, sink)));
    }
    if value["event"].text().starts_with("conversation_") {
        return Some(Shape::Message(read_webhook));
    }
    let has_messages = messages(conversation(value)).iter().any(|item| item.has("message_type"));
    (has_messages || value["event"] == "appContext")
        .then_some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))))
}

/// A webhook about a whole conversation repeats its latest message, which is no chat of its own.
fn read_webhook(event: &Value, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let conversation = event.get("conversation").unwrap_or(event);
    let (id, messages) = (conversation["id"].name(), messages(conversation));
    let draft = sink.drafts.of(Format::Chatwoot, id.as_deref());
    draft.incomplete |= draft.entries.is_empty() && event["event"] != "conversation_created";
    messages.iter().try_for_each(|message| read_message(message, id.clone(), sink))
}

fn conversation(value: &Value) -> &Value {
    value["data"].get("conversation").unwrap_or(value)
}

fn messages(conversation: &Value) -> &[Value] {
    conversation.get("messages").unwrap_or(&conversation["payload"]).items()
}

async fn read(value: &Value, mut sink: Sink<'_>) -> Result<(), Problem> {
    let conversation = conversation(value);
    let (id, messages) = (conversation["id"].name(), messages(conversation));
    if messages.is_empty() {
        sink.drafts.of(Format::Chatwoot, id.as_deref());
    }
    sink.each(messages, &|message, sink| read_message(message, id.clone(), sink)).await?;
    let first = messages.iter().filter_map(|message| message["created_at"].time()).reduce(f64::min);
    let starts_late = (first.zip(conversation["created_at"].time()))
        .is_some_and(|(first, created)| first > created + FIRST_MESSAGE_SECONDS);
    let is_partial =
        conversation["allMessagesLoaded"] != true && (messages.len() >= PAGE || starts_late);
    sink.drafts.list.iter_mut().for_each(|draft| draft.incomplete = is_partial);
    Ok(())
}

fn read_message(
    message: &Value,
    outer: Option<String>,
    sink: &mut Sink<'_>,
) -> Result<(), Problem> {
    let conversation = message["conversation_id"]
        .name()
        .or_else(|| message["conversation"]["id"].name())
        .or(outer);
    let text = message["content"].text();
    let mut event = match message["message_type"].name().as_deref() {
        _ if message["private"] == true => Event::Note,
        _ if message["content_attributes"]["deleted"] == true => Event::Removal,
        Some("0" | "incoming") => Event::message(Role::Customer, text),
        Some("1" | "outgoing") => match message["status"].text() {
            "progress" | "failed" => Event::Removal,
            _ => Event::message(outgoing_role(message), text),
        },
        Some("2" | "activity") => Event::Marker(Marker::Queued),
        _ => Event::Notice,
    };
    if message["event"] == "message_updated" {
        event = event.into_edit();
    }
    let entry = Entry { id: message["id"].name(), time: message["created_at"].time(), event };
    sink.drafts.push(Format::Chatwoot, conversation.as_deref(), entry).map(drop)
}

/// Automation rules and campaigns have no sender. Nor has a reply typed in the channel's own app.
fn outgoing_role(message: &Value) -> Role {
    let sender = message["sender"].get("type").unwrap_or(&message["sender_type"]);
    let is_person = column_key(sender.text()) == "user"
        || message["content_attributes"]["external_echo"] == true;
    if is_person { Role::Agent } else { Role::Bot }
}
