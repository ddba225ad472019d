use foldhash::HashMap;

use crate::embeddings::Embeddings;
use crate::ops::Matrix;
use crate::repetition::{LOOK_AHEAD_FEATURES, LOOK_BACK_FEATURES, Repetition};

/// Chats laid end to end for [`Han::forward`](crate::Han::forward), with the prefixes to score.
pub struct Batch<'a> {
    repetition_from: Option<&'a Embeddings>,
    distinct_tokens: Vec<u32>,
    row_of_token: HashMap<u32, usize>,
    /// Each token's place among the distinct ones, which are projected only once.
    pub(crate) token_rows: Vec<usize>,
    pub(crate) turn_lengths: Vec<usize>,
    pub(crate) chat_lengths: Vec<usize>,
    /// The turns of every prefix, as places among all turns.
    pub(crate) prefix_rows: Vec<usize>,
    pub(crate) prefix_lengths: Vec<usize>,
    pub(crate) look_back: Matrix,
    pub(crate) look_ahead: Matrix,
}

impl<'a> Batch<'a> {
    /// An empty batch. A network with repetition features needs the embeddings to compute them from.
    pub fn new(repetition_from: Option<&'a Embeddings>) -> Self {
        Self {
            repetition_from,
            distinct_tokens: Vec::new(),
            row_of_token: HashMap::default(),
            token_rows: Vec::new(),
            turn_lengths: Vec::new(),
            chat_lengths: Vec::new(),
            prefix_rows: Vec::new(),
            prefix_lengths: Vec::new(),
            look_back: Matrix::zeros(0, LOOK_BACK_FEATURES),
            look_ahead: Matrix::zeros(0, LOOK_AHEAD_FEATURES),
        }
    }

    /// Adds a chat, given the tokens of each turn, to be scored after each of `prefixes` turns, in rising order.
    pub fn push(&mut self, turns: &[Vec<u32>], prefixes: &[usize]) {
        let first_turn = self.turn_lengths.len();
        let mut repetition = Repetition::default();
        for (count, tokens) in (1..).zip(turns) {
            for &token in tokens {
                let row = self.row_of_token.entry(token).or_insert_with(|| {
                    self.distinct_tokens.push(token);
                    self.distinct_tokens.len() - 1
                });
                self.token_rows.push(*row);
            }
            self.turn_lengths.push(tokens.len());
            if let Some(embeddings) = self.repetition_from {
                self.look_back.values.extend(repetition.push(embeddings, tokens).features);
            }
            if prefixes.binary_search(&count).is_ok() {
                self.prefix_rows.extend(first_turn..first_turn + count);
                self.prefix_lengths.push(count);
                repetition.look_ahead(&mut self.look_ahead.values);
            }
        }
        self.chat_lengths.push(turns.len());
    }

    /// The tokens whose vectors the network needs, in the order that it needs them.
    pub fn distinct_tokens(&self) -> &[u32] {
        &self.distinct_tokens
    }
}
