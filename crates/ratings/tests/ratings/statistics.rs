use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use turnlight_ratings::{Results, interval_alpha};

use crate::results;

/// Each row is a rater's digit for each chat, or a dot where there is none.
fn grid(methods: &[(&str, &[&str])]) -> Results {
    let mut file = String::from("rater,chat,method,rating\n");
    for (method, raters) in methods {
        for (rater, row) in raters.iter().enumerate() {
            for (chat, rating) in row.chars().enumerate().filter(|(_, rating)| *rating != '.') {
                file += &format!("r{rater},c{chat},{method},{rating}\n");
            }
        }
    }
    results(&[&file])
}

/// Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": 4 observers, 12 units.
#[test]
fn alpha_matches_the_published_example() {
    let observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."];
    let alpha = grid(&[("m", &observers)]).agreement.unwrap();
    assert!((alpha - 0.849).abs() < 0.0005, "{alpha}");
}

#[test]
fn alpha_equals_its_definition_over_pairs() {
    let squared = |values: &[f64]| -> f64 {
        values.iter().flat_map(|a| values.iter().map(move |b| (a - b).powi(2))).sum()
    };
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..100 {
        let mut unit = |_| -> Vec<f64> {
            (0..random.random_range(0..5)).map(|_| random.random_range(0..=10).into()).collect()
        };
        let units: Vec<Vec<f64>> = (0..20).map(&mut unit).collect();
        let pairable = units.iter().filter(|unit| unit.len() > 1);
        let all: Vec<f64> = pairable.clone().flatten().copied().collect();
        let observed: f64 = pairable.map(|unit| squared(unit) / (unit.len() - 1) as f64).sum();
        let expected = squared(&all) / (all.len() - 1) as f64;
        assert!((interval_alpha(&units).unwrap() - (1.0 - observed / expected)).abs() < 1e-12);
    }
}

#[test]
fn alpha_is_undefined_without_pairs_or_variation() {
    assert_eq!(interval_alpha(&[]), None);
    assert_eq!(interval_alpha(&[vec![1.0], vec![9.0]]), None);
    assert_eq!(interval_alpha(&[vec![0.1, 0.1, 0.1], vec![0.1, 0.1]]), None);
    assert_eq!(interval_alpha(&[vec![1.0, 1.0], vec![9.0, 9.0]]), Some(1.0));
}

#[test]
fn methods_get_a_mean_and_a_distribution() {
    let results = grid(&[("aaa", &["1"]), ("switch", &["09", "9."])]);
    let switch = &results.methods[0];
    assert_eq!((&*switch.method, switch.ratings, switch.mean), ("switch", 3, 6.0));
    assert_eq!(switch.distribution, [1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0]);
    assert_eq!(results.methods[1].interval, None, "one chat says nothing about spread");
}

#[test]
fn differences_are_paired_by_chat_and_rater() {
    // Chats differ widely and the generous rater skipped one method, yet the gap is always 2.
    let results = grid(&[("a", &["2468", "9999"]), ("b", &["0246", "...."])]);
    let difference = &results.differences[0];
    let interval = difference.interval.unwrap();
    assert_eq!((difference.difference, interval.low, interval.high), (2.0, 2.0, 2.0));
    assert_eq!((difference.chats, difference.winner()), (4, Some("a")));
    assert_eq!(grid(&[("a", &["55", ".."]), ("b", &["..", "24"])]).differences[0].difference, 2.0);
}

#[test]
fn more_raters_of_the_same_chats_do_not_narrow_the_interval() {
    let interval = |raters| {
        grid(&[("a", &vec!["91827"; raters]), ("b", &vec!["55555"; raters])]).differences[0]
            .interval
    };
    assert_eq!(interval(1), interval(8));
    assert!(interval(1).is_some_and(|interval| interval.low < 0.0 && interval.high > 0.0));
}

#[test]
fn the_most_disputed_chat_comes_first() {
    let disputed = grid(&[("a", &["555", "565"]), ("b", &["540", "549"])]).disputed;
    let listed: Vec<_> =
        disputed.iter().map(|dispute| (&*dispute.chat, &*dispute.method)).collect();
    assert_eq!(listed, [("c2", "b"), ("c1", "a")]);
    assert_eq!((disputed[0].spread, &disputed[0].ratings), (4.5, &vec![0.0, 9.0]));
}
