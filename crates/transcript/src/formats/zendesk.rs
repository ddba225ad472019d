//! The `ticket.conversation` that a Zendesk sidebar app is given.

use serde_json::Value;
use turnlight_chat::Role;

use super::shape::Shape;
use crate::draft::Drafts;
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::speaker::Speaker;
use crate::{Format, Problem, html};

/// A bot's handoff carries this many of the latest messages, unless it asks for more.
const HANDOFF_MESSAGES: usize = 10;

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if entries(value).is_array() {
        return Some(Shape::Conversation(read));
    }
    (value["author"].is_object() && value.has("message") && value.has("channel"))
        .then_some(Shape::Message(|entry, drafts| read_entry(entry, None, drafts)))
}

fn read(ticket: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let id = ticket["ticket.id"].name().or_else(|| ticket["ticket"]["id"].name());
    drafts.of(Format::Zendesk, id.as_deref());
    entries(ticket).items().iter().try_for_each(|entry| read_entry(entry, id.as_deref(), drafts))
}

fn entries(value: &Value) -> &Value {
    value.get("ticket.conversation").unwrap_or(&value["ticket"]["conversation"])
}

fn read_entry(source: &Value, ticket: Option<&str>, drafts: &mut Drafts) -> Result<(), Problem> {
    let (author, message) = (&source["author"], &source["message"]);
    let name = author["name"].text();
    let speaker = match author["role"].text() {
        "end-user" | "customer" => Speaker::declared(Role::Customer, name),
        "agent" | "admin" => Speaker::declared(Role::Agent, name),
        "system" | "bot" => Speaker::declared(Role::Bot, name),
        _ => name.into(),
    };
    let is_staff = |speaker: &Speaker| speaker.declared_role() == Some(Role::Agent);
    let is_agent = is_staff(&speaker);
    let content = message["content"].text();
    let event = match message["contentType"].text() {
        _ if source["channel"]["name"] == "internal" => Event::Note,
        kind if kind.contains("html") => Event::message(speaker, &html::to_text(content)),
        _ => Event::message(speaker, content),
    };
    let entry = Entry::new(None, source["timestamp"].time(), event);
    let draft = drafts.push(Format::Zendesk, ticket, entry)?;
    // Exactly that many messages before staff appear is what a history cut short looks like.
    match draft.entries.len() {
        HANDOFF_MESSAGES => {
            let is_cut = !draft.messages().any(|(speaker, _)| is_staff(speaker));
            draft.incomplete = is_cut;
        }
        count if count == HANDOFF_MESSAGES + 1 => draft.incomplete &= is_agent,
        _ => {}
    }
    Ok(())
}
