use std::ops::Range;

use super::Shade;
use crate::Word;

/// A shaded stretch of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Where it lies.
    pub bytes: Range<usize>,
    /// Its shade.
    pub shade: Shade,
}

/// A piece of text in one shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    /// The letters, exactly as typed.
    pub text: &'a str,
    /// Their shade.
    pub shade: Shade,
}

/// A mark for each of a text's words that holds more than an even share of its attention.
pub fn marks(words: &[Word]) -> impl Iterator<Item = Mark> {
    words.iter().filter_map(|word| {
        let shade = Shade::of_word(word.weight.into(), words.len());
        (shade > Shade::NONE).then(|| Mark { bytes: word.bytes.clone(), shade })
    })
}

/// Splits a text at its marks. The spans always join up to the whole text.
pub fn spans<'a>(text: &'a str, marks: &[Mark]) -> Vec<Span<'a>> {
    let mut spans = Vec::new();
    let mut end = 0;
    for mark in marks {
        if let Some(before) = text.get(end..mark.bytes.start)
            && let Some(letters) = text.get(mark.bytes.clone())
        {
            spans.push(Span { text: before, shade: Shade::NONE });
            spans.push(Span { text: letters, shade: mark.shade });
            end = mark.bytes.end;
        }
    }
    spans.push(Span { text: &text[end..], shade: Shade::NONE });
    spans.retain(|span| !span.text.is_empty());
    spans
}
