//! The network after embedding: encode and attend over words, again over turns, then predict.

use burn::module::{Module, ModuleMapper, Param};
use burn::tensor::{Device, Tensor};
use turnlight_chat::Signal;

use crate::config::{Config, MEANING_DIM, Reduction};
use crate::context::{MomentFeatures, look_ahead_features, look_back_features};
use crate::level::{Dense, Level, Reduced, Rows, parameter};
use crate::message::Message;
use crate::ops::{self, Matrix, Pass, ranges};
use crate::sketch::Heard;

/// The hierarchical attention network. In a document, sentences stand for turns.
#[derive(Module, Debug)]
pub struct Han {
    pub(crate) words: Level,
    /// Only in a two-sided network.
    pub(crate) messages: Option<MessageHeads>,
    pub(crate) turns: Level,
    /// Feeds similarity to later turns into the backward LSTM only, so that the forward one stays cached.
    pub(crate) look_ahead: Option<Param<Tensor<2>>>,
    pub(crate) hidden: Option<Dense>,
    pub(crate) output: Dense,
    pub(crate) cause: Option<Dense>,
}

#[derive(Module, Debug)]
pub struct MessageHeads {
    signals: Dense,
    content: Dense,
    meaning: Dense,
}

/// What the word level makes of some messages. `T` is a tensor, or its values.
#[derive(Clone)]
pub struct Read<T = Tensor<2>> {
    /// A row per message.
    pub vectors: T,
    /// An attention logit per token.
    pub word_logits: Option<T>,
    /// A logit per token: whether it is what the customer meant to say, and not a signature or the like.
    pub content: Option<T>,
    /// A row per sentence, with a logit per signal.
    pub signals: Option<T>,
    /// A row per message.
    pub meanings: Option<T>,
}

impl Read {
    pub fn into_values(self) -> Read<Matrix> {
        Read {
            vectors: Matrix::from_tensor(self.vectors),
            word_logits: self.word_logits.map(Matrix::from_tensor),
            content: self.content.map(Matrix::from_tensor),
            signals: self.signals.map(Matrix::from_tensor),
            meanings: self.meanings.map(Matrix::from_tensor),
        }
    }
}

impl Read<Matrix> {
    /// Each message's own part of a two-sided network's outputs.
    pub fn heard<'a>(&'a self, messages: &[&Message]) -> Vec<Option<Heard<'a>>> {
        let (mut token, mut sentence) = (0, 0);
        let heard = |(row, message): (usize, &&Message)| {
            let tokens = token..token + message.ids.len();
            let sentences = sentence..sentence + message.sentences.len();
            (token, sentence) = (tokens.end, sentences.end);
            Some(Heard {
                content: &self.content.as_ref()?.values[tokens],
                signals: self.signals.as_ref()?.view().slice(sentences),
                meaning: self.meanings.as_ref()?.row(row),
            })
        };
        messages.iter().enumerate().map(heard).collect()
    }
}

/// What the turn level makes of some moments. A moment is a chat as it stood after one of its messages.
pub struct Prediction {
    /// A row per moment, with [`Config::outputs`] logits.
    pub scores: Tensor<2>,
    /// An attention logit for each turn of each moment.
    pub attention: Option<Tensor<2>>,
    /// A cause logit for each turn of each moment.
    pub cause: Option<Tensor<2>>,
}

impl Han {
    pub(crate) fn zeros(config: &Config, device: &Device) -> Self {
        let encoded = match config.reduction {
            Reduction::Mean => config.embedding_dim,
            _ => 2 * config.hidden_dim,
        };
        let turn =
            if config.two_sided { 2 * encoded } else { encoded } + look_back_features(config);
        let chat =
            if config.two_sided { 2 * encoded + look_back_features(config) } else { encoded };
        Self {
            words: Level::new(config, config.embedding_dim, device),
            messages: config.two_sided.then(|| MessageHeads {
                signals: Dense::new(encoded, Signal::ALL.len(), device),
                content: Dense::new(encoded, 1, device),
                meaning: Dense::new(encoded, MEANING_DIM, device),
            }),
            turns: Level::new(config, turn, device),
            look_ahead: (config.repetition_features)
                .then(|| parameter(look_ahead_features(config), 4 * config.hidden_dim, device)),
            hidden: config.hidden_layer.then(|| Dense::new(chat, chat, device)),
            output: Dense::new(chat, config.outputs(), device),
            cause: config.cause_head.then(|| Dense::new(encoded, 1, device)),
        }
    }

