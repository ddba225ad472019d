use serde_json::{Value, json};

use crate::support::{Scratch, repo_file};

const ASKS_FOR_A_PERSON: &str = "let me talk to a human";

/// Every twentieth written chat.
fn written() -> Vec<Value> {
    let lines = std::fs::read_to_string(repo_file("data/support-chats.jsonl")).unwrap();
    lines.lines().step_by(20).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn lines(chats: &[Value]) -> String {
    chats.iter().map(|chat| format!("{chat}\n")).collect()
}

fn evaluate(chats: &[Value]) -> Value {
    let run = Scratch::new().run_with_stdin(&["eval", "-", "--json"], lines(chats));
    let [report] = run.succeeds().json().try_into().unwrap();
    report
}

fn said(role: &str, text: &str) -> Value {
    json!({"role": role, "text": text})
}

#[test]
fn the_headline_follows_from_what_score_prints() {
    let chats = written();
    let scores = Scratch::new().run_with_stdin(&["score", "-", "--json"], lines(&chats)).json();
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    let (mut right, mut peaks, mut cause_aucs) = (0, Vec::new(), Vec::new());
    for (chat, score) in chats.iter().zip(&scores) {
        right += usize::from(chat["escalate"] == score["escalate"]);
        let peak = numbers(&score["risk"]).into_iter().fold(0.0, f64::max);
        peaks.push((peak, chat["escalate"] == true));
        if let Some(causes) = chat["causes"].as_array() {
            let is_cause = (1..).map(|turn| causes.contains(&json!(turn)));
            let turns: Vec<_> = numbers(&score["cause"]).into_iter().zip(is_cause).collect();
            cause_aucs.extend(turnlight_metrics::auc(&turns));
        }
    }
    let report = evaluate(&chats);
    assert_eq!(report["accuracy"], right as f64 / chats.len() as f64);
    assert_eq!(report["auc"], turnlight_metrics::auc(&peaks).unwrap());
    assert_eq!(report["f1"], report["live"]["f1"]["value"]);
    let cause_auc = &report["cause_auc"]["last_turn"]["cause"]["value"];
    assert_eq!(cause_auc, turnlight_metrics::mean(cause_aucs).unwrap());
}

#[test]
fn nothing_after_the_handoff_counts() {
    let clean = written();
    let mut leaky = clean.clone();
    for chat in leaky.iter_mut().filter(|chat| chat["escalate"] == true) {
        let turns = chat["turns"].as_array_mut().unwrap();
        let handoff = turns.iter().filter(|turn| turn["role"] == "customer").count();
        turns.extend([
            said("customer", "still there?"),
            said("agent", "Hi"),
            said("customer", "ok"),
        ]);
        chat["handoff_at"] = handoff.into();
    }
    assert_eq!(evaluate(&leaky), evaluate(&clean));
}

#[test]
fn the_queue_does_not_count_where_the_handoff_is_not_marked() {
    let with = |waiting: &[Value]| {
        let mut chats = written();
        for chat in chats.iter_mut().filter(|chat| chat["escalate"] == true) {
            let turns = chat["turns"].as_array_mut().unwrap();
            turns.push(said("bot", "I'm passing you to a colleague."));
            turns.extend_from_slice(waiting);
        }
        evaluate(&chats)
    };
    let waiting = [said("customer", "ok"), said("customer", "still there?"), said("agent", "Hi")];
    assert_eq!(with(&waiting), with(&[]));
}

#[test]
fn unlabelled_chats_are_counted_and_not_judged() {
    let unlabelled = json!({"turns": [said("customer", ASKS_FOR_A_PERSON)]});
    let chats = written();
    let report = evaluate(&[&chats[..], std::slice::from_ref(&unlabelled)].concat());
    assert_eq!((&report["chats"], &report["unlabelled"]), (&json!(chats.len() + 1), &json!(1)));
    assert_eq!(report["live"], evaluate(&chats)["live"]);

    let run =
        Scratch::new().run_with_stdin(&["eval", "-", "--json"], lines(&[unlabelled])).succeeds();
    assert!(run.stderr.contains("no chat has an \"escalate\" label"), "{run:?}");
    assert_eq!(run.json()[0].get("f1"), Some(&Value::Null));
}

#[test]
fn the_table_shows_the_same_figures_beside_baselines() {
    let chats = written();
    let f1 = evaluate(&chats)["f1"].as_f64().unwrap();
    let table = Scratch::new().run_with_stdin(&["eval", "-"], lines(&chats)).succeeds().stdout;
    let row = table.lines().find(|line| line.starts_with("F1")).unwrap();
    assert_eq!(row.split_whitespace().nth(1), Some(&*format!("{f1:.3}")));
    for baseline in ["keywords", "turn count", "latest turn", "longest turn"] {
        assert!(table.contains(&format!("Baseline: {baseline}")), "{table}");
    }
}

#[test]
fn a_customers_word_cannot_drive_or_flood_the_terminal() {
    let text = format!("{ASKS_FOR_A_PERSON} \u{1b}[31m{}", "a".repeat(5000));
    let chat = json!({"turns": [said("customer", &text)], "escalate": false});
    let table = Scratch::new().run_with_stdin(&["eval", "-"], lines(&[chat])).succeeds().stdout;
    assert!(table.contains("Words in false alarms") && !table.contains('\u{1b}'), "{table}");
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
}

#[test]
fn a_broken_line_is_reported_and_the_rest_are_evaluated() {
    let input = format!("{}{{\"turns\": 3}}\n", lines(&written()[..2]));
    let run = Scratch::new().run_with_stdin(&["eval", "-", "--json"], input).fails_with("line 3");
    assert_eq!(run.json()[0]["chats"], 2);
}

#[test]
fn nothing_to_evaluate_is_a_failure() {
    let cases = [("", "empty"), (r#"{"label": "a", "text": "b"}"#, "give a document model")];
    for (input, message) in cases {
        let run = Scratch::new().run_with_stdin(&["eval", "-"], input).fails_with(message);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn documents_are_judged_beside_the_majority_class() {
    let topics =
        [("bags", "My bag is lost."), ("bags", "No luggage came."), ("money", "Refund my card.")];
    let documents: Vec<_> = (topics.iter().cycle().zip(0..30))
        .map(|((label, text), n)| json!({"label": label, "text": format!("{text} Case {n}.")}))
        .collect();
    let scratch = Scratch::new();
    scratch.write("docs.jsonl", lines(&documents));
    scratch
        .run(&["train", "docs.jsonl", "--preset", "ep", "--epochs", "1", "--out", "m"])
        .succeeds();

    let report =
        &scratch.run(&["eval", "docs.jsonl", "--model", "m", "--json"]).succeeds().json()[0];
    assert_eq!(report["majority"]["accuracy"]["value"], 2.0 / 3.0);
    assert_eq!(report["accuracy"], report["overall"]["accuracy"]["value"]);
    assert_eq!(report["classes"][1]["documents"], 10);
    let table = scratch.run(&["eval", "docs.jsonl", "--model", "m"]).succeeds().stdout;
    assert!(
        table.contains("Baseline: majority class  0.667") && table.contains("\nmoney"),
        "{table}"
    );

    let eval = |input: &str| scratch.run_with_stdin(&["eval", "-", "--model", "m"], input);
    eval(r#"{"label": "seats", "text": "Aisle."}"#).fails_with("no class \"seats\"");
    eval(r#"{"text": "Aisle."}"#).fails_with("no document has a \"label\"");
    eval(&lines(&written()[..1])).fails_with("classifies documents");
}
