//! Dialogflow CX conversation history, in protobuf's JSON casing or in its field names.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Drafts, Listing, fill};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    let name = value["name"].text();
    let is_named = name.starts_with("projects/") && name.contains("/conversations/");
    let is_interaction = |item: &Value| item["request"].is_object() || item["response"].is_object();
    (is_named || value["interactions"].items().iter().any(is_interaction))
        .then_some(Shape::Conversation(read))
}

fn read(conversation: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    let interactions = conversation["interactions"].items();
    if interactions.is_empty() {
        return Err(Problem::Invalid(
            "this Dialogflow CX conversation has no \"interactions\"; a list call leaves them \
             out, so get each conversation by its name"
                .into(),
        ));
    }
    let id = conversation["name"].text().rsplit('/').next().filter(|id| !id.is_empty());
    let metrics = &conversation["metrics"];
    let draft = drafts.of(Format::DialogflowCx, id);
    // Protobuf's JSON leaves out a flag that is false.
    draft.escalate = metrics.is_object().then(|| field(metrics, "hasLiveAgentHandoff") == true);
    draft.listing = Listing::NewestFirst;
    draft.started = field(conversation, "startTime").time();
    fill(&mut draft.lang, field(conversation, "languageCode").text());
    draft.incomplete =
        field(metrics, "interactionCount").as_u64() > Some(interactions.len() as u64);
    for interaction in interactions {
        let response_id = field(&interaction["response"], "responseId").name();
        for (place, event) in events(interaction).into_iter().enumerate() {
            let is_handoff = matches!(event, Event::Marker(Marker::Handoff));
            let own_id = response_id.as_ref().map(|id| format!("{id}/{place}"));
            let entry = Entry {
                is_recalled: false,
                id: own_id,
                time: field(interaction, "createTime").time(),
                event,
                is_sequel: place > 0,
            };
            let draft = drafts.push(Format::DialogflowCx, id, entry)?;
            fill(
                &mut draft.lang,
                field(field(&interaction["request"], "queryInput"), "languageCode").text(),
            );
            if is_handoff {
                draft.escalate = Some(true);
            }
        }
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
