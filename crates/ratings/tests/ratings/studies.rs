use turnlight_analysis::{Step, Trace};
use turnlight_chat::Chat;
use turnlight_ratings::{Design, Method, ModelIdentity, Sampler, Selection, Study, Task, order};

use crate::{THRESHOLDS, chat, sample, trace};

fn escalated(count: usize) -> Vec<Chat> {
    (0..count).map(|n| chat(&format!("c{n}"), &["hi", &format!("bag {n}"), "human"])).collect()
}

fn ids(study: &Study) -> Vec<&str> {
    study.chats.iter().map(|chat| &*chat.id).collect()
}

fn counts(study: &Study) -> Vec<usize> {
    study.selection.iter().map(|count| count.left).collect()
}

#[test]
fn the_default_is_a_seeded_sample_of_thirty_whatever_the_order() {
    let mut chats = escalated(100);
    chats.extend([chat("calm", &["a", "b", "c"]), chat("short", &["a", "human", "c", "d"])]);
    let study = sample(&chats, Design::default()).unwrap();
    assert_eq!(counts(&study), [102, 101, 100, 30]);
    assert_eq!(study.methods, Method::ALL);
    chats.reverse();
    assert_eq!(sample(&chats, Design::default()).unwrap(), study);
    assert_ne!(ids(&sample(&chats, Design { seed: 2, ..Design::default() }).unwrap()), ids(&study));
    assert_eq!(Study::from_bytes(study.to_json().as_bytes()).unwrap(), study);
}

#[test]
fn the_papers_selection_counts_each_filter() {
    let labelled = |id, texts, label| Chat { escalate: Some(label), ..chat(id, texts) };
    let chats = [
        chat("unlabelled", &["a", "human"]),
        labelled("false alarm", &["b", "human"], false),
        labelled("missed", &["c", "d"], true),
        labelled("one turn", &["human"], true),
        labelled("distinct", &["e!", "human"], true),
        labelled("uniform until it escalated", &["f", "human", "g!"], true),
    ];
    let design = Design { selection: Selection::Paper, min_turns: 2, ..Design::default() };
    let study = sample(&chats, design.clone()).unwrap();
    assert_eq!(counts(&study), [6, 4, 3, 2, 1, 1]);
    assert_eq!(ids(&study), ["uniform until it escalated"]);
    let refusal = sample(&chats[..1], design).unwrap_err().to_string();
    assert!(refusal.contains("chats read: 1; labelled as escalated: 0"), "{refusal}");
}

#[test]
fn a_chat_ends_at_its_escalation_turn_with_the_weights_of_that_turn() {
    let whole = chat("c", &["a!", "b", "human", "secret!"]);
    let study = sample(std::slice::from_ref(&whole), Design::default()).unwrap();
    let (shown, analysis) = (&study.chats[0], trace(&whole).analysis_at(3, &THRESHOLDS));
    assert_eq!(shown.turns, whole.turns[..5]);
    assert_eq!(shown.weights[&Method::Attention], analysis.attention);
    assert_eq!(shown.weights[&Method::Switch], analysis.switch);
    assert_eq!(shown.weights[&Method::Cause], analysis.cause);
    assert_eq!(shown.weights[&Method::Latest], [0.0, 0.0, 1.0]);
    assert!(sample(&[Chat { handoff_at: Some(2), ..whole }], Design::default()).is_err());
}

#[test]
fn contact_details_are_masked_in_every_field() {
    let mut private = chat("+44 7700 900123", &["jo@example.com", "4111 1111 1111 1111", "human"]);
    private.turns[1].text = "We will call 020 7946 0958".into();
    private.group = Some("jo@example.com".into());
    private.customer_name = Some("Ann Baxter".into());
    private.turns[3].text = "Your PIN, Ms Baxter?".into();
    private.turns[4].text = "4821, or a human".into();
    let design = Design { name: "for jo@example.com".into(), ..Design::default() };
    let study = sample(&[chat("calm", &["hi"]), private], design).unwrap();
    for secret in ["example.com", "4111 1111", "7946 0958", "7700 900123", "Baxter", "4821,"] {
        assert!(!study.to_json().contains(secret), "{secret}");
    }
    assert_eq!(ids(&study), ["[phone]#2"]);
}

#[test]
fn repeated_chats_are_drawn_once_and_repeated_ids_are_told_apart() {
    let (first, second) = (chat("1", &["a", "b", "human"]), chat("1", &["c", "d", "human"]));
    let study = sample(&[first.clone(), second, first], Design::default()).unwrap();
    let mut ids = ids(&study);
    ids.sort_unstable();
    assert_eq!(ids, ["1", "1#2"]);
}

#[test]
fn methods_that_the_model_lacks_are_left_out_or_refused() {
    let without_outputs = |methods| {
        let design = Design { methods, min_turns: 1, ..Design::default() };
        let (mut sampler, mut trace) = (Sampler::new(design, THRESHOLDS), Trace::default());
        trace.push(Step { risk: 1.0, ..Step::default() }).unwrap();
        sampler.offer(&chat("c", &["a"]), &trace);
        sampler.finish(ModelIdentity { name: String::new(), id: String::new() })
    };
    assert_eq!(without_outputs(None).unwrap().methods, [Method::Latest, Method::Random]);
    let refusal = without_outputs(Some(vec![Method::Cause])).unwrap_err().to_string();
    assert!(refusal.contains("no cause weights"), "{refusal}");
}

#[test]
fn every_order_is_complete_and_keeps_a_chats_methods_apart() {
    for chats in [1, 2, 3, 6, 7, 30] {
        let study = sample(&escalated(chats), Design { mark_causes: true, ..Design::default() });
        let study = study.unwrap();
        for rater in 0..20 {
            let items = order(&study, &rater.to_string());
            assert_eq!(items.len(), study.items());
            let rated: Vec<_> = items.iter().filter(|item| item.task != Task::MarkCauses).collect();
            for chat in 0..chats {
                let own: Vec<Task> =
                    items.iter().filter(|i| i.chat == chat).map(|i| i.task).collect();
                assert_eq!(own[0], Task::MarkCauses);
                assert!(Method::ALL.iter().all(|&method| own.contains(&Task::Rate(method))));
                let places: Vec<_> =
                    (0..rated.len()).filter(|&at| rated[at].chat == chat).collect();
                assert!(places.windows(2).all(|pair| pair[1] - pair[0] > chats / 2), "{places:?}");
            }
        }
    }
}

#[test]
fn an_order_belongs_to_its_rater_and_gives_no_method_away() {
    let study = sample(&escalated(30), Design::default()).unwrap();
    assert_eq!(order(&study, "a"), order(&study, "a"));
    assert_ne!(order(&study, "a"), order(&study, "b"));
    let firsts: Vec<Task> =
        (0..50).map(|rater| order(&study, &rater.to_string())[0].task).collect();
    assert!(Method::ALL.iter().all(|&method| firsts.contains(&Task::Rate(method))));
}

#[test]
fn a_selection_keeps_its_calm_short_and_identical_chats() {
    let calm = chat("calm", &["a", "b"]);
    let chats = [calm.clone(), calm, chat("short", &["human", "c"]), chat("empty", &[])];
    let study = sample(&chats, Design::of_all(chats.len())).unwrap();
    assert_eq!(counts(&study), [4, 3, 3]);
    let turns = |id| study.chat(id).unwrap().customer_turns();
    assert_eq!(["calm", "calm#2", "short"].map(turns), [2, 2, 1]);
}
