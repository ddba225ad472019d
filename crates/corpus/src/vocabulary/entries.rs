//! Cuts the teacher's 250,000 word pieces down to what a page can afford to download.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use nalgebra::{DMatrix, DVector};
use turnlight_language::LANGUAGES;
use turnlight_model::{CAPITALS, LINK, Matrix, NUMBER, Tokenizer, for_each_word};
use turnlight_train::WordVectors;

use crate::frequencies;
use crate::pca::principal_components;
use crate::teacher::{Teacher, WORD_START};

const WIDTH: usize = 128;
const ENTRIES: usize = 28_000;
/// A word that the teacher splits gets an entry of its own from this frequency, summed over languages.
const COMMON: f64 = 4e-5;
const DEVIATION: f32 = 0.5;
/// Emoji that the teacher lacks, each with one that it knows.
const STAND_INS: [(&str, &str); 7] = [
    ("🤬", "😡"),
    ("🖕", "😡"),
    ("💩", "😒"),
    ("🤮", "😒"),
    ("🤡", "🙄"),
    ("🥰", "😍"),
    ("🥺", "😢"),
];

/// The pieces or words that share one plain spelling, and how much they are used.
#[derive(Default)]
struct Entry {
    uses: f64,
    /// Each way that the teacher spells it, with its weight in the entry's vector.
    spellings: Vec<(Vec<u32>, f64)>,
}

pub fn choose(teacher: &Teacher, wordfreq: &Path, texts: &[(&str, &str)]) -> Result<WordVectors> {
    let mut entries = entries_of_pieces(teacher);
    for (word, frequency) in word_frequencies(wordfreq, texts)? {
        count_word(&word, frequency, teacher, &mut entries);
    }
    let mut entries: Vec<(String, Entry)> = entries.into_iter().collect();
    entries.sort_by(|(_, a), (_, b)| b.uses.total_cmp(&a.uses));
    entries.truncate(ENTRIES);
    // In this order the list packs best.
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));

    let markers = [("[UNK]", "\u{10ffff}"), (CAPITALS, "!!!"), (NUMBER, "2014"), (LINK, "http")];
    let like = |(entry, model): (&str, &str)| {
        let last_piece = teacher.pieces.of_word(model).pop().into_iter().collect();
        (entry.to_owned(), Entry { uses: 0.0, spellings: vec![(last_piece, 1.0)] })
    };
    entries.splice(..0, markers.into_iter().chain(STAND_INS).map(like));

    let columns: Vec<DVector<f32>> =
        entries.iter().map(|(_, entry)| vector(entry, teacher)).collect();
    let mut reduced = principal_components(DMatrix::from_columns(&columns), WIDTH);
    reduced *= DEVIATION / reduced.variance().sqrt();
    // Capitals are like no word, so they get a direction of their own.
    reduced.set_column(
        1,
        &DVector::from_fn(WIDTH, |row, _| if row % 3 == 0 { DEVIATION } else { -DEVIATION }),
    );
    Ok(WordVectors {
        entries: entries.into_iter().map(|(entry, _)| entry).collect(),
        vectors: Matrix { values: reduced.as_slice().to_vec(), columns: WIDTH },
    })
}

/// A text's spelling in our tokenizer, if that takes it as one word.
fn plain_spelling(text: &str) -> Option<String> {
    let mut words = Vec::new();
    for_each_word(text, |bytes, spelling| words.push((bytes.len(), spelling.to_owned())));
    match &mut words[..] {
        [(length, spelling)] if *length == text.len() => Some(std::mem::take(spelling)),
        _ => None,
    }
}

/// The entry that a piece falls in. Pieces that differ only in case or accents share one.
fn entry_of_piece(piece: &str) -> Option<String> {
    let letters = piece.strip_prefix(WORD_START);
    let spelling = plain_spelling(letters.unwrap_or(piece))?;
    let continues = letters.is_none() && spelling.starts_with(char::is_alphanumeric);
    Some(if continues { format!("##{spelling}") } else { spelling })
        .filter(|entry| Tokenizer::can_produce(entry))
}

fn entries_of_pieces(teacher: &Teacher) -> BTreeMap<String, Entry> {
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for (id, (piece, log_probability)) in (0..).zip(&teacher.pieces.all) {
        let Some(name) = entry_of_piece(piece) else { continue };
        let letters: Vec<char> = name.strip_prefix("##").unwrap_or(&name).chars().collect();
        let entry = entries.entry(name).or_default();
        entry.spellings.push((vec![id], f64::from(*log_probability).exp()));
        // Single letters let any word be spelled, and an emoji says much for its size.
        entry.uses = match letters[..] {
            [letter] if letter.is_ascii() || "ßæœø€£¿¡«»°".contains(letter) => 1.0,
            ['\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}'] => 1.0,
            [first, second] if first.is_ascii_digit() && second.is_ascii_digit() => 1.0,
            _ => 0.0,
        };
    }
    entries
}

/// Each word's frequency in everyday text and in the training messages, summed over the languages.
fn word_frequencies(wordfreq: &Path, texts: &[(&str, &str)]) -> Result<BTreeMap<String, f64>> {
    let mut words: BTreeMap<String, f64> = BTreeMap::new();
    for language in LANGUAGES {
        let weight = if language == "en" { 2.0 } else { 1.0 };
        for (word, frequency) in frequencies::read(wordfreq, language)? {
            *words.entry(word).or_default() += weight * frequency;
        }
        let in_language = texts.iter().filter(|(lang, _)| *lang == language);
        let typed =
            in_language.flat_map(|(_, text)| text.split(|letter: char| !letter.is_alphabetic()));
        let typed: Vec<&str> = typed.filter(|word| !word.is_empty()).collect();
        for word in &typed {
            *words.entry(word.to_lowercase()).or_default() += 0.5 * weight / typed.len() as f64;
        }
    }
    Ok(words)
}

fn count_word(
    word: &str,
    frequency: f64,
    teacher: &Teacher,
    entries: &mut BTreeMap<String, Entry>,
) {
    let Some(spelling) = plain_spelling(word).filter(|spelling| Tokenizer::can_produce(spelling))
    else {
        return;
    };
    // The teacher knows German nouns only with their capitals.
    let mut letters = word.chars();
    let capitalised: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let [lower, upper] = [word, &capitalised].map(|word| teacher.pieces.of_word(word));
    let pieces = if upper.len() < lower.len() { upper } else { lower };
    if pieces.len() > 1 && frequency >= COMMON {
        let entry = entries.entry(spelling).or_default();
        entry.uses += frequency;
        // The teacher's probabilities are over a hundred languages, so about this much lower.
        entry.spellings.push((pieces, frequency / 50.0));
        return;
    }
    for piece in pieces {
        if let Some(entry) = entry_of_piece(&teacher.pieces.all[piece as usize].0)
            .and_then(|name| entries.get_mut(&name))
        {
            entry.uses += frequency;
        }
    }
}

fn vector(entry: &Entry, teacher: &Teacher) -> DVector<f32> {
    let total: f64 = entry.spellings.iter().map(|(_, weight)| weight).sum();
    let mut sum = DVector::zeros(teacher.vector(0).len());
    for (pieces, weight) in &entry.spellings {
        let share = (weight / total) as f32 / (pieces.len() as f32).sqrt();
        for &piece in pieces {
            sum += DVector::from_column_slice(teacher.vector(piece)) * share;
        }
    }
    sum
}
