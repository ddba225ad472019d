//! The report's public JSON.

use serde_json::{Value, json};
use turnlight_chat::Reason;
use turnlight_report::{Change, Entry, Group, Reply, Report, Subject, Topic};

pub fn of(report: &Report, entries: &[Entry]) -> Value {
    let ids = |chats: &[usize]| Value::from_iter(chats.iter().map(|&chat| &*entries[chat].chat.id));
    let counted = |key: &str, name: Value, group: &Group| {
        json!({
            key: name,
            "chats": group.chats.len(),
            "flagged": group.flagged.len(),
            "handed_over": group.handed_over.len(),
            "failure_rate": group.failure_rate(),
            "ids": ids(&group.chats),
        })
    };
    let replies = |replies: &[Reply]| {
        Value::from_iter(
            replies.iter().map(|reply| counted("text", json!(reply.text), &reply.group)),
        )
    };
    let topic = |topic: &Topic| {
        let mut fields = counted("name", json!(topic.name), &topic.group);
        fields["requests"] = json!(topic.requests);
        fields["replies"] = replies(&topic.replies);
        fields
    };
    let named = |key: &str, groups: &[(String, Group)]| {
        Value::from_iter(groups.iter().map(|(name, group)| counted(key, json!(name), group)))
    };
    let reasons = |groups: &[(Reason, Group)]| {
        Value::from_iter(
            groups.iter().map(|(reason, group)| counted("reason", json!(reason), group)),
        )
    };
    let listed = |chats: &[usize]| json!({ "chats": chats.len(), "ids": ids(chats) });
    let totals = &report.totals;
    json!({
        "chats": totals.all.chats.len(),
        "flagged": listed(&totals.all.flagged),
        "handed_over": listed(&totals.all.handed_over),
        "never_handed_over": listed(&totals.never_handed_over),
        "handed_over_late": listed(&totals.handed_over_late),
        "mean_turns_sooner": totals.mean_turns_sooner(),
        "not_fully_judged": listed(&totals.in_doubt),
        "topics": Value::from_iter(report.topics.iter().map(topic)),
        "replies": replies(&report.replies),
        "reasons": reasons(&report.reasons),
        "reasons_at_any_turn": reasons(&report.reasons_at_any_turn),
        "languages": named("language", &report.languages),
        "dates": named("date", &report.dates),
        "earlier_chats": report.earlier_chats,
        "changes": Value::from_iter(report.changes.iter().map(change)),
    })
}

fn change(change: &Change) -> Value {
    let (kind, name) = match &change.subject {
        Subject::All => ("all", Value::Null),
        Subject::Topic(name) => ("topic", json!(name)),
        Subject::Reason(reason) => ("reason", json!(reason)),
    };
    json!({ "kind": kind, "name": name, "before": change.before, "now": change.now, "clear": change.is_clear() })
}
