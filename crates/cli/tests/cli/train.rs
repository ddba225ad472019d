use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, repo_file};

const OLD_MODEL: &[u8] = include_bytes!("../../../model/tests/fixtures/chats-v1.safetensors");
const THINGS: [&str; 8] =
    ["kettle", "laptop", "bike", "sofa", "camera", "watch", "printer", "tent"];

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

pub fn said(role: &str, text: &str) -> Value {
    json!({"role": role, "text": text})
}

/// A team whose bot cannot handle warranties, which the bundled model has no way to know.
fn logs() -> Vec<Value> {
    logs_about(THINGS, 0..240)
}

/// Other customers of that team, to test on.
fn later_logs() -> String {
    lines(logs_about(
        ["oven", "phone", "mower", "chair", "drill", "lamp", "radio", "desk"],
        500..560,
    ))
}

fn logs_about(things: [&str; 8], numbers: Range<usize>) -> Vec<Value> {
    let chat = |number: usize| {
        let (escalate, thing) = (number.is_multiple_of(3), things[number % 8]);
        let topic = if escalate { "warranty" } else { ["delivery", "price"][number % 2] };
        let turns = [
            said("customer", &format!("hello, zorblaxian order {number}")),
            said("customer", &format!("a question about the {topic} of my {thing}")),
        ];
        json!({"turns": turns, "escalate": escalate})
    };
    numbers.map(chat).collect()
}

pub fn train(scratch: &Scratch, records: Vec<Value>, options: &[&str]) -> Outcome {
    scratch
        .write("logs.jsonl", lines(records))
        .run(&[&["train", "logs.jsonl", "--out", "m.safetensors"], options].concat())
}

pub fn model(scratch: &Scratch) -> Vec<u8> {
    fs::read(scratch.path("m.safetensors")).unwrap()
}

pub fn figure(scratch: &Scratch, args: &[&str], pointer: &str) -> f64 {
    let report = scratch.run(&[args, &["--json"]].concat()).succeeds().json().remove(0);
    report
        .pointer(pointer)
        .and_then(Value::as_f64)
        .unwrap_or_else(|| panic!("no {pointer} in {report}"))
}

