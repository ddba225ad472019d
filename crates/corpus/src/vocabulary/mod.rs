//! The bundled model's tokens, their vectors and its language table.

mod entries;
mod languages;

use std::path::Path;

use anyhow::{Result, anyhow};
use turnlight_model::{Precision, Vocabulary};

use crate::sources::Phrases;
use crate::teacher::Teacher;

/// `texts` are the training messages, each after its language. `wordfreq` is the folder of word lists.
pub fn build(
    teacher: &Teacher,
    wordfreq: &Path,
    texts: &[(&str, &str)],
    phrases: &Phrases,
) -> Result<Vocabulary> {
    let (vectors, languages) = rayon::join(
        || entries::choose(teacher, wordfreq, texts),
        || languages::train(wordfreq, texts, phrases),
    );
    let texts: Vec<&str> = texts.iter().map(|&(_, text)| text).collect();
    let (tokenizer, embeddings) = vectors?.quantise(&texts, Precision::Int4);
    Vocabulary::new(tokenizer, embeddings, Some(languages?)).map_err(|problem| anyhow!(problem))
}
