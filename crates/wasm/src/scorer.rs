//! What `Model` and `Scorer` in `pkg/turnlight.js` wrap.

use std::sync::Arc;

use turnlight_model::{Model, Scorer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Makes an analysis object in one call, which is far cheaper than setting field after field.
    pub type AnalysisBuilder;

    #[wasm_bindgen(method)]
    fn build(
        this: &AnalysisBuilder,
        escalate_at: Option<usize>,
        reason: Option<&str>,
        risk: &[f64],
        attention: &[f64],
        switch: &[f64],
        cause: &[f64],
        alpha: f64,
        uniform: bool,
        unreadable: &[usize],
    ) -> JsValue;
}

/// A share in a loaded model.
#[wasm_bindgen]
pub struct RawModel(pub(crate) Arc<Model>);

#[wasm_bindgen]
impl RawModel {
    /// Reads a model file.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, JsError> {
        Ok(Self(Arc::new(Model::from_bytes(bytes)?)))
    }

    /// The embedded model.
    pub fn bundled() -> Result<Self, JsError> {
        Ok(Self(Model::bundled()?))
    }

    /// What the file says about itself, as JSON.
    pub fn info(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(self.0.info())?)
    }
}

/// One chat's scorer.
#[wasm_bindgen]
pub struct RawScorer {
    scorer: Scorer,
    builder: AnalysisBuilder,
}

#[wasm_bindgen]
impl RawScorer {
    /// A scorer on `model`.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &RawModel, builder: AnalysisBuilder) -> Result<Self, JsError> {
        Ok(Self { scorer: Scorer::new(model.0.clone())?, builder })
    }

    /// A scorer on the embedded model.
    pub fn bundled(builder: AnalysisBuilder) -> Result<Self, JsError> {
        Self::new(&RawModel::bundled()?, builder)
    }

    /// Scores the next customer turn.
    pub fn push(&mut self, text: &str) -> Result<JsValue, JsError> {
        self.scorer.push(text)?;
        Ok(self.analysis())
    }

    /// Forgets all but the first `turns` turns.
    pub fn truncate(&mut self, turns: usize) -> JsValue {
        self.scorer.truncate(turns);
        self.analysis()
    }

    /// The analysis of the turns so far.
    pub fn analysis(&self) -> JsValue {
        let analysis = self.scorer.analysis();
        let reason = analysis.reason.and_then(|reason| serde_json::to_value(reason).ok());
        self.builder.build(
            analysis.escalate_at,
            reason.as_ref().and_then(|reason| reason.as_str()),
            &analysis.risk,
            &analysis.attention,
            &analysis.switch,
            &analysis.cause,
            analysis.alpha,
            analysis.uniform,
            &analysis.unreadable,
        )
    }
}
