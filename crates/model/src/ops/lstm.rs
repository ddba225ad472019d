//! The LSTM recurrence. Gates are ordered input, forget, cell, output.

#[cfg(feature = "autodiff")]
mod backward;

use std::cmp::Reverse;
use std::mem;
use std::ops::Range;

use burn::tensor::Tensor;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::extension::binary;
use super::simd::{Activations, load, offsets, store};
use super::{Kernel, Matrix, View, add_product, ranges};

/// Runs that advance together, so that they share each pass over the weights.
const ABREAST: usize = 16;
/// What a step keeps for its backward pass, in rows of the hidden width: four gates and the old cell.
const KEPT: usize = 5;

/// Which way an LSTM reads, and from what state.
pub enum Pass<'a> {
    /// First row to last, from zeros.
    Forward,
    /// Last row to first, from zeros.
    Backward,
    /// One run, first row to last, from where an earlier pass ended.
    Resume(Resume<'a>),
}

/// Lets a forward LSTM go on from one call to the next.
pub struct Resume<'a> {
    /// `h` and `c` at the start and after each row so far. Each new row adds its own.
    pub states: &'a mut Matrix,
    /// For each new row, whether it takes the place of the row before it.
    pub replaces: &'a [bool],
}

impl Resume<'_> {
    fn restore(&mut self, step: usize, hidden: &mut [f32], cell: &mut [f32]) {
        let rows = self.states.view().rows() - usize::from(self.replaces[step]);
        self.states.values.truncate(rows * self.states.columns);
        let (last_hidden, last_cell) = self.states.row(rows - 1).split_at(hidden.len());
        hidden.copy_from_slice(last_hidden);
        cell.copy_from_slice(last_cell);
    }
}

/// One direction of an LSTM over already projected gates. Returns each row's `h`.
pub fn lstm(gates: Tensor<2>, recurrent: Tensor<2>, runs: &[usize], pass: Pass) -> Tensor<2> {
    let (reverse, resume) = match pass {
        Pass::Forward => (false, None),
        Pass::Backward => (true, None),
        Pass::Resume(resume) => (false, Some(resume)),
    };
    let mut runs: Vec<_> = ranges(runs).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    binary(gates, recurrent, Lstm { schedule: Schedule { runs, reverse }, resume })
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
    resume: Option<Resume<'a>>,
}

impl Lstm<'_> {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        [gates, recurrent]: [View; 2],
        mut kept: Option<&mut Matrix>,
    ) -> Matrix {
        let (width, activations) = (recurrent.rows(), Activations::new(simd));
        let mut output = Matrix::zeros(gates.rows(), width);
        let abreast = self.schedule.runs.len().min(ABREAST);
        let mut scratch = vec![0.0; abreast * (gates.columns + 3 * width)];
        let (sums, scratch) = scratch.split_at_mut(abreast * gates.columns);
        let (hidden, scratch) = scratch.split_at_mut(abreast * width);
        let (mut cell, mut next_cell) = scratch.split_at_mut(abreast * width);
        for group in self.schedule.runs.chunks(ABREAST) {
            cell.fill(0.0);
            for step in 0..group[0].len() {
                if let Some(resume) = &mut self.resume {
                    resume.restore(step, hidden, cell);
                }
                let mut unfinished = 0;
                for (row, sums) in
                    self.schedule.rows(group, step).zip(sums.chunks_exact_mut(gates.columns))
                {
                    sums.copy_from_slice(gates.row(row));
                    unfinished += 1;
                }
                if step > 0 || self.resume.is_some() {
                    let hidden = View { values: &hidden[..unfinished * width], columns: width };
                    add_product(&mut sums[..unfinished * gates.columns], hidden, recurrent);
                }
                for (run, row) in self.schedule.rows(group, step).enumerate() {
                    let (sums, own) = (
                        &sums[run * gates.columns..][..gates.columns],
                        run * width..(run + 1) * width,
                    );
                    let new = [
                        &mut next_cell[own.clone()],
                        &mut hidden[own.clone()],
                        output.row_mut(row),
                    ];
                    let kept = kept.as_deref_mut().map(|kept| kept.row_mut(row));
                    advance(simd, &activations, sums, &cell[own], new, kept);
                }
                mem::swap(&mut cell, &mut next_cell);
                if let Some(Resume { states, .. }) = &mut self.resume {
                    states.values.extend_from_slice(hidden);
                    states.values.extend_from_slice(cell);
                }
            }
        }
        output
    }
}

#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    activations: &Activations<S>,
    sums: &[f32],
    old_cell: &[f32],
    [new_cell, hidden, row]: [&mut [f32]; 3],
    mut kept: Option<&mut [f32]>,
) {
    let width = hidden.len();
    for at in offsets::<S>(width) {
        let input = activations.sigmoid(load(simd, sums, at));
        let forget = activations.sigmoid(load(simd, sums, width + at));
        let candidate = activations.tanh(load(simd, sums, 2 * width + at));
        let output = activations.sigmoid(load(simd, sums, 3 * width + at));
        let old = load(simd, old_cell, at);
        store::<S>(forget.mul_add(old, input * candidate), new_cell, at);
        store::<S>(output, hidden, at);
        if cfg!(feature = "autodiff")
            && let Some(kept) = &mut kept
        {
            let parts: [_; KEPT] = [input, forget, candidate, output, old];
            for (part, vector) in parts.into_iter().enumerate() {
                store::<S>(vector, kept, part * width + at);
            }
        }
    }
    // A pass of its own halves the chain of results that each instruction waits for.
    for at in offsets::<S>(width) {
        store::<S>(load(simd, hidden, at) * activations.tanh(load(simd, new_cell, at)), row, at);
    }
    hidden.copy_from_slice(row);
}

impl Kernel<2> for Lstm<'_> {
    fn forward(&mut self, inputs: [View; 2]) -> Matrix {
        dispatch!(Level::new(), simd => self.run(simd, inputs, None))
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs @ [gates, recurrent]: [View; 2]) -> (Matrix, super::Backward<2>) {
        assert!(self.resume.is_none(), "training reads whole runs");
        let mut kept = Matrix::zeros(gates.rows(), KEPT * recurrent.rows());
        let output = dispatch!(Level::new(), simd => self.run(simd, inputs, Some(&mut kept)));
        let schedule = self.schedule.clone();
        let backward: super::Backward<2> = Box::new(move |[_, recurrent], output, gradient, _| {
            dispatch!(Level::new(), simd => backward::run(simd, &schedule, kept.view(), recurrent, output, gradient)).map(Some)
        });
        (output, backward)
    }
}