#[test]
fn fine_tuning_learns_the_labels_keeps_causes_and_reasons_and_stores_no_customers_word() {
    let scratch = Scratch::new();
    let unlabelled = json!({"turns": [said("customer", "hi")]});
    let outcome =
        train(&scratch, [logs(), vec![unlabelled]].concat(), &["--epochs", "4"]).succeeds();
    assert!(
        outcome.stderr.contains("80 escalated, 160 not escalated, 1 unlabelled"),
        "{outcome:#?}"
    );
    assert!(
        outcome.stdout.contains("before  after") && !outcome.stdout.contains("no better"),
        "{outcome:#?}"
    );
    scratch.write("later.jsonl", later_logs());
    assert!(figure(&scratch, &["eval", "later.jsonl"], "/f1") < 0.5);
    assert!(figure(&scratch, &["eval", "later.jsonl", "--model", "m.safetensors"], "/f1") > 0.95);
    assert!(!model(&scratch).windows(7).any(|bytes| bytes == b"zorblax"));

    let written = fs::read_to_string(repo_file("data/support-chats.jsonl")).unwrap();
    scratch.write(
        "held-out.jsonl",
        written
            .split_inclusive('\n')
            .filter(|line| line.contains(r#""group": "retail""#))
            .collect::<String>(),
    );
    for pointer in ["/cause_auc/last_turn/cause/value", "/reasons/accuracy/value"] {
        let before = figure(&scratch, &["eval", "held-out.jsonl"], pointer);
        let after =
            figure(&scratch, &["eval", "held-out.jsonl", "--model", "m.safetensors"], pointer);
        assert!(after >= before - 0.02, "{pointer} fell from {before} to {after}");
    }
    // The new model also catches chats whose reason is less plain, so compare those that both catch.
    let reasons = |model: &[&str]| {
        let scored = scratch.run(&[&["score", "held-out.jsonl", "--json"], model].concat()).json();
        Vec::from_iter(scored.into_iter().map(|chat| chat["reason"].clone()))
    };
    let pairs = reasons(&[]).into_iter().zip(reasons(&["--model", "m.safetensors"]));
    let both: Vec<_> =
        pairs.filter(|(before, after)| !before.is_null() && !after.is_null()).collect();
    let changed = both.iter().filter(|(before, after)| before != after).count();
    assert!(
        both.len() > 100 && 20 * changed <= both.len(),
        "{changed} of {} reasons changed",
        both.len()
    );
}

#[test]
fn the_seed_alone_decides_the_model_and_what_follows_a_handoff_is_not_learned() {
    let scratch = Scratch::new();
    let trained = |records, seed| {
        train(&scratch, records, &["--epochs", "1", "--seed", seed]).succeeds();
        model(&scratch)
    };
    let mut with_queue = logs();
    for chat in with_queue.iter_mut().filter(|chat| chat["escalate"] == true) {
        chat["handoff_at"] = json!(2);
        let after = [
            said("customer", "ok"),
            said("customer", "still there?"),
            said("agent", "Hello"),
            said("customer", "finally"),
        ];
        chat["turns"].as_array_mut().unwrap().extend(after);
    }
    let plain = trained(logs(), "5");
    assert!(plain != trained(logs(), "6"));
    assert!(plain == trained(with_queue, "5"));
    let on_one_core =
        ["train", "logs.jsonl", "--out", "m.safetensors", "--epochs", "1", "--seed", "5"];
    Outcome::of(scratch.command(&on_one_core).env("RAYON_NUM_THREADS", "1")).succeeds();
    assert!(plain == model(&scratch));
}

#[test]
fn labels_that_the_bundled_model_already_gets_right_are_said_to_bring_no_gain() {
    let chat = |number: usize| {
        let text =
            ["let me talk to a human about order", "what is the status of order"][number % 2];
        json!({"turns": [said("customer", &format!("{text} {number}"))], "escalate": number.is_multiple_of(2)})
    };
    let outcome =
        train(&Scratch::new(), (0..300).map(chat).collect(), &["--epochs", "1"]).succeeds();
    assert!(
        outcome.stdout.contains("no better than before, so the weights are unchanged"),
        "{outcome:#?}"
    );

    let marked = json!({"turns": [said("customer", "my tent"), said("customer", "a human, please")], "causes": [1]});
    let outcome =
        train(&Scratch::new(), (0..300).map(chat).chain([marked]).collect(), &["--epochs", "1"])
            .succeeds();
    assert!(outcome.stdout.contains("kept for the causes"), "{outcome:#?}");
}

#[test]
fn the_false_alarm_rate_sets_the_threshold() {
    let scratch = Scratch::new();
    // A fifth of the questions about warranties were settled by the bot, so catching the rest has a price.
    let mut validation = logs_about(THINGS, 300..420);
    validation.iter_mut().step_by(15).for_each(|chat| chat["escalate"] = json!(false));
    scratch.write("validation.jsonl", lines(validation));
    let outcome = |rate| {
        let options = ["--epochs", "6", "--validation", "validation.jsonl", "--false-alarms", rate];
        train(&scratch, logs(), &options).succeeds();
        let eval = ["eval", "validation.jsonl", "--model", "m.safetensors"];
        ["/live/false_alarm_rate/value", "/live/recall/value"]
            .map(|pointer| figure(&scratch, &eval, pointer))
    };
    let ([strict_alarms, strict_recall], [lax_alarms, lax_recall]) =
        (outcome("0"), outcome("0.26"));
    assert!(strict_alarms == 0.0 && strict_recall < 1.0 && lax_recall == 1.0);
    assert_eq!(lax_alarms, 8.0 / 88.0);
    assert_eq!(train(&scratch, logs(), &["--false-alarms", "5"]).code, Some(2));
}

#[test]
fn data_that_cannot_be_learned_from_is_refused_and_the_old_model_stays() {
    let scratch = Scratch::new();
    scratch.write("m.safetensors", OLD_MODEL);
    let labelled = |label: Value| {
        Vec::from_iter(
            logs().into_iter().map(|chat| json!({"turns": chat["turns"], "escalate": label})),
        )
    };
    let document = json!({"label": "a", "text": "Hello."});
    let cases = [
        (labelled(Value::Null), "has a label"),
        (labelled(json!(false)), "escalate: false, which is one class"),
        (labelled(json!(true)), "escalate: true, which is one class"),
        (
            [logs(), vec![json!({"turns": [said("customer", "hi")], "causes": [2]})]].concat(),
            "line 241",
        ),
        ([logs(), vec![document.clone()]].concat(), "one model reads one kind"),
        (vec![document], "name a preset"),
    ];
    for (records, cause) in cases {
        train(&scratch, records, &[]).fails_with(cause);
        assert_eq!(model(&scratch), OLD_MODEL);
    }
    train(&scratch, logs()[..3].to_vec(), &["--preset", "default"]).fails_with("too few");
    scratch
        .run(&["train", "logs.jsonl", "--out", "nowhere/m.safetensors"])
        .fails_with("cannot write");
    scratch.run(&["train", "logs.jsonl", "--out", "logs.jsonl"]).fails_with("logs.jsonl");
}

#[test]
fn a_killed_run_leaves_the_old_model_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("m.safetensors", OLD_MODEL).write("logs.jsonl", lines(logs()));
    let args = ["train", "logs.jsonl", "--out", "m.safetensors", "--epochs", "1000"];
    let mut run = scratch.command(&args).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("Epoch 1")));
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(model(&scratch), OLD_MODEL);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn the_papers_model_takes_glove_vectors_and_is_evaluated_over_splits() {
    let scratch = Scratch::new();
    let words = ["<user>", "warranty", "delivery", "price", "Price", "a", "question", ".", "my"];
    let line = |(row, word): (usize, &&str)| {
        format!(
            "{word}{}\r\n",
            String::from_iter(
                (1..=200).map(|column| format!(" {:.3}", ((row * column) as f32).sin()))
            )
        )
    };
    let vectors: String = words.iter().enumerate().map(line).collect();
    let options =
        ["--preset", "paper", "--embeddings", "glove.txt", "--epochs", "2", "--splits", "2"];

    scratch.write("glove.txt", format!("\u{feff}9 200\n{vectors}"));
    let outcome = train(&scratch, logs(), &options).succeeds();
    assert!(
        outcome.stdout.contains("over 2 splits")
            && outcome.stdout.contains("AUC            1.000 ± 0.000"),
        "{outcome:#?}"
    );
    let info = scratch.run(&["info", "--model", "m.safetensors", "--json"]).json().remove(0);
    let shape =
        ["embedding_dim", "hidden_dim", "vocabulary", "has_cause"].map(|key| info[key].clone());
    assert_eq!(shape, [json!(200), json!(50), json!(8), json!(false)]);

    scratch.write("glove.txt", "0".repeat(100_000));
    train(&scratch, logs(), &options).fails_with("line 1: it is too long");
    scratch.write("glove.txt", format!("{vectors}tent 0.1 0.2\n"));
    train(&scratch, logs(), &options)
        .fails_with("glove.txt: line 10: \"tent\" has 2 numbers, where each word needs 200");
}

