//! Amazon Connect's `GetTranscript` pages and stored chat transcripts.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Drafts, Listing};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::speaker::Speaker;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let is_item = |item: &Value| item.has("AbsoluteTime") || item.has("ParticipantRole");
    let items = &value["Transcript"];
    if items.items().iter().any(is_item) || (items.is_array() && value.has("InitialContactId")) {
        return Some(Shape::Conversation(read));
    }
    is_item(value).then_some(Shape::Message(|item, drafts| read_item(item, contact(item), drafts)))
}

/// A transfer starts a new contact, but the first one's id stays with the chat.
fn contact(value: &Value) -> Option<String> {
    value["InitialContactId"].name().or_else(|| value["ContactId"].name())
}

fn read(page: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let id = contact(page).or_else(|| contact(&page["CustomerMetadata"]));
    page["Transcript"].items().iter().try_for_each(|item| {
        let own = item["InitialContactId"].name();
        read_item(item, own.or_else(|| id.clone()).or_else(|| contact(item)), drafts)
    })?;
    for draft in &mut drafts.list {
        draft.incomplete = page["NextToken"].name().is_some();
        // Stored transcripts list their participants, and run oldest first.
        if !page.has("Participants") {
            draft.listing = Listing::NewestFirst;
        }
        draft.is_part = draft.id.is_some();
    }
    Ok(())
}

fn read_item(item: &Value, contact: Option<String>, drafts: &mut Drafts) -> Result<(), Problem> {
    let name = item["DisplayName"].text();
    let speaker = match item["ParticipantRole"].text() {
        "CUSTOMER" => Speaker::declared(Role::Customer, name),
        "AGENT" | "SUPERVISOR" => Speaker::declared(Role::Agent, name),
        "SYSTEM" | "CUSTOM_BOT" => Speaker::declared(Role::Bot, name),
        _ => name.into(),
    };
    let (content, kind) = (item["Content"].text(), item["ContentType"].text());
    let event = match (item["Type"].text(), speaker.declared_role()) {
        ("MESSAGE", Some(Role::Bot)) if name == "SYSTEM_MESSAGE" && is_queue_notice(content) => {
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
        (_, Some(Role::Agent)) if kind.ends_with("participant.joined") => {
            Event::Marker(Marker::Joined)
        }
        _ => Event::Notice,
    };
    let entry = Entry::new(item["Id"].name(), item["AbsoluteTime"].time(), event);
    drafts.push(Format::AmazonConnect, contact.as_deref(), entry).map(drop)
}

/// A flow's prompts and its queue notices come from one sender, so only their words differ.
fn is_queue_notice(text: &str) -> bool {
    let text = text.to_lowercase();
    ["in the queue", "in queue", "in line", "ahead of you", "wait time"]
        .iter()
        .any(|words| text.contains(words))
}
