//! Names as people type them.

use unicode_normalization::char::decompose_canonical;

/// Whether two names differ only in the way that they were typed, as "Sam" and "sam" do.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fold(one) == fold(other)
}

/// A name without its case, final full stop, or choice among ways to encode the same letter.
pub(crate) fn fold(name: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let mut folded = String::new();
    for letter in name.trim().trim_end_matches('.').chars().flat_map(char::to_lowercase) {
        match letter {
            '！'..='～' => folded.extend(char::from_u32(u32::from(letter) - FULL_WIDTH_OFFSET)),
            _ => decompose_canonical(letter, |part| folded.push(part)),
        }
    }
    folded
}
