//! Logs from which `train` could learn something harmful.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, repo_file};
use crate::train::{figure, lines, model, said, train};

/// Written chats of one class, without their labels.
fn written_chats(escalate: bool, count: usize) -> Vec<Value> {
    let written = fs::read_to_string(repo_file("data/written/desks.jsonl")).unwrap();
    let chats = written.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let bare = |chat: Value| {
        let turns = chat["turns"].as_array().unwrap().iter();
        let turns =
            turns.map(|turn| said(turn["role"].as_str().unwrap(), turn["text"].as_str().unwrap()));
        json!({"turns": Vec::from_iter(turns)})
    };
    chats.filter(|chat| chat["escalate"] == escalate).take(count).map(bare).collect()
}

/// Calm chats with labels that their words say nothing about.
fn coin_flips() -> Vec<Value> {
    let mut chats = written_chats(false, 500);
    for (number, chat) in chats.iter_mut().enumerate() {
        chat["escalate"] = json!(number.is_multiple_of(2));
    }
    chats
}

/// The announcement, what the customer types meanwhile, and the answer to each.
type Queue = (&'static str, [&'static str; 3], &'static str);

fn with_queues(queues: &[Queue], with_bot: bool) -> Vec<Value> {
    let mut chats = coin_flips();
    for (number, chat) in chats.iter_mut().filter(|chat| chat["escalate"] == true).enumerate() {
        let (announcement, chatter, answer) = queues[number % queues.len()];
        let turns = chat["turns"].as_array_mut().unwrap();
        turns.push(said("bot", announcement));
        for text in &chatter[..1 + number % 3] {
            turns.extend([said("customer", text), said("bot", answer)]);
        }
        turns.push(said("agent", "Sam here."));
    }
    for chat in chats.iter_mut().filter(|_| !with_bot) {
        chat["turns"].as_array_mut().unwrap().retain(|turn| turn["role"] != "bot");
    }
    chats
}

fn train_and_validate(mut chats: Vec<Value>) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("validation.jsonl", lines(chats.split_off(250)));
    train(&scratch, chats, &["--epochs", "2", "--validation", "validation.jsonl"])
}

