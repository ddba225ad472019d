use std::ops::Range;

use serde::Serialize;
use turnlight_mask::Masked;
use unicode_segmentation::UnicodeSegmentation;

/// A message of up to this many letters is quoted whole, since one sentence may need the next.
const WHOLE_LETTERS: usize = 120;
pub(super) const MOST_LETTERS: usize = 200;

/// Words from a chat, on one line. An ellipsis marks where the message goes on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Quote {
    /// The turn that it is from, or that it answers.
    pub turn: usize,
    /// The words.
    pub text: String,
    /// Its message's place among all the chat's.
    #[serde(skip)]
    pub(super) message: usize,
    #[serde(skip)]
    bytes: Range<usize>,
}

impl Quote {
    /// Quotes a sentence of a message. A long one is cut to the words around the byte `crux`.
    pub(super) fn new(
        turn: usize,
        message: usize,
        source: &str,
        sentence: Range<usize>,
        crux: usize,
    ) -> Self {
        let is_short = source.graphemes(true).nth(WHOLE_LETTERS).is_none();
        let is_usable = source.get(sentence.clone()).is_some_and(|text| !text.trim().is_empty());
        let sentence = if is_usable && !is_short { sentence } else { 0..source.len() };
        let bytes = shortened(source, sentence, crux);
        let mut quote = Self { turn, text: String::new(), message, bytes };
        quote.write(source, &[]);
        quote
    }

    /// Whether it shares words with another.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.message == other.message
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }

    /// Sets the text. What is hidden was found in the whole chat, so a cut cannot leave half of it.
    pub(super) fn write(&mut self, source: &str, hidden: &[Masked]) {
        let Range { start, end } = self.bytes;
        let (mut shown, mut at) = (String::new(), start);
        for masked in hidden.iter().filter(|it| it.bytes.start < end && it.bytes.end > start) {
            shown += &source[at..masked.bytes.start.max(at)];
            shown += masked.kind.placeholder();
            at = masked.bytes.end.min(end);
        }
        shown += &source[at..end];
        let words = one_line(&shown);
        let before = if source[..start].trim().is_empty() { "" } else { "…" };
        let after = match source[end..].trim() {
            "" => "",
            _ if words.ends_with(['.', '!', '?']) => " …",
            _ => "…",
        };
        self.text = [before, &words, after].concat();
    }
}

/// A text with single spaces in place of its line breaks and control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn shortened(source: &str, sentence: Range<usize>, crux: usize) -> Range<usize> {
    let letters = source[sentence.clone()].grapheme_indices(true);
    let starts: Vec<usize> = letters.map(|(offset, _)| sentence.start + offset).collect();
    if starts.len() <= MOST_LETTERS {
        return sentence;
    }
    let middle = starts.partition_point(|&start| start < crux);
    let first = middle.saturating_sub(MOST_LETTERS / 2).min(starts.len() - MOST_LETTERS);
    let mut start = starts[first];
    let mut end = starts.get(first + MOST_LETTERS).copied().unwrap_or(sentence.end);
    // Each cut moves inward to a space, if one lies between it and the crux.
    let crux = starts[middle.min(starts.len() - 1)];
    if start > sentence.start {
        start += source[start..crux].find(' ').unwrap_or(0);
    }
    if end < sentence.end {
        end = source[crux..end].rfind(' ').map_or(end, |space| crux + space);
    }
    start..end
}
