//! One level of the hierarchy: encode a sequence, then reduce it to a vector.
//!
//! The work is split by what a later row can change. [`Level::project`] depends on a row alone, and
//! [`Level::look_back`] on the rows before it, so both can be cached. Only [`Level::reduce`] is run again.

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use crate::config::{Config, Reduction};
use crate::ops::{self, Matrix, Pass};

pub fn parameter(rows: usize, columns: usize, device: &Device) -> Param<Tensor<2>> {
    Param::from_tensor(Matrix::zeros(rows, columns).into_tensor(device))
}

#[derive(Module, Debug)]
pub struct Dense {
    pub weight: Param<Tensor<2>>,
    pub bias: Param<Tensor<2>>,
}

impl Dense {
    pub fn new(inputs: usize, outputs: usize, device: &Device) -> Self {
        Self { weight: parameter(inputs, outputs, device), bias: parameter(1, outputs, device) }
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        ops::affine(input, self.weight.val(), self.bias.val())
    }
}

#[derive(Module, Debug)]
pub struct Direction {
    pub gates: Dense,
    pub recurrent: Param<Tensor<2>>,
}

#[derive(Module, Debug)]
pub struct Encoder {
    pub forward: Direction,
    pub backward: Direction,
}

/// Scores a row from its forward and backward states, whose weights are kept apart.
#[derive(Module, Debug)]
pub struct Attention {
    pub forward: Dense,
    pub backward: Param<Tensor<2>>,
    pub context: Option<Param<Tensor<2>>>,
    pub peak: Option<Param<Tensor<2>>>,
}

#[derive(Module, Debug)]
pub struct Level {
    pub encoder: Option<Encoder>,
    pub attention: Option<Attention>,
}

/// What is known of each row before its level is reduced. `T` is a tensor, or a cache of one.
#[derive(Clone, Debug, Default)]
pub struct Rows<T = Tensor<2>> {
    /// The forward gates once projected, and the forward states after looking back; without an encoder, the input.
    pub forward: T,
    /// The backward gates.
    pub backward: Option<T>,
    /// The forward states' half of the attention projection.
    pub keys: Option<T>,
}

impl<T> Rows<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Rows<U> {
        Rows {
            forward: convert(self.forward),
            backward: self.backward.map(&mut convert),
            keys: self.keys.map(convert),
        }
    }

    pub fn as_ref(&self) -> Rows<&T> {
        Rows { forward: &self.forward, backward: self.backward.as_ref(), keys: self.keys.as_ref() }
    }

    pub fn parts(&self) -> impl Iterator<Item = &T> {
        [Some(&self.forward), self.backward.as_ref(), self.keys.as_ref()].into_iter().flatten()
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [Some(&mut self.forward), self.backward.as_mut(), self.keys.as_mut()].into_iter().flatten()
    }
}

impl Rows<Matrix> {
    pub fn append(&mut self, more: &Self) {
        self.parts_mut()
            .zip(more.parts())
            .for_each(|(part, more)| part.values.extend_from_slice(&more.values));
    }

    pub fn append_row(&mut self, more: &Self, row: usize) {
        for (part, more) in self.parts_mut().zip(more.parts()) {
            part.values.extend_from_slice(more.row(row));
        }
    }

    pub fn truncate(&mut self, rows: usize) {
        self.parts_mut().for_each(|part| part.values.truncate(rows * part.columns));
    }

    /// No rows, but these columns and room for `rows` rows.
    pub fn empty_like(&self, rows: usize) -> Self {
        self.as_ref().map(|part| Matrix {
            values: Vec::with_capacity(rows * part.columns),
            columns: part.columns,
        })
    }
}

pub struct Reduced {
    /// A row per run.
    pub vectors: Tensor<2>,
    /// Each input row's encoding.
    pub states: Tensor<2>,
    /// Each input row's attention logit.
    pub logits: Option<Tensor<2>>,
}

impl Level {
    pub fn new(config: &Config, inputs: usize, device: &Device) -> Self {
        let hidden = config.hidden_dim;
        let direction = || Direction {
            gates: Dense::new(inputs, 4 * hidden, device),
            recurrent: parameter(hidden, 4 * hidden, device),
        };
        let attention = || {
            let keys = config.attention_keys();
            Attention {
                forward: Dense::new(hidden, keys, device),
                backward: parameter(hidden, keys, device),
                context: (config.reduction == Reduction::ContextAttention)
                    .then(|| parameter(keys, 1, device)),
                peak: (config.reduction == Reduction::PeakAttention)
                    .then(|| parameter(2 * hidden, 1, device)),
            }
        };
        Self {
            encoder: (config.reduction != Reduction::Mean)
                .then(|| Encoder { forward: direction(), backward: direction() }),
            attention: config.has_attention().then(attention),
        }
    }

    pub fn project(&self, input: Tensor<2>) -> Rows {
        let Some(encoder) = &self.encoder else {
            return Rows { forward: input, backward: None, keys: None };
        };
        let forward = encoder.forward.gates.forward(input.clone());
        Rows { forward, backward: Some(encoder.backward.gates.forward(input)), keys: None }
    }

    pub fn look_back(&self, projected: Rows, runs: &[usize], pass: Pass) -> Rows {
        let Some(encoder) = &self.encoder else { return projected };
        let forward = ops::lstm(projected.forward, encoder.forward.recurrent.val(), runs, pass);
        let keys =
            self.attention.as_ref().map(|attention| attention.forward.forward(forward.clone()));
        Rows { forward, backward: projected.backward, keys }
    }

    pub fn reduce(&self, rows: Rows, runs: &[usize]) -> Reduced {
        let (Some(encoder), Some(gates)) = (&self.encoder, rows.backward) else {
            let equal = Matrix::zeros(runs.iter().sum(), 1).into_tensor(&rows.forward.device());
            return Reduced {
                vectors: ops::pool(rows.forward.clone(), equal, runs),
                states: rows.forward,
                logits: None,
            };
        };
        let backward = ops::lstm(gates, encoder.backward.recurrent.val(), runs, Pass::Backward);
        let states = ops::join(rows.forward.clone(), backward.clone());
        let (Some(attention), Some(mut keys)) = (&self.attention, rows.keys) else {
            let (firsts, lasts): (Vec<_>, Vec<_>) =
                ops::ranges(runs).map(|run| (run.start, run.end - 1)).unzip();
            let vectors =
                ops::join(ops::gather(rows.forward, &lasts), ops::gather(backward, &firsts));
            return Reduced { vectors, states, logits: None };
        };
        if let Some(weight) = &attention.peak {
            keys = ops::affine(ops::peak(states.clone(), runs), weight.val(), keys);
        }
        let mut logits = ops::affine_tanh(backward, attention.backward.val(), keys);
        if let Some(context) = &attention.context {
            logits = ops::product(logits, context.val());
        }
        Reduced {
            vectors: ops::pool(states.clone(), logits.clone(), runs),
            states,
            logits: Some(logits),
        }
    }
}
