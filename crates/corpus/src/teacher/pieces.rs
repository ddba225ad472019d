//! The teacher's word pieces and their log-probabilities.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// Begins each piece that begins a word.
pub const WORD_START: char = '▁';
const SENTENCE_START: u32 = 0;
const SENTENCE_END: u32 = 2;
const UNKNOWN: u32 = 3;
const UNKNOWN_SCORE: f32 = -30.0;
const LONGEST_PIECE: usize = 16;

pub struct Pieces {
    /// Each piece and its log-probability, in the order of their ids.
    pub all: Vec<(String, f32)>,
    ids: HashMap<String, u32>,
}

impl Pieces {
    pub fn from_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Tokenizer {
            model: Unigram,
        }
        #[derive(Deserialize)]
        struct Unigram {
            vocab: Vec<(String, f32)>,
        }
        let all = serde_json::from_slice::<Tokenizer>(json)?.model.vocab;
        let ids = (0..).zip(&all).map(|(id, (piece, _))| (piece.clone(), id)).collect();
        Ok(Self { all, ids })
    }

    /// A text as the transformer takes it, in at most `most` pieces.
    pub fn of_sentence(&self, text: &str, most: usize) -> Vec<u32> {
        let text: String = text.nfkc().collect();
        let pieces = text.split_whitespace().flat_map(|word| self.of_word(word)).take(most - 2);
        [SENTENCE_START].into_iter().chain(pieces).chain([SENTENCE_END]).collect()
    }

    /// The likeliest way to spell a word.
    pub fn of_word(&self, word: &str) -> Vec<u32> {
        let word = format!("{WORD_START}{word}");
        let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        // For the word up to each edge: the best score, and where its last piece begins and which that is.
        let mut best = vec![(0.0, 0, UNKNOWN)];
        for end in 1..edges.len() {
            let mut choice = (best[end - 1].0 + UNKNOWN_SCORE, end - 1, UNKNOWN);
            for start in end.saturating_sub(LONGEST_PIECE)..end {
                let Some(&id) = self.ids.get(&word[edges[start]..edges[end]]) else { continue };
                let score = best[start].0 + self.all[id as usize].1;
                if score > choice.0 {
                    choice = (score, start, id);
                }
            }
            best.push(choice);
        }
        let (mut pieces, mut end) = (Vec::new(), best.len() - 1);
        while end > 0 {
            let (_, start, id) = best[end];
            pieces.insert(0, id);
            end = start;
        }
        pieces
    }
}
