//! Text that a customer's program adds to every message, such as a signature.
//!
//! Read again with each turn, it makes them all alike, and drowns a short one. So an opening or a
//! closing that the turn before had too is left out. It was read the first time that it came.

use std::ops::Range;

use crate::reader::Reader;

/// A shared word is left out where the network is less sure than this that it was meant.
/// A request that is stated again also shares its words, and must be read again.
const MEANT: f32 = 0.95;

/// The bytes of `text` that remain, given the customer's turn before. Never empty, unless `text` is.
pub fn own_part(reader: &Reader, previous: &str, text: &str) -> Range<usize> {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let opening_end = text.bytes().zip(previous.bytes()).take_while(is_same).count();
    let closing_start =
        text.len() - text.bytes().rev().zip(previous.bytes().rev()).take_while(is_same).count();
    // Most turns share no whole word at either end, and need not be read twice.
    let has_word = |shared: &[u8]| shared.len() > 3 && shared.iter().any(u8::is_ascii_whitespace);
    if !has_word(&text.as_bytes()[..opening_end]) && !has_word(&text.as_bytes()[closing_start..]) {
        return 0..text.len();
    }
    let words = reader.relevance(text);
    if words.is_empty() {
        return 0..text.len();
    }
    // Each end leaves at least one word standing.
    let shared_closing =
        words[1..].iter().rev().take_while(|(bytes, _)| bytes.start >= closing_start);
    let last_kept = words.len() - 1 - words_to_leave_out(shared_closing);
    let shared_opening =
        words[..last_kept].iter().take_while(|(bytes, _)| bytes.end <= opening_end);
    let first_kept = words_to_leave_out(shared_opening);
    let ((first, _), (last, _)) = (&words[first_kept], &words[last_kept]);
    first.start..last.end
}

/// How many of these words, counted from the edge of the message, are together least likely to be meant.
fn words_to_leave_out<'a>(words: impl Iterator<Item = &'a (Range<usize>, f32)>) -> usize {
    let (mut doubt, mut most_doubt, mut count) = (0.0, 0.0, 0);
    for (number, (_, relevance)) in (1..).zip(words) {
        doubt += MEANT - relevance;
        if doubt > most_doubt {
            (most_doubt, count) = (doubt, number);
        }
    }
    count
}
