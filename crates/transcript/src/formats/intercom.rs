//! Intercom conversations, as retrieved one at a time or sent to a webhook.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Drafts, fill};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::speaker::Speaker;
use crate::{Format, Problem, html};

/// Only this many of the latest parts are returned.
const MOST_PARTS: usize = 500;

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let conversation = conversation(value);
    let is_listed = conversation["type"] == "conversation" && !opening(conversation).is_null();
    (conversation.has("conversation_parts") || is_listed).then_some(Shape::Conversation(read))
}

fn conversation(value: &Value) -> &Value {
    value["data"].get("item").unwrap_or(value)
}

/// The first message, which API 1 has under another name.
fn opening(conversation: &Value) -> &Value {
    conversation.get("source").unwrap_or(&conversation["conversation_message"])
}

fn read(value: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let conversation = conversation(value);
    let id = conversation["id"].name();
    let list = &conversation["conversation_parts"];
    let Some(parts) = list["conversation_parts"].as_array().or(list.as_array()) else {
        return Err(Problem::Invalid(
            "this Intercom conversation has no \"conversation_parts\"; a list call leaves them \
             out, so retrieve each conversation by its id"
                .into(),
        ));
    };
    let draft = drafts.of(Format::Intercom, id.as_deref());
    let total = list["total_count"].as_u64().unwrap_or(0);
    // A webhook has the first message and the newest, and none of those between.
    let is_webhook = value["data"].has("item");
    let lacks_parts = is_webhook && !value["topic"].text().ends_with(".created");
    draft.incomplete = lacks_parts || parts.len() >= MOST_PARTS || total > parts.len() as u64;
    draft.is_part = is_webhook && id.is_some();
    draft.started = conversation["created_at"].time();
    fill(&mut draft.lang, conversation["custom_attributes"]["Language"].text());
    draft.escalate = match conversation["ai_agent"]["resolution_state"].text() {
        "routed_to_team" | "escalated" | "procedure_handoff" => Some(true),
        "confirmed_resolution" | "assumed_resolution" => Some(false),
        _ => None,
    };
    if let Some(source) = Some(opening(conversation)).filter(|source| source.is_object()) {
        let entry = Entry::new(source["id"].name(), None, event(source, is_webhook));
        drafts.push(Format::Intercom, id.as_deref(), entry)?;
    }
    for part in parts {
        let time = part["created_at"].time();
        let is_assignment = part["assigned_to"].is_object() && part["assigned_to"]["type"] != "bot";
        let event = event(part, is_webhook);
        let is_said = !matches!(event, Event::Notice);
        if is_said || !is_assignment {
            let entry = Entry::new(part["id"].name(), time, event);
            drafts.push(Format::Intercom, id.as_deref(), entry)?;
        }
        if is_assignment {
            let entry = Entry::sequel(None, time, Event::Marker(Marker::Queued));
            drafts.push(Format::Intercom, id.as_deref(), entry)?;
        }
    }
    Ok(())
}

fn event(part: &Value, is_webhook: bool) -> Event {
    let author = &part["author"];
    let name = author["name"].text();
    let speaker = match author["type"].text() {
        "user" | "lead" | "contact" | "visitor" => Speaker::declared(Role::Customer, name),
        kind if kind == "bot" || author["from_ai_agent"] == true => {
            Speaker::declared(Role::Bot, name)
        }
        "admin" | "team" => Speaker::declared(Role::Agent, name),
        _ => name.into(),
    };
    // From API 2.15 a webhook's bodies are plain text, and nothing in it names its version.
    let body = part["body"].text();
    let text = if is_webhook && !html::is_markup(body) { body.into() } else { html::to_text(body) };
    match part["part_type"].text() {
        // `note_and_reopen` and its like are notes too.
        kind if kind.split('_').any(|word| word == "note") => Event::Note,
        _ if part["redacted"] == true => Event::Removal,
        "" | "comment" | "quick_reply" => Event::message(speaker, &text),
        _ if text.is_empty() => Event::Notice,
        _ => Event::message(speaker, &text),
    }
}
