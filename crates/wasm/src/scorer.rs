//! What `Model` and `Scorer` in `pkg/classes.js` wrap.

use std::sync::Arc;

use turnlight_chat::MAX_TURN_CHARS;
use turnlight_model::{Model, Scorer};
use wasm_bindgen::prelude::*;

use crate::memory;
use crate::tape::to_js;

/// A share in a loaded model.
#[wasm_bindgen]
pub struct RawModel(pub(crate) Arc<Model>);

#[wasm_bindgen]
impl RawModel {
    /// Reads a model file.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, JsError> {
        memory::ensure_room_to_load(bytes.len())?;
        Ok(Self(Arc::new(Model::from_bytes(bytes)?)))
    }

    /// Another share, which outlasts this one.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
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
    model: Arc<Model>,
}

#[wasm_bindgen]
impl RawScorer {
    /// A scorer on `model`.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &RawModel) -> Result<Self, JsError> {
        let model = model.0.clone();
        memory::ensure_room_to_score("", model.parts().vocabulary().tokenizer(), 0)?;
        Ok(Self { scorer: Scorer::new(model.clone())?, model })
    }

    /// Scores the next customer turn.
    pub fn push(&mut self, text: &str) -> Result<JsValue, JsError> {
        self.ensure_room_for(text)?;
        self.scorer.push(text)?;
        Ok(self.analysis())
    }

    /// Adds the bot's reply to the last turn.
    pub fn reply(&mut self, text: &str) -> Result<JsValue, JsError> {
        self.ensure_room_for(text)?;
        self.scorer.reply(text)?;
        Ok(self.analysis())
    }

    /// Forgets all but the first `turns` turns.
    pub fn truncate(&mut self, turns: usize) -> JsValue {
        self.scorer.truncate(turns);
        self.analysis()
    }

    /// The analysis of the turns so far.
    pub fn analysis(&self) -> JsValue {
        to_js(&self.scorer.analysis())
    }

    fn ensure_room_for(&self, text: &str) -> Result<(), JsError> {
        // A text past the limit is refused for that, which is the more useful thing to hear.
        if text.chars().nth(MAX_TURN_CHARS).is_some() {
            return Ok(());
        }
        let tokenizer = self.model.parts().vocabulary().tokenizer();
        memory::ensure_room_to_score(text, tokenizer, self.scorer.trace().steps().len())
    }
}
