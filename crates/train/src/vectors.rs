use std::collections::{BTreeSet, HashSet};
use std::io::{BufRead, Read};

use rayon::prelude::*;
use turnlight_model::{Embeddings, Matrix, Precision, Tokenizer};

use crate::error::TrainError;

/// Files of vectors list common words first, and the rest would only swell the model.
const MOST_WORDS: usize = 100_000;
const LONGEST_LINE: usize = 64 << 10;

/// A vocabulary and its vectors. The first entry stands for unknown words.
#[derive(Clone, Debug)]
pub struct WordVectors {
    /// The words and word pieces.
    pub entries: Vec<String>,
    /// A row for each.
    pub vectors: Matrix,
}

impl WordVectors {
    /// As a model holds them, with their frequencies in `texts`.
    pub fn quantise(&self, texts: &[&str], precision: Precision) -> (Tokenizer, Embeddings) {
        let tokenizer = Tokenizer::new(self.entries.join("\n"));
        let idf = inverse_frequencies(&tokenizer, texts);
        (tokenizer, Embeddings::quantise(&self.vectors, idf, precision))
    }

    /// Reads GloVe's text format: on each line a word, then its numbers. `##` marks a word piece.
    ///
    /// Words that the tokenizer could never produce are skipped, as is word2vec's header line.
    pub fn read(mut input: impl BufRead) -> Result<Self, TrainError> {
        let (mut entries, mut vectors) = (vec!["[UNK]".to_owned()], Matrix::default());
        let mut seen = HashSet::new();
        for line in 1.. {
            let broken = |problem: String| TrainError::Vectors { line, problem };
            let mut text = String::new();
            match input
                .by_ref()
                .take(LONGEST_LINE as u64)
                .read_line(&mut text)
                .map_err(|error| broken(error.to_string()))?
            {
                0 => break,
                LONGEST_LINE => {
                    return Err(broken("it is too long to be one word and its numbers".into()));
                }
                _ => {}
            }
            let mut fields = text.split_ascii_whitespace();
            let Some(word) = fields.next().map(str::to_lowercase) else { continue };
            let is_header =
                line == 1 && fields.clone().count() == 1 && word.parse::<usize>().is_ok();
            if is_header || !Tokenizer::can_produce(&word) || !seen.insert(word.clone()) {
                continue;
            }
            let number = |field: &str| {
                field.parse().ok().filter(|value: &f32| value.abs() < 1e4).ok_or_else(|| {
                    broken(format!("{field:?} is not a number that a word vector could hold"))
                })
            };
            let vector = fields.map(number).collect::<Result<Vec<f32>, _>>()?;
            if vectors.columns == 0 {
                vectors = Matrix::zeros(1, vector.len());
            }
            if vector.is_empty() || vector.len() != vectors.columns {
                return Err(broken(format!(
                    "{word:?} has {} numbers, where each word needs {}",
                    vector.len(),
                    vectors.columns.max(1)
                )));
            }
            vectors.values.extend(vector);
            entries.push(word);
            if entries.len() > MOST_WORDS {
                break;
            }
        }
        match entries.len() {
            1 => Err(TrainError::Vectors { line: 1, problem: "there are no word vectors".into() }),
            _ => Ok(Self { entries, vectors }),
        }
    }
}

pub fn inverse_frequencies(tokenizer: &Tokenizer, texts: &[&str]) -> Vec<f32> {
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
