//! Matrix products for small matrices. A general GEMM spends longer packing these than multiplying them.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::View;
use super::simd::{dot, load, store};

/// `sum += left * right`.
pub fn add_product(sum: &mut [f32], left: View, right: View) {
    assert!(left.columns == right.rows() && sum.len() == left.rows() * right.columns);
    dispatch!(Level::new(), simd => run(simd, sum, left, right));
}

/// `left' * right`, the gradient of a layer's weights.
#[cfg(feature = "autodiff")]
pub fn transposed_product(left: View, right: View) -> super::Matrix {
    /// Rows of both that stay in cache together.
    const BLOCK: usize = 96;
    if right.columns < left.columns {
        return transposed_product(right, left).view().transposed();
    }
    let mut sum = super::Matrix::zeros(left.columns, right.columns);
    for start in (0..left.rows()).step_by(BLOCK) {
        let block = start..left.rows().min(start + BLOCK);
        add_product(
            &mut sum.values,
            left.slice(block.clone()).transposed().view(),
            right.slice(block),
        );
    }
    sum
}

#[inline(always)]
fn run<S: Simd>(simd: S, sum: &mut [f32], left: View, right: View) {
    if right.columns < S::f32s::LEN {
        return add_narrow_product(simd, sum, left, right);
    }
    // As many rows at once as the registers hold: AVX-512 has 32, the others 16.
    let (mut row, rows) = (0, left.rows());
    while row < rows {
        let sum = &mut sum[row * right.columns..];
        row += match rows - row {
            4.. if S::f32s::LEN == 16 => strip::<S, 4>(simd, sum, left.slice(row..row + 4), right),
            2.. => strip::<S, 2>(simd, sum, left.slice(row..row + 2), right),
            _ => strip::<S, 1>(simd, sum, left.slice(row..row + 1), right),
        };
    }
}

#[inline(always)]
fn add_narrow_product<S: Simd>(simd: S, sum: &mut [f32], left: View, right: View) {
    if right.columns == 1 {
        for (sum, row) in sum.iter_mut().zip(left.iter()) {
            *sum += dot(simd, row, right.values);
        }
        return;
    }
    // Each vector runs on into the next row of `right`. Its extra lanes are summed and thrown away.
    let (lanes, columns) = (S::f32s::LEN, right.columns);
    let whole = (right.values.len() + columns).saturating_sub(lanes) / columns;
    for (sums, row) in sum.chunks_exact_mut(columns).zip(left.iter()) {
        let mut vector = S::f32s::splat(simd, 0.0);
        for (index, &factor) in row[..whole].iter().enumerate() {
            vector = load(simd, right.values, index * columns).mul_add(factor, vector);
        }
        sums.iter_mut().zip(vector.as_slice()).for_each(|(sum, lane)| *sum += lane);
        for (factor, terms) in row.iter().zip(right.iter()).skip(whole) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
        }
    }
}

/// Covers `ROWS` whole rows with tiles, and returns `ROWS`.
#[inline(always)]
fn strip<S: Simd, const ROWS: usize>(simd: S, sum: &mut [f32], left: View, right: View) -> usize {
    let vectors = right.columns.div_ceil(S::f32s::LEN);
    let mut done = 0;
    while done < vectors {
        let at = done * S::f32s::LEN;
        // The last vector may overlap the one before, so the two must share a tile.
        done += match vectors - done {
            10 | 12.. if ROWS == 1 => tile::<S, ROWS, 10>(simd, sum, left, right, at),
            5 | 7.. => tile::<S, ROWS, 5>(simd, sum, left, right, at),
            4 => tile::<S, ROWS, 4>(simd, sum, left, right, at),
            3 | 6 => tile::<S, ROWS, 3>(simd, sum, left, right, at),
            2 => tile::<S, ROWS, 2>(simd, sum, left, right, at),
            _ => tile::<S, ROWS, 1>(simd, sum, left, right, at),
        };
    }
    ROWS
}

/// Sums `ROWS` by `VECTORS` outputs in registers, from column `at`, and returns `VECTORS`.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "constant bounds unroll into registers")]
fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    sum: &mut [f32],
    left: View,
    right: View,
    at: usize,
) -> usize {
    let (lanes, columns) = (S::f32s::LEN, right.columns);
    let last = (at + (VECTORS - 1) * lanes).min(columns - lanes);
    let offset = |vector: usize| if vector + 1 == VECTORS { last } else { at + vector * lanes };
    let factors: [&[f32]; ROWS] = array::from_fn(|row| left.row(row));

    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    for row in 0..ROWS {
        for vector in 0..VECTORS {
            sums[row][vector] = load(simd, sum, row * columns + offset(vector));
        }
    }
    for (index, terms) in (0..left.columns).zip(right.iter()) {
        // A turn without a reply has zeros for half of its inputs.
        if ROWS == 1 && factors[0][index] == 0.0 {
            continue;
        }
        let leading = &terms[at..][..(VECTORS - 1) * lanes];
        let trailing = &terms[last..][..lanes];
        let mut factor = [S::f32s::splat(simd, 0.0); ROWS];
        for row in 0..ROWS {
            factor[row] = S::f32s::splat(simd, factors[row][index]);
        }
        for vector in 0..VECTORS {
            let term = if vector + 1 == VECTORS {
                load(simd, trailing, 0)
            } else {
                load(simd, leading, vector * lanes)
            };
            for row in 0..ROWS {
                sums[row][vector] = factor[row].mul_add(term, sums[row][vector]);
            }
        }
    }
    for row in 0..ROWS {
        for vector in 0..VECTORS {
            store::<S>(sums[row][vector], sum, row * columns + offset(vector));
        }
    }
    VECTORS
}
