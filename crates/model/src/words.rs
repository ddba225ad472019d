//! Splits text into words, keeping where each lies in the text as typed.

use std::ops::Range;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};
use unicode_segmentation::UnicodeSegmentation;

/// Calls `visit` with each word's bytes and its spelling as the vocabulary knows it.
///
/// A word is a run of letters and digits, or any other single visible character. Spellings are in
/// lower case, without accents or inner apostrophes, and with no letter more than twice in a row.
pub fn for_each_word(text: &str, mut visit: impl FnMut(Range<usize>, &str)) {
    let mut splitter = Splitter { text, bytes: 0..0, spelling: String::new(), visit: &mut visit };
    if text.is_ascii() {
        (0..text.len()).for_each(|at| splitter.take(at, &text[at..=at]));
    } else {
        text.grapheme_indices(true).for_each(|(at, grapheme)| splitter.take(at, grapheme));
    }
    splitter.end_word();
}

struct Splitter<'a> {
    text: &'a str,
    bytes: Range<usize>,
    spelling: String,
    visit: &'a mut dyn FnMut(Range<usize>, &str),
}

impl Splitter<'_> {
    #[inline]
    fn take(&mut self, at: usize, grapheme: &str) {
        let end = at + grapheme.len();
        let Some(first) = grapheme.chars().next() else { return };
        if first.is_alphanumeric() {
            self.extend(at..end, first);
        } else if first.is_whitespace() || first.is_control() {
            self.end_word();
        } else if !(is_invisible(first) || self.is_inner_apostrophe(first, end)) {
            self.end_word();
            self.extend(at..end, plain_punctuation(first));
            self.end_word();
        }
    }

    fn is_inner_apostrophe(&self, character: char, end: usize) -> bool {
        plain_punctuation(character) == '\''
            && !self.bytes.is_empty()
            && self.text[end..].starts_with(char::is_alphabetic)
    }

    #[inline]
    fn extend(&mut self, bytes: Range<usize>, character: char) {
        self.bytes = if self.bytes.is_empty() { bytes } else { self.bytes.start..bytes.end };
        if character.is_ascii() {
            return self.spell(character.to_ascii_lowercase());
        }
        decompose_canonical(character, |part| {
            part.to_lowercase()
                .filter(|&part| !is_combining_mark(part))
                .for_each(|part| self.spell(part));
        });
    }

    #[inline]
    fn spell(&mut self, character: char) {
        if !(character.is_ascii_lowercase()
            && self.spelling.as_bytes().ends_with(&[character as u8; 2]))
        {
            self.spelling.push(character);
        }
    }

    fn end_word(&mut self) {
        if !self.bytes.is_empty() {
            (self.visit)(std::mem::take(&mut self.bytes), &self.spelling);
            self.spelling.clear();
        }
    }
}

/// Soft hyphens, zero-width characters and direction marks, which pasted text is full of.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Undoes the typography that phones apply as people type.
fn plain_punctuation(character: char) -> char {
    match character {
        '‘' | '’' | '´' | '`' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        '…' => '.',
        other => other,
    }
}
