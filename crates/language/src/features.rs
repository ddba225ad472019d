//! The letter sequences that tell languages apart.

/// Sequences share this many rows of scores, by their hashes.
pub const BUCKETS: usize = 1 << 14;

/// A longer run of letters is a code.
const LONGEST_WORD: usize = 32;
/// Up to this many words that all have initial capitals are a name.
const LONGEST_NAME: usize = 4;

pub fn is_latin(letter: char) -> bool {
    letter <= '\u{2bf}' || ('\u{1e00}'..='\u{1eff}').contains(&letter)
}

/// Calls `visit` with the bucket of each word and of its sequences, and returns the number of words.
///
/// Names, codes and addresses are passed over, since they belong to no language.
pub fn for_each_feature(text: &str, mut visit: impl FnMut(usize)) -> usize {
    let is_code = |chunk: &str| chunk.contains(|c: char| c.is_ascii_digit() || "@/_#=".contains(c));
    let words: Vec<&str> = (text.split_whitespace().filter(|chunk| !is_code(chunk)))
        .flat_map(|chunk| chunk.split(|c: char| !(c.is_alphabetic() && is_latin(c))))
        .filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
        .collect();
    let all_have_capitals = words.iter().all(|word| has_initial_capital(word));
    if all_have_capitals && (2..=LONGEST_NAME).contains(&words.len()) {
        return 0;
    }
    let mut count = 0;
    for (index, word) in words.into_iter().enumerate() {
        if index == 0 || all_have_capitals || !has_initial_capital(word) {
            visit_word(word, &mut visit);
            count += 1;
        }
    }
    count
}

fn has_initial_capital(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

fn visit_word(word: &str, visit: &mut impl FnMut(usize)) {
    // Spaces around the letters make its beginning and its ending sequences of their own.
    let mut letters = [' '; LONGEST_WORD + 2];
    let mut length = 1;
    for letter in word.chars() {
        let letter = letter.to_lowercase().next().unwrap_or(letter);
        // People draw out a word, and no language has a letter three times over.
        if !letters[..length].ends_with(&[letter; 2]) {
            letters[length] = letter;
            length += 1;
        }
    }
    let letters = &letters[..=length];
    visit(bucket(letters));
    for width in 2..=4 {
        letters.windows(width).for_each(|sequence| visit(bucket(sequence)));
    }
}

/// Stored tables depend on this hash, so it is spelled out and never changes.
fn bucket(letters: &[char]) -> usize {
    let mix = |hash: u32, &letter: &char| {
        (hash ^ u32::from(letter)).wrapping_mul(0x9e37_79b1).rotate_left(13)
    };
    (letters.iter().fold(0, mix).wrapping_mul(0x85eb_ca6b) >> (u32::BITS - BUCKETS.ilog2()))
        as usize
}
