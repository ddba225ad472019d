//! The LSTM recurrence. Gates are ordered input, forget, cell, output.

use std::cmp::Reverse;
use std::mem;
use std::ops::Range;

use burn::tensor::Tensor;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::extension::binary;
use super::simd::{load, offsets, sigmoid, store, tanh};
use super::{Kernel, Matrix, View, add_product, ranges};

/// Runs that advance together, so that they share each pass over the weights.
const ABREAST: usize = 16;
/// What a step keeps for its backward pass, in rows of the hidden width: four gates, the old cell, and the new cell's tanh.
const KEPT: usize = 6;

/// Which way an LSTM reads, and from what state.
pub enum Pass<'a> {
    /// First row to last, from zeros.
    Forward,
    /// Last row to first, from zeros.
    Backward,
    /// One run, first row to last, from this `h` and `c`, which are left as the run ends.
    Resume(&'a mut [f32]),
}

/// One direction of an LSTM over already projected gates. Returns each row's `h`.
pub fn lstm(gates: Tensor<2>, recurrent: Tensor<2>, runs: &[usize], pass: Pass) -> Tensor<2> {
    let (reverse, state) = match pass {
        Pass::Forward => (false, None),
        Pass::Backward => (true, None),
        Pass::Resume(state) => (false, Some(state)),
    };
    let mut runs: Vec<_> = ranges(runs).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    binary(gates, recurrent, Lstm { schedule: Schedule { runs, reverse }, state })
}

#[derive(Clone)]
struct Schedule {
    /// Longest first, so that those still going are always the first few of a group.
    runs: Vec<Range<usize>>,
    reverse: bool,
}

impl Schedule {
    /// The row that each unfinished run of a group reads at this step.
    fn rows(&self, group: &[Range<usize>], step: usize) -> impl Iterator<Item = usize> {
        let unfinished = group.iter().take_while(move |run| step < run.len());
        unfinished.map(move |run| if self.reverse { run.end - 1 - step } else { run.start + step })
    }
}

struct Lstm<'a> {
    schedule: Schedule,
    state: Option<&'a mut [f32]>,
}

impl Lstm<'_> {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        [gates, recurrent]: [View; 2],
        mut kept: Option<&mut Matrix>,
    ) -> Matrix {
        let width = recurrent.rows();
        let mut output = Matrix::zeros(gates.rows(), width);
        let mut sums = Vec::new();
        for group in self.schedule.runs.chunks(ABREAST) {
            let [mut hidden, mut cell, mut next_cell] =
                [(); 3].map(|()| Matrix::zeros(group.len(), width));
            if let Some(state) = &self.state {
                hidden.values.copy_from_slice(&state[..width]);
                cell.values.copy_from_slice(&state[width..]);
            }
            for step in 0..group[0].len() {
                sums.clear();
                self.schedule
                    .rows(group, step)
                    .for_each(|row| sums.extend_from_slice(gates.row(row)));
                if step > 0 || self.state.is_some() {
                    let unfinished = sums.len() / gates.columns;
                    add_product(&mut sums, hidden.view().slice(0..unfinished), recurrent);
                }
                for (run, row) in self.schedule.rows(group, step).enumerate() {
                    let sums = &sums[run * gates.columns..][..gates.columns];
                    let kept = kept.as_deref_mut().map(|kept| kept.row_mut(row));
                    advance(
                        simd,
                        sums,
                        cell.row(run),
                        next_cell.row_mut(run),
                        hidden.row_mut(run),
                        kept,
                    );
                    output.row_mut(row).copy_from_slice(hidden.row(run));
                }
                mem::swap(&mut cell, &mut next_cell);
            }
            if let Some(state) = &mut self.state {
                state[..width].copy_from_slice(&hidden.values);
                state[width..].copy_from_slice(&cell.values);
            }
        }
        output
    }
}

#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    sums: &[f32],
    old_cell: &[f32],
    new_cell: &mut [f32],
    hidden: &mut [f32],
    mut kept: Option<&mut [f32]>,
) {
    let width = hidden.len();
    for at in offsets::<S>(width) {
        let input = sigmoid(simd, load(simd, sums, at));
        let forget = sigmoid(simd, load(simd, sums, width + at));
        let candidate = tanh(simd, load(simd, sums, 2 * width + at));
        let output = sigmoid(simd, load(simd, sums, 3 * width + at));
        let old = load(simd, old_cell, at);
        let cell = forget.mul_add(old, input * candidate);
        let squashed = tanh(simd, cell);
        store::<S>(cell, new_cell, at);
        store::<S>(output * squashed, hidden, at);
        if cfg!(feature = "autodiff")
            && let Some(kept) = &mut kept
        {
            let parts: [_; KEPT] = [input, forget, candidate, output, old, squashed];
            for (part, vector) in parts.into_iter().enumerate() {
                store::<S>(vector, kept, part * width + at);
            }
        }
    }
}

