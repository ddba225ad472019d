use serde_json::{Value, json};
use turnlight_transcript::{Options, Reader};

use crate::samples::SAMPLES;
use crate::{check_with, names, only, sample};

#[track_caller]
fn check(file: Value, expected: &[&str]) {
    crate::check(file.to_string(), expected);
}

fn parsed(name: &str) -> Value {
    serde_json::from_slice(&sample(name)).unwrap()
}

#[test]
fn one_file_may_hold_a_line_from_each_vendor() {
    let json =
        SAMPLES.iter().filter(|(name, ..)| !name.ends_with(".txt") && !name.ends_with(".csv"));
    let file: String = json.map(|(name, ..)| format!("{}\n", parsed(name))).collect();
    let records = Reader::new(file.as_bytes(), "f", &Options::default());
    let turns: Vec<_> =
        records.map(|record| record.unwrap().into_chat().unwrap().customer_turns()).collect();
    // The two samples of Bot Framework are one conversation, and so are those of Chatwoot.
    assert_eq!(turns, [5; 8]);
}

#[test]
fn rasa_keeps_repeats_drops_copies_and_splits_sessions() {
    let user = |id: &str, text: &str| json!({"event": "user", "message_id": id, "text": text});
    let buttons = json!({"buttons": [{"title": "Talk to a person", "payload": "/human"}]});
    let events = json!([
        {"event": "session_started"},
        user("0", "/greet{\"name\": \"Jo Bloggs\"}"),
        user("1", "bag"), {"event": "rewind"}, user("1", "bag"), user("2", "bag"),
        {"event": "bot", "text": "choose", "data": buttons},
        user("3", "/human"), {"event": "pause"}, user("4", "/ are you there"),
        {"event": "restart"}, {"event": "session_started"},
        user("5", "again"),
        {"event": "session_started"},
    ]);
    check(
        json!({"sender_id": "s", "events": events}),
        &["s c:bag c:bag b:choose c:Talk to a person c:/ are you there handoff=3", "s#2 c:again"],
    );
    let published =
        |sender, text| json!({"event": "user", "sender_id": sender, "timestamp": 1, "text": text});
    let lines =
        format!("{}\n{}\n{}", published("a", "1"), published("b", "2"), published("a", "3"));
    crate::check(lines, &["a c:1 c:3", "b c:2"]);
}

fn activity(kind: &str, conversation: &str, id: &str, from: &str, text: &str) -> Value {
    let role = (from == "u").then_some("user");
    json!({"type": kind, "id": id, "conversation": {"id": conversation}, "from": {"id": from, "role": role}, "text": text})
}

#[test]
fn bot_framework_applies_edits_and_splits_conversations() {
    let activities = json!([
        activity("message", "a", "1", "helper", "hello"),
        activity("message", "b", "1", "u", "other"),
        activity("message", "a", "2", "u", "typo"),
        activity("message", "a", "3", "u", "secret"),
        {"type": "delay", "value": 100},
        activity("messageUpdate", "a", "2", "u", "fixed"),
        activity("messageDelete", "a", "3", "u", ""),
    ]);
    check(activities.clone(), &["a b:hello c:fixed", "b c:other"]);
    check(json!({"transcript": activities}), &["a b:hello c:fixed", "b c:other"]);
}

#[test]
fn bot_framework_asks_when_no_activity_has_a_role() {
    let file = json!([
        activity("message", "a", "1", "x1", "hello"),
        activity("message", "a", "2", "x2", "hi")
    ]);
    check(
        file.clone(),
        &["! line 1: cannot tell the customer from the bot among the speakers \"x1\", \"x2\""],
    );
    check_with(&names(&["x2"], &[]), file.to_string(), &["a b:hello c:hi"]);
}

#[test]
fn a_logged_handoff_does_not_repeat_its_history() {
    let mut log = parsed("botframework.transcript");
    let mut waiting = activity("message", "conv-5821", "late", "u", "still there?");
    waiting["timestamp"] = "2025-03-14T09:20:00Z".into();
    log.as_array_mut().unwrap().extend([parsed("botframework-handoff.json"), waiting]);
    let chat = only(log.to_string(), &Options::default()).chat;
    assert_eq!((chat.customer_turns(), chat.handoff_at, chat.escalate), (6, Some(5), Some(true)));
}

fn chatwoot(id: u32, kind: u8, sender: &str, text: &str) -> Value {
    json!({"id": id, "conversation_id": 1, "created_at": id, "message_type": kind, "sender": {"type": sender}, "content": text})
}

#[test]
fn chatwoot_finds_the_handoff_before_the_queue() {
    let mut unsent = chatwoot(9, 1, "user", "unsent");
    unsent["status"] = "failed".into();
    let payload = json!([
        chatwoot(1, 0, "contact", "bag"),
        chatwoot(2, 2, "", "label added"),
        chatwoot(4, 1, "captain_assistant", "wait"),
        chatwoot(3, 0, "contact", "human"),
        chatwoot(5, 2, "", "marked open"),
        chatwoot(6, 0, "contact", "ok"),
        chatwoot(7, 1, "user", "hi"),
        unsent,
    ]);
    check(json!({"payload": payload}), &["1 c:bag c:human b:wait c:ok a:hi handoff=2"]);
}

