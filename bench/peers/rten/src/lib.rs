//! Runs the graph that `../export.py` writes, which describes its inputs.

use rten::{Model, ModelOptions, NodeId, ValueOrView, ValueView, op_registry};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// A loaded graph.
#[wasm_bindgen]
pub struct Session(Model);

#[wasm_bindgen]
impl Session {
    /// Reads an ONNX file. Only the graph's own operators are linked.
    #[wasm_bindgen(constructor)]
    pub fn new(file: Vec<u8>) -> Result<Self, JsError> {
        #[rustfmt::skip]
        let operators = op_registry!(
            Abs, Add, Cast, Concat, Gather, Gemm, Log, LpNormalization, LSTM, MatMul, Mod, Mul,
            ReduceMax, ReduceSum, Reshape, ScatterElements, Sigmoid, Slice, Softmax, Tanh, TopK
        );
        Ok(Self(ModelOptions::with_ops(operators).prepack_weights(true).load(file)?))
    }

    /// One run, with the inputs in the graph's order.
    #[expect(clippy::too_many_arguments, reason = "all inputs cross from JavaScript in one call")]
    pub fn run(
        &self,
        ids: &[i32],
        spans: &[f32],
        others: &[f32],
        turns: &[f32],
        place: &[f32],
        later: &[f32],
        is_customer: &[f32],
    ) -> Result<Vec<f32>, JsError> {
        let (tokens, count) = (ids.len(), place.len() / 2);
        let by_turn = |values: &[f32]| [count, 2, values.len() / (2 * count)];
        let values = [
            ValueView::from_shape([tokens], ids)?,
            ValueView::from_shape([spans.len() / tokens, tokens], spans)?,
            ValueView::from_shape([count + 2, others.len() / (count + 2)], others)?,
            ValueView::from_shape(by_turn(turns), turns)?,
            ValueView::from_shape(by_turn(place), place)?,
            ValueView::from_shape(by_turn(later), later)?,
            ValueView::from_shape([1], is_customer)?,
        ];
        let inputs: Vec<(NodeId, ValueOrView)> =
            self.0.input_ids().iter().copied().zip(values.map(Into::into)).collect();
        let [result] = self.0.run_n(inputs, [self.0.output_ids()[0]], None)?;
        Ok(result.into_shape_vec::<f32, 2>()?.1)
    }
}
