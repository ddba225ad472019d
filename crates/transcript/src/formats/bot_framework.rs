//! Bot Framework transcripts, activities and handoff events.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::{Shape, Sink};
use crate::draft::{Entry, Event};
use crate::json::Field;
use crate::speakers::Speaker;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if activities(value).iter().any(is_activity) {
        return Some(Shape::Conversation(|value, sink| Box::pin(read(value, sink))));
    }
    is_activity(value)
        .then_some(Shape::Message(|activity, sink| read_activity(activity, None, sink)))
}

async fn read(wrapper: &Value, mut sink: Sink<'_>) -> Result<(), Problem> {
    sink.each(activities(wrapper), &|activity, sink| read_activity(activity, None, sink)).await
}

fn activities(wrapper: &Value) -> &[Value] {
    wrapper.get("transcript").unwrap_or(&wrapper["activities"]).items()
}

fn is_activity(value: &Value) -> bool {
    value["type"].is_string()
        && (value["from"].is_object()
            || value["conversation"].is_object()
            || value.has("channelId")
            || ["typing", "delay", "trace"].contains(&value["type"].text()))
}

fn read_activity(
    activity: &Value,
    outer: Option<&str>,
    sink: &mut Sink<'_>,
) -> Result<(), Problem> {
    let conversation = activity["conversation"]["id"].name().or(outer.map(str::to_owned));
    // A logger may leave the conversation out. Words go only where there is no doubt.
    let conversation = conversation.or_else(|| match &sink.drafts.list[..] {
        [only] => only.id.clone(),
        [.., last] if !activity.has("text") && activity["type"] != "event" => last.id.clone(),
        _ => None,
    });
    let conversation = conversation.as_deref();
    let from = &activity["from"];
    let message = || {
        let id = from["id"].name().unwrap_or_default();
        let named = || Speaker::Named {
            name: from["name"].name().unwrap_or_else(|| id.clone()),
            id: id.clone(),
        };
        Event::message(role(from).map_or_else(named, Speaker::Known), activity["text"].text())
    };
    let event = match activity["type"].text() {
        "message" => message(),
        "messageUpdate" => message().into_edit(),
        "messageDelete" => Event::Removal,
        "event" if activity["name"] == "handoff.initiate" => {
            read_attached_history(activity, conversation, sink)?;
            Event::Marker(Marker::Handoff)
        }
        _ => Event::Notice,
    };
    let entry = Entry { id: activity["id"].name(), time: activity["timestamp"].time(), event };
    let draft = sink.drafts.push(Format::BotFramework, conversation, entry)?;
    for account in [from, &activity["recipient"]] {
        draft.roles.extend(account["id"].name().zip(role(account)));
    }
    Ok(())
}

fn read_attached_history(
    handoff: &Value,
    conversation: Option<&str>,
    sink: &mut Sink<'_>,
) -> Result<(), Problem> {
    let is_history =
        |attachment: &&Value| attachment["name"].text().eq_ignore_ascii_case("transcript");
    let history = handoff["attachments"].items().iter().find(is_history);
    let history = history.map_or(&[][..], |attachment| activities(&attachment["content"]));
    let draft = sink.drafts.of(Format::BotFramework, conversation);
    let is_repeat = draft.escalate.replace(true).is_some();
    // In a log, the attachment repeats what was logged, and only ids can show which parts.
    let is_logged = is_repeat || draft.speakers().next().is_some();
    draft.incomplete |= !is_logged && history.is_empty();
    let mut unseen =
        history.iter().filter(|activity| !is_logged || activity["id"].name().is_some());
    unseen.try_for_each(|activity| read_activity(activity, conversation, sink))
}

fn role(account: &Value) -> Option<Role> {
    match account["role"].text().to_ascii_lowercase().as_str() {
        "user" => Some(Role::Customer),
        "bot" | "skill" => Some(Role::Bot),
        "agent" => Some(Role::Agent),
        _ => None,
    }
}
