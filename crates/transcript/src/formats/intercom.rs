//! Intercom conversations, as retrieved one at a time or sent to a webhook.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::Speaker;
use crate::{Format, Problem, html};

/// Only this many of the latest parts are returned.
const MOST_PARTS: usize = 500;

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let conversation = conversation(value);
    let is_listed = conversation["type"] == "conversation" && conversation.has("source");
    (conversation.has("conversation_parts") || is_listed)
        .then_some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))))
}

fn conversation(value: &Value) -> &Value {
    value["data"].get("item").unwrap_or(value)
}

async fn read(value: &Value, sink: Sink<'_>) -> Result<(), Problem> {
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
    let draft = sink.drafts.of(Format::Intercom, id.as_deref());
    let total = list["total_count"].as_u64().unwrap_or(0);
    draft.incomplete = parts.len() >= MOST_PARTS || total > parts.len() as u64;
    draft.escalate = match conversation["ai_agent"]["resolution_state"].text() {
        "routed_to_team" | "escalated" => Some(true),
        "confirmed_resolution" | "assumed_resolution" => Some(false),
        _ => None,
    };
    if let Some(source) = conversation.get("source").filter(|source| source.is_object()) {
        let entry = Entry { id: source["id"].name(), time: Some(f64::MIN), event: event(source) };
        sink.drafts.push(Format::Intercom, id.as_deref(), entry)?;
    }
    for part in parts {
        sink.pace.spend(part["body"].text().len()).await;
        let time = part["created_at"].time();
        let is_assignment = part["assigned_to"].is_object() && part["assigned_to"]["type"] != "bot";
        let event = event(part);
        let is_said = !matches!(event, Event::Notice);
        if is_said || !is_assignment {
            let entry = Entry { id: part["id"].name(), time, event };
            sink.drafts.push(Format::Intercom, id.as_deref(), entry)?;
        }
        if is_assignment {
            let entry = Entry { id: None, time, event: Event::Marker(Marker::Queued) };
            sink.drafts.push(Format::Intercom, id.as_deref(), entry)?;
        }
    }
    Ok(())
}

fn event(part: &Value) -> Event {
    let author = &part["author"];
    let speaker: Speaker = match author["type"].text() {
        "user" | "lead" | "contact" | "visitor" => Role::Customer.into(),
        _ if author["from_ai_agent"] == true => Role::Bot.into(),
        "bot" => Role::Bot.into(),
        "admin" | "team" => Role::Agent.into(),
        _ => author["name"].text().into(),
    };
    let text = html::to_text(part["body"].text());
    match part["part_type"].text() {
        // `note_and_reopen` and its like are notes too.
        kind if kind.split('_').any(|word| word == "note") => Event::Note,
        _ if part["redacted"] == true => Event::Removal,
        "" | "comment" | "quick_reply" => Event::message(speaker, &text),
        _ if text.is_empty() => Event::Notice,
        _ => Event::message(speaker, &text),
    }
}
