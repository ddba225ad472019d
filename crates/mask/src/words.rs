//! A text as words, and lists to look them up in.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// No longer word or gap means anything, and reading one again and again would take too long.
const LONGEST_BYTES: usize = 64;
pub(crate) const QUOTES: [char; 12] = ['"', '\'', '`', '“', '”', '„', '‘', '’', '«', '»', '(', ')'];

/// A text's runs of letters and digits. A word past the last one is empty.
pub(crate) struct Words<'a> {
    pub text: &'a str,
    bytes: Vec<Range<usize>>,
    folded: Vec<String>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut bytes: Vec<Range<usize>> = Vec::new();
        for (at, c) in text.char_indices() {
            let end = at + c.len_utf8();
            match bytes.last_mut().filter(|word| word.end == at) {
                Some(word) if c.is_alphanumeric() || is_combining_mark(c) => word.end = end,
                None if c.is_alphanumeric() => bytes.push(at..end),
                _ => {}
            }
        }
        let folded = bytes.iter().map(|word| fold(&text[word.clone()])).collect();
        Self { text, bytes, folded }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn start(&self, word: usize) -> usize {
        self.bytes.get(word).map_or(self.text.len(), |bytes| bytes.start)
    }

    pub fn end(&self, word: usize) -> usize {
        self.bytes.get(word).map_or(self.text.len(), |bytes| bytes.end)
    }

    /// The bytes of one word or more, with all that lies between them.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.start(words.start)..self.end(words.end - 1)
    }

    /// The word that holds a byte, or else the next one.
    pub fn at_byte(&self, byte: usize) -> usize {
        self.bytes.partition_point(|word| word.end <= byte)
    }

    pub fn typed(&self, word: usize) -> &'a str {
        &self.text[self.start(word)..self.end(word)]
    }

    /// A word in lower case and without accents.
    pub fn folded(&self, word: usize) -> &str {
        self.folded.get(word).map_or("", String::as_str)
    }

    /// What lies between a word and the one before it.
    pub fn gap_before(&self, word: usize) -> &'a str {
        let start = word.checked_sub(1).map_or(0, |before| self.end(before));
        &self.text[start..self.start(word)]
    }

    /// Whether there is such a word, with only spaces and some of `marks` before it.
    pub fn follows(&self, word: usize, marks: &str) -> bool {
        let gap = self.gap_before(word);
        let is_plain = || gap.chars().all(|c| c.is_whitespace() || marks.contains(c));
        word < self.len() && gap.len() <= LONGEST_BYTES && is_plain()
    }

    /// Whether a word is written like "Elm", and not like "elm", "DHL" or "PayPal".
    pub fn is_capitalised(&self, word: usize) -> bool {
        let mut letters = self.typed(word).chars();
        letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(|c| c.is_lowercase() || is_combining_mark(c))
            && !letters.any(|c| c.is_uppercase() || c.is_numeric())
    }

    /// Whether a word is all digits, and has so many.
    pub fn is_number(&self, word: usize, digits: std::ops::RangeInclusive<usize>) -> bool {
        let typed = self.typed(word);
        typed.len() <= LONGEST_BYTES
            && typed.chars().all(char::is_numeric)
            && digits.contains(&count_digits(typed))
    }
}

/// Words and phrases, with spaces between them, that match in any case and with or without accents.
///
/// `_` joins the words of a phrase. `*` stands for any start or any end of a word.
pub(crate) struct List {
    entries: &'static str,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    /// For each first word, the words that may follow it.
    phrases: HashMap<String, Vec<Vec<String>>>,
    starts: Vec<String>,
    ends: Vec<String>,
}

impl List {
    pub const fn new(entries: &'static str) -> Self {
        Self { entries, index: OnceLock::new() }
    }

    /// The word after the longest entry that starts at `word`.
    pub fn skip(&self, words: &Words, word: usize) -> Option<usize> {
        let (index, first) = (self.index.get_or_init(|| self.build()), words.folded(word));
        if first.len() > LONGEST_BYTES {
            return None;
        }
        let is_next = |rest: &&Vec<String>| {
            (word + 1..).zip(*rest).all(|(next, expected)| words.folded(next) == expected)
        };
        let phrases = index.phrases.get(first).into_iter().flatten();
        let longest = phrases.filter(is_next).map(Vec::len).max();
        let has_part = || {
            index.starts.iter().any(|start| first.starts_with(start))
                || index.ends.iter().any(|end| first.ends_with(end))
        };
        longest.or_else(|| has_part().then_some(0)).map(|more| word + 1 + more)
    }

    pub fn has(&self, words: &Words, word: usize) -> bool {
        self.skip(words, word).is_some()
    }

    /// Whether an entry starts among the `reach` words before `word`.
    pub fn is_before(&self, words: &Words, word: usize, reach: usize) -> bool {
        (word.saturating_sub(reach)..word).any(|before| self.has(words, before))
    }

    /// Whether an entry starts at `word`, or among the words after it, `reach` in all.
    pub fn is_from(&self, words: &Words, word: usize, reach: usize) -> bool {
        (word..word + reach).any(|after| self.has(words, after))
    }

    /// The words of every match.
    pub fn matches(&self, words: &Words) -> Vec<Range<usize>> {
        let (mut matches, mut word) = (Vec::new(), 0);
        while word < words.len() {
            let end = self.skip(words, word);
            matches.extend(end.map(|end| word..end));
            word = end.unwrap_or(word + 1);
        }
        matches
    }

    fn build(&self) -> Index {
        let mut index = Index::default();
        for entry in fold(self.entries).split_whitespace() {
            if let Some(start) = entry.strip_suffix('*') {
                index.starts.push(start.into());
            } else if let Some(end) = entry.strip_prefix('*') {
                index.ends.push(end.into());
            } else {
                let mut phrase: Vec<String> = entry.split('_').map(String::from).collect();
                index.phrases.entry(phrase.remove(0)).or_default().push(phrase);
            }
        }
        index
    }
}

pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::new();
    for letter in text.chars().flat_map(char::to_lowercase) {
        decompose_canonical(letter, |part| match part {
            'ß' => folded.push_str("ss"),
            _ if is_combining_mark(part) => {}
            _ => folded.push(part),
        });
    }
    folded
}

pub(crate) fn count_digits(text: &str) -> usize {
    text.chars().filter(|c| c.is_numeric()).count()
}

/// The bytes of each run of text between spaces.
pub(crate) fn pieces(text: &str, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = bytes.start;
    text[bytes].split_inclusive(char::is_whitespace).filter_map(move |spaced| {
        let piece = start..start + spaced.trim_end().len();
        start += spaced.len();
        (!piece.is_empty()).then_some(piece)
    })
}

/// A piece without its quotes and the sentence's punctuation. A "!" may be the password's own.
pub(crate) fn bare(text: &str, piece: Range<usize>) -> Range<usize> {
    let opened = text[piece.clone()].trim_start_matches(QUOTES);
    let closed = opened.trim_end_matches(|c| QUOTES.contains(&c) || ".,;:?".contains(c));
    let start = piece.end - opened.len();
    start..start + closed.len()
}

/// Whether a text ends as the name of a site does.
pub(crate) fn is_host(text: &str) -> bool {
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Marks that take no room, which text copied from a page or a contact card is full of.
pub(crate) fn is_unseen(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{20e3}' | '\u{fe0f}' | '\u{feff}'
    )
}

/// The text after the first of `starts` that it begins with, in any case.
pub(crate) fn after_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| {
        let (head, rest) = text.split_at_checked(start.len())?;
        head.eq_ignore_ascii_case(start).then_some(rest)
    })
}
