//! Backpropagation through time.

use std::mem;

use fearless_simd::prelude::*;

use super::{ABREAST, KEPT, Schedule};
use crate::ops::product::transposed_product;
use crate::ops::simd::{Activations, load, offsets, store};
use crate::ops::{Matrix, View, add_product};

/// The gradients of the gates and of the recurrent weights.
#[inline(always)]
pub(super) fn run<S: Simd>(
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
    let (one, activations) = (S::f32s::splat(simd, 1.0), Activations::new(simd));
    for at in offsets::<S>(width) {
        let mut parts = [one; KEPT];
        for (part, vector) in parts.iter_mut().enumerate() {
            *vector = load(simd, kept, part * width + at);
        }
        let [input, forget, candidate, output, old] = parts;
        let squashed = activations.tanh(forget.mul_add(old, input * candidate));
        let hidden = load(simd, from_output, at) + load(simd, from_hidden, at);
        let cell = (hidden * output).mul_add(one - squashed * squashed, load(simd, from_cell, at));
        store::<S>(cell * candidate * input * (one - input), for_gates, at);
        store::<S>(cell * old * forget * (one - forget), for_gates, width + at);
        store::<S>(cell * input * (one - candidate * candidate), for_gates, 2 * width + at);
        store::<S>(hidden * squashed * output * (one - output), for_gates, 3 * width + at);
        store::<S>(cell * forget, for_old_cell, at);
    }
}
