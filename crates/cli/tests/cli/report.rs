use serde_json::{Value, json};

use crate::support::Scratch;

const PARCEL: [&str; 6] = [
    "where is my parcel",
    "my parcel has not arrived",
    "my parcel has not been delivered, write to kim@example.org",
    "when will my parcel be delivered",
    "my parcel is late",
    "has my parcel been delivered",
];
const PASSWORD: [&str; 6] = [
    "I forgot my password",
    "how do I reset my password",
    "I need a new password",
    "can I change my password",
    "I lost my password",
    "please reset my password",
];

fn lines(name: &str, requests: &[&str], fails: bool, day: &str) -> String {
    let rest: &[&str] = match fails {
        true => &[
            "Sorry, I didn't understand that.",
            "This is useless. I want to talk to a human agent now!",
        ],
        false => &["Of course. I have sent you a link that does that.", "Great, thank you!"],
    };
    let line = |(number, request): (usize, &&str)| {
        let texts = [request].into_iter().chain(rest);
        let turns = texts
            .zip(["customer", "bot", "customer"])
            .map(|(text, role)| json!({ "role": role, "text": text }));
        let started_at = format!("{day}T09:00:00Z");
        format!(
            "{}\n",
            json!({ "id": format!("{name}{number}"), "turns": Value::from_iter(turns), "started_at": started_at })
        )
    };
    requests.iter().enumerate().map(line).collect()
}

fn week() -> Scratch {
    let scratch = Scratch::new();
    let chats = lines("password", &PASSWORD, false, "2026-03-09")
        + &lines("parcel", &PARCEL, true, "2026-03-11");
    scratch
        .write("now.jsonl", chats)
        .write("before.jsonl", lines("old", &PARCEL, false, "2026-03-02"));
    scratch
}

#[test]
fn the_failing_need_comes_first() {
    let scratch = week();
    let report = &scratch.run(&["report", "now.jsonl", "--json"]).succeeds().json()[0];
    let ids = |name: &str| Value::from_iter((0..6).map(|number| format!("{name}{number}")));
    assert_eq!(report["topics"][0]["ids"], ids("parcel"), "{report:#}");
    assert_eq!(report["topics"][1]["ids"], ids("password"));
    assert_eq!(report["never_handed_over"]["ids"], ids("parcel"));
    assert_eq!(report["handed_over"]["chats"], 0);
    assert_eq!(report["replies"][0]["text"], "Sorry, I didn't understand that.");
    assert_eq!(report["dates"].as_array().unwrap().len(), 3);

    let text = scratch.run(&["report", "now.jsonl"]).succeeds().stdout;
    let name = report["topics"][0]["name"].as_str().unwrap();
    assert!(name.to_lowercase().contains("parcel"), "{name}");
    assert!(
        text.contains(&format!("100%  {name}")) && text.contains("6  Flagged by the model"),
        "{text}"
    );
}

#[test]
fn an_earlier_file_and_an_earlier_period_give_the_same_changes() {
    let scratch = week();
    let by_file =
        scratch.run(&["report", "now.jsonl", "--earlier", "before.jsonl", "--json"]).succeeds();
    let by_day =
        scratch.run(&["report", "now.jsonl", "before.jsonl", "--since", "2026-03-09", "--json"]);
    assert_eq!(by_file.stdout, by_day.succeeds().stdout);
    let all = json!({ "kind": "all", "name": null, "before": 0.0, "now": 0.5, "clear": true });
    assert_eq!(by_file.json()[0]["changes"][0], all);
    scratch
        .run(&["report", "now.jsonl", "--since", "2027-01-01"])
        .fails_with("every chat began before");
}

#[test]
fn the_page_is_masked_replaces_only_a_report_and_admits_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.write("one.jsonl", lines("parcel", &PARCEL[2..3], true, "2026-03-11"));
    scratch.run(&["report", "one.jsonl", "--html", "out.html", "--no-mask"]).succeeds();
    assert!(scratch.read("out.html").contains("kim@example.org"));
    scratch.write("documents.jsonl", "{\"text\": \"One.\"}\n{\"text\": \"Two.\"}");
    scratch
        .run(&["report", "one.jsonl", "documents.jsonl", "--html", "out.html"])
        .fails_with("left out 2 documents");
    let page = scratch.read("out.html");
    assert!(
        page.contains("[email]") && !page.contains("kim@") && page.contains("could not be read")
    );
    scratch.run(&["report", "one.jsonl", "--html", "one.jsonl"]).fails_with("also an input");
}

#[test]
fn a_teams_rules_and_threshold_flag_the_chats_that_they_do_in_score() {
    let scratch = week();
    scratch.write("rules.json", r#"[{"name": "Reset", "phrases": ["reset my password"]}]"#);
    for (policy, flagged, words) in [
        (["--rules", "rules.json"], 8, "8  Flagged by the model or a rule"),
        (["--threshold", "0"], 12, "threshold was set to a risk of 0."),
    ] {
        let run = |args: &[&str]| scratch.run(&[args, &["now.jsonl"], &policy].concat()).succeeds();
        let scored = run(&["score", "--json"]).json();
        let ids = scored.iter().filter(|chat| chat["escalate"] == true).map(|chat| &chat["id"]);
        let expected = json!({ "chats": flagged, "ids": Vec::from_iter(ids) });
        assert_eq!(run(&["report", "--json"]).json()[0]["flagged"], expected);
        assert!(run(&["report"]).stdout.contains(words));
    }
}

#[test]
fn in_a_small_file_unrelated_needs_stay_apart() {
    let needs = [
        ["I forgot my password", "how do I reset my password"],
        ["cancel my subscription", "how do I cancel my subscription"],
        ["where is my parcel", "my parcel has not arrived"],
        ["are you open on Sunday", "what time do you open on Sunday"],
    ];
    let chat = |text| json!({ "id": text, "turns": [{ "role": "customer", "text": text }] });
    let lines = needs.concat().into_iter().map(|text| format!("{}\n", chat(text)));
    let scratch = week();
    scratch.write("few.jsonl", String::from_iter(lines));
    let report = scratch.run(&["report", "few.jsonl", "--json"]).succeeds().json().remove(0);
    for need in needs {
        let is_its_own = |topic: &serde_json::Value| topic["ids"] == json!(need);
        assert!(report["topics"].as_array().unwrap().iter().any(is_its_own), "{need:?}: {report}");
    }
}
