use std::io::{self, Read};

use serde_json::json;
use turnlight_chat::{MAX_TURN_CHARS, MAX_TURNS};
use turnlight_transcript::{MAX_BYTES, MAX_VALUES, Options, Problem, Reader};

use crate::{check, gzip, only};

const GOOD: &str = r#"{"turns": [{"role": "customer", "text": "hi"}]}"#;

#[test]
fn only_turns_are_required() {
    check(r#"{"turns": [], "unknown": {"text": 1}}"#, &["f:1"]);
    check(format!("\n{GOOD}\n\n{GOOD}"), &["f:2 c:hi", "f:4 c:hi"]);
    check(r#"{"id": 7, "turns": [], "escalate": 0, "causes": null}"#, &["7 escalate=false"]);
}

#[test]
fn documents_are_read() {
    let file = r#"{"source": "a", "label": "cancel", "text": "stop"}
{"id": "d", "label": 3, "text": ""}
{"text": "no label"}"#;
    check(file, &["f:1 Some(\"cancel\") stop", "d Some(\"3\") ", "f:3 None no label"]);
}

#[test]
fn any_layout_of_json_is_read() {
    check(format!("[{GOOD},{GOOD}]"), &["f:1 c:hi", "f:1#2 c:hi"]);
    check(format!("[\n{GOOD},\n{GOOD}\n]"), &["f:2 c:hi", "f:3 c:hi"]);
    check(format!("{{\"chats\": [{GOOD}]}}"), &["f:1 c:hi"]);
    check("{\"turns\": [\n{\"role\": \"bot\", \"text\": \"}\\\"\"}\n]}", &["f:1 b:}\""]);
    check(format!("{GOOD}\n\u{feff}{GOOD}"), &["f:1 c:hi", "f:2 c:hi"]);
}

#[test]
fn a_line_cut_anywhere_costs_only_that_line() {
    for end in 1..GOOD.len() {
        let cut = &GOOD[..end];
        check(
            format!("{cut}\n{GOOD}\n{GOOD}\n"),
            &["! line 1: broken JSON", "f:2 c:hi", "f:3 c:hi"],
        );
        check(format!("{cut}\n{GOOD}"), &["! line 1: broken JSON", "f:2 c:hi"]);
        check(format!("{GOOD}\n{cut}\n{GOOD}"), &["f:1 c:hi", "! line 2: broken JSON", "f:3 c:hi"]);
        check(format!("{GOOD}\n{cut}"), &["f:1 c:hi", "! line 2: broken JSON"]);
    }
}

#[test]
fn any_bad_line_is_named_and_the_rest_are_read() {
    for bad in [
        &b"oops"[..],
        b"42",
        b"null",
        b"[1, 2]",
        b"{}",
        b"{\"text\": \"caf\xe9\"}",
        b"{oops}",
        b"{\"turns\": 3}",
    ] {
        let good = GOOD.as_bytes();
        check([good, bad, good].join(&b'\n'), &["f:1 c:hi", "! line 2: ", "f:3 c:hi"]);
        check([bad, good].join(&b'\n'), &["! line 1: ", "f:2 c:hi"]);
    }
}

#[test]
fn a_chat_that_has_lost_a_message_says_so() {
    let message = r#"{"role": "user", "content": "hi"}"#;
    let rest = |line| format!("f:{line} c:hi c:hi incomplete");
    check(format!("[\n  {message},\n  {message}"), &["! line 1: broken JSON: the list", &rest(2)]);
    check(
        format!("[\n  {message},\n  {{\"role\": \"us\n  {message}\n]"),
        &["! line 3: broken JSON", &rest(2)],
    );
    check(format!("[{message}, {{oops}}, {message}]"), &["! line 1: broken JSON", &rest(1)]);
    check(format!("{message}\noops\n{message}"), &["! line 2: broken JSON", &rest(1)]);
}

#[test]
fn a_broken_record_in_an_array_costs_that_record_in_any_layout() {
    let chats: Vec<_> = ["a", "b", "c", "d"]
        .map(|id| json!({"id": id, "turns": [{"id": 1, "role": "customer", "text": format!("{id}!")}]}))
        .into();
    let lines = chats.iter().map(|chat| chat.to_string()).collect::<Vec<_>>().join(",\n");
    let layouts = [
        json!(chats).to_string(),
        format!("{:#}", json!(chats)),
        format!("[\n{lines}\n]"),
        format!("[{lines}]"),
        format!("{:#}", json!({"conversations": chats, "total": 4})),
    ];
    for (layout, broken) in layouts.iter().flat_map(|layout| ["a", "b", "d"].map(|id| (layout, id)))
    {
        for damage in ["5\" wide", "\"so\" wide", "\", \"x\": {\"y\": \"", "line\nbreak"] {
            let file = layout.replace(&format!("{broken}!"), damage);
            let (mut read, mut failed) = (Vec::new(), Vec::new());
            for item in Reader::new(file.as_bytes(), "f", &Options::default()) {
                match item {
                    Ok(record) => read.push(record.id().to_owned()),
                    Err(error) => failed.extend(error.id),
                }
            }
            let others: Vec<_> =
                ["a", "b", "c", "d"].into_iter().filter(|id| *id != broken).collect();
            assert!(read == others && failed == [broken], "{read:?} and {failed:?} from {file}");
        }
    }
}

#[test]
fn the_lines_that_a_broken_value_costs_are_named() {
    let file = format!("{{\n \"turns\": [\n  \"5\" wide\"\n ]\n}}\n{GOOD}");
    let error = Reader::new(file.as_bytes(), "f", &Options::default()).next().unwrap().unwrap_err();
    assert!(error.to_string().ends_with("; lines 1 to 5 were not read"), "{error}");
    check(file, &["! line 3: broken JSON", "f:6 c:hi"]);
}

#[test]
fn labels_must_fit_the_chat() {
    for (labels, fault) in [
        (
            r#""escalate_at": 2"#,
            "\"escalate_at\" points at turn 2, past the last customer turn (1)",
        ),
        (r#""causes": [1, 0]"#, "\"causes\" points at turn 0, but customer turns count from 1"),
        (r#""handoff_at": 5"#, "\"handoff_at\" points at turn 5"),
        (r#""escalate_at": -1"#, "\"escalate_at\" must be a turn number, not -1"),
        (r#""escalate": "maybe""#, "\"escalate\" must be true or false"),
        (r#""escalate": false, "escalate_at": 1"#, "\"escalate_at\" is set, but"),
        (r#""reason": "bored""#, "\"reason\" must be"),
    ] {
        check(
            format!(r#"{{"id": "x", {labels}, {}"#, &GOOD[1..]),
            &[&format!("! line 1 (x): {fault}")],
        );
    }
    check(
        r#"{"turns": [{"role": "robot", "text": ""}]}"#,
        &["! line 1: message 1: \"role\" must be"],
    );
    check(r#"{"turns": [3]}"#, &["! line 1: message 1: \"role\" is missing"]);
    let loose =
        r#"{"turns": [{"role": " Customer", "text": ""}], "escalate_at": 1.0, "causes": ["1"]}"#;
    let chat = only(loose, &Options::default()).chat;
    assert_eq!((chat.escalate_at, chat.causes), (Some(1), Some(vec![1])));
}

#[test]
fn an_unknown_format_is_never_an_empty_chat() {
    for file in [
        r#"{"hello": "world"}"#,
        r#"{"messages": [{"body": "hi"}]}"#,
        r#"{"event": "click", "timestamp": 1}"#,
    ] {
        check(file, &["! line 1: unknown format"]);
    }
    for file in [
        "<!doctype html>\n<p>User: hi</p>",
        "Just some prose.\nNote: nothing else.",
        "name: x\nversion: 2",
        "[1, 2]",
    ] {
        check(file, &["! unknown format"]);
    }
    for file in ["", " \n\n", "\u{feff}", "[]"] {
        check(file, &["! it is empty"]);
    }
    check(b"PK\x03\x04\x14\0\0\0", &["! cannot read it: the workbook is damaged"]);
    check(b"\x89PNG\r\n\x1a\n\0\0", &["! this is not text"]);
}

#[test]
fn the_limits_on_a_chat_are_exact() {
    let chat = |turns, text: String| {
        json!({"id": "big", "turns": vec![json!({"role": "customer", "text": text}); turns]})
            .to_string()
    };
    assert_eq!(only(chat(MAX_TURNS, "a".into()), &Options::default()).chat.turns.len(), MAX_TURNS);
    let longest = "é".repeat(MAX_TURN_CHARS);
    assert_eq!(only(chat(1, longest.clone()), &Options::default()).chat.turns[0].text, longest);
    check(chat(MAX_TURNS + 1, "a".into()), &["! line 1 (big): it has 1001 customer turns"]);
    check(chat(1, longest + "a"), &["! line 1 (big): message 1 has 100001 characters"]);
}

#[test]
fn hostile_sizes_are_refused() {
    check(
        format!("{}\n{GOOD}", "{\"a\":".repeat(100_000)),
        &["! line 1: its JSON is nested too deeply", "f:2 c:hi"],
    );
    check("[".repeat(100_000), &["! line 1: its JSON is nested too deeply"]);
    check(
        format!("{{\"a\":[{}0]}}\n{GOOD}", "0,".repeat(MAX_VALUES)),
        &["! line 1: it is too large", "f:2 c:hi"],
    );
    check(format!("[[{}0]]", "{\"a\":1},".repeat(MAX_VALUES / 5)), &["! line 1: it is too large"]);
    check(gzip(&vec![b' '; 16 << 20]), &["! its gzip expansion is past the limit"]);
    let endless_text = Reader::new(io::repeat(b'a'), "f", &Options::default()).next();
    assert_eq!(endless_text.unwrap().unwrap_err().problem, Problem::TooLarge);
    let long_line = b"{\"text\": \"".chain(io::repeat(b'a').take(MAX_BYTES as u64));
    let long_line = Reader::new(long_line, "f", &Options::default()).next();
    assert_eq!(long_line.unwrap().unwrap_err().problem, Problem::TooLarge);
}

#[test]
fn joined_gzip_files_are_read_and_a_cut_one_is_named() {
    let packed = gzip(format!("{GOOD}\n").as_bytes());
    check(packed.repeat(2), &["f:1 c:hi", "f:2 c:hi"]);
    check(&packed[..packed.len() - 4], &["f:1 c:hi", "! cannot read it: the gzip data is damaged"]);
}

#[test]
fn a_chat_is_yielded_before_the_rest_is_read() {
    struct Unwritten;
    impl Read for Unwritten {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("read too far")
        }
    }
    for start in [format!("{GOOD}\n"), format!("[{GOOD},")] {
        let mut reader = Reader::new(start.as_bytes().chain(Unwritten), "f", &Options::default());
        assert_eq!(reader.next().unwrap().unwrap().id(), "f:1");
    }
}

#[test]
fn what_is_nearly_json_is_named() {
    for number in ["NaN", "Infinity", "-Infinity"] {
        let line = format!("{{\"id\": \"é\",\n \"escalate_at\": {number}}}");
        check(line, &["! line 2 (é): broken JSON: JSON has no NaN or Infinity"]);
    }
    for above in ["```json", "// exported today"] {
        let file = format!("{above}\n{{\n {}", &GOOD[1..]);
        check(file, &["! line 1: broken JSON: expected an object", "f:2 c:hi"]);
    }
}

#[test]
fn half_an_emoji_becomes_a_replacement_character() {
    for (written, read) in [
        (r"\ud83d", "\u{fffd}"),
        (r"\ude00!", "\u{fffd}!"),
        (r"\ud83d\ud83d\ude00", "\u{fffd}😀"),
        (r"\\ud83d", r"\ud83d"),
    ] {
        check(format!("{{\"text\": \"{written}\"}}"), &[&format!("f:1 None {read}")]);
    }
}
