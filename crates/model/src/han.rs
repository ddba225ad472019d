//! The network after embedding: encode and attend over words, again over turns, then predict.

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use crate::batch::Batch;
use crate::config::{Config, Preset};
use crate::level::{Dense, Level, Reduced, Rows, parameter};
use crate::ops::{self, Matrix, Pass};
use crate::repetition::{LOOK_AHEAD_FEATURES, LOOK_BACK_FEATURES};

/// The hierarchical attention network. In a document, sentences stand for turns.
#[derive(Module, Debug)]
pub struct Han {
    pub(crate) words: Level,
    pub(crate) turns: Level,
    /// Feeds similarity to later turns into the backward LSTM only, so that the forward one stays cached.
    pub(crate) look_ahead: Option<Param<Tensor<2>>>,
    pub(crate) hidden: Option<Dense>,
    pub(crate) output: Dense,
    pub(crate) cause: Option<Dense>,
}

/// The network's raw outputs for some prefixes of chats.
pub struct Prediction {
    /// A row per prefix, with [`Config::outputs`] logits.
    pub scores: Tensor<2>,
    /// An attention logit for each turn of each prefix.
    pub attention: Option<Tensor<2>>,
    /// A cause logit for each turn of each prefix.
    pub cause: Option<Tensor<2>>,
    /// An attention logit for each token of a batch.
    pub word_attention: Option<Tensor<2>>,
}

impl Han {
    /// A network of this shape whose weights are all zero.
    pub fn zeros(config: &Config, device: &Device) -> Self {
        let additions = config.preset.has_additions();
        let encoded =
            if config.preset == Preset::Ep { config.embedding_dim } else { 2 * config.hidden_dim };
        let features = if additions { LOOK_BACK_FEATURES } else { 0 };
        Self {
            words: Level::new(config, config.embedding_dim, device),
            turns: Level::new(config, encoded + features, device),
            look_ahead: additions
                .then(|| parameter(LOOK_AHEAD_FEATURES, 4 * config.hidden_dim, device)),
            hidden: config.preset.trains_embeddings().then(|| Dense::new(encoded, encoded, device)),
            output: Dense::new(encoded, config.outputs(), device),
            cause: additions.then(|| Dense::new(encoded, 1, device)),
        }
    }

    /// Scores a batch, given a vector for each of its distinct tokens.
    ///
    /// `dropout` is applied to the turn vectors and to the vector of each prefix.
    pub fn forward(
        &self,
        batch: &Batch,
        embedded: Tensor<2>,
        dropout: &mut dyn FnMut(Tensor<2>) -> Tensor<2>,
    ) -> Prediction {
        let device = embedded.device();
        let tensor = |features: &Matrix| features.clone().into_tensor(&device);
        let tokens = self.words.project(embedded).map(|rows| ops::gather(rows, &batch.token_rows));
        let words = self.encode_words(tokens, &batch.turn_lengths);
        let vectors = dropout(words.vectors);
        let turns = self.encode_turns(
            vectors,
            || tensor(&batch.look_back),
            &batch.chat_lengths,
            Pass::Forward,
        );
        let prefixes = turns.map(|rows| ops::gather(rows, &batch.prefix_rows));
        let prediction =
            self.predict(prefixes, || tensor(&batch.look_ahead), &batch.prefix_lengths, dropout);
        Prediction { word_attention: words.logits, ..prediction }
    }

    pub(crate) fn encode_words(&self, tokens: Rows, turn_lengths: &[usize]) -> Reduced {
        self.words.reduce(self.words.look_back(tokens, turn_lengths, Pass::Forward), turn_lengths)
    }

    pub(crate) fn encode_turns(
        &self,
        mut vectors: Tensor<2>,
        look_back: impl FnOnce() -> Tensor<2>,
        chat_lengths: &[usize],
        pass: Pass,
    ) -> Rows {
        if self.look_ahead.is_some() {
            vectors = ops::join(vectors, look_back());
        }
        self.turns.look_back(self.turns.project(vectors), chat_lengths, pass)
    }

    pub(crate) fn predict(
        &self,
        mut turns: Rows,
        look_ahead: impl FnOnce() -> Tensor<2>,
        prefix_lengths: &[usize],
        dropout: &mut dyn FnMut(Tensor<2>) -> Tensor<2>,
    ) -> Prediction {
        if let Some(weight) = &self.look_ahead {
            turns.backward =
                turns.backward.map(|gates| ops::affine(look_ahead(), weight.val(), gates));
        }
        let Reduced { vectors, states, logits } = self.turns.reduce(turns, prefix_lengths);
        let mut vectors = dropout(vectors);
        if let Some(hidden) = &self.hidden {
            vectors = ops::affine_tanh(vectors, hidden.weight.val(), hidden.bias.val());
        }
        Prediction {
            scores: self.output.forward(vectors),
            attention: logits,
            cause: self.cause.as_ref().map(|head| head.forward(states)),
            word_attention: None,
        }
    }
}
