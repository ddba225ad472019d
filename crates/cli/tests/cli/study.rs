use serde_json::{Value, json};

use crate::support::{Scratch, repo_file};

fn study(scratch: &Scratch, args: &[&str]) -> Value {
    scratch.run(&[&["study", "chats.jsonl", "--out", "s.json"], args].concat()).succeeds();
    serde_json::from_str(&scratch.read("s.json")).unwrap()
}

#[test]
fn the_default_study_is_thirty_seeded_chats_with_the_scorers_weights() {
    let scratch = Scratch::new();
    let written = std::fs::read_to_string(repo_file("data/support-chats.jsonl")).unwrap();
    scratch.write("chats.jsonl", written.split_inclusive('\n').take(400).collect::<String>());
    let first = study(&scratch, &[]);
    assert_eq!(study(&scratch, &[]), first);
    assert_ne!(study(&scratch, &["--seed", "2"])["chats"], first["chats"]);

    let chats = first["chats"].as_array().unwrap();
    assert_eq!(chats.len(), 30);
    // A masked chat scores differently from the one that its weights came from.
    let unmasked = chats.iter().filter(|chat| !chat["turns"].to_string()[1..].contains('['));
    let shown: String = unmasked.clone().map(|chat| format!("{chat}\n")).collect();
    let analyses = scratch.run_with_stdin(&["score", "-", "--json"], &shown).succeeds().json();
    for (chat, analysis) in unmasked.zip(analyses) {
        let turns = chat["weights"]["latest"].as_array().unwrap().len();
        assert!(turns >= 3 && analysis["escalate_at"] == turns, "{chat}");
        for method in ["attention", "switch", "cause"] {
            assert_eq!(chat["weights"][method], analysis[method]);
        }
    }
}

#[test]
fn the_options_reach_the_file_and_contact_details_do_not() {
    let scratch = Scratch::new();
    let texts = ["my address is jo@example.com", "let me talk to a human", "never shown"];
    let turns = texts.map(|text| json!({"role": "customer", "text": text}));
    scratch.write("chats.jsonl", json!({"turns": turns}).to_string());
    let study =
        study(&scratch, &["--min-turns", "1", "--methods", "random,cause", "--mark-causes"]);
    assert_eq!(study["methods"], json!(["cause", "random"]));
    assert_eq!(study["mark_causes"], true);
    assert_eq!(study["chats"][0]["turns"][0]["text"], "my address is [email]");
    let before = scratch.read("s.json");
    assert!(!before.contains("never shown"));

    let paper = ["study", "chats.jsonl", "--out", "s.json", "--selection", "paper"];
    scratch.run(&paper).fails_with("labelled as escalated: 0");
    assert_eq!(scratch.read("s.json"), before);
}

#[test]
fn a_wider_threshold_widens_the_papers_selection_and_no_folder_is_named() {
    let scratch = Scratch::new();
    let turns = ["opening hours", "let me talk to a human"]
        .map(|text| json!({"role": "customer", "text": text}));
    scratch.write("private/c.jsonl", json!({"turns": turns, "escalate": true}).to_string());
    let args = ["study", "private", "--out", "s.json", "--selection", "paper", "--tau-a"];
    scratch.run(&[&args[..], &["0"]].concat()).fails_with("uniform attention: 0");
    let outcome = scratch.run(&[&args[..], &["1"]].concat()).succeeds();
    assert!(outcome.stderr.contains("1 with uniform attention"), "{outcome:?}");
    assert!(!scratch.read("s.json").contains("private"));
}

#[test]
fn the_study_never_replaces_its_input() {
    let scratch = Scratch::new();
    scratch.write("chats.jsonl", r#"{"turns": [{"role": "customer", "text": "human please"}]}"#);
    let args = ["study", "chats.jsonl", "--min-turns", "1", "--out", "./chats.jsonl"];
    scratch.run(&args).fails_with("also an input");
}
