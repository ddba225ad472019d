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

/// Marks the few words of a text that hold most of its attention, in the order of the text.
pub fn marks(words: &[Word]) -> impl Iterator<Item = Mark> {
    const MOST: usize = 5;
    /// In a long text many words are above an even share, so a word must also have this share of the top one's.
    const OF_THE_TOP: f32 = 0.2;
    let mut ranked: Vec<&Word> = words.iter().collect();
    ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    ranked.truncate(MOST);
    let least = ranked.first().map_or(0.0, |top| top.weight * OF_THE_TOP);
    ranked.retain(|word| word.weight >= least);
    ranked.sort_by_key(|word| word.bytes.start);
    ranked.into_iter().filter_map(|word| {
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
