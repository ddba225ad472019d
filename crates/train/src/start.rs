//! A new model, before it has learned anything.

use std::collections::{BTreeSet, HashMap};

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_analysis::Thresholds;
use turnlight_model::{
    Config, Documents, Embeddings, Han, Matrix, Model, Parts, Precision, Preset, Tokenizer, device,
    for_each_word,
};

use crate::{TrainError, WordVectors};

/// One LSTM direction, as in the paper.
const HIDDEN_DIM: usize = 50;
/// A word joins the vocabulary of trained embeddings if this many texts have it.
const FEWEST_TEXTS: usize = 2;
const MOST_NEW_WORDS: usize = 80_000;

/// `texts` are the training turns or documents.
pub fn untrained(
    preset: Preset,
    vectors: Option<&WordVectors>,
    documents: Option<Documents>,
    texts: &[&str],
    random: &mut Pcg64Mcg,
) -> Result<Parts, TrainError> {
    let (mut tokenizer, mut embeddings) = match vectors {
        Some(WordVectors { entries, vectors }) => {
            let tokenizer = Tokenizer::new(entries.join("\n"));
            let precision =
                if preset == Preset::Default { Precision::Int4 } else { Precision::Int8 };
            let embeddings =
                Embeddings::quantise(vectors, inverse_frequencies(&tokenizer, texts), precision);
            (tokenizer, embeddings)
        }
        None => {
            let Parts { tokenizer, embeddings, .. } = Model::bundled()?.parts().clone();
            (tokenizer, embeddings)
        }
    };
    if preset.trains_embeddings() {
        (tokenizer, embeddings) = with_words_of(texts, &tokenizer, &embeddings);
    }
    let config =
        Config { preset, embedding_dim: embeddings.width(), hidden_dim: HIDDEN_DIM, documents };
    config.check().map_err(TrainError::Shape)?;
    let han = Han::zeros(&config, &device())
        .map_weights(|name, weights| initialise(name, weights, random));
    let thresholds = Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER };
    Ok(Parts { name: String::new(), config, thresholds, tokenizer, embeddings, han })
}

/// Glorot's uniform weights, and forget gates that start open.
fn initialise(name: &str, weights: &mut Matrix, random: &mut Pcg64Mcg) {
    if name.ends_with("gates.bias") {
        weights.values[HIDDEN_DIM..2 * HIDDEN_DIM].fill(1.0);
    } else if !name.ends_with("bias") {
        let bound =
            (6.0 / (weights.values.len() / weights.columns + weights.columns) as f32).sqrt();
        weights.values.fill_with(|| random.random_range(-bound..bound));
    }
}

fn inverse_frequencies(tokenizer: &Tokenizer, texts: &[&str]) -> Vec<f32> {
    let tokens: Vec<u32> = texts
        .par_iter()
        .flat_map_iter(|text| BTreeSet::from_iter(tokenizer.tokenize(text).ids))
        .collect();
    let mut counts = vec![0; tokenizer.size()];
    tokens.into_iter().for_each(|token| counts[token as usize] += 1);
    // Past one text in a few thousand, rarer says no more, and typos would outweigh the request.
    let floor = 1.0 + texts.len() as f32 / 3000.0;
    counts
        .into_iter()
        .map(|count| ((texts.len() as f32 + floor) / (count as f32 + floor)).ln())
        .collect()
}

/// Adds the words that recur in `texts`, each starting as the mean of its pieces.
fn with_words_of(
    texts: &[&str],
    tokenizer: &Tokenizer,
    embeddings: &Embeddings,
) -> (Tokenizer, Embeddings) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for text in texts {
        let mut words = BTreeSet::new();
        for_each_word(text, |_, word| words.extend([word.to_owned()]));
        words.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    }
    tokenizer.vocabulary().split('\n').for_each(|entry| _ = counts.remove(entry));
    let mut words: Vec<_> = counts
        .into_iter()
        .filter(|(word, count)| *count >= FEWEST_TEXTS && word.len() <= 40)
        .collect();
    words.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));

    let mut vocabulary = tokenizer.vocabulary().to_owned();
    let mut table = embeddings.table();
    for (word, _) in words.iter().take(MOST_NEW_WORDS) {
        let pieces = tokenizer.tokenize(word).ids;
        let vectors = embeddings.vectors(&pieces);
        let mean = |column| {
            (0..pieces.len()).map(|row| vectors.row(row)[column]).sum::<f32>() / pieces.len() as f32
        };
        table.values.extend((0..table.columns).map(mean));
        vocabulary.extend(["\n", word]);
    }
    let tokenizer = Tokenizer::new(vocabulary);
    let embeddings =
        Embeddings::quantise(&table, inverse_frequencies(&tokenizer, texts), Precision::Int8);
    (tokenizer, embeddings)
}
