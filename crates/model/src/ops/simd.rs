//! Vector arithmetic shared by the kernels. Native builds pick their instructions at run time.

use std::hint::black_box;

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

/// The constants of a minimax rational fit on [-7, 7], which is within 2e-6 of tanh everywhere.
pub struct Activations<S: Simd> {
    range: [S::f32s; 2],
    odd: [S::f32s; 4],
    even: [S::f32s; 5],
    half: S::f32s,
}

impl<S: Simd> Activations<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        // V8 builds a vector constant anew at every use, in several instructions. Values that it cannot see stay put.
        let (range, odd, even, half) = black_box((
            [-7.0, 7.0],
            [1.237_357_2e-5, 3.033_818_2e-3, 0.130_011_75, 0.999_999_8],
            [2.773_461_5e-7, 2.506_444_6e-4, 0.024_149_515, 0.463_344_28, 1.0],
            0.5,
        ));
        Self {
            range: splat_each(simd, range),
            odd: splat_each(simd, odd),
            even: splat_each(simd, even),
            half: S::f32s::splat(simd, half),
        }
    }

    #[inline(always)]
    pub fn tanh(&self, x: S::f32s) -> S::f32s {
        // WebAssembly's own min and max take several instructions each, to honour NaN and signed zero.
        let [least, most] = self.range;
        let x = most.simd_lt(x).select(most, x);
        let x = x.simd_lt(least).select(least, x);
        let square = x * x;
        x * polynomial::<S>(&self.odd, square) / polynomial::<S>(&self.even, square)
    }

    #[inline(always)]
    pub fn sigmoid(&self, x: S::f32s) -> S::f32s {
        self.tanh(x * self.half).mul_add(self.half, self.half)
    }
}

#[inline(always)]
fn splat_each<S: Simd, const N: usize>(simd: S, values: [f32; N]) -> [S::f32s; N] {
    let mut vectors = [S::f32s::splat(simd, 0.0); N];
    for (vector, value) in vectors.iter_mut().zip(values) {
        *vector = S::f32s::splat(simd, value);
    }
    vectors
}

#[inline(always)]
fn polynomial<S: Simd>(coefficients: &[S::f32s], x: S::f32s) -> S::f32s {
    let mut sum = coefficients[0];
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

pub fn tanh_in_place(values: &mut [f32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &mut [f32]) {
        let activations = Activations::new(simd);
        let mut vectors = values.chunks_exact_mut(S::f32s::LEN);
        for vector in &mut vectors {
            store::<S>(activations.tanh(load(simd, vector, 0)), vector, 0);
        }
        let rest = vectors.into_remainder();
        let mut padded = [0.0; WIDEST_VECTOR];
        padded[..rest.len()].copy_from_slice(rest);
        rest.copy_from_slice(&activations.tanh(load(simd, &padded, 0)).as_slice()[..rest.len()]);
    }
    dispatch!(Level::new(), simd => run(simd, values));
}

pub fn dot_product(left: &[f32], right: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => dot(simd, left, right))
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
