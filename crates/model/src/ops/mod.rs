//! The network's fused operations.
//!
//! Every tensor is a matrix with a row per word or turn. Sequences lie end to end with no padding,
//! and `runs` gives their lengths, so a chat scores the same alone and in a batch. Each operation
//! is a [`Kernel`] over plain slices, which one Burn backend extension makes differentiable.

mod affine;
#[cfg(feature = "autodiff")]
mod autodiff;
mod extension;
mod lstm;
mod matrix;
mod product;
mod rows;
mod simd;

pub use affine::{affine, affine_tanh, product};
pub use lstm::{Pass, Resume, lstm};
pub use matrix::{Matrix, View};
use product::add_product;
pub use rows::{gather, join, peak, pool, ranges};
pub use simd::{WIDEST_VECTOR, dot_product};

/// Given the inputs, the output, its gradient and which gradients are wanted: those gradients.
#[cfg(feature = "autodiff")]
pub type Backward<const N: usize> =
    Box<dyn Fn([View; N], View, View, [bool; N]) -> [Option<Matrix>; N] + Send + Sync>;

/// An operation from `N` matrices to one.
pub trait Kernel<const N: usize> {
    fn forward(&mut self, inputs: [View; N]) -> Matrix;

    /// The forward pass, together with its backward pass.
    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; N]) -> (Matrix, Backward<N>);
}