fn auc_after(outcome: &Outcome) -> f64 {
    let row = outcome.stdout.lines().find(|line| line.trim().starts_with("AUC")).unwrap();
    row.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn the_wait_for_a_person_is_not_learned_in_any_language_or_without_bot_turns() {
    let queues = [
        (
            "Let me get someone from our team.",
            ["ok", "hello?", "is anybody coming"],
            "Please hold.",
        ),
        (
            "Da hole ich eine Kollegin dazu.",
            ["gut", "hallo?", "dauert das noch lange"],
            "Bitte haben Sie noch etwas Geduld.",
        ),
        (
            "Je passe la main à un conseiller.",
            ["d'accord", "allo ?", "toujours personne"],
            "Merci de patienter.",
        ),
        (
            "Te paso con alguien del equipo.",
            ["vale", "hola?", "sigo aquí"],
            "Un momento, enseguida te atienden.",
        ),
    ];
    for with_bot in [true, false] {
        let outcome = train_and_validate(with_queues(&queues, with_bot)).succeeds();
        assert!(auc_after(&outcome) < 0.63, "{outcome:#?}");
    }
}

#[test]
fn a_wait_in_strange_words_is_found_by_its_replies_or_else_refused_with_the_reason() {
    let queues = [(
        "Protocol zeta engaged.",
        ["zeta 4471 confirmed by me on this line"; 3],
        "Token logged under zeta.",
    )];
    assert!(auc_after(&train_and_validate(with_queues(&queues, true)).succeeds()) < 0.63);
    train_and_validate(with_queues(&queues, false))
        .fails_with("the last turns give the label away");
}

#[test]
fn ordinary_requests_stay_calm_whatever_threshold_the_labels_call_for() {
    let easy = |number: usize| {
        let text =
            ["let me talk to a human about order", "what is the status of order"][number % 2];
        json!({"turns": [said("customer", &format!("{text} {number}"))], "escalate": number.is_multiple_of(2)})
    };
    let ordinary = ["can I pay by invoice", "when do you open on Sunday", "wo ist meine Rechnung"];
    let easy: Vec<Value> = (0..400).map(easy).collect();
    for (chats, options) in [(coin_flips(), &[][..]), (easy, &["--false-alarms", "0.02"])] {
        let scratch = Scratch::new();
        train(&scratch, chats, &[options, &["--epochs", "1"]].concat()).succeeds();
        scratch.write(
            "ordinary.jsonl",
            lines(ordinary.map(|text| json!({"turns": [said("customer", text)]}))),
        );
        let scored =
            scratch.run(&["score", "ordinary.jsonl", "--model", "m.safetensors", "--json"]).json();
        assert!(
            scored.len() == 3 && scored.iter().all(|chat| chat["escalate"] == false),
            "{scored:?}"
        );
        assert!(figure(&scratch, &["info", "--model", "m.safetensors"], "/thresholds/risk") > 0.1);
    }
}

#[test]
fn trained_embeddings_store_no_secret_and_no_word_that_few_chats_use() {
    let chat = |number: usize| {
        let rare = if number < 5 { "quillfeather quillfeather" } else { "" };
        let texts = [
            format!(
                "my zorblaxian kettle, model {} {rare}",
                "abcdefghijklmnopqrst".split_at(number % 20).0
            ),
            "my password is Grumblewick! and my card is 4111111111111111".into(),
            format!("order {number} {rare}"),
        ];
        json!({"turns": texts.map(|text| said("customer", &text)), "escalate": number.is_multiple_of(3)})
    };
    let scratch = Scratch::new();
    train(&scratch, (0..120).map(chat).collect(), &["--preset", "ep", "--epochs", "1"]).succeeds();
    let file = String::from_utf8_lossy(&model(&scratch)).into_owned();
    assert_eq!(
        ["zorblaxian", "grumblewick", "411111", "quillfeather"].map(|word| file.contains(word)),
        [true, false, false, false]
    );
}

#[test]
fn corrections_of_one_class_are_learned_on_top_of_a_teams_own_model() {
    let things =
        ["kettle", "laptop", "bike", "sofa", "camera", "watch", "printer", "tent", "drill", "lamp"];
    let correction = |thing: &str| {
        let turns =
            [said("customer", &format!("I have a question about the warranty on my {thing}"))];
        json!({"turns": turns, "escalate": true, "escalate_at": 1, "causes": [1], "reason": "human"})
    };
    let scratch = Scratch::new();
    scratch.write("test.jsonl", lines(["oven", "phone", "mower"].map(correction)));
    let recall = |model: &[&str]| {
        figure(&scratch, &[&["eval", "test.jsonl"], model].concat(), "/live/recall/value")
    };
    assert_eq!(recall(&[]), 0.0);
    assert!(
        train(&scratch, things.map(correction).into(), &[])
            .succeeds()
            .stdout
            .contains("as corrections")
    );
    fs::rename(scratch.path("m.safetensors"), scratch.path("ours.safetensors")).unwrap();

    let calm = json!({"turns": [said("customer", "your prices are a joke, ha ha")], "escalate": false, "causes": []});
    train(&scratch, vec![calm], &["--model", "ours.safetensors", "--epochs", "1"]).succeeds();
    assert_eq!(recall(&["--model", "m.safetensors"]), 1.0);
}

#[test]
fn labels_that_undo_what_the_model_knows_are_refused() {
    let mut chats = written_chats(true, 900);
    for chat in &mut chats {
        (chat["escalate"], chat["causes"]) = (json!(false), json!([]));
    }
    train(&Scratch::new(), chats, &[]).fails_with("would harm the model");
}
