//! Many chats through the network at once, for training.

use burn::tensor::Tensor;
use foldhash::HashMap;

use crate::context::{Context, MomentFeatures};
use crate::embeddings::Embeddings;
use crate::han::{Han, Prediction, Read};
use crate::message::Message;
use crate::ops::{self, Matrix, Pass};
use crate::sketch::Sketch;

/// Every output of the network for a batch, as logits.
pub struct Outputs {
    /// A row per moment, with [`Config::outputs`](crate::Config::outputs) columns.
    pub scores: Tensor<2>,
    /// The attention on each turn of each moment.
    pub attention: Option<Tensor<2>>,
    /// Whether each turn of each moment is a cause.
    pub cause: Option<Tensor<2>>,
    /// The attention on each token.
    pub word_attention: Option<Tensor<2>>,
    /// Whether each token is part of what was meant, and not padding.
    pub content: Option<Tensor<2>>,
    /// A row per sentence, with a column per signal.
    pub signals: Option<Tensor<2>>,
    /// A vector per message.
    pub meanings: Option<Tensor<2>>,
}

/// The vectors that training may drop parts of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    /// A row per message.
    Messages,
    /// A row per moment.
    Moments,
}

/// Chats laid end to end, with the moments at which to score them.
#[derive(Default)]
pub struct Batch<'a> {
    messages: Vec<&'a Message>,
    /// For each message: whether it begins a chat, and whether the chat is scored after it.
    begins_chat: Vec<bool>,
    is_scored: Vec<bool>,
    distinct_tokens: Vec<u32>,
    row_of_token: HashMap<u32, usize>,
    /// Each token's place among the distinct ones, which are projected only once.
    token_rows: Vec<usize>,
    /// The turns of every moment, each given as the last of its messages.
    moment_rows: Vec<usize>,
    moment_lengths: Vec<usize>,
}

impl<'a> Batch<'a> {
    /// Adds a chat, to be scored after the messages at `moments`, which are in rising order.
    pub fn push(&mut self, messages: &'a [Message], moments: &[usize]) {
        let mut turns = Vec::new();
        for (index, message) in messages.iter().enumerate() {
            for &token in &message.ids {
                let row = self.row_of_token.entry(token).or_insert_with(|| {
                    self.distinct_tokens.push(token);
                    self.distinct_tokens.len() - 1
                });
                self.token_rows.push(*row);
            }
            if message.is_reply {
                turns.pop();
            }
            turns.push(self.messages.len());
            let is_scored = moments.binary_search(&index).is_ok();
            if is_scored {
                self.moment_rows.extend(&turns);
                self.moment_lengths.push(turns.len());
            }
            self.messages.push(message);
            self.begins_chat.push(index == 0);
            self.is_scored.push(is_scored);
        }
    }

    /// The tokens whose vectors the network needs, in the order that it needs them.
    pub fn distinct_tokens(&self) -> &[u32] {
        &self.distinct_tokens
    }

    /// Runs a network, given a vector for each distinct token.
    ///
    /// Repetition features come from `embeddings`.
    pub fn forward(
        &self,
        han: &Han,
        embedded: Tensor<2>,
        embeddings: &Embeddings,
        dropout: &mut dyn FnMut(Tensor<2>, Vectors) -> Tensor<2>,
    ) -> Outputs {
        let device = embedded.device();
        let tokens = han.words.project(embedded).map(|rows| ops::gather(rows, &self.token_rows));
        let read = han.read(tokens, &self.messages);
        let mut turns = dropout(read.vectors.clone(), Vectors::Messages);
        if han.messages.is_some() {
            turns = self.pair_with_replies(turns);
        }
        let mut features = MomentFeatures::default();
        if han.look_ahead.is_some() {
            let look_back = self.features(&read.clone().into_values(), embeddings, &mut features);
            turns = ops::join(turns, look_back.into_tensor(&device));
        }
        let turns = han.turns.project(turns).map(|rows| ops::gather(rows, &self.moment_rows));
        let turns = han.turns.look_back(turns, &self.moment_lengths, Pass::Forward);
        let Prediction { scores, attention, cause } =
            han.predict(turns, features, &self.moment_lengths, &mut |rows| {
                dropout(rows, Vectors::Moments)
            });
        let Read { word_logits, content, signals, meanings, .. } = read;
        Outputs {
            scores,
            attention,
            cause,
            word_attention: word_logits,
            content,
            signals,
            meanings,
        }
    }

    /// For each message, its turn as it then stood: the customer's vector, and the reply's or zeros.
    fn pair_with_replies(&self, vectors: Tensor<2>) -> Tensor<2> {
        let (mut customers, mut replies) = (Vec::new(), Vec::new());
        for (row, message) in self.messages.iter().enumerate() {
            customers.push(customers.last().copied().filter(|_| message.is_reply).unwrap_or(row));
            replies.push(message.is_reply.then_some(row));
        }
        ops::join(ops::gather(vectors.clone(), &customers), ops::gather(vectors, &replies))
    }

    /// Returns each message's look-back features, and appends those of each moment.
    fn features(
        &self,
        read: &Read<Matrix>,
        embeddings: &Embeddings,
        moments: &mut MomentFeatures,
    ) -> Matrix {
        let mut context = Context::default();
        let mut look_back = Vec::new();
        for (row, heard) in read.heard(&self.messages).into_iter().enumerate() {
            let message = self.messages[row];
            if self.begins_chat[row] {
                context = Context::default();
            }
            context.push(Sketch::new(embeddings, message, heard), message.is_reply);
            let start = look_back.len();
            context.write_look_back(&mut look_back);
            if self.is_scored[row] {
                context.write_moment(&look_back[start..], moments);
            }
        }
        Matrix::with_rows(self.messages.len(), look_back)
    }
}
