use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Outcome, Scratch, repo_file};

fn sample(name: &str) -> String {
    repo_file(&format!("crates/transcript/tests/samples/{name}"))
}

#[test]
fn its_own_output_converts_to_itself() {
    let scratch = Scratch::new();
    let first = scratch.run(&["convert", &repo_file("data/support-chats.jsonl")]).succeeds();
    assert!(first.json().len() > 2_000);
    let second = scratch.run_with_stdin(&["convert", "-"], &first.stdout).succeeds();
    assert!(second.stdout == first.stdout);
}

#[test]
fn what_was_skipped_is_counted() {
    let outcome =
        Scratch::new().run(&["convert", &sample("intercom-conversation.json")]).succeeds();
    assert!(outcome.stderr.starts_with("Skipped 1 private note, "), "{outcome:?}");
    assert_eq!(outcome.json()[0]["escalate"], true);
}

#[test]
fn unclear_speakers_and_columns_are_named_with_their_flags() {
    let (scratch, pasted) = (Scratch::new(), sample("pasted-chat.txt"));
    scratch
        .run(&["convert", &pasted])
        .fails_with("\"Visitor 5821\", \"Noor\"; name them with --customer");
    let args = [
        "convert",
        &pasted,
        "--customer",
        "Visitor 5821",
        "--bot",
        "Larkwing Assistant",
        "--label-from",
        "agent",
    ];
    let chat = &scratch.run(&args).succeeds().json()[0];
    assert_eq!((&chat["handoff_at"], &chat["escalate"]), (&5.into(), &true.into()));

    scratch
        .write("a.csv", "role,line\nuser,hi")
        .run(&["convert", "a.csv"])
        .fails_with("--text-column");
    let chat = &scratch.run(&["convert", "a.csv", "--text-column", "line"]).succeeds().json()[0];
    assert_eq!(chat["turns"][0]["text"], "hi");
}

#[test]
fn each_choice_of_the_import_step_has_a_flag() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jsonl",
        r#"{"case": {"nr": 7}, "in": {"words": "hi"}, "out": {"words": "Hello."}}"#,
    );
    let columns =
        ["--chat-column", "case.nr", "--text-column", "in.words", "--reply-column", "out.words"];
    let chat = &scratch.run(&[&["convert", "a.jsonl"], &columns[..]].concat()).succeeds().json()[0];
    assert_eq!((&chat["id"], &chat["turns"][1]["text"]), (&"7".into(), &"Hello.".into()));

    scratch.write("a.txt", "User: hi\nAgent: Hello.\nTip: ask about an order\nUser: no");
    let roles = |flags: &[&str]| {
        let outcome = scratch
            .run(&[&["convert", "a.txt", "--not-speaker", "Tip"], flags].concat())
            .succeeds();
        (
            outcome.json()[0]["turns"][1]["role"].clone(),
            outcome.stderr.contains("--agent \"Agent\""),
        )
    };
    assert_eq!(roles(&[]), ("bot".into(), true));
    assert_eq!(roles(&["--agent", "agent"]), ("agent".into(), false));
}

#[test]
fn a_conversation_that_runs_across_files_is_one_chat() {
    let days = repo_file("crates/transcript/tests/cases/two-days");
    let chats = Scratch::new().run(&["convert", &days]).succeeds().json();
    assert_eq!((chats.len(), &chats[0]["handoff_at"]), (1, &3.into()));
}

#[test]
fn every_field_of_a_chat_line_is_kept() {
    let line = serde_json::json!({
        "id": "a", "lang": "de", "started_at": "2025-03-14T09:14:00Z", "customer_name": "Ana Ruiz",
        "escalate": true, "escalate_at": 1, "escalate_message": 1, "incomplete": true,
        "turns": [{"role": "customer", "text": "Mensch!", "signals": ["human"]}],
    });
    let outcome = Scratch::new().run_with_stdin(&["convert", "-"], line.to_string());
    assert_eq!(outcome.succeeds().json(), [line]);
}

#[test]
fn a_folder_is_read_in_order_past_a_bad_file() {
    let scratch = Scratch::new();
    for id in ["z", "sub/b", "a", ".hidden"] {
        scratch.write(&format!("logs/{id}"), format!(r#"{{"id": "{id}", "turns": []}}"#));
    }
    let outcome = scratch.write("logs/empty", "").run(&["convert", "missing", "logs"]);
    let outcome = outcome.fails_with("empty: it is empty").fails_with("cannot open missing");
    let ids: Vec<_> = outcome.json().iter().map(|chat| chat["id"].clone()).collect();
    assert_eq!(ids, ["a", "sub/b", "z"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (scratch, chats) = (Scratch::new(), repo_file("data/support-chats.jsonl"));
    for args in [&["convert", &chats][..], &["score", &chats], &["score", "--json", &chats]] {
        let mut child =
            scratch.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn misuse_exits_with_2() {
    for args in [
        &[][..],
        &["convert"],
        &["convert", "a", "--label-from", "x"],
        &["score", "a", "--no-mask"],
    ] {
        assert_eq!(Scratch::new().run(args).code, Some(2), "{args:?}");
    }
}

#[test]
fn the_file_that_output_goes_to_is_never_read() {
    let scratch = Scratch::new();
    let chat = "{\"id\":\"a\",\"turns\":[]}\n";
    scratch.write("logs/a", chat);
    let into_logs = |args| {
        Outcome::of(scratch.command(args).stdout(File::create(scratch.path("logs/z")).unwrap()))
    };
    into_logs(&["convert", "logs"]).succeeds();
    assert_eq!(scratch.read("logs/z"), chat);
    into_logs(&["convert", "logs/a", "logs/z"])
        .fails_with("logs/z is also where the output is going");
}

#[test]
fn neither_json_nor_an_error_holds_what_a_terminal_obeys() {
    let id = "a\u{9b}31m\u{202e}\nerror: b";
    let lines =
        [serde_json::json!({"id": id, "turns": []}), serde_json::json!({"id": id, "turns": 1})];
    let outcome =
        Scratch::new().run_with_stdin(&["convert", "-"], format!("{}\n{}", lines[0], lines[1]));
    assert!(outcome.stdout.is_ascii() && outcome.stderr.is_ascii(), "{outcome:?}");
    assert_eq!((&outcome.json()[0]["id"], outcome.stderr.lines().count()), (&id.into(), 1));
}