impl Kernel<2> for Lstm<'_> {
    fn forward(&mut self, inputs: [View; 2]) -> Matrix {
        dispatch!(Level::new(), simd => self.run(simd, inputs, None))
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs @ [gates, recurrent]: [View; 2]) -> (Matrix, super::Backward<2>) {
        assert!(self.state.is_none(), "training reads whole runs");
        let mut kept = Matrix::zeros(gates.rows(), KEPT * recurrent.rows());
        let output = dispatch!(Level::new(), simd => self.run(simd, inputs, Some(&mut kept)));
        let schedule = self.schedule.clone();
        let backward: super::Backward<2> = Box::new(move |[_, recurrent], output, gradient, _| {
            dispatch!(Level::new(), simd => backward::run(simd, &schedule, kept.view(), recurrent, output, gradient)).map(Some)
        });
        (output, backward)
    }
}

#[cfg(feature = "autodiff")]
mod backward {
    use super::*;
    use crate::ops::product::transposed_product;

    /// The gradients of the gates and of the recurrent weights.
    #[inline(always)]
    pub fn run<S: Simd>(
        simd: S,
        schedule: &Schedule,
        kept: View,
        recurrent: View,
        output: View,
        gradient: View,
    ) -> [Matrix; 2] {
        let width = recurrent.rows();
        let transposed = recurrent.transposed();
        let mut for_gates = Matrix::zeros(output.rows(), recurrent.columns);
        let mut hidden_before = Matrix::zeros(output.rows(), width);
        let mut sums = Vec::new();
        for group in schedule.runs.chunks(ABREAST) {
            let [mut for_hidden, mut for_cell, mut for_old_cell] =
                [(); 3].map(|()| Matrix::zeros(group.len(), width));
            for step in (0..group[0].len()).rev() {
                sums.clear();
                for (run, row) in schedule.rows(group, step).enumerate() {
                    let pulls = [gradient.row(row), for_hidden.row(run), for_cell.row(run)];
                    retreat(
                        simd,
                        kept.row(row),
                        pulls,
                        for_gates.row_mut(row),
                        for_old_cell.row_mut(run),
                    );
                    sums.extend_from_slice(for_gates.row(row));
                    if step > 0 {
                        let before = if schedule.reverse { row + 1 } else { row - 1 };
                        hidden_before.row_mut(row).copy_from_slice(output.row(before));
                    }
                }
                mem::swap(&mut for_cell, &mut for_old_cell);
                if step > 0 {
                    let sums = View { values: &sums, columns: recurrent.columns };
                    let for_hidden = &mut for_hidden.values[..sums.rows() * width];
                    for_hidden.fill(0.0);
                    add_product(for_hidden, sums, transposed.view());
                }
            }
        }
        let for_recurrent = transposed_product(hidden_before.view(), for_gates.view());
        [for_gates, for_recurrent]
    }

    #[inline(always)]
    fn retreat<S: Simd>(
        simd: S,
        kept: &[f32],
        [from_output, from_hidden, from_cell]: [&[f32]; 3],
        for_gates: &mut [f32],
        for_old_cell: &mut [f32],
    ) {
        let width = for_old_cell.len();
        let one = S::f32s::splat(simd, 1.0);
        for at in offsets::<S>(width) {
            let mut parts = [one; KEPT];
            for (part, vector) in parts.iter_mut().enumerate() {
                *vector = load(simd, kept, part * width + at);
            }
            let [input, forget, candidate, output, old, squashed] = parts;
            let hidden = load(simd, from_output, at) + load(simd, from_hidden, at);
            let cell =
                (hidden * output).mul_add(one - squashed * squashed, load(simd, from_cell, at));
            store::<S>(cell * candidate * input * (one - input), for_gates, at);
            store::<S>(cell * old * forget * (one - forget), for_gates, width + at);
            store::<S>(cell * input * (one - candidate * candidate), for_gates, 2 * width + at);
            store::<S>(hidden * squashed * output * (one - output), for_gates, 3 * width + at);
            store::<S>(cell * forget, for_old_cell, at);
        }
    }
}
