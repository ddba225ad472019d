//! Floors a little below the bundled model's figures, so that a worse model cannot land.

use std::path::Path;

use turnlight_chat::Chat;
use turnlight_corpus::figures::{Traced, flips, unread};
use turnlight_corpus::sources::{Part, Sources};
use turnlight_metrics::{Column, Evaluation, Intervals};
use turnlight_model::Model;

/// Each test set in the repository, with its least AUC and F1.
const FLOORS: [(&str, f64, f64); 3] =
    [("trips", 0.95, 0.87), ("retail", 0.96, 0.86), ("misleading", 0.66, 0.54)];
const MOST_FLIPS: f64 = 0.1;

fn sources() -> Sources {
    Sources::read(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data")), None).unwrap()
}

fn evaluate<'a>(chats: impl Iterator<Item = &'a Chat>) -> Evaluation {
    let model = Model::bundled().unwrap();
    let chats: Vec<&Chat> = chats.collect();
    Traced::new(&model, chats.into_iter())
        .unwrap()
        .evaluate(&model.info().thresholds, Intervals::Skip)
        .unwrap()
}

#[test]
fn it_tells_which_chats_escalate_and_why() {
    let sources = sources();
    for (set, least_auc, least_f1) in FLOORS {
        let Evaluation { live, cause_auc, .. } = evaluate(sources.chats(set, Part::Test));
        let [auc, f1, cause] = [live.auc, live.f1, cause_auc.last_turn.of(Column::Cause)]
            .map(|figure| figure.value.unwrap());
        assert!(
            auc >= least_auc && f1 >= least_f1 && cause >= 0.9,
            "{set}: AUC {auc}, F1 {f1}, cause AUC {cause}"
        );
    }
}

#[test]
fn few_verdicts_are_turned_by_text_that_should_not_matter() {
    for (disguise, shares) in flips(&Model::bundled().unwrap(), &sources(), Part::Test).unwrap().0 {
        assert!(shares.iter().all(|&share| share <= MOST_FLIPS), "{disguise}: {shares:?}");
    }
}

#[test]
fn other_languages_are_said_to_be_unread_and_its_own_are_not() {
    let rows = unread(&Model::bundled().unwrap(), &sources(), Part::Test).unwrap().0;
    let [long, short, own] = [0, 1, 2].map(|row| rows[row].2);
    assert!(long >= 0.88 && short >= 0.62 && own <= 0.01, "{rows:?}");
}
