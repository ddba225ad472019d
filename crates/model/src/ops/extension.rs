//! Runs a [`Kernel`] as one Burn operation.

#![cfg_attr(
    feature = "with-ndarray",
    expect(deprecated, reason = "Burn deprecates its ndarray backend")
)]

use std::borrow::Cow;

#[cfg(feature = "with-ndarray")]
use burn::backend::NdArray;
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Backend, Dispatch, Flex, backend_extension};
use burn::tensor::{Device, Tensor, TensorData};

use super::{Kernel, Matrix, View};

#[backend_extension(Flex, NdArray: cfg(feature = "with-ndarray"), Autodiff: cfg(feature = "autodiff"))]
pub trait Fused: Backend {
    fn fused1(a: FloatTensor<Self>, kernel: &mut dyn Kernel<1>) -> FloatTensor<Self>;
    fn fused2(
        a: FloatTensor<Self>,
        b: FloatTensor<Self>,
        kernel: &mut dyn Kernel<2>,
    ) -> FloatTensor<Self>;
    fn fused3(
        a: FloatTensor<Self>,
        b: FloatTensor<Self>,
        c: FloatTensor<Self>,
        kernel: &mut dyn Kernel<3>,
    ) -> FloatTensor<Self>;
}

pub fn unary(a: Tensor<2>, mut kernel: impl Kernel<1>) -> Tensor<2> {
    Tensor::from_dispatch(Dispatch::fused1(a.into_dispatch(), &mut kernel))
}

pub fn binary(a: Tensor<2>, b: Tensor<2>, mut kernel: impl Kernel<2>) -> Tensor<2> {
    Tensor::from_dispatch(Dispatch::fused2(a.into_dispatch(), b.into_dispatch(), &mut kernel))
}

pub fn ternary(a: Tensor<2>, b: Tensor<2>, c: Tensor<2>, mut kernel: impl Kernel<3>) -> Tensor<2> {
    Tensor::from_dispatch(Dispatch::fused3(
        a.into_dispatch(),
        b.into_dispatch(),
        c.into_dispatch(),
        &mut kernel,
    ))
}

/// Implements [`Fused`] for a backend with one function over any number of inputs.
macro_rules! fused_by {
    ($run:path) => {
        fn fused1(a: FloatTensor<Self>, kernel: &mut dyn Kernel<1>) -> FloatTensor<Self> {
            $run([a], kernel)
        }
        fn fused2(
            a: FloatTensor<Self>,
            b: FloatTensor<Self>,
            kernel: &mut dyn Kernel<2>,
        ) -> FloatTensor<Self> {
            $run([a, b], kernel)
        }
        fn fused3(
            a: FloatTensor<Self>,
            b: FloatTensor<Self>,
            c: FloatTensor<Self>,
            kernel: &mut dyn Kernel<3>,
        ) -> FloatTensor<Self> {
            $run([a, b, c], kernel)
        }
    };
}
#[cfg(feature = "autodiff")]
pub(super) use fused_by;

/// A backend whose tensors live in ordinary memory.
pub trait InMemory: Backend {
    /// The rows end to end, and the length of one.
    fn values(tensor: &FloatTensor<Self>) -> (Cow<'_, [f32]>, usize);
    fn tensor(matrix: Matrix) -> FloatTensor<Self>;
}

/// Calls `read` with a view of each tensor.
pub fn with_views<B: InMemory, const N: usize, T>(
    tensors: [&FloatTensor<B>; N],
    read: impl FnOnce([View; N]) -> T,
) -> T {
    let borrowed = tensors.map(B::values);
    read(borrowed.each_ref().map(|(values, columns)| View { values, columns: *columns }))
}

fn run<B: InMemory, const N: usize>(
    inputs: [FloatTensor<B>; N],
    kernel: &mut dyn Kernel<N>,
) -> FloatTensor<B> {
    B::tensor(with_views::<B, N, _>(inputs.each_ref(), |views| kernel.forward(views)))
}

impl InMemory for Flex {
    fn values(tensor: &FlexTensor) -> (Cow<'_, [f32]>, usize) {
        let (layout, storage) = (tensor.layout(), tensor.storage());
        let (&[rows, columns], &[down, across]) = (&layout.shape()[..], layout.strides()) else {
            unreachable!("tensors are matrices")
        };
        let start = layout.start_offset();
        if (down, across) == (columns as isize, 1) {
            return (storage[start..][..rows * columns].into(), columns);
        }
        let value = |index: usize| {
            storage[start.wrapping_add_signed(
                (index / columns) as isize * down + (index % columns) as isize * across,
            )]
        };
        ((0..rows * columns).map(value).collect(), columns)
    }

    fn tensor(matrix: Matrix) -> FlexTensor {
        FlexTensor::from_data(matrix.into_data())
    }
}

impl Fused for Flex {
    fused_by!(run::<Self, _>);
}

#[cfg(feature = "with-ndarray")]
impl InMemory for NdArray {
    fn values(tensor: &FloatTensor<Self>) -> (Cow<'_, [f32]>, usize) {
        let burn::backend::ndarray::NdArrayTensor::F32(storage) = tensor else {
            unreachable!("tensors hold f32")
        };
        let view = storage.view();
        (
            view.to_slice().map_or_else(|| view.iter().copied().collect(), Cow::Borrowed),
            view.shape()[1],
        )
    }

    fn tensor(matrix: Matrix) -> FloatTensor<Self> {
        burn::backend::ndarray::NdArrayTensor::from_data(matrix.into_data())
    }
}

#[cfg(feature = "with-ndarray")]
impl Fused for NdArray {
    fused_by!(run::<Self, _>);
}

impl Matrix {
    /// Reads a tensor's values.
    pub fn from_tensor(tensor: Tensor<2>) -> Self {
        let data = tensor.into_data();
        Self { columns: data.shape()[1], values: data.try_into_vec().expect("tensors hold f32") }
    }

    /// Hands the values to Burn.
    pub fn into_tensor(self, device: &Device) -> Tensor<2> {
        // `from_data` brings a conversion for every pair of types: 200 kB for a browser to compile.
        let is_ndarray = cfg!(feature = "with-ndarray") && *device != Device::flex();
        if is_ndarray || (cfg!(feature = "autodiff") && device.is_autodiff()) {
            return Tensor::from_data(self.into_data(), device);
        }
        Tensor::from_primitive::<Flex>(Flex::tensor(self))
    }

    fn into_data(self) -> TensorData {
        let shape = [self.view().rows(), self.columns];
        TensorData::new(self.values, shape)
    }
}
