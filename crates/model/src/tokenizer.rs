use std::ops::Range;

use foldhash::HashMap;

use crate::words::for_each_word;

/// The first token of every vocabulary.
pub const UNKNOWN: u32 = 0;
/// A vocabulary with this entry has it follow each word that was typed in capitals.
pub const CAPITALS: &str = "[CAPITALS]";
/// A vocabulary with this entry reads each long number or code as it.
pub const NUMBER: &str = "[NUMBER]";
/// A vocabulary with this entry reads each web address as it.
pub const LINK: &str = "[LINK]";
/// Marks a vocabulary entry that continues a word.
const CONTINUES: &str = "##";
/// Fewer words than this may be a name or an address, which no vocabulary holds.
const WORDS_TO_JUDGE_LANGUAGE: usize = 4;

/// Greedy longest-match word pieces.
#[derive(Clone, Debug)]
pub struct Tokenizer {
    /// One entry a line.
    vocabulary: String,
    starts: HashMap<Box<str>, u32>,
    continuations: HashMap<Box<str>, u32>,
    longest_entry: usize,
    capitals: Option<u32>,
    number: Option<u32>,
    link: Option<u32>,
}

/// One text's tokens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    /// Never empty: a text without words is one unknown token.
    pub ids: Vec<u32>,
    /// Each word's bytes in the text, and its tokens in `ids`.
    pub words: Vec<(Range<usize>, Range<usize>)>,
}

impl Tokens {
    fn extend_last_word(&mut self, end: usize) {
        if let Some((bytes, _)) = self.words.last_mut() {
            bytes.end = end;
        }
    }

    fn ends_with_three_alike(&self) -> bool {
        matches!(self.ids[..], [.., a, b, c] if a == b && b == c)
    }
}

/// Spellings have no letter three times over, so "www" arrives as "ww".
fn begins_link(spelling: &str) -> bool {
    matches!(spelling, "http" | "https" | "ww")
}

fn next_space(text: &str, from: usize) -> usize {
    text[from..].find(char::is_whitespace).map_or(text.len(), |offset| from + offset)
}

fn is_mark(spelling: &str) -> bool {
    spelling.starts_with(|first: char| first.is_ascii_punctuation())
}

impl Tokenizer {
    /// A tokenizer over one entry a line. The first line stands for anything unknown.
    pub fn new(vocabulary: String) -> Self {
        let (mut starts, mut continuations) = (HashMap::default(), HashMap::default());
        starts.reserve(vocabulary.len() / 8);
        let mut longest_entry = 0;
        for (id, entry) in (0..).zip(vocabulary.split('\n')).skip(1) {
            match entry.strip_prefix(CONTINUES) {
                Some(piece) => continuations.insert(piece.into(), id),
                None => starts.insert(entry.into(), id),
            };
            longest_entry = longest_entry.max(entry.len());
        }
        let [capitals, number, link] =
            [CAPITALS, NUMBER, LINK].map(|entry| starts.get(entry).copied());
        Self { vocabulary, starts, continuations, longest_entry, capitals, number, link }
    }

    /// Whether any text could produce this entry.
    pub fn can_produce(entry: &str) -> bool {
        let piece = entry.strip_prefix(CONTINUES).unwrap_or(entry);
        let mut whole = false;
        for_each_word(piece, |_, spelling| whole = spelling == piece);
        whole && (piece == entry || piece.starts_with(char::is_alphanumeric))
    }

    /// One entry a line, in the order of their ids.
    pub fn vocabulary(&self) -> &str {
        &self.vocabulary
    }

    /// The number of entries.
    pub fn size(&self) -> usize {
        self.vocabulary.split('\n').count()
    }

    /// Reads a whole text.
    pub fn tokenize(&self, text: &str) -> Tokens {
        let expected = text.len() / 4 + 1;
        let mut tokens =
            Tokens { ids: Vec::with_capacity(expected), words: Vec::with_capacity(expected) };
        let mut link_end = 0;
        for_each_word(text, |bytes, spelling| {
            let first_piece = tokens.ids.len();
            if bytes.start < link_end {
                return tokens.extend_last_word(bytes.end);
            }
            if let Some(link) = self.link.filter(|_| begins_link(spelling)) {
                link_end = next_space(text, bytes.start);
                tokens.ids.push(link);
            } else {
                self.push_word(&text[bytes.clone()], spelling, &mut tokens.ids);
            }
            // A rule of dashes or a masked number says no more than two of its marks do.
            if is_mark(spelling) && tokens.ends_with_three_alike() {
                tokens.ids.pop();
                return tokens.extend_last_word(bytes.end);
            }
            tokens.words.push((bytes, first_piece..tokens.ids.len()));
        });
        if tokens.ids.is_empty() {
            tokens.ids.push(UNKNOWN);
        }
        tokens
    }

    /// Whether most of a text is in an unknown script, or most of its words in an unknown language.
    pub fn is_mostly_unknown(&self, text: &str) -> bool {
        let (mut known_characters, mut unknown_characters) = (0, 0);
        let (mut familiar_words, mut strange_words) = (0, 0);
        let mut pieces = Vec::new();
        for_each_word(text, |_, spelling| {
            pieces.clear();
            self.push_pieces(spelling, &mut pieces);
            if pieces == [UNKNOWN] {
                unknown_characters += spelling.chars().count();
            } else if spelling.starts_with(char::is_alphanumeric) {
                known_characters += spelling.len();
            }
            // Short words are in every language's reach by chance, and codes are in none's.
            if spelling.len() > 2 && spelling.chars().all(char::is_alphabetic) {
                match pieces[..] {
                    [piece] if piece != UNKNOWN => familiar_words += 1,
                    _ => strange_words += 1,
                }
            }
        });
        let is_foreign = familiar_words + strange_words >= WORDS_TO_JUDGE_LANGUAGE
            && strange_words > 2 * familiar_words;
        unknown_characters > known_characters || is_foreign
    }

    fn push_word(&self, typed: &str, spelling: &str, ids: &mut Vec<u32>) {
        if let Some(number) = self.number
            && spelling.len() >= 4
            && spelling.bytes().filter(u8::is_ascii_digit).count() >= 3
        {
            return ids.push(number);
        }
        self.push_pieces(spelling, ids);
        if let Some(capitals) = self.capitals
            && !typed.contains(char::is_lowercase)
            && typed.chars().filter(|letter| letter.is_uppercase()).count() >= 2
        {
            ids.push(capitals);
        }
    }

    /// Adds a word's pieces, taking the longest that fits each time. If some part of the word fits
    /// no piece, the whole word is one unknown token.
    fn push_pieces(&self, spelling: &str, ids: &mut Vec<u32>) {
        let start = ids.len();
        let (mut rest, mut entries) = (spelling, &self.starts);
        while let Some((id, length)) = self.longest_piece(rest, entries) {
            ids.push(id);
            rest = &rest[length..];
            if rest.is_empty() {
                return;
            }
            entries = &self.continuations;
        }
        ids.truncate(start);
        ids.push(UNKNOWN);
    }

    /// The longest of `entries` that `text` begins with: its id, and its length in bytes.
    fn longest_piece(&self, text: &str, entries: &HashMap<Box<str>, u32>) -> Option<(u32, usize)> {
        for length in (1..=text.len().min(self.longest_entry)).rev() {
            if let Some(piece) = text.get(..length)
                && let Some(&id) = entries.get(piece)
            {
                return Some((id, length));
            }
        }
        None
    }
}
