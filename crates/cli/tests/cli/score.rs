use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use turnlight_analysis::Analysis;
use turnlight_chat::Chat;
use turnlight_model::{Model, Scorer};
use unicode_width::UnicodeWidthStr;

use crate::support::{Outcome, Scratch, repo_file};

const HOSTILE: [&str; 6] = [
    "👨‍👩‍👧‍👦 let me talk to a human",
    "أريد التحدث إلى موظف",
    "我的行李在哪里，我已经问了三次了，请给我找一个真人来回答这个问题好吗",
    "cafe\u{301} <!-- <script>alert(\"x\")</script>",
    "\u{1b}[2J\u{1b}]0;title\u{7}\r\u{9b}31m\u{202e}",
    "",
];

fn chat(id: &str, texts: &[&str]) -> String {
    let turns: Vec<_> =
        texts.iter().map(|text| json!({"role": "customer", "text": text})).collect();
    format!("{}\n", json!({"id": id, "turns": turns}))
}

#[test]
fn json_lines_are_the_scorer_s_analyses_in_input_order() {
    let written = std::fs::read_to_string(repo_file("data/support-chats.jsonl")).unwrap();
    let lines: Vec<_> = written.lines().take(200).collect();
    let scratch = Scratch::new();
    scratch.write("chats", lines.join("\n"));
    let printed =
        Outcome::of(scratch.command(&["score", "--json", "chats"]).env("RAYON_NUM_THREADS", "4"));
    let expected = lines.iter().map(|line| {
        let chat: Chat = serde_json::from_str(line).unwrap();
        let mut scorer = Scorer::new(Model::bundled().unwrap()).unwrap();
        scorer.sync(&chat.exchanges()).unwrap();
        serde_json::to_value(Analysis { id: Some(chat.id), ..scorer.analysis() }).unwrap()
    });
    let printed = printed.succeeds().json();
    assert_eq!(printed.len(), lines.len());
    for (printed, expected) in printed.iter().zip(expected) {
        assert_eq!(printed["id"], expected["id"]);
        for column in ["risk", "attention", "cause"] {
            let numbers =
                |line: &Value| serde_json::from_value::<Vec<f64>>(line[column].clone()).unwrap();
            let (printed, expected) = (numbers(printed), numbers(&expected));
            assert_eq!(printed.len(), expected.len());
            assert!(printed.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4));
        }
    }
}

#[test]
fn one_bad_chat_is_reported_and_the_rest_are_scored() {
    let file = [
        chat("empty", &[]),
        "{\"turns\": [\n".into(),
        chat("long", &["a"; 1_001]),
        chat("last", &["hi"]),
    ];
    let outcome = Scratch::new().run_with_stdin(&["score", "--json", "-"], file.concat());
    let outcome =
        outcome.fails_with("stdin: line 2: broken").fails_with("line 3 (long): it has 1001");
    let lines = outcome.json();
    assert_eq!((&lines[0]["risk"], &lines[1]["id"], lines.len()), (&json!([]), &json!("last"), 2));
}

