use serde_json::json;

use crate::support::{Scratch, repo_file};

const HEADER: &str = "rater,chat,method,rating\n";

fn fixture(name: &str) -> String {
    repo_file(&format!("crates/ratings/tests/fixtures/{name}"))
}

#[test]
fn four_columns_are_enough_and_repeats_change_nothing() {
    let scratch = Scratch::new();
    scratch.write("all/a.csv", format!("{HEADER}a,1,switch,8\na,1,random,2\na,2,switch,6\n"));
    scratch.write("all/b.csv", format!("{HEADER}b,1,switch,8\nb,1,random,2\n"));
    let merged = scratch.run(&["ratings", "all", "--json", "--merged", "m.csv"]).succeeds().json();
    assert_eq!((&merged[0]["agreement"], &merged[0]["ratings"]), (&json!(1.0), &json!(5)));
    assert_eq!(merged[0]["differences"][0]["difference"], 6.0);
    assert_eq!(scratch.run(&["ratings", "m.csv", "all/a.csv", "--json"]).succeeds().json(), merged);
    assert!(scratch.run(&["ratings", "all"]).succeeds().stdout.contains("switch - random"));
    scratch.run(&["ratings", "all", "--merged", "all/a.csv"]).fails_with("also an input");
}

#[test]
fn one_bad_file_means_no_results() {
    let scratch = Scratch::new();
    scratch.write("good.csv", format!("{HEADER}a,1,m,8\n"));
    scratch.write("bad.csv", format!("{HEADER}b,1,m,8\nb,2,m,11\n")).write("empty.csv", "");
    let outcome = scratch.run(&["ratings", "good.csv", "bad.csv", "empty.csv"]);
    assert_eq!(outcome.fails_with("bad.csv, row 3").fails_with("empty.csv").stdout, "");
}

#[test]
fn names_cannot_drive_the_terminal() {
    let rows = format!("{HEADER}\x1b[2Ja,\x1b[2Jc,\x1b[2Jm,8\nb,\x1b[2Jc,\x1b[2Jm,1\n");
    let outcome = Scratch::new().run_with_stdin(&["ratings", "-"], rows).succeeds();
    assert!(outcome.stdout.contains("[2Jm") && !outcome.stdout.contains('\x1b'), "{outcome:?}");
}

#[test]
fn the_majoritys_marks_export_as_chats_that_train_accepts() {
    let scratch = Scratch::new();
    let (ratings, study) = (fixture("ratings-v1.csv"), fixture("study-v1.json"));
    assert_eq!(scratch.run(&["ratings", &ratings, "--causes", "c.jsonl"]).code, Some(2));
    scratch.run(&["ratings", &ratings, "--study", &study, "--causes", "c.jsonl"]).succeeds();
    let chats = scratch.run(&["convert", "c.jsonl"]).succeeds().json();
    assert_eq!(chats.len(), 1);
    assert_eq!((&chats[0]["id"], &chats[0]["causes"]), (&json!("007"), &json!([2, 3])));

    let written = std::fs::read_to_string(repo_file("data/support-chats.jsonl")).unwrap();
    scratch.write("logs.jsonl", written.split_inclusive('\n').take(20).collect::<String>());
    scratch.run(&["train", "logs.jsonl", "c.jsonl", "--out", "m.safetensors"]).succeeds();
}

#[test]
fn wide_letters_keep_the_columns_in_line() {
    let rows = format!("{HEADER}a,1,注意,8\na,1,abcd,2\n");
    let table = Scratch::new().run_with_stdin(&["ratings", "-"], rows).succeeds().stdout;
    assert!(table.contains("\n注意    1") && table.contains("\nabcd    1"), "{table}");
}
