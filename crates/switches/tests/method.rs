//! The paper's facts, and properties of the method.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turnlight_switches::{Fired, LogitError, Thresholds, Tracker, alpha, perplexity, softmax};

const PAPER: Thresholds = Thresholds::PAPER;

fn track(history: &[impl AsRef<[f64]>]) -> Tracker {
    let mut tracker = Tracker::default();
    history.iter().for_each(|logits| tracker.push(logits.as_ref()).unwrap());
    tracker
}

#[test]
fn the_papers_example_is_uniform_at_a_half_but_not_at_its_threshold() {
    let alpha = alpha(&[0.2, 0.2, 0.6]);
    assert!((alpha - 0.4136).abs() < 1e-4, "{alpha}");
    assert!(Thresholds { tau_a: 0.5, ..PAPER }.is_uniform(alpha));
    assert!(!PAPER.is_uniform(alpha));
}

#[test]
fn equal_weights_and_all_zeros_are_uniform_even_at_a_threshold_of_zero() {
    for weights in [&[0.0; 4][..], &[1.0 / 3.0; 7], &[1.0], &[]] {
        assert_eq!(perplexity(weights), weights.len() as f64);
        assert!(Thresholds { tau_a: 0.0, ..PAPER }.is_uniform(alpha(weights)));
    }
}

#[test]
fn an_attention_switch_can_occur_without_a_context_switch() {
    let fired = track(&[&[0.0][..], &[0.0, 0.0], &[0.0, 0.0, 3.0]]).fired(&PAPER);
    assert_eq!(fired.iter().map(|f| f.attention).collect::<Vec<_>>(), [false, false, true]);
    assert!(fired.iter().all(|fired| !fired.context));
}

#[test]
fn a_context_switch_can_occur_without_an_attention_switch() {
    let fired = track(&[&[0.0][..], &[1.0, 1.0], &[2.0, 2.0, 2.0]]).fired(&PAPER);
    assert_eq!(fired.iter().map(|f| f.context).collect::<Vec<_>>(), [true, true, false]);
    assert!(fired.iter().all(|fired| !fired.attention));
}

#[test]
fn bad_logits_are_refused_and_change_nothing() {
    let mut tracker = track(&[[0.5]]);
    assert_eq!(tracker.push(&[0.0]), Err(LogitError::WrongCount { turn: 2, found: 1 }));
    assert_eq!(tracker.push(&[0.0, f64::NAN]), Err(LogitError::NotFinite { turn: 2 }));
    assert_eq!(tracker, track(&[[0.5]]));
}

#[test]
fn bad_thresholds_are_named() {
    let error = Thresholds { tau_c: -1.0, ..PAPER }.validated().unwrap_err();
    assert_eq!(error.to_string(), "tau_c must be a number of zero or more, not -1");
    assert!(Thresholds { tau_v: f64::NAN, ..PAPER }.validated().is_err());
}

/// The definitions, applied to the whole history at once.
fn from_scratch(history: &[Vec<f64>], thresholds: &Thresholds) -> Vec<Fired> {
    let uniform = |k: usize| alpha(&softmax(&history[k])) <= thresholds.tau_a;
    (0..history.len())
        .map(|j| {
            let moves: Vec<f64> =
                history[j..].windows(2).map(|pair| (pair[1][j] - pair[0][j]).abs()).collect();
            Fired {
                attention: j >= 1 && uniform(j - 1) != uniform(j),
                context: moves.iter().any(|&moved| moved >= thresholds.tau_c),
                variation: !moves.is_empty()
                    && moves.iter().sum::<f64>() / moves.len() as f64 >= thresholds.tau_v,
            }
        })
        .collect()
}

fn histories(scale: f64) -> impl Strategy<Value = Vec<Vec<f64>>> {
    (1..12usize).prop_flat_map(move |turns| {
        (1..=turns).map(|k| prop::collection::vec(-scale..scale, k)).collect::<Vec<_>>()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn alpha_lies_between_zero_and_one_less_than_the_turns(history in prop_oneof![histories(1e-9), histories(3.0), histories(1e300)]) {
        prop_assert!((0.0..=history.len() as f64 - 1.0).contains(&track(&history).alpha()));
    }

    #[test]
    fn incremental_equals_from_scratch(history in histories(1.0), tau_a in 0.0..1.0, tau_c in 0.0..2.0, tau_v in 0.0..1.5) {
        let thresholds = Thresholds { tau_a, tau_c, tau_v };
        let mut tracker = Tracker::default();
        for (index, logits) in history.iter().enumerate() {
            tracker.push(logits).unwrap();
            let fired = tracker.fired(&thresholds);
            prop_assert!(fired[index].weight() <= 1.0 / 3.0);
            prop_assert_eq!(fired, from_scratch(&history[..=index], &thresholds));
        }
    }
}
