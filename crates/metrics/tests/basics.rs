//! AUC, rates, percentiles and intervals, against their definitions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turnlight_metrics::{Confusion, auc, bootstrap_mean, mean, percentile};

#[test]
fn auc_counts_ties_as_half_and_needs_both_classes() {
    assert_eq!(auc(&[(0.1, false), (0.4, false), (0.35, true), (0.8, true)]), Some(0.75));
    assert_eq!(auc(&[(0.0, false), (-0.0, true)]), Some(0.5));
    assert_eq!(auc(&[(0.1, true), (0.2, true)]), None);
    assert_eq!(auc(&[]), None);
}

#[test]
fn rates_follow_the_counts() {
    let outcomes = [((true, true), 6), ((true, false), 2), ((false, true), 4), ((false, false), 8)];
    let confusion: Confusion = outcomes.into_iter().flat_map(|(pair, n)| vec![pair; n]).collect();
    assert_eq!(confusion.precision(), Some(0.75));
    assert_eq!(confusion.recall(), Some(0.6));
    assert_eq!(confusion.f1(), Some(2.0 / 3.0));
    assert_eq!(confusion.accuracy(), Some(0.7));
    assert_eq!(confusion.false_alarm_rate(), Some(0.2));
}

#[test]
fn a_rate_of_nothing_is_undefined() {
    let silent: Confusion = [(false, true)].into_iter().collect();
    assert_eq!(
        (silent.precision(), silent.f1(), silent.false_alarm_rate()),
        (None, Some(0.0), None)
    );
    assert_eq!(Confusion::default().accuracy(), None);
}

#[test]
fn percentiles_interpolate() {
    let at = |percent| percentile(&[4.0, 1.0, 3.0, 2.0], percent);
    assert_eq!([at(0.0), at(50.0), at(75.0), at(100.0)], [1.0, 2.5, 3.25, 4.0].map(Some));
    assert_eq!(percentile(&[], 50.0), None);
}

#[test]
fn the_interval_of_a_mean_is_seeded_and_agrees_with_normal_theory() {
    let coin: Vec<f64> = (0..400).map(|toss| f64::from(toss % 2)).collect();
    let interval = bootstrap_mean(&coin, 1).unwrap();
    let margin = 1.96 * 0.5 / 20.0;
    assert!((interval.low - (0.5 - margin)).abs() < 0.008, "{interval:?}");
    assert!((interval.high - (0.5 + margin)).abs() < 0.008, "{interval:?}");
    assert_eq!(bootstrap_mean(&coin, 1), Some(interval));
    assert_eq!(bootstrap_mean(&[1.0], 1), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn auc_is_the_share_of_pairs_won(items in prop::collection::vec((0..6, any::<bool>()), 0..30)) {
        let scored: Vec<_> = items.into_iter().map(|(score, label)| (f64::from(score), label)).collect();
        let of_class = |class| scored.iter().filter(move |item| item.1 == class).map(|item| item.0);
        let wins = of_class(true).flat_map(|positive| {
            of_class(false).map(move |negative| (positive - negative).clamp(-0.5, 0.5) + 0.5)
        });
        prop_assert_eq!(auc(&scored), mean(wins));
    }
}
