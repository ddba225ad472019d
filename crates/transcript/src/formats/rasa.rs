//! Rasa trackers, and the single events that its brokers publish.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Drafts, Listing};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let is_event = |event: &Value| event["event"].is_string();
    let events = value["events"].items();
    if events.iter().any(|event| event["event"] == "user" || event["event"] == "bot")
        || (value.has("sender_id") && value["events"].is_array())
    {
        return Some(Shape::Conversation(read));
    }
    (is_event(value) && value["timestamp"].is_number())
        .then_some(Shape::Message(|event, drafts| read_event(event, None, drafts)))
}

fn read(tracker: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let sender = tracker["sender_id"].name();
    tracker["events"].items().iter().try_for_each(|event| read_event(event, sender.clone(), drafts))
}

fn read_event(source: &Value, sender: Option<String>, drafts: &mut Drafts) -> Result<(), Problem> {
    let sender = source["sender_id"].name().or(sender);
    let draft = drafts.of(Format::Rasa, sender.as_deref());
    draft.listing = Listing::AsSaid;
    let labels = &mut draft.button_labels;
    let text = source["text"].text();
    let event = match source["event"].text() {
        "user" if source["metadata"]["is_external"] == true => Event::Notice,
        // A button press reads as the label that the customer saw. Other payloads are the widget's.
        "user" if is_payload(text) => {
            Event::message(Role::Customer, labels.get(text).map_or("", String::as_str))
        }
        "user" => Event::message(Role::Customer, text),
        "bot" => {
            let offered = ["buttons", "quick_replies"].map(|key| source["data"][key].items());
            for button in offered.into_iter().flatten() {
                labels.insert(button["payload"].text().into(), button["title"].text().into());
            }
            Event::message(Role::Bot, text)
        }
        "agent" => Event::message(Role::Agent, text),
        "session_started" | "restart" => Event::NewSession,
        "pause" => Event::Marker(Marker::Handoff),
        // This includes `rewind`: obeying it would erase what the bot misunderstood.
        _ => Event::Notice,
    };
    let entry = Entry::new(source["message_id"].name(), source["timestamp"].time(), event);
    drafts.push(Format::Rasa, sender.as_deref(), entry).map(drop)
}

/// Whether the text is `/intent`, perhaps with a confidence or entities, or `/SetSlots(..)`.
fn is_payload(text: &str) -> bool {
    let intent = text.strip_prefix('/').and_then(|rest| rest.split(['{', '@', '(']).next());
    intent.is_some_and(|intent| {
        intent.starts_with(char::is_alphabetic) && !intent.trim_end().contains(char::is_whitespace)
    })
}
