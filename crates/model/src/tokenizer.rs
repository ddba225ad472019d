use std::ops::Range;

use foldhash::HashMap;

use crate::words::for_each_word;

/// The first token of every vocabulary.
pub const UNKNOWN: u32 = 0;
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
}

/// One text's tokens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    /// Never empty: a text without words is one unknown token.
    pub ids: Vec<u32>,
    /// Each word's bytes in the text, and its tokens in `ids`.
    pub words: Vec<(Range<usize>, Range<usize>)>,
    /// Whether most of the text is in an unknown script, or most of its words in an unknown language.
    pub unreadable: bool,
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
        Self { vocabulary, starts, continuations, longest_entry }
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
        let mut ids = Vec::with_capacity(expected);
        let mut words: Vec<(Range<usize>, _)> = Vec::with_capacity(expected);
        let (mut known_characters, mut unknown_characters) = (0, 0);
        let (mut familiar_words, mut strange_words) = (0, 0);
        for_each_word(text, |bytes, spelling| {
            let start = ids.len();
            if self.push_pieces(spelling, &mut ids).is_none() {
                ids.truncate(start);
                ids.push(UNKNOWN);
                unknown_characters += spelling.chars().count();
            } else if spelling.starts_with(char::is_alphanumeric) {
                known_characters += spelling.len();
            }
            // Short words are in every language's reach by chance, and codes are in none's.
            if spelling.len() > 2 && spelling.chars().all(char::is_alphabetic) {
                let familiar = ids[start..] != [UNKNOWN] && ids.len() - start == 1;
                *(if familiar { &mut familiar_words } else { &mut strange_words }) += 1;
            }
            // A rule of dashes or a masked number says no more than two of its marks do.
            let is_mark = spelling.starts_with(|first: char| first.is_ascii_punctuation());
            match words.last_mut() {
                Some((last, _)) if is_mark && ids.ends_with(&[ids[start]; 3]) => {
                    ids.pop();
                    last.end = bytes.end;
                }
                _ => words.push((bytes, start..ids.len())),
            }
        });
        if ids.is_empty() {
            ids.push(UNKNOWN);
        }
        let foreign = familiar_words + strange_words >= WORDS_TO_JUDGE_LANGUAGE
            && strange_words > 2 * familiar_words;
        Tokens { ids, words, unreadable: unknown_characters > known_characters || foreign }
    }

    fn push_pieces(&self, mut rest: &str, ids: &mut Vec<u32>) -> Option<()> {
        let mut entries = &self.starts;
        loop {
            let mut ends = (1..=rest.len().min(self.longest_entry)).rev();
            let (end, &id) = ends.find_map(|end| Some((end, entries.get(rest.get(..end)?)?)))?;
            ids.push(id);
            (rest, entries) = (&rest[end..], &self.continuations);
            if rest.is_empty() {
                return Some(());
            }
        }
    }
}