#[test]
fn a_result_comes_out_while_the_input_is_still_open() {
    let scratch = Scratch::new();
    let mut child = scratch
        .command(&["score", "--json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for id in ["one", "two"] {
        child.stdin.as_ref().unwrap().write_all(chat(id, &["hi"]).as_bytes()).unwrap();
        assert!(lines.next().unwrap().unwrap().contains(id));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_terminal_shows_text_and_never_obeys_it() {
    let scratch = Scratch::new();
    scratch.write("chat", chat("\u{1b}[1mid", &HOSTILE) + r#"{"id": "\u001b[1m", "turns": 1}"#);
    let outcome = scratch.run(&["score", "chat"]).fails_with("line 2");
    let printed = outcome.stdout + &outcome.stderr;
    assert!(
        !printed.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
        "{printed}"
    );
    assert!(HOSTILE[..4].iter().all(|text| printed.contains(text)), "{printed}");
    assert!(printed.contains("cannot be trusted") && !printed.contains("NaN"), "{printed}");
}

#[test]
fn the_table_fits_the_width_and_loses_nothing() {
    let (scratch, word) = (Scratch::new(), "q".repeat(5_000));
    scratch.write("chat", chat("c", &[&HOSTILE[..], &[&word]].concat()));
    for width in [40, 80] {
        let table =
            Outcome::of(scratch.command(&["score", "chat"]).env("COLUMNS", width.to_string()))
                .succeeds()
                .stdout;
        assert!(table.lines().all(|line| line.width() <= width), "{table}");
        let rows = table.split_once("Cause").unwrap().1;
        assert_eq!(rows.matches('q').count(), word.len());
    }
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let scratch = Scratch::new();
    scratch.write("chat", chat("c", &["hello", "let me talk to a human"]));
    let is_shaded = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        let table =
            Outcome::of(scratch.command(&["score", "chat"]).envs(variables)).succeeds().stdout;
        assert!(table.contains("Escalates at turn 2"), "{table}");
        table.contains("\u{1b}[48;5;")
    };
    assert!(
        !is_shaded(&[])
            && is_shaded(&["CLICOLOR_FORCE"])
            && !is_shaded(&["CLICOLOR_FORCE", "NO_COLOR"])
    );
}

#[test]
fn the_terminal_and_the_report_name_the_key_turns() {
    let scratch = Scratch::new();
    scratch.write("chat", chat("c", &["hello", "let me talk to a human"]));
    scratch.run(&["score", "chat", "--html", "a.html"]).succeeds();
    for shown in [scratch.run(&["score", "chat"]).succeeds().stdout, scratch.read("a.html")] {
        assert!(shown.contains("Read turn 2 first."), "{shown}");
        assert_eq!(shown.matches("Key turn").count(), 1, "{shown}");
    }
}

#[test]
fn a_rule_and_a_threshold_escalate_and_the_rule_goes_by_its_name() {
    let scratch = Scratch::new();
    scratch.write("chat", chat("c", &["hello", "Is my Platinum plan in jo@example.com?"]));
    scratch.write("rules", "\u{feff}[{\"name\": \"VIP\", \"phrases\": [\"platinum plan\"]}]");
    let score = |more: &[&str]| scratch.run(&[&["score", "chat"], more].concat());
    let line = &score(&["--rules", "rules", "--json", "--html", "a.html"]).succeeds().json()[0];
    assert_eq!(line["rules"], json!([{"name": "VIP", "turn": 2}]));
    assert_eq!((&line["escalate_at"], &line["reason"]), (&json!(2), &Value::Null));
    let report = scratch.read("a.html");
    assert!(report.contains("Rule “VIP”") && !report.contains("jo@"), "{report}");
    assert!(score(&["--rules", "rules"]).succeeds().stdout.contains("- Rule “VIP” (turn 2)"));
    assert_eq!(score(&["--threshold", "0", "--json"]).succeeds().json()[0]["escalate_at"], 1);

    scratch.write("rules", r#"[{"name": "VIP"}]"#);
    score(&["--rules", "rules"]).fails_with("missing field `phrases`");
    assert!(score(&["--threshold", "70"]).stderr.contains("from 0 to 1"));
}

#[test]
fn what_follows_a_handoff_is_marked_and_is_neither_a_reason_nor_calm() {
    let turns = [
        ("customer", "What time do you open on Saturday?"),
        ("bot", "I'm transferring you to a colleague."),
        ("customer", "this is useless, let me talk to a human"),
    ];
    let turns = turns.map(|(role, text)| json!({"role": role, "text": text}));
    let scratch = Scratch::new();
    scratch.write("chat", json!({"turns": turns}).to_string());
    let outcome = scratch.run(&["score", "chat", "--json", "--html", "a.html"]).succeeds();
    let line = &outcome.json()[0];
    assert_eq!(
        [&line["escalate"], &line["handoff_at"], &line["unjudged"]],
        [&json!(false), &json!(1), &json!(1)]
    );
    assert!(outcome.stderr.contains("could not be judged in full"), "{}", outcome.stderr);
    for shown in [scratch.run(&["score", "chat"]).succeeds().stdout, scratch.read("a.html")] {
        assert!(
            shown.contains("Handed to a person") && !shown.contains("No clear cause"),
            "{shown}"
        );
    }
}

/// The page's text, as far as a test needs it.
fn without_tags(html: &str) -> String {
    html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect()
}

#[test]
fn the_report_is_static_and_masked_unless_asked_otherwise() {
    let scratch = Scratch::new();
    let private = "human please: jo@example.com, 4111 1111 1111 1111, +44 20 7946 0958";
    scratch.write("chat", chat("+447700900123\"><script>", &[&HOSTILE[..], &[private]].concat()));
    assert_eq!(scratch.run(&["score", "chat", "--html", "a.html"]).succeeds().stdout, "");
    let report = scratch.read("a.html");
    assert!(
        !["<script", "<!--", "7700900123", "\u{1b}"].iter().any(|text| report.contains(text)),
        "{report}"
    );
    let text = without_tags(&report);
    assert!(
        text.contains("human please: [email], [card], [phone]") && text.contains(HOSTILE[0]),
        "{text}"
    );
    assert_eq!(report.matches("data-column=\"cause\"").count(), HOSTILE.len() + 1);

    let both =
        scratch.run(&["score", "chat", "--html", "a.html", "--no-mask", "--json"]).succeeds();
    assert_eq!(both.json().len(), 1);
    assert!(without_tags(&scratch.read("a.html")).contains(private));
}

#[test]
fn a_failed_report_harms_no_file() {
    let (scratch, good) = (Scratch::new(), chat("c", &["hi"]));
    scratch.write("chat", &good).write("empty", "");
    scratch.run(&["score", "chat", "--html", "old.html"]).succeeds();
    let old = scratch.read("old.html");
    scratch.run(&["score", "empty", "--html", "old.html"]).fails_with("is empty");
    scratch.run(&["score", "chat", "--html", "./chat"]).fails_with("is also an input");
    scratch.run(&["score", "chat", "--html", "nowhere/a.html"]).fails_with("there is no folder");
    assert_eq!((scratch.read("old.html"), scratch.read("chat")), (old, good));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn a_document_model_classifies_and_shows_only_the_columns_it_has() {
    let scratch = Scratch::new();
    let document = |index: usize| {
        let (label, text) =
            [("pets", "The dog barks. A cat sleeps."), ("money", "The bank lends. A loan is due.")]
                [index % 2];
        format!("{}\n", json!({"label": label, "text": format!("{text} Page {index}.")}))
    };
    scratch.write("docs", (0..40).map(document).collect::<String>()).write("one", document(0));
    scratch.write("private", json!({"label": "jo@example.com", "text": "a dog"}).to_string());
    scratch.run(&["score", "one"]).fails_with("one:1: this model scores chats, not documents");
    for (preset, weights) in [("ep", 0), ("eeap2", 3)] {
        scratch
            .run(&["train", "docs", "--preset", preset, "--epochs", "1", "--out", "m"])
            .succeeds();
        scratch.run(&["score", "private", "--model", "m", "--html", "a.html"]).succeeds();
        assert!(scratch.read("a.html").contains("It is labelled [email]."));
        let line = &scratch.run(&["score", "one", "--model", "m", "--json"]).succeeds().json()[0];
        assert!(line["probabilities"][line["label"].as_str().unwrap()].as_f64().unwrap() >= 0.5);
        assert_eq!(line["attention"].as_array().unwrap().len(), weights);
        let table = scratch.run(&["score", "one", "--model", "m"]).succeeds().stdout;
        assert!(table.contains("A cat sleeps.") && !table.contains("Cause"), "{table}");
        assert_eq!(table.contains("Focus"), weights > 0, "{table}");
    }
}
