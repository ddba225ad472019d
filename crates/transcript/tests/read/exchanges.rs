//! Logs with a record for each exchange or each call to a model.

use serde_json::{Value, json};
use turnlight_transcript::{Doubt, Options};

use crate::{check, surveyed};

/// Messages that alternate, starting with the customer's.
fn list(texts: &[&str]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    roles.zip(texts).map(|(role, text)| json!({"role": role, "content": text})).collect()
}

/// Records of one session, a minute apart, read oldest first and newest first.
#[track_caller]
fn check_session(records: &[Value], expected: &str) {
    let mut lines = Vec::new();
    for (minute, mut record) in records.iter().cloned().enumerate() {
        record["session_id"] = "s".into();
        record["timestamp"] = format!("2025-03-01T10:0{minute}:00Z").into();
        lines.push(record.to_string());
    }
    check(lines.join("\n"), &[expected]);
    lines.reverse();
    check(lines.join("\n"), &[expected]);
}

#[test]
fn an_exchange_keeps_its_own_words_and_its_history_is_read_once() {
    let record = |history: &[&str], question, answer| json!({"history": list(history), "question": question, "answer": answer});
    let (first, second) = (record(&[], "a", "b"), record(&["a", "b"], "c", "d"));
    check_session(&[first.clone(), second.clone()], "s c:a b:b c:c b:d");
    check_session(std::slice::from_ref(&second), "s c:a b:b c:c b:d");
    check_session(&[first.clone(), record(&["a", "b"], "a", "b")], "s c:a b:b c:a b:b");
    check_session(
        &[first, second.clone(), record(&["c", "d…"], "e", "f")],
        "s c:a b:b c:c b:d c:e b:f",
    );
    let after_each = [record(&["a", "b"], "a", "b"), record(&["a", "b", "c", "d"], "c", "d")];
    check_session(&after_each, "s c:a b:b c:c b:d");
    check(format!("{second}\n{second}"), &["f:1 c:a b:b c:c b:d", "f:2 c:a b:b c:c b:d"]);
}

#[test]
fn names_beside_a_conversation_are_no_exchange() {
    let chat = json!({"id": 1, "customer": "Ana Ruiz", "bot": "Shop Helper", "messages": list(&["a", "b"])});
    check(chat.to_string(), &["1 c:a b:b"]);
}

#[test]
fn calls_to_a_model_make_one_chat_with_the_last_reply() {
    let call = |messages: &[&str], response: Option<&str>| json!({"messages": list(messages), "response": response});
    let first = call(&["a"], Some("b"));
    check_session(&[first.clone(), call(&["a", "b", "c"], Some("d"))], "s c:a b:b c:c b:d");
    check_session(&[first, call(&["a", "b", "c"], None)], "s c:a b:b c:c");
}

#[test]
fn lists_of_one_exchange_are_joined_by_their_session() {
    let one = json!({"messages": list(&["a", "b"])});
    check_session(&[one.clone(), one], "s c:a b:b c:a b:b");
    let numbered = |id, texts| json!({"id": id, "messages": list(texts)});
    check_session(&[numbered(1, &["a", "b"]), numbered(2, &["c", "d"])], "s c:a b:b c:c b:d");
    let so_far = |texts| json!({"session_id": "s", "messages": list(texts)});
    check(format!("{}\n{}", so_far(&["a"]), so_far(&["a", "b", "c"])), &["s c:a b:b c:c"]);
}

#[test]
fn the_bot_comes_first_where_the_customer_answers() {
    for header in ["bot_message,user_response", "bot_question,user_input"] {
        check(
            format!("chat,{header}\n1,Which order?,1234\n1,And?,late"),
            &["1 b:Which order? c:1234 b:And? c:late"],
        );
    }
    check("chat,bot_response,user_message\n1,b,a", &["1 c:a b:b"]);
}

#[test]
fn a_question_and_its_answer_need_no_words() {
    let page =
        json!({"data": [{"conversation_id": "c", "inputs": {}, "query": "1", "answer": "2"}]});
    check(page.to_string(), &["c c:1 b:2"]);
}

#[test]
fn days_between_records_without_a_chat_are_a_doubt() {
    let doubts = |first, second| {
        let file = format!("timestamp,question,answer\n{first} 09:00,a,b\n{second} 09:05,c,d");
        surveyed(file, &Options::default()).1.doubts
    };
    assert_eq!(doubts("2025-03-01", "2025-03-04"), [Doubt::OneChat]);
    assert_eq!(doubts("01/03/2025", "04/03/2025"), [Doubt::OneChat]);
    assert_eq!(doubts("2025-03-01", "2025-03-01"), []);
}