#[test]
fn a_message_that_is_sent_in_the_end_is_not_removed() {
    let sent = chatwoot(1, 1, "user", "hi");
    let mut sending = sent.clone();
    sending["status"] = "progress".into();
    let read = only(json!([sending, sent]).to_string(), &Options::default());
    assert_eq!((read.chat.turns.len(), read.removed_ids.len()), (1, 0));
}

#[test]
fn amazon_connect_splits_contacts() {
    let item = |contact| json!({"ContactId": contact, "Type": "MESSAGE", "ParticipantRole": "CUSTOMER", "Content": contact});
    check(json!({"Transcript": [item("a"), item("b")]}), &["a c:a", "b c:b"]);
}

#[test]
fn chatwoot_webhooks_are_gathered() {
    let hook = |event, id, kind, text| json!({"event": event, "id": id, "message_type": kind, "content": text, "conversation": {"id": 5}, "created_at": "2025-03-14T09:14:00Z"});
    let hooks = [
        hook("message_created", 1, "incoming", "hi"),
        hook("message_created", 2, "outgoing", "helo"),
        hook("message_created", 3, "template", "rate us"),
        hook("message_updated", 2, "outgoing", "hello"),
    ];
    crate::check(hooks.map(|hook| hook.to_string()).join("\n"), &["5 c:hi b:hello"]);
}

#[test]
fn chatwoot_conversation_webhooks_join_their_chat() {
    let (first, second) = (chatwoot(1, 0, "contact", "bag"), chatwoot(2, 0, "contact", "human"));
    let hook = |event, message| json!({"event": event, "id": 1, "messages": [message]});
    let typing = json!({"event": "conversation_typing_on", "conversation": {"id": 1}});
    let changed = hook("conversation_status_changed", &second);
    let hooks = json!([hook("conversation_created", &first), first, typing, second, changed]);
    check(hooks, &["1 c:bag c:human"]);
    check(changed, &["1 c:human incomplete"]);
}

#[test]
fn a_history_that_may_be_cut_says_so() {
    let is_incomplete = |name: &str, change: &dyn Fn(&mut Value)| {
        let mut file = parsed(name);
        change(&mut file);
        only(file.to_string(), &Options::default()).chat.incomplete
    };
    let drop_first = |list: &mut Value, count| drop(list.as_array_mut().unwrap().drain(..count));
    assert!(is_incomplete("chatwoot-messages.json", &|file| {
        file["payload"] = (1..=20).map(|id| chatwoot(id, 0, "contact", "hi")).collect();
    }));
    assert!(is_incomplete("chatwoot-app-context.json", &|file| drop_first(
        &mut file["data"]["conversation"]["messages"],
        2
    )));
    assert!(is_incomplete("zendesk-ticket-conversation.json", &|file| drop_first(
        &mut file["ticket.conversation"],
        2
    )));
    assert!(is_incomplete(
        "intercom-conversation.json",
        &|file| file["conversation_parts"]["total_count"] = 900.into()
    ));
    assert!(
        is_incomplete("amazon-connect-transcript.json", &|file| file["NextToken"] = "more".into())
    );
    assert!(!is_incomplete("amazon-connect-transcript.json", &|file| file["NextToken"] = "".into()));
}

#[test]
fn zendesk_strips_tags_only_from_html() {
    let entry = |kind, content| json!({"author": {"role": "customer"}, "channel": {"name": "web"}, "message": {"contentType": kind, "content": content}});
    let entries =
        json!([entry("text/html", "<div>a &amp;lt; b</div>"), entry("text/plain", "<b>&amp;</b>")]);
    check(entries, &["f:1 c:a &lt; b c:<b>&amp;</b>"]);
}

#[test]
fn intercom_reads_every_kind_of_part() {
    let part =
        |kind, author: Value, body| json!({"part_type": kind, "author": author, "body": body});
    let (user, admin) = (json!({"type": "user"}), json!({"type": "admin"}));
    let parts = json!([
        part("comment", json!({"type": "admin", "from_ai_agent": true}), "hello"),
        {"part_type": "assignment", "assigned_to": {"type": "team"}},
        part("open", user.clone(), "waiting"),
        {"part_type": "comment", "author": user, "body": "card", "redacted": true},
        part("note_and_reopen", admin.clone(), "private"),
        part("close", admin, "bye"),
    ]);
    let source = json!({"author": user, "body": "<p>bag</p>"});
    check(
        json!({"id": "1", "source": source, "conversation_parts": {"conversation_parts": parts}}),
        &["1 c:bag b:hello c:waiting a:bye handoff=1"],
    );
}

