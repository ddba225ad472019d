//! Bot Framework transcripts, activities and handoff events.

use serde_json::Value;
use turnlight_chat::Role;
use turnlight_chat::handoff::Marker;

use super::shape::Shape;
use crate::draft::{Drafts, fill};
use crate::entry::{Entry, Event};
use crate::json::Lenient;
use crate::speaker::Speaker;
use crate::{Format, Problem};

pub(super) fn recognise(value: &Value) -> Option<Shape> {
    if activities(value).iter().any(is_activity) {
        return Some(Shape::Conversation(read));
    }
    is_activity(value)
        .then_some(Shape::Message(|activity, drafts| read_activity(activity, None, drafts)))
}

fn read(wrapper: &Value, drafts: &mut Drafts) -> Result<(), Problem> {
    activities(wrapper).iter().try_for_each(|activity| read_activity(activity, None, drafts))?;
    drafts.list.iter_mut().for_each(|draft| draft.is_part = draft.id.is_some());
    Ok(())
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
    drafts: &mut Drafts,
) -> Result<(), Problem> {
    let conversation = activity["conversation"]["id"].name().or(outer.map(str::to_owned));
    // A logger may leave the conversation out. Words go only where there is no doubt.
    let conversation = conversation.or_else(|| match &drafts.list[..] {
        [only] => only.id.clone(),
        [.., last] if !activity.has("text") && activity["type"] != "event" => last.id.clone(),
        _ => None,
    });
    let conversation = conversation.as_deref();
    let from = &activity["from"];
    let message = || {
        let name = from["name"].text();
        let speaker = match role(from) {
            Some(role) => Speaker::declared(role, name),
            None => Speaker {
                word: from["id"].name().unwrap_or_default(),
                name: name.into(),
                is_declared: false,
            },
        };
        Event::message(speaker, activity["text"].text())
    };
    let event = match activity["type"].text() {
        "message" => message(),
        "messageUpdate" => message().into_edit(),
        "messageDelete" => Event::Removal,
        "event" if activity["name"] == "handoff.initiate" => {
            read_attached_history(activity, conversation, drafts)?;
            Event::Marker(Marker::Handoff)
        }
        _ => Event::Notice,
    };
    let entry = Entry::new(activity["id"].name(), activity["timestamp"].time(), event);
    let draft = drafts.push(Format::BotFramework, conversation, entry)?;
    fill(&mut draft.lang, activity.get("locale").unwrap_or(&activity["value"]["locale"]).text());
    // Copilot Studio ends each session with its outcome.
    if activity["valueType"] == "SessionInfo" {
        draft.escalate = draft.escalate.max(match activity["value"]["outcome"].text() {
            "HandOff" | "Escalated" => Some(true),
            "Resolved" => Some(false),
            _ => None,
        });
    }
    for account in [from, &activity["recipient"]] {
        draft.roles.extend(account["id"].name().zip(role(account)));
    }
    Ok(())
}

fn read_attached_history(
    handoff: &Value,
    conversation: Option<&str>,
    drafts: &mut Drafts,
) -> Result<(), Problem> {
    let is_history =
        |attachment: &&Value| attachment["name"].text().eq_ignore_ascii_case("transcript");
    let history = handoff["attachments"].items().iter().find(is_history);
    let history = history.map_or(&[][..], |attachment| activities(&attachment["content"]));
    let draft = drafts.of(Format::BotFramework, conversation);
    let is_repeat = draft.escalate.replace(true).is_some();
    // In a log, the attachment repeats what was logged, and only ids can show which parts.
    let is_logged = is_repeat || draft.messages().next().is_some();
    draft.incomplete |= !is_logged && history.is_empty();
    let mut unseen =
        history.iter().filter(|activity| !is_logged || activity["id"].name().is_some());
    unseen.try_for_each(|activity| read_activity(activity, conversation, drafts))
}

fn role(account: &Value) -> Option<Role> {
    match account["role"].name()?.to_ascii_lowercase().as_str() {
        // The numbers are Copilot Studio's.
        "user" | "1" => Some(Role::Customer),
        "bot" | "skill" | "0" => Some(Role::Bot),
        "agent" => Some(Role::Agent),
        _ => None,
    }
}
