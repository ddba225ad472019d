//! Splits documents and messages into the sentences that a model reads.

use std::iter::successors;
use std::ops::Range;

use crate::tokenizer::{Tokenizer, Tokens};
use crate::words::for_each_word;

/// Lists and tables have no full stops; past this many bytes a sentence ends at the next word.
const LONGEST_SENTENCE: usize = 300;

/// This many bytes nearly always hold the usual budget.
const FIRST_OPENING: usize = 8_000;

/// In a message, a shorter sentence joins the next: "Great. Just great." is one remark.
const FEWEST_TOKENS: usize = 6;
/// A message's sentence ends at a comma from this many tokens on, and anywhere from twice as many.
const MANY_TOKENS: usize = 30;

/// The part of a document that fits a model's budget.
#[derive(Debug, Default)]
pub struct Sentences {
    /// Each sentence's bytes in the document, and its tokens. Never empty.
    pub read: Vec<(Range<usize>, Tokens)>,
    /// The byte at which the budget ran out, if it did.
    pub unread_from: Option<usize>,
}

impl Sentences {
    /// Reads sentences until they hold `token_budget` tokens.
    pub fn read(text: &str, tokenizer: &Tokenizer, token_budget: usize) -> Self {
        let mut sentences = Self::default();
        let mut spent = 0;
        for bytes in split_lazily(text) {
            if spent >= token_budget {
                sentences.unread_from = Some(bytes.start);
                break;
            }
            let tokens = tokenizer.tokenize(&text[bytes.clone()]);
            spent += tokens.ids.len();
            sentences.read.push((bytes, tokens));
        }
        sentences
    }
}

/// Splits ever longer openings of a text, so that what lies far past the budget costs nothing.
fn split_lazily(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ends =
        successors(Some(FIRST_OPENING), |&end| (end < text.len()).then(|| end.saturating_mul(4)));
    let mut given = 0;
    ends.flat_map(move |end| {
        let mut sentences = split(&text[..text.floor_char_boundary(end)]);
        if end < text.len() {
            // The cut may have changed where the last two meet.
            sentences.truncate(sentences.len().saturating_sub(2));
        }
        let new = sentences.split_off(given.min(sentences.len()));
        given += new.len();
        new
    })
}

/// A sentence ends at a blank line, or at a space after `.`, `!` or `?`. A text without words is one empty sentence.
fn split(text: &str) -> Vec<Range<usize>> {
    let mut sentences: Vec<Range<usize>> = Vec::new();
    for_each_word(text, |word, _| {
        // One endless word must not get round the budget.
        for start in word.clone().step_by(LONGEST_SENTENCE) {
            let [start, end] = [start, word.end.min(start + LONGEST_SENTENCE)]
                .map(|at| text.ceil_char_boundary(at));
            match sentences.last_mut() {
                Some(last) if !ends_sentence(&text[last.clone()], &text[last.end..start]) => {
                    last.end = end
                }
                _ => sentences.push(start..end),
            }
        }
    });
    if sentences.is_empty() {
        sentences.push(0..0);
    }
    sentences
}

fn ends_sentence(sentence: &str, gap: &str) -> bool {
    is_stopped(sentence, gap) || gap.matches('\n').count() > 1 || sentence.len() >= LONGEST_SENTENCE
}

fn is_stopped(sentence: &str, gap: &str) -> bool {
    !gap.is_empty()
        && sentence.trim_end_matches(['"', '”', '\'', '’', ')']).ends_with(['.', '!', '?'])
}

/// The number of tokens in each sentence of a message. Every line break ends one.
pub fn sentence_lengths(text: &str, tokens: &Tokens) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut first_token = 0;
    for [(previous, _), (word, pieces)] in tokens.words.array_windows() {
        let (before, gap) = (&text[..previous.end], &text[previous.end..word.start]);
        let length = pieces.start - first_token;
        // An emoji after a full stop still belongs to that sentence.
        let begins_with_word = text[word.clone()].starts_with(char::is_alphanumeric);
        if gap.contains('\n')
            || (length >= FEWEST_TOKENS && is_stopped(before, gap) && begins_with_word)
            || (length >= MANY_TOKENS && before.ends_with([',', ';']))
            || length >= 2 * MANY_TOKENS
        {
            lengths.push(length);
            first_token = pieces.start;
        }
    }
    lengths.push(tokens.ids.len() - first_token);
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openings_give_the_sentences_of_the_whole_text() {
        for piece in ["It's late. ", "don't ", "é", "👩‍👩‍👧 ok!\n\n", " "] {
            for shift in 0..12 {
                let text = "x".repeat(shift) + &piece.repeat(9_000 / piece.len());
                assert_eq!(Vec::from_iter(split_lazily(&text)), split(&text), "{piece} {shift}");
            }
        }
    }
}
