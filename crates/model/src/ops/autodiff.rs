//! Puts a [`Kernel`]'s backward pass on Burn's tape.

use std::fmt;

use burn::backend::Autodiff;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{self, Ops, OpsKind};
use burn::backend::tensor::FloatTensor;

use super::extension::{Fused, InMemory, fused_by, with_views};
use super::{Backward, Kernel};

struct Recorded<B: InMemory, const N: usize> {
    inputs: [FloatTensor<B>; N],
    output: FloatTensor<B>,
    backward: Backward<N>,
}

impl<B: InMemory, const N: usize> fmt::Debug for Recorded<B, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("fused kernel")
    }
}

impl<B: InMemory, const N: usize> ops::Backward<B, N> for Recorded<B, N> {
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = gradients.consume::<B>(&ops.node);
        let wanted = ops.parents.each_ref().map(Option::is_some);
        let results = with_views::<B, N, _>(self.inputs.each_ref(), |inputs| {
            with_views::<B, 2, _>([&self.output, &gradient], |[output, gradient]| {
                (self.backward)(inputs, output, gradient, wanted)
            })
        });
        for (parent, result) in ops.parents.into_iter().zip(results) {
            if let (Some(parent), Some(result)) = (parent, result) {
                gradients.register::<B>(parent.id, B::tensor(result));
            }
        }
    }
}

fn record<B: InMemory, C: CheckpointStrategy, const N: usize>(
    inputs: [FloatTensor<Autodiff<B, C>>; N],
    kernel: &mut dyn Kernel<N>,
) -> FloatTensor<Autodiff<B, C>> {
    let nodes = inputs.each_ref().map(|input| input.node());
    let inputs = inputs.map(|input| input.into_primitive());
    let (output, backward) = with_views::<B, N, _>(inputs.each_ref(), |views| kernel.record(views));
    let output = B::tensor(output);
    let recorded = Recorded::<B, N> { inputs, output: output.clone(), backward };
    match ops::Backward::prepare::<C>(recorded, nodes).compute_bound().stateful() {
        OpsKind::Tracked(operation) => operation.finish((), output),
        OpsKind::UnTracked(operation) => operation.finish(output),
    }
}

impl<B: InMemory, C: CheckpointStrategy> Fused for Autodiff<B, C> {
    fused_by!(record::<B, C, _>);
}
