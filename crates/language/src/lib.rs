//! Tells the languages that the model reads from all others, in phrases as short as a word or two.
//!
//! Each word adds a score for every language, looked up by the hashes of its letter sequences. The
//! libraries for this job need either whole sentences or megabytes of tables.

mod features;

pub use features::{BUCKETS, for_each_feature};

/// The languages that the bundled model reads, as ISO 639-1 codes.
pub const LANGUAGES: [&str; 7] = ["en", "de", "fr", "es", "pt", "it", "nl"];
/// The scores of a bucket: one for each of [`LANGUAGES`], then one for each family of other languages.
pub const CLASSES: usize = 16;
/// A stored weight of this size multiplies the odds of its class by e.
pub const WEIGHT_SCALE: f32 = 16.0;

/// The log-odds from which a phrase is taken for another language.
const FOREIGN_FROM: f32 = 1.0;
/// A lone word is often a name or a typo, so it takes more.
const FOREIGN_WORD_FROM: f32 = 3.0;

/// What a text is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// One of [`LANGUAGES`].
    Known(&'static str),
    /// Some other language.
    Other,
    /// Nothing that has a language: emoji, codes or a name.
    NoWords,
}

/// A trained table of scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detector {
    weights: Vec<[i8; CLASSES]>,
}

impl Detector {
    /// Reads [`CLASSES`] signed bytes for each of [`BUCKETS`]. `None` for any other length.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let weights = bytes.as_chunks().0.iter().map(|row| row.map(u8::cast_signed)).collect();
        (bytes.len() == BUCKETS * CLASSES).then_some(Self { weights })
    }

    /// What [`Self::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.as_flattened().iter().map(|weight| weight.cast_unsigned()).collect()
    }

    /// The language of one sentence or phrase.
    pub fn judge(&self, text: &str) -> Judgement {
        if is_in_another_script(text) {
            return Judgement::Other;
        }
        let mut scores = [0; CLASSES];
        let words = for_each_feature(text, |bucket| {
            for (score, &weight) in scores.iter_mut().zip(&self.weights[bucket]) {
                *score += i32::from(weight);
            }
        });
        let (known, others) = scores.split_at(LANGUAGES.len());
        let best = (0..known.len()).rev().max_by_key(|&class| known[class]).unwrap_or_default();
        let lead = (others.iter().max().unwrap_or(&0) - known[best]) as f32 / WEIGHT_SCALE;
        match words {
            0 => Judgement::NoWords,
            1 if lead >= FOREIGN_WORD_FROM => Judgement::Other,
            2.. if lead >= FOREIGN_FROM => Judgement::Other,
            _ => Judgement::Known(LANGUAGES[best]),
        }
    }
}

/// Counts bytes, so that a Chinese character weighs as much as the short word that it is.
fn is_in_another_script(text: &str) -> bool {
    let (mut latin, mut other) = (0, 0);
    for letter in text.chars().filter(|letter| letter.is_alphabetic()) {
        if features::is_latin(letter) {
            latin += 1;
        } else {
            other += letter.len_utf8();
        }
    }
    2 * other > latin
}

#[cfg(test)]
mod tests;
