//! Vector arithmetic shared by the kernels. Native builds pick their instructions at run time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// The most lanes that any target has. Rows this wide can be covered by whole vectors.
pub const WIDEST_VECTOR: usize = 16;

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + S::f32s::LEN]);
}

/// Where each vector of a row starts. The last overlaps its neighbour instead of running over.
#[inline(always)]
pub fn offsets<S: Simd>(width: usize) -> impl Iterator<Item = usize> {
    let lanes = S::f32s::LEN;
    (0..width.div_ceil(lanes)).map(move |vector| (vector * lanes).min(width - lanes))
}

/// A minimax rational fit on [-7, 7]; within 2e-6 of tanh everywhere.
#[inline(always)]
pub fn tanh<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // WebAssembly's own min and max take several instructions each, to honour NaN and signed zero.
    let limit = S::f32s::splat(simd, 7.0);
    let x = limit.simd_lt(x).select(limit, x);
    let x = x.simd_lt(-limit).select(-limit, x);
    let square = x * x;
    let odd = square
        .mul_add(1.237_357_2e-5, 3.033_818_2e-3)
        .mul_add(square, 0.130_011_75)
        .mul_add(square, 0.999_999_8);
    let even = square
        .mul_add(2.773_461_5e-7, 2.506_444_6e-4)
        .mul_add(square, 0.024_149_515)
        .mul_add(square, 0.463_344_28)
        .mul_add(square, 1.0);
    x * odd / even
}

#[inline(always)]
pub fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    tanh(simd, x * 0.5).mul_add(0.5, 0.5)
}

pub fn tanh_in_place(values: &mut [f32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &mut [f32]) {
        let mut vectors = values.chunks_exact_mut(S::f32s::LEN);
        for vector in &mut vectors {
            store::<S>(tanh(simd, load(simd, vector, 0)), vector, 0);
        }
        let rest = vectors.into_remainder();
        let mut padded = [0.0; WIDEST_VECTOR];
        padded[..rest.len()].copy_from_slice(rest);
        rest.copy_from_slice(&tanh(simd, load(simd, &padded, 0)).as_slice()[..rest.len()]);
    }
    dispatch!(Level::new(), simd => run(simd, values));
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let (left, right) = (left.chunks_exact(S::f32s::LEN), right.chunks_exact(S::f32s::LEN));
    let rest: f32 = left.remainder().iter().zip(right.remainder()).map(|(l, r)| l * r).sum();
    let mut sum = S::f32s::splat(simd, 0.0);
    for (left, right) in left.zip(right) {
        sum = load(simd, left, 0).mul_add(load(simd, right, 0), sum);
    }
    sum.reduce_sum() + rest
}
