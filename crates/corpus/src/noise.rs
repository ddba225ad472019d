//! The ways in which people mistype and restate things.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// Drops, doubles or swaps a letter in one of the longer words.
pub fn typo(text: &str, random: &mut Pcg64Mcg) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let inside = |at: &usize| letters[at - 2..at + 2].iter().all(char::is_ascii_alphabetic);
    let places: Vec<usize> = (2..letters.len().saturating_sub(1)).filter(inside).collect();
    if let Some(&at) = places.choose(random) {
        match random.random_range(0..3) {
            0 => _ = letters.remove(at),
            1 => letters.insert(at, letters[at]),
            _ => letters.swap(at, at + 1),
        }
    }
    letters.into_iter().collect()
}

/// As a speech recogniser, or someone in a hurry, would write it.
pub fn without_punctuation(text: &str) -> String {
    let bare = text.replace(['.', ',', '?', '!'], " ");
    if bare.trim().is_empty() { text.to_owned() } else { bare }
}

/// The same request again: unchanged, or without its opening words.
pub fn restate(text: &str, random: &mut Pcg64Mcg) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let skipped =
        if random.random_bool(0.5) { 0 } else { random.random_range(0..=words.len() / 2) };
    words[skipped..].join(" ")
}

/// A name, a brand or a slip of the keyboard, anywhere in the text.
pub fn with_stray_word(text: &str, word: &str, random: &mut Pcg64Mcg) -> String {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    words.insert(random.random_range(0..=words.len()), word);
    words.join(" ")
}
