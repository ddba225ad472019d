//! Seeded mutations of each fixture. Whatever still loads must be usable.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use turnlight_ratings::{
    Edit, Ratings, Results, Row, Sheet, Study, majority_causes, order, read_rows, write_rows,
};

use crate::{ANSWERS_V1, RATINGS_V1, STUDY_V1, fixture};

const ROUNDS: usize = 4_000;
#[rustfmt::skip]
const TOKENS: [&str; 18] = [
    "\"", ",", ";", "\n", "'", "=", "[", "{", "-1", "0", "1e999", "18446744073709551615", "null",
    "NaN", "é", "\u{feff}", "\0", "T0",
];

/// Runs `loads` on each mutant, and checks that both outcomes were exercised.
fn fuzz(original: &str, loads: impl Fn(&[u8]) -> bool) {
    let mut random = Pcg32::seed_from_u64(6);
    let mut loaded = 0;
    for _ in 0..ROUNDS {
        let mut bytes = original.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..bytes.len());
            let end = bytes.len().min(start + random.random_range(0..12));
            let replacement = match random.random_range(0..4) {
                0 => vec![random.random()],
                1 => bytes[start..end].repeat(2),
                2 => Vec::new(),
                _ => TOKENS.choose(&mut random).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, replacement);
        }
        loaded += usize::from(loads(&bytes));
    }
    assert!((ROUNDS / 100..ROUNDS).contains(&loaded), "{loaded} mutants loaded");
}

#[test]
fn a_study_that_loads_can_be_rated_and_saved() {
    fuzz(STUDY_V1, |bytes| {
        let Ok(study) = Study::from_bytes(bytes) else { return false };
        assert_eq!(order(&study, "r").len(), study.items());
        for chat in &study.chats {
            let turns = chat.to_chat().scored_texts().count();
            assert!(study.methods.iter().all(|&method| chat.shades(method).len() == turns));
        }
        assert_eq!(Study::from_bytes(study.to_json().as_bytes()).unwrap(), study);
        true
    });
}

#[test]
fn ratings_that_load_can_be_written_again_and_summed_up() {
    let study = fixture();
    let texts = |rows: &[Row]| -> Vec<Row> {
        rows.iter().map(|row| Row { place: String::new(), ..row.clone() }).collect()
    };
    fuzz(RATINGS_V1, |bytes| {
        let Ok(rows) = read_rows("x", bytes) else { return false };
        assert_eq!(texts(&read_rows("x", write_rows(&rows).as_bytes()).unwrap()), texts(&rows));
        let _ = Sheet::from_rows(&study, &rows);
        if let Ok(ratings) = Ratings::merge(rows, None) {
            let results = Results::of(&ratings);
            assert!(results.methods.iter().all(|method| (0.0..=10.0).contains(&method.mean)));
            assert!(majority_causes(&study, &ratings).chats.iter().all(|c| c.validate().is_ok()));
        }
        true
    });
}

#[test]
fn saved_answers_that_load_can_be_changed() {
    let study = fixture();
    fuzz(ANSWERS_V1, |bytes| {
        let Ok(mut sheet) = Sheet::from_json(&String::from_utf8_lossy(bytes)) else { return false };
        for item in order(&study, &sheet.rater_id) {
            sheet.edit(&study, item, &Edit::Rate(4), 1);
            assert_eq!(sheet.answer(&study, item).unwrap().rating, Some(4));
        }
        true
    });
}
