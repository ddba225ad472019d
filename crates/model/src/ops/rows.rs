//! Operations that pick, join and reduce rows.

use std::ops::Range;

use burn::tensor::Tensor;
use turnlight_switches::softmax;

#[cfg(feature = "autodiff")]
use super::Backward;
use super::extension::{binary, unary};
use super::{Kernel, Matrix, View, add_product};

/// The rows that each run covers.
pub fn ranges(runs: &[usize]) -> impl Iterator<Item = Range<usize>> {
    runs.iter().scan(0, |end, run| {
        *end += run;
        Some(*end - run..*end)
    })
}

/// The given rows, in the given order. `None` gives a row of zeros.
pub fn gather(input: Tensor<2>, rows: &[impl Copy + Into<Option<usize>>]) -> Tensor<2> {
    unary(input, Gather(rows))
}

/// Two matrices side by side.
pub fn join(left: Tensor<2>, right: Tensor<2>) -> Tensor<2> {
    binary(left, right, Join)
}

/// Each run's rows, averaged by the softmax of their logits.
pub fn pool(input: Tensor<2>, logits: Tensor<2>, runs: &[usize]) -> Tensor<2> {
    binary(input, logits, Pool(runs))
}

/// Each column's maximum within each run, repeated on every row of the run.
pub fn peak(input: Tensor<2>, runs: &[usize]) -> Tensor<2> {
    unary(input, Peak(runs))
}

struct Gather<'a, R>(&'a [R]);

impl<R: Copy + Into<Option<usize>>> Kernel<1> for Gather<'_, R> {
    fn forward(&mut self, [input]: [View; 1]) -> Matrix {
        let mut values = Vec::with_capacity(self.0.len() * input.columns);
        for &row in self.0 {
            match row.into() {
                Some(row) => values.extend_from_slice(input.row(row)),
                None => values.resize(values.len() + input.columns, 0.0),
            }
        }
        Matrix { values, columns: input.columns }
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 1]) -> (Matrix, Backward<1>) {
        let rows: Vec<Option<usize>> = self.0.iter().map(|&row| row.into()).collect();
        let backward: Backward<1> = Box::new(move |[input], _, gradient, _| {
            let mut sums = Matrix::zeros(input.rows(), input.columns);
            for (&row, gradient) in rows.iter().zip(gradient.iter()) {
                let Some(row) = row else { continue };
                sums.row_mut(row).iter_mut().zip(gradient).for_each(|(sum, term)| *sum += term);
            }
            [Some(sums)]
        });
        (self.forward(inputs), backward)
    }
}

struct Join;

impl Kernel<2> for Join {
    fn forward(&mut self, [left, right]: [View; 2]) -> Matrix {
        let mut values = Vec::with_capacity(left.values.len() + right.values.len());
        for (left, right) in left.iter().zip(right.iter()) {
            values.extend_from_slice(left);
            values.extend_from_slice(right);
        }
        Matrix { values, columns: left.columns + right.columns }
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 2]) -> (Matrix, Backward<2>) {
        let backward: Backward<2> = Box::new(|[left, _], _, gradient, _| {
            [0..left.columns, left.columns..gradient.columns].map(|columns| {
                let mut values = Vec::with_capacity(gradient.rows() * columns.len());
                gradient.iter().for_each(|row| values.extend_from_slice(&row[columns.clone()]));
                Some(Matrix { values, columns: columns.len() })
            })
        });
        (self.forward(inputs), backward)
    }
}

struct Pool<'a>(&'a [usize]);

fn weights(logits: View, rows: Range<usize>) -> Vec<f32> {
    softmax(&logits.values[rows]).into_iter().map(|weight| weight as f32).collect()
}

impl Kernel<2> for Pool<'_> {
    fn forward(&mut self, [input, logits]: [View; 2]) -> Matrix {
        let mut output = Matrix::zeros(self.0.len(), input.columns);
        for (run, rows) in ranges(self.0).enumerate() {
            let weights = weights(logits, rows.clone());
            add_product(
                output.row_mut(run),
                View { values: &weights, columns: weights.len() },
                input.slice(rows),
            );
        }
        output
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 2]) -> (Matrix, Backward<2>) {
        let runs = self.0.to_vec();
        let backward: Backward<2> = Box::new(move |[input, logits], _, gradient, _| {
            let mut for_input = Vec::with_capacity(input.values.len());
            let mut for_logits = Matrix::zeros(input.rows(), 1);
            for (rows, gradient) in ranges(&runs).zip(gradient.iter()) {
                let weights = weights(logits, rows.clone());
                let pulls = &mut for_logits.values[rows.clone()];
                add_product(pulls, input.slice(rows), View { values: gradient, columns: 1 });
                let mean_pull: f32 =
                    pulls.iter().zip(&weights).map(|(pull, weight)| pull * weight).sum();
                for (pull, weight) in pulls.iter_mut().zip(weights) {
                    *pull = weight * (*pull - mean_pull);
                    for_input.extend(gradient.iter().map(|gradient| gradient * weight));
                }
            }
            [Some(Matrix { values: for_input, columns: input.columns }), Some(for_logits)]
        });
        (self.forward(inputs), backward)
    }
}

struct Peak<'a>(&'a [usize]);

impl Kernel<1> for Peak<'_> {
    fn forward(&mut self, [input]: [View; 1]) -> Matrix {
        let mut values = Vec::with_capacity(input.values.len());
        for rows in ranges(self.0) {
            let mut peaks = input.row(rows.start).to_vec();
            for row in input.slice(rows.clone()).iter() {
                peaks.iter_mut().zip(row).for_each(|(peak, &value)| *peak = peak.max(value));
            }
            rows.for_each(|_| values.extend_from_slice(&peaks));
        }
        Matrix { values, columns: input.columns }
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 1]) -> (Matrix, Backward<1>) {
        let runs = self.0.to_vec();
        let backward: Backward<1> = Box::new(move |[input], peaks, gradient, _| {
            let mut sums = Matrix::zeros(input.rows(), input.columns);
            for rows in ranges(&runs) {
                let mut unclaimed = vec![0.0; input.columns];
                for gradient in gradient.slice(rows.clone()).iter() {
                    unclaimed.iter_mut().zip(gradient).for_each(|(sum, term)| *sum += term);
                }
                for row in rows {
                    let is_peak = input
                        .row(row)
                        .iter()
                        .zip(peaks.row(row))
                        .map(|(value, peak)| value == peak);
                    for ((sum, unclaimed), is_peak) in
                        sums.row_mut(row).iter_mut().zip(&mut unclaimed).zip(is_peak)
                    {
                        *sum = if is_peak { *unclaimed } else { 0.0 };
                        *unclaimed -= *sum;
                    }
                }
            }
            [Some(sums)]
        });
        (self.forward(inputs), backward)
    }
}
