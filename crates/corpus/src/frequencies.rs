//! wordfreq's lists of how common each word of a language is.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::files;

/// A list is a header, and then the words of each frequency, each a centibel rarer than the last.
#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Words(Vec<String>),
    Header(IgnoredAny),
}

/// Each word that is made of letters, with its share of all words.
pub fn read(folder: &Path, language: &str) -> Result<Vec<(String, f64)>> {
    let entries: Vec<Entry> =
        rmp_serde::from_slice(&files::read(&folder.join(format!("small_{language}.msgpack.gz")))?)?;
    let mut frequencies = Vec::new();
    for (centibels, entry) in (-1..).zip(entries) {
        let Entry::Words(words) = entry else { continue };
        let frequency = 10_f64.powf(-f64::from(centibels) / 100.0);
        let words = words.into_iter().filter(|word| word.chars().all(char::is_alphabetic));
        frequencies.extend(words.map(|word| (word, frequency)));
    }
    Ok(frequencies)
}
