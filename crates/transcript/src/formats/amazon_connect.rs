//! Amazon Connect's `GetTranscript` pages and stored chat transcripts.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::Speaker;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let is_item = |item: &Value| item.has("AbsoluteTime") || item.has("ParticipantRole");
    let items = &value["Transcript"];
    if items.items().iter().any(is_item) || (items.is_array() && value.has("InitialContactId")) {
        return Some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))));
    }
    is_item(value).then_some(Shape::Message(|item, sink| read_item(item, contact(item), sink)))
}

/// A transfer starts a new contact, but the first one's id stays with the chat.
fn contact(value: &Value) -> Option<String> {
    value["InitialContactId"].name().or_else(|| value["ContactId"].name())
}

async fn read(page: &Value, mut sink: Sink<'_>) -> Result<(), Problem> {
    let id = contact(page).or_else(|| contact(&page["CustomerMetadata"]));
    sink.each(page["Transcript"].items(), &|item, sink| {
        let own = item["InitialContactId"].name();
        read_item(item, own.or_else(|| id.clone()).or_else(|| contact(item)), sink)
    })
    .await?;
    for draft in &mut sink.drafts.list {
        draft.incomplete = page["NextToken"].name().is_some();
        // Stored transcripts list their participants, and run oldest first.
        draft.newest_first = !page.has("Participants");
    }
    Ok(())
}

fn read_item(item: &Value, contact: Option<String>, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let speaker: Speaker = match item["ParticipantRole"].text() {
        "CUSTOMER" => Role::Customer.into(),
        "AGENT" | "SUPERVISOR" => Role::Agent.into(),
        "SYSTEM" | "CUSTOM_BOT" => Role::Bot.into(),
        _ => item["DisplayName"].text().into(),
    };
    let (content, kind) = (item["Content"].text(), item["ContentType"].text());
    let event = match (item["Type"].text(), &speaker) {
        ("MESSAGE", Speaker::Known(Role::Bot)) if item["DisplayName"] == "SYSTEM_MESSAGE" => {
            Event::Marker(Marker::Queued)
        }
        ("MESSAGE", _) if kind.ends_with("interactive.response") => {
            let response: Value = serde_json::from_str(content).unwrap_or_default();
            Event::message(speaker, response["action"].text())
        }
        ("MESSAGE", _) if kind.is_empty() || kind.starts_with("text/") => {
            Event::message(speaker, content)
        }
        ("MESSAGE" | "ATTACHMENT", _) => Event::Textless,
        (_, Speaker::Known(Role::Agent)) if kind.ends_with("participant.joined") => {
            Event::Marker(Marker::Joined)
        }
        _ => Event::Notice,
    };
    let entry = Entry { id: item["Id"].name(), time: item["AbsoluteTime"].time(), event };
    sink.drafts.push(Format::AmazonConnect, contact.as_deref(), entry).map(drop)
}
