use serde_json::json;

use crate::support::Scratch;

const LOGITS: &str = r#"{"id": "a", "logits": [[0.1], [0.1, 0.15], [0.5, 0.1, 2]]}"#;

#[test]
fn it_gives_the_weights_and_the_switches_behind_them() {
    let scratch = Scratch::new();
    let line = &scratch.run_with_stdin(&["switches", "-", "--json"], LOGITS).succeeds().json()[0];
    assert_eq!(line["switch"], json!([2.0 / 3.0, 0.0, 1.0 / 3.0]));
    assert_eq!(line["fired"][0], json!({"attention": false, "context": true, "variation": true}));
    assert_eq!(line["uniform"], false);
    let table = scratch.run_with_stdin(&["switches", "-"], LOGITS).succeeds().stdout;
    assert!(table.contains("Distinct") && table.contains("context, variation"), "{table}");
}

#[test]
fn thresholds_can_be_set_but_not_to_nonsense() {
    let scratch = Scratch::new();
    let args = ["switches", "-", "--json", "--tau-a", "1", "--tau-c", "1", "--tau-v", "1"];
    let line = &scratch.run_with_stdin(&args, LOGITS).succeeds().json()[0];
    assert_eq!((&line["uniform"], &line["switch"]), (&json!(true), &json!([0.0, 0.0, 0.0])));
    for bad in ["-1", "NaN", "inf", "x"] {
        assert_eq!(scratch.run(&["switches", "-", "--tau-c", bad]).code, Some(2));
    }
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_done() {
    let scratch = Scratch::new();
    let file =
        format!("{{\"id\": 1, \"logits\": [[1], [1]]}}\n{{\"logits\": [[NaN]]}}\n{{}}\n{LOGITS}");
    let outcome = (scratch.run_with_stdin(&["switches", "-", "--json"], file))
        .fails_with("line 1 (1): after turn 2 there must be 2 logits")
        .fails_with("line 2: broken JSON")
        .fails_with("line 3 (stdin:3): \"logits\" must");
    assert_eq!(outcome.json().len(), 1);
    scratch.run_with_stdin(&["switches", "-"], "").fails_with("is empty");
}