#[test]
fn intercom_s_resolution_states_old_and_new_give_the_label() {
    for (state, label) in [
        ("routed_to_team", Some(true)),
        ("escalated", Some(true)),
        ("procedure_handoff", Some(true)),
        ("assumed_resolution", Some(false)),
        ("negative_feedback", None),
    ] {
        let mut file = parsed("intercom-conversation.json");
        file["ai_agent"]["resolution_state"] = state.into();
        assert_eq!(only(file.to_string(), &Options::default()).chat.escalate, label, "{state}");
    }
}

#[test]
fn every_vendor_with_times_says_when_the_chat_began() {
    for (name, ..) in
        SAMPLES.iter().filter(|(name, ..)| !name.contains("openai") && !name.ends_with(".csv"))
    {
        let started = only(sample(name), &crate::samples::hints()).chat.started_at;
        assert!(
            started.as_ref().is_some_and(|time| time.starts_with("2025-03-14T09:1")),
            "{name}: {started:?}"
        );
    }
}

#[test]
fn the_result_of_a_list_call_is_refused() {
    check(
        json!({"conversations": [{"type": "conversation", "id": "1", "source": {}}]}),
        &["! line 1 (1): this Intercom conversation has no"],
    );
    check(
        json!({"conversations": [{"name": "projects/p/conversations/c"}]}),
        &["! line 1: this Dialogflow CX conversation has no"],
    );
}

#[test]
fn amazon_connect_keeps_ties_in_order_either_way_round() {
    let item = |second: u8, role, kind: &str, content| json!({"AbsoluteTime": format!("2025-03-14T09:00:0{second}Z"), "Type": "MESSAGE", "ParticipantRole": role, "ContentType": kind, "Content": content});
    let interactive = "application/vnd.amazonaws.connect.message.interactive";
    let mut items = vec![
        item(1, "CUSTOMER", "text/plain", "one"),
        item(1, "SYSTEM", "text/plain", "two"),
        item(2, "SYSTEM", interactive, "{}"),
        item(3, "CUSTOMER", &format!("{interactive}.response"), r#"{"action": "three"}"#),
    ];
    for _ in 0..2 {
        check(json!({"ContactId": "c", "Transcript": items}), &["c c:one b:two c:three"]);
        items.reverse();
    }
}

#[test]
fn dialogflow_has_a_label_only_with_a_flag() {
    let interaction = |text| json!({"request": {"query_input": {"text": {"text": text}}}, "response": {"query_result": {"response_messages": [{"text": {"text": ["a", "b"]}}]}}});
    let mut file = json!({"interactions": [interaction("two"), interaction("one")]});
    check(file.clone(), &["f:1 c:one b:a b:b c:two b:a b:b"]);
    file["metrics"] = json!({"hasLiveAgentHandoff": false});
    check(file, &["f:1 c:one b:a b:b c:two b:a b:b escalate=false"]);
}

#[test]
fn openai_messages_may_be_bare_lists_or_lines() {
    let parts = json!([{"type": "text", "text": "a"}, {"type": "image_url"}, {"type": "text", "text": "b"}]);
    let list =
        json!([{"role": "developer", "content": "rules"}, {"role": "user", "content": parts}]);
    crate::check(format!("{list}\n{list}"), &["f:1 c:a\nb", "f:2 c:a\nb"]);
    check(json!([list, list]), &["f:1 c:a\nb", "f:1#2 c:a\nb"]);
    let row = |chat, text| json!({"conversation_id": chat, "role": "user", "text": text});
    crate::check(
        format!("{}\n{}\n{}", row(1, "a"), row(2, "b"), row(1, "c")),
        &["1 c:a c:c", "2 c:b"],
    );
}

#[test]
fn loose_messages_of_two_customers_never_share_a_chat() {
    let row = |user, role| json!({"user_id": user, "role": role, "text": "hi"});
    check(json!([row(1, "user"), row(9, "assistant"), row(1, "user")]), &["f:1 c:hi b:hi c:hi"]);
    check(
        json!([row(1, "user"), row(2, "user")]),
        &["! line 1: cannot tell which column is the chat"],
    );
    let row = |id| json!({"chat": "web", "session_id": id, "role": "user", "text": "hi"});
    check(json!([row(1), row(2)]), &["1 c:hi", "2 c:hi"]);
}

#[test]
fn sunshine_webhooks_read_as_its_list_of_messages_does() {
    let hook = |kind, id, author| {
        let message = json!({"id": id, "received": "2025-03-01T10:01:00Z", "author": author, "content": {"type": "text", "text": id}});
        let event =
            json!({"type": kind, "payload": {"conversation": {"id": "c1"}, "message": message}});
        json!({"app": {"id": "a"}, "webhook": {"id": "w"}, "events": [event]}).to_string()
    };
    let hooks = [
        hook("conversation:message", "a", json!({"type": "user"})),
        hook("conversation:typing", "x", json!({"type": "user"})),
        hook("conversation:message", "b", json!({"type": "business", "subtypes": ["AI"]})),
        hook("conversation:message", "c", json!({"type": "user"})),
        hook("conversation:message", "d", json!({"type": "business", "displayName": "Sam"})),
    ];
    crate::check(hooks.join("\n"), &["c1 c:a b:b c:c a:d handoff=2"]);
}
