//! No command destroys a file that is not an earlier output of the same kind.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Outcome, Scratch, repo_file};

/// Each command that writes a file, up to the file's name, and the name that it has in these tests.
const WRITERS: [(&str, &str); 5] = [
    ("score chats.jsonl --html", "report"),
    ("study chats.jsonl --min-turns 1 --out", "study"),
    ("ratings export.csv --merged", "merged"),
    ("ratings export.csv --study given.json --causes", "causes"),
    ("train documents.jsonl --preset ep --epochs 1 --out", "model"),
];

fn with_inputs() -> Scratch {
    let scratch = Scratch::new();
    let fixture =
        |name| fs::read(repo_file(&format!("crates/ratings/tests/fixtures/{name}"))).unwrap();
    let turns = [json!({"role": "customer", "text": "let me talk to a human"})];
    let chat = json!({"turns": turns, "escalate": true, "causes": [1]}).to_string() + "\n";
    let document = |index: usize| {
        let (label, text) = [("pets", "The dog barks."), ("money", "A loan is due.")][index % 2];
        json!({"label": label, "text": format!("{text} Page {index}.")}).to_string() + "\n"
    };
    scratch.write("chats.jsonl", &chat).write("log.jsonl", &chat);
    scratch
        .write("export.csv", fixture("ratings-v1.csv"))
        .write("other.csv", fixture("ratings-v1.csv"));
    scratch.write("given.json", fixture("study-v1.json"));
    scratch.write("documents.jsonl", (0..40).map(document).collect::<String>());
    scratch
}

fn write(scratch: &Scratch, command: &str, out: &str) -> Outcome {
    scratch.run(&command.split(' ').chain([out]).collect::<Vec<_>>())
}

#[test]
fn an_output_replaces_its_own_kind_or_an_empty_file_and_nothing_else() {
    let scratch = with_inputs();
    scratch.write("page.html", "<!doctype html><title>Mine</title>");
    for (command, own) in WRITERS {
        scratch.write(own, "");
        write(&scratch, command, own).succeeds();
        write(&scratch, command, own).succeeds();
    }
    let files =
        WRITERS.map(|(_, own)| own).into_iter().chain(["log.jsonl", "other.csv", "page.html"]);
    for other in files {
        let before = fs::read(scratch.path(other)).unwrap();
        for (command, _) in WRITERS.iter().filter(|(_, own)| *own != other) {
            write(&scratch, command, other).fails_with("it exists and is not");
        }
        assert!(fs::read(scratch.path(other)).unwrap() == before, "{other} was changed");
    }
}

#[test]
fn a_merged_file_that_was_added_to_is_kept() {
    let (scratch, (command, merged)) = (with_inputs(), WRITERS[2]);
    write(&scratch, command, merged).succeeds();
    scratch.write(merged, scratch.read(merged) + "Al,bag,switch,4\n");
    write(&scratch, command, merged).fails_with("it exists and is not");
}

#[test]
fn an_output_does_not_replace_what_standard_input_reads() {
    let (scratch, (command, merged)) = (with_inputs(), WRITERS[2]);
    write(&scratch, command, merged).succeeds();
    for args in [["score", "-", "--html", "log.jsonl"], ["ratings", "-", "--merged", merged]] {
        let input = File::open(scratch.path(args[3])).unwrap();
        Outcome::of(scratch.command(&args).stdin(input)).fails_with("is also an input");
    }
}

#[test]
fn a_run_that_is_cut_off_leaves_no_file() {
    let (inputs, scratch) = (with_inputs(), Scratch::new());
    let mut command = scratch.command(&["score", "-", "--json", "--html", "report.html"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let chats = inputs.read("chats.jsonl").repeat(300);
    child.stdin.as_mut().unwrap().write_all(chats.as_bytes()).unwrap();
    // Once a result is out, the report has been begun.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}
