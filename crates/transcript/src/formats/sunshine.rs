//! The envelope in which a Sunshine Conversations webhook sends its messages.

use serde_json::Value;

use crate::json::Lenient;

/// A webhook's messages, as the API lists them, each with the id of its conversation.
pub(crate) fn webhook_messages(value: &Value) -> Option<Vec<Value>> {
    let events = value["events"].as_array().filter(|_| value.has("app") && value.has("webhook"))?;
    let mut messages = Vec::new();
    for event in events.iter().filter(|event| event["type"] == "conversation:message") {
        let mut message = event["payload"]["message"].as_object()?.clone();
        message.insert("conversation_id".into(), event["payload"]["conversation"]["id"].clone());
        messages.push(message.into());
    }
    Some(messages)
}
