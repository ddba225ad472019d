use serde_json::{Value, json};

use crate::check_files;

fn csv(rows: &str) -> String {
    format!("chat,role,text\n{}", rows.replace(' ', "\n"))
}

fn timed(rows: &[(&str, &str, &str)]) -> String {
    let rows: String = rows
        .iter()
        .map(|(chat, text, time)| format!("{chat},user,{text},2025-03-{time}\n"))
        .collect();
    format!("chat,role,text,time\n{rows}")
}

#[test]
fn daily_files_are_joined_in_the_order_of_their_numbers() {
    let (ninth, tenth) = (csv("6,user,a 7,user,b"), csv("7,user,c 8,user,d"));
    check_files(&[("day10.csv", &tenth), ("day9.csv", &ninth)], &["7 c:b c:c", "8 c:d", "6 c:a"]);
    check_files(
        &[("monday.csv", &ninth), ("tuesday.csv", &tenth)],
        &["6 c:a", "7 c:b c:c", "8 c:d"],
    );
}

#[test]
fn files_that_merely_reuse_ids_stay_apart() {
    let (one, other) = (csv("1,user,a 2,user,b"), csv("1,user,c 2,user,d"));
    for names in [["shop.csv", "bank.csv"], ["export1.csv", "export2.csv"]] {
        check_files(&[(names[0], &one), (names[1], &other)], &["1 c:a", "2 c:b", "1 c:c", "2 c:d"]);
    }
    let apart = ["7 c:a", "7 c:b"];
    check_files(&[("shop.csv", &csv("7,user,a")), ("bank.csv", &csv("7,user,b"))], &apart);
    check_files(&[("a1.csv", &csv("7,user,a")), ("a2.csv", "session,from,body\n7,user,b")], &apart);
    check_files(
        &[
            ("a1.csv", &timed(&[("7", "a", "01 09:00")])),
            ("a2.csv", &timed(&[("7", "b", "20 09:00")])),
        ],
        &apart,
    );
    let line = |text| json!({"id": "7", "turns": [{"role": "customer", "text": text}]}).to_string();
    check_files(&[("a1.jsonl", &line("a")), ("a2.jsonl", &line("b"))], &apart);
}

#[test]
fn times_join_files_of_any_name_and_an_overlap_is_read_once() {
    let early = timed(&[("7", "a", "14 23:58"), ("7", "b", "14 23:59")]);
    check_files(
        &[("new.csv", &timed(&[("7", "c", "15 00:01")])), ("old.csv", &early)],
        &["7 c:a c:b c:c"],
    );
    let overlapping = timed(&[("7", "b", "14 23:59"), ("7", "b", "15 00:01")]);
    check_files(&[("old.csv", &early), ("new.csv", &overlapping)], &["7 c:a c:b c:b"]);
}

#[test]
fn pages_are_joined_and_the_last_makes_the_chat_whole() {
    let page = |ids: std::ops::Range<u32>, text: &str| {
        let message = |id| json!({"id": id, "conversation_id": 7, "message_type": 0, "created_at": 1_741_943_640 + id, "content": text});
        json!({"payload": ids.map(message).collect::<Value>()}).to_string()
    };
    let (newest, whole) = (page(1..21, "b"), format!("7 c:a{}", " c:b".repeat(20)));
    check_files(&[("new.json", &newest), ("old.json", &page(0..1, "a"))], &[&whole]);
    check_files(&[("pages.jsonl", &format!("{newest}\n{}", page(0..1, "a")))], &[&whole]);
    check_files(
        &[("shop.json", &page(0..1, "a")), ("bank.json", &page(0..1, "b"))],
        &["7 c:a", "7 c:b"],
    );
}

#[test]
fn pages_without_an_id_are_joined_only_if_one_says_that_there_are_more() {
    let page = |user, minute, has_more| {
        let message = json!({"id": minute, "received": format!("2025-03-14T09:0{minute}:00Z"), "author": {"type": "user", "userId": user}, "content": {"text": minute}});
        json!({"messages": [message], "meta": {"hasMore": has_more}}).to_string()
    };
    check_files(&[("a", &page("u", 2, true)), ("b", &page("u", 1, false))], &["b:1 c:1 c:2"]);
    check_files(
        &[("a", &page("u", 2, false)), ("b", &page("u", 1, false))],
        &["a:1 c:2", "b:1 c:1"],
    );
    check_files(
        &[("a", &page("u", 2, true)), ("b", &page("v", 1, false))],
        &["a:1 c:2 incomplete", "b:1 c:1"],
    );
}

#[test]
fn the_same_words_on_the_next_day_are_said_again() {
    let (late, early) = (timed(&[("7", "a", "14 23:58")]), timed(&[("7", "a", "15 00:01")]));
    check_files(&[("day14.csv", &late), ("day15.csv", &early)], &["7 c:a c:a"]);
}
