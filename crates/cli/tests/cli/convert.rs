use crate::support::{Scratch, repo_file};

#[test]
fn its_own_output_converts_to_itself() {
    let scratch = Scratch::new();
    let first = scratch.run(&["convert", &repo_file("data/support-chats.jsonl")]).succeeds();
    assert!(first.json().len() > 2_000);
    assert!(
        scratch.run_with_stdin(&["convert", "-"], &first.stdout).succeeds().stdout == first.stdout
    );
}

#[test]
fn an_empty_file_fails_and_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write("empty.jsonl", "\n").run(&["convert", "empty.jsonl"]).fails_with("is empty");
    assert_eq!(scratch.read("empty.jsonl"), "\n");
}
