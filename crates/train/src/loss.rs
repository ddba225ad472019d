//! The loss is a sum of terms, each of which asks one thing of a few of the network's outputs.
//!
//! A batch has tens of thousands of small, uneven terms. Their gradients are worked out here on
//! plain numbers, and Burn carries them back through the network.

use std::ops::{Index, Range};
use std::sync::Arc;

use burn::tensor::Tensor;
use turnlight_model::{Matrix, Outputs, sigmoid};
use turnlight_switches::softmax;

/// One of the network's [`Outputs`].
#[derive(Clone, Copy, Debug)]
pub enum Head {
    Scores,
    Attention,
    Cause,
    WordAttention,
    Content,
    Signals,
    Meanings,
}

const HEADS: usize = 7;

fn by_head(outputs: &Outputs) -> [Option<&Tensor<2>>; HEADS] {
    let Outputs { scores, attention, cause, word_attention, content, signals, meanings } = outputs;
    [
        Some(scores),
        attention.as_ref(),
        cause.as_ref(),
        word_attention.as_ref(),
        content.as_ref(),
        signals.as_ref(),
        meanings.as_ref(),
    ]
}

/// The numbers of each head, row after row. Empty for a head that the network lacks.
#[derive(Clone, Debug)]
pub struct Values([Vec<f32>; HEADS]);

impl Values {
    pub fn of(outputs: &Outputs) -> Self {
        let values = |tensor: &Tensor<2>| Matrix::from_tensor(tensor.clone()).values;
        Self(by_head(outputs).map(|tensor| tensor.map(values).unwrap_or_default()))
    }
}

impl Index<Head> for Values {
    type Output = [f32];

    fn index(&self, head: Head) -> &[f32] {
        &self.0[head as usize]
    }
}

/// What a term asks of its numbers.
pub enum Ask {
    /// That one logit stand for this probability.
    Probability(f32),
    /// That the softmax of some logits be these shares, which sum to 1.
    Shares(Vec<f32>),
    /// That some numbers point the way of this unit vector.
    Direction(Arc<[f32]>),
}

impl Ask {
    fn width(&self) -> usize {
        match self {
            Self::Probability(_) => 1,
            Self::Shares(shares) => shares.len(),
            Self::Direction(direction) => direction.len(),
        }
    }

    /// Returns the loss of `values`, and adds `weight` times its gradient to `slopes`.
    fn judge(&self, values: &[f32], weight: f32, slopes: &mut [f32]) -> f32 {
        match self {
            Self::Probability(target) => {
                let logit = values[0];
                slopes[0] += weight * (sigmoid(logit) - target);
                logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p()
            }
            Self::Shares(targets) => {
                let mut cross_entropy = 0.0;
                for ((slope, share), target) in slopes.iter_mut().zip(softmax(values)).zip(targets)
                {
                    *slope += weight * (share as f32 - target);
                    cross_entropy -= target * (share as f32).max(f32::MIN_POSITIVE).ln();
                }
                cross_entropy
            }
            Self::Direction(targets) => {
                let dot = |other: &[f32]| values.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
                let length = dot(values).sqrt().max(1e-3);
                let cosine = dot(targets) / length;
                for ((slope, value), target) in slopes.iter_mut().zip(values).zip(targets.iter()) {
                    *slope += weight * (cosine * value / length - target) / length;
                }
                1.0 - cosine
            }
        }
    }
}

struct Term {
    head: Head,
    cells: Range<usize>,
    weight: f32,
    ask: Ask,
}

#[derive(Default)]
pub struct Loss(Vec<Term>);

impl Loss {
    /// Adds a term on a head's numbers, from the one at `first` on.
    pub fn add(&mut self, head: Head, first: usize, weight: f32, ask: Ask) {
        if weight > 0.0 {
            self.0.push(Term { head, cells: first..first + ask.width(), weight, ask });
        }
    }

    /// The loss, and its gradient for every number.
    pub fn evaluate(&self, values: &Values) -> (f64, Values) {
        let mut slopes = Values(values.0.each_ref().map(|head| vec![0.0; head.len()]));
        let mut total = 0.0;
        for Term { head, cells, weight, ask } in &self.0 {
            let slopes = &mut slopes.0[*head as usize][cells.clone()];
            total += f64::from(weight * ask.judge(&values[*head][cells.clone()], *weight, slopes));
        }
        (total, slopes)
    }
}

/// A number on Burn's tape whose gradient for each output is its slope.
pub fn with_gradient(outputs: &Outputs, slopes: Values) -> Tensor<1> {
    let weighted = by_head(outputs).into_iter().zip(slopes.0).filter_map(|(tensor, values)| {
        let tensor = tensor?;
        let slopes = Matrix { values, columns: tensor.dims()[1] }.into_tensor(&tensor.device());
        Some((tensor.clone() * slopes).sum())
    });
    weighted.reduce(|total, next| total + next).expect("every network has scores")
}

#[cfg(test)]
mod tests;