#[test]
fn the_default_preset_trains_from_random_weights_with_thresholds_of_its_own() {
    let scratch = Scratch::new();
    train(&scratch, logs(), &["--preset", "default", "--epochs", "2"]).succeeds();
    scratch.write("later.jsonl", later_logs());
    assert!(figure(&scratch, &["eval", "later.jsonl", "--model", "m.safetensors"], "/auc") > 0.99);
    let tau_c = |args: &[&str]| figure(&scratch, args, "/thresholds/tau_c");
    assert!(![0.095, tau_c(&["info"])].contains(&tau_c(&["info", "--model", "m.safetensors"])));
}

#[test]
fn each_document_preset_learns_three_classes() {
    let scratch = Scratch::new();
    let document = |number: usize| {
        let (label, clue) = [
            ("sport", "The goalkeeper saved it."),
            ("food", "Simmer the onions."),
            ("space", "The rocket reached orbit."),
        ][number % 3];
        json!({"label": label, "text": format!("Note {number} is about my {}. {clue} That is all.", THINGS[number % 8])})
    };
    scratch.write("test.jsonl", lines((100..130).map(document)));
    for preset in ["ep", "eep", "eeap1", "eeap2", "eeap3"] {
        train(&scratch, (0..60).map(document).collect(), &["--preset", preset, "--epochs", "3"])
            .succeeds();
        assert_eq!(
            figure(&scratch, &["eval", "test.jsonl", "--model", "m.safetensors"], "/accuracy"),
            1.0,
            "{preset}"
        );
    }
    train(&scratch, (0..60).map(document).collect(), &["--preset", "default"])
        .fails_with("reads chats, not documents");
}
