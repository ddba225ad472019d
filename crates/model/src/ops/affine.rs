use burn::tensor::Tensor;

use super::extension::{binary, ternary};
use super::simd::tanh_in_place;
#[cfg(feature = "autodiff")]
use super::{Backward, product::transposed_product};
use super::{Kernel, Matrix, View, add_product};

/// `input * weight`.
pub fn product(input: Tensor<2>, weight: Tensor<2>) -> Tensor<2> {
    binary(input, weight, Product)
}

/// `input * weight + addend`, where the addend is one row for all, or a row for each.
pub fn affine(input: Tensor<2>, weight: Tensor<2>, addend: Tensor<2>) -> Tensor<2> {
    ternary(input, weight, addend, Affine { tanh: false })
}

/// The tanh of [`affine`].
pub fn affine_tanh(input: Tensor<2>, weight: Tensor<2>, addend: Tensor<2>) -> Tensor<2> {
    ternary(input, weight, addend, Affine { tanh: true })
}

struct Product;

impl Kernel<2> for Product {
    fn forward(&mut self, [input, weight]: [View; 2]) -> Matrix {
        let mut output = Matrix::zeros(input.rows(), weight.columns);
        add_product(&mut output.values, input, weight);
        output
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 2]) -> (Matrix, Backward<2>) {
        (
            self.forward(inputs),
            Box::new(|inputs, _, gradient, wanted| product_gradients(inputs, gradient, wanted)),
        )
    }
}

#[cfg(feature = "autodiff")]
fn product_gradients(
    [input, weight]: [View; 2],
    gradient: View,
    wanted: [bool; 2],
) -> [Option<Matrix>; 2] {
    [
        wanted[0].then(|| Product.forward([gradient, weight.transposed().view()])),
        wanted[1].then(|| transposed_product(input, gradient)),
    ]
}

struct Affine {
    tanh: bool,
}

impl Kernel<3> for Affine {
    fn forward(&mut self, [input, weight, addend]: [View; 3]) -> Matrix {
        let mut values = addend.values.repeat(input.rows() / addend.rows());
        add_product(&mut values, input, weight);
        if self.tanh {
            tanh_in_place(&mut values);
        }
        Matrix { values, columns: weight.columns }
    }

    #[cfg(feature = "autodiff")]
    fn record(&mut self, inputs: [View; 3]) -> (Matrix, Backward<3>) {
        let tanh = self.tanh;
        let backward: Backward<3> =
            Box::new(move |[input, weight, addend], output, gradient, wanted| {
                let slopes = output.values.iter().map(|y| if tanh { 1.0 - y * y } else { 1.0 });
                let values = gradient
                    .values
                    .iter()
                    .zip(slopes)
                    .map(|(gradient, slope)| gradient * slope)
                    .collect();
                let gradient = Matrix { values, columns: gradient.columns };
                let [input, weight] =
                    product_gradients([input, weight], gradient.view(), [wanted[0], wanted[1]]);
                if addend.rows() > 1 {
                    return [input, weight, Some(gradient)];
                }
                let ones = vec![1.0; output.rows()];
                [
                    input,
                    weight,
                    Some(
                        Product.forward([
                            View { values: &ones, columns: ones.len() },
                            gradient.view(),
                        ]),
                    ),
                ]
            });
        (self.forward(inputs), backward)
    }
}
