//! Dialogflow CX conversation history, in protobuf's JSON casing or in its field names.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::time::chronological;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let name = value["name"].text();
    let is_named = name.starts_with("projects/") && name.contains("/conversations/");
    let is_interaction = |item: &Value| item["request"].is_object() || item["response"].is_object();
    (is_named || value["interactions"].items().iter().any(is_interaction))
        .then_some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))))
}

async fn read(conversation: &Value, sink: Sink<'_>) -> Result<(), Problem> {
    let mut interactions: Vec<_> = conversation["interactions"].items().iter().collect();
    if interactions.is_empty() {
        return Err(Problem::Invalid(
            "this Dialogflow CX conversation has no \"interactions\"; a list call leaves them \
             out, so get each conversation by its name"
                .into(),
        ));
    }
    chronological(&mut interactions, |interaction| field(interaction, "createTime").time(), true);
    let id = conversation["name"].text().rsplit('/').next().filter(|id| !id.is_empty());
    let metrics = &conversation["metrics"];
    let draft = sink.drafts.of(Format::DialogflowCx, id);
    draft.escalate = field(metrics, "hasLiveAgentHandoff").as_bool();
    draft.incomplete =
        field(metrics, "interactionCount").as_u64() > Some(interactions.len() as u64);
    for interaction in interactions {
        let response_id = field(&interaction["response"], "responseId").name();
        for (place, event) in events(interaction).into_iter().enumerate() {
            let is_handoff = matches!(event, Event::Marker(Marker::Handoff));
            let entry = Entry {
                id: response_id.as_ref().map(|id| format!("{id}/{place}")),
                time: None,
                event,
            };
            let draft = sink.drafts.push(Format::DialogflowCx, id, entry)?;
            if is_handoff {
                draft.escalate = Some(true);
            }
        }
        sink.pace.tick().await;
    }
    Ok(())
}

fn events(interaction: &Value) -> Vec<Event> {
    let result = field(&interaction["response"], "queryResult");
    let typed = &field(&interaction["request"], "queryInput")["text"]["text"];
    let mut events = vec![match typed.as_str().or(result["transcript"].as_str()) {
        Some(text) => Event::message(Role::Customer, text),
        None => Event::Notice,
    }];
    for message in field(result, "responseMessages").items() {
        match message["text"]["text"].items() {
            [] if field(message, "liveAgentHandoff").is_object() => {
                events.push(Event::Marker(Marker::Handoff))
            }
            [] => events.push(Event::Textless),
            texts => events.extend(texts.iter().map(|text| Event::message(Role::Bot, text.text()))),
        }
    }
    events
}

fn field<'a>(object: &'a Value, camel_case: &str) -> &'a Value {
    object.get(camel_case).unwrap_or_else(|| {
        let words: Vec<_> = camel_case
            .chars()
            .map(|c| if c.is_ascii_uppercase() { format!("_{c}") } else { c.into() })
            .collect();
        &object[words.concat().to_ascii_lowercase()]
    })
}
