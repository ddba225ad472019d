//! The `ticket.conversation` that a Zendesk sidebar app is given.

use serde_json::Value;
use turnlight_chat::Role;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::Speaker;
use crate::{Format, Problem, html};

/// A bot's handoff carries this many of the latest messages, unless it asks for more.
const HANDOFF_MESSAGES: usize = 10;

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if entries(value).is_array() {
        return Some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))));
    }
    (value["author"].is_object() && value.has("message") && value.has("channel"))
        .then_some(Shape::Message(|entry, sink| read_entry(entry, None, sink)))
}

async fn read(ticket: &Value, mut sink: Sink<'_>) -> Result<(), Problem> {
    let id = ticket["ticket.id"].name().or_else(|| ticket["ticket"]["id"].name());
    sink.drafts.of(Format::Zendesk, id.as_deref());
    sink.each(entries(ticket).items(), &|entry, sink| read_entry(entry, id.as_deref(), sink)).await
}

fn entries(value: &Value) -> &Value {
    value.get("ticket.conversation").unwrap_or(&value["ticket"]["conversation"])
}

fn read_entry(source: &Value, ticket: Option<&str>, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let (author, message) = (&source["author"], &source["message"]);
    let speaker: Speaker = match author["role"].text() {
        "end-user" | "customer" => Role::Customer.into(),
        "agent" | "admin" => Role::Agent.into(),
        "system" | "bot" => Role::Bot.into(),
        _ => author["name"].text().into(),
    };
    let is_agent = matches!(speaker, Speaker::Known(Role::Agent));
    let content = message["content"].text();
    let event = match message["contentType"].text() {
        _ if source["channel"]["name"] == "internal" => Event::Note,
        kind if kind.contains("html") => Event::message(speaker, &html::to_text(content)),
        _ => Event::message(speaker, content),
    };
    let entry = Entry { id: None, time: source["timestamp"].time(), event };
    let draft = sink.drafts.push(Format::Zendesk, ticket, entry)?;
    // Exactly that many messages before staff appear is what a history cut short looks like.
    match draft.entries.len() {
        HANDOFF_MESSAGES => {
            let is_staff = |speaker: &Speaker| matches!(speaker, Speaker::Known(Role::Agent));
            let is_cut = !draft.speakers().any(is_staff);
            draft.incomplete = is_cut;
        }
        count if count == HANDOFF_MESSAGES + 1 => draft.incomplete &= is_agent,
        _ => {}
    }
    Ok(())
}
