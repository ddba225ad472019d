//! Chatwoot's Dashboard App context, REST pages and webhooks.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Draft, Drafts, fill};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::speaker::Speaker;
use crate::time::Time;
use crate::{Format, Problem, column_key};

/// The dashboard and the REST API both load this many messages at a time.
const PAGE: usize = 20;
/// A conversation is created with its first message, so a longer gap means that some are missing.
const FIRST_MESSAGE_SECONDS: f64 = 5.0;
/// Webhooks that are about no conversation.
const OTHER_EVENTS: [&str; 3] = ["contact_", "inbox_", "webwidget_"];
/// The words of the activities that hand a conversation to people. Others change its labels,
/// its priority and the like.
const HANDOVER_WORDS: [&str; 3] = ["assigned to", "self-assigned", "marked open"];

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    // Other logs have a `message_type` too, with words of their own in it.
    let kinds = ["0", "1", "2", "3", "incoming", "outgoing", "activity", "template"];
    let is_message =
        |item: &Value| item["message_type"].name().is_some_and(|kind| kinds.contains(&&*kind));
    if is_message(value) && value.has("content") {
        return Some(Shape::Message(|message, drafts| read_message(message, None, drafts)));
    }
    if value["event"].text().starts_with("conversation_") {
        return Some(Shape::Message(read_webhook));
    }
    if OTHER_EVENTS.iter().any(|start| value["event"].text().starts_with(start)) {
        return Some(Shape::Message(|_, _| Ok(())));
    }
    let has_messages = messages(conversation(value)).iter().any(is_message);
    (has_messages || value["event"] == "appContext").then_some(Shape::Conversation(read))
}

/// A webhook about a whole conversation repeats its latest message, which is no chat of its own.
fn read_webhook(event: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let conversation = event.get("conversation").unwrap_or(event);
    let (id, messages) = (conversation["id"].name(), messages(conversation));
    let draft = drafts.of(Format::Chatwoot, id.as_deref());
    draft.incomplete |= draft.entries.is_empty() && event["event"] != "conversation_created";
    messages.iter().try_for_each(|message| read_message(message, id.clone(), drafts))
}

fn conversation(value: &Value) -> &Value {
    value["data"].get("conversation").unwrap_or(value)
}

fn messages(conversation: &Value) -> &[Value] {
    conversation.get("messages").unwrap_or(&conversation["payload"]).items()
}

fn read(value: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let conversation = conversation(value);
    let (id, messages) = (conversation["id"].name(), messages(conversation));
    if messages.is_empty() {
        drafts.of(Format::Chatwoot, id.as_deref());
    }
    messages.iter().try_for_each(|message| read_message(message, id.clone(), drafts))?;
    let first = messages
        .iter()
        .filter_map(|message| message["created_at"].time())
        .map(Time::value)
        .reduce(f64::min);
    let starts_late = (first.zip(conversation["created_at"].time()))
        .is_some_and(|(first, created)| first > created.value() + FIRST_MESSAGE_SECONDS);
    let is_partial =
        conversation["allMessagesLoaded"] != true && (messages.len() >= PAGE || starts_late);
    for draft in &mut drafts.list {
        (draft.incomplete, draft.is_part) = (is_partial, draft.id.is_some());
        draft.started = conversation["created_at"].time();
        describe(conversation, draft);
    }
    Ok(())
}

fn describe(conversation: &Value, draft: &mut Draft) {
    let meta = &conversation["meta"];
    fill(&mut draft.customer_name, meta.get("sender").unwrap_or(&meta["contact"])["name"].text());
    let attributes =
        conversation.get("additional_attributes").unwrap_or(&meta["additional_attributes"]);
    fill(&mut draft.lang, attributes["conversation_language"].text());
    fill(&mut draft.lang, attributes["browser_language"].text());
}

fn read_message(
    message: &Value,
    outer: Option<String>,
    drafts: &mut Drafts,
) -> Result<(), Problem> {
    let conversation = message["conversation_id"]
        .name()
        .or_else(|| message["conversation"]["id"].name())
        .or(outer);
    let (text, name) = (message["content"].text(), message["sender"]["name"].text());
    let mut event = match message["message_type"].name().as_deref() {
        _ if message["private"] == true => Event::Note,
        _ if message["content_attributes"]["deleted"] == true => Event::Removal,
        Some("0" | "incoming") => Event::message(Speaker::declared(Role::Customer, name), text),
        Some("1" | "outgoing") => match message["status"].text() {
            "progress" | "failed" => Event::Removal,
            _ => Event::message(Speaker::declared(outgoing_role(message), name), text),
        },
        Some("2" | "activity") if is_handover(message) => Event::Marker(Marker::Queued),
        _ => Event::Notice,
    };
    if message["event"] == "message_updated" {
        event = event.into_edit();
    }
    let is_shown = !matches!(event, Event::Note | Event::Removal);
    let (id, time) = (message["id"].name(), message["created_at"].time());
    let place = drafts.place(Format::Chatwoot, conversation.as_deref());
    describe(&message["conversation"], &mut drafts.list[place]);
    drafts.push_at(place, Entry::new(id.clone(), time, event))?;

    // A button that is pressed in the widget makes no message. It only marks the one that offered it.
    let pressed = message["content_attributes"]["submitted_values"].items().iter();
    let titles: Vec<_> = pressed.filter_map(|button| button["title"].as_str()).collect();
    if is_shown && !titles.is_empty() {
        let event = Event::message(Role::Customer, &titles.join("\n")).into_edit();
        drafts.push_at(place, Entry::sequel(id.map(|id| format!("{id}/pressed")), time, event))?;
    }
    Ok(())
}

fn is_handover(activity: &Value) -> bool {
    let text = activity["content"].text().to_lowercase();
    activity["content_attributes"]["activity"]["status"] == "open"
        || HANDOVER_WORDS.iter().any(|words| text.contains(words))
}

/// Automation rules and campaigns have no sender. Nor has a reply typed in the channel's own app.
fn outgoing_role(message: &Value) -> Role {
    let sender = message["sender"].get("type").unwrap_or(&message["sender_type"]);
    let is_person = column_key(sender.text()) == "user"
        || message["content_attributes"]["external_echo"] == true;
    if is_person { Role::Agent } else { Role::Bot }
}