    /// Reads messages, given the projection of each of their tokens.
    ///
    /// Each sentence is encoded on its own, so that no amount of other text changes its signals.
    pub(crate) fn read(&self, tokens: Rows, messages: &[&Message]) -> Read {
        let sentences: Vec<usize> =
            messages.iter().flat_map(|message| &message.sentences).copied().collect();
        let tokens = self.words.look_back(tokens, &sentences, Pass::Forward);
        let Reduced { vectors, states, logits } = self.words.reduce(tokens, &sentences);
        let (Some(heads), Some(word_logits)) = (&self.messages, &logits) else {
            return Read {
                vectors,
                word_logits: logits,
                content: None,
                signals: None,
                meanings: None,
            };
        };
        let signals = heads.signals.forward(vectors.clone());
        let content = Some(heads.content.forward(states.clone()));
        let mut vectors = vectors;
        if sentences.len() > messages.len() {
            let lengths: Vec<usize> = messages.iter().map(|message| message.ids.len()).collect();
            vectors = ops::pool(states, word_logits.clone(), &lengths);
        }
        let meanings = heads.meaning.forward(vectors.clone());
        Read {
            vectors,
            word_logits: logits,
            content,
            signals: Some(signals),
            meanings: Some(meanings),
        }
    }

    /// Scores moments, given the turns of each after looking back. `dropout` is applied to each one's vector.
    pub(crate) fn predict(
        &self,
        mut turns: Rows,
        features: MomentFeatures,
        moment_lengths: &[usize],
        dropout: &mut dyn FnMut(Tensor<2>) -> Tensor<2>,
    ) -> Prediction {
        if let (Some(weight), Some(gates)) = (&self.look_ahead, &mut turns.backward) {
            let look_ahead = Matrix::with_rows(moment_lengths.iter().sum(), features.look_ahead);
            *gates =
                ops::affine(look_ahead.into_tensor(&gates.device()), weight.val(), gates.clone());
        }
        let Reduced { mut vectors, states, logits } = self.turns.reduce(turns, moment_lengths);
        if self.messages.is_some() {
            // However many turns share the attention, the newest is heard.
            let lasts: Vec<usize> = ranges(moment_lengths).map(|turns| turns.end - 1).collect();
            vectors = ops::join(vectors, ops::gather(states.clone(), &lasts));
        }
        vectors = dropout(vectors);
        if self.messages.is_some() {
            // And its signals reach the risk directly, so that they count the same in any chat.
            let latest = Matrix::with_rows(moment_lengths.len(), features.latest);
            vectors = ops::join(vectors, latest.into_tensor(&states.device()));
        }
        if let Some(hidden) = &self.hidden {
            vectors = ops::affine_tanh(vectors, hidden.weight.val(), hidden.bias.val());
        }
        Prediction {
            scores: self.output.forward(vectors),
            attention: logits,
            cause: self.cause.as_ref().map(|head| head.forward(states)),
        }
    }

    /// Lets `change` read or replace each weight matrix, by its name in the model file.
    pub fn map_weights(self, mut change: impl FnMut(&str, &mut Matrix)) -> Self {
        self.map(&mut Named { path: Vec::new(), change: &mut change })
    }
}

struct Named<'a> {
    path: Vec<String>,
    change: &'a mut dyn FnMut(&str, &mut Matrix),
}

impl ModuleMapper for Named<'_> {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn map_float<const D: usize>(&mut self, parameter: Param<Tensor<D>>) -> Param<Tensor<D>> {
        // Every parameter is a matrix; the round trip only tells the compiler so.
        parameter.map(|tensor| {
            let device = tensor.device();
            let mut weights = Matrix::from_tensor(Tensor::from_dispatch(tensor.into_dispatch()));
            (self.change)(&self.path.join("."), &mut weights);
            Tensor::from_dispatch(weights.into_tensor(&device).into_dispatch())
        })
    }
}
