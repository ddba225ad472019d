//! The model that is embedded in the wasm file.

use turnlight_model::Model;
use wasm_bindgen::prelude::*;

use crate::scorer::RawModel;

#[wasm_bindgen]
impl RawModel {
    /// A share in the embedded model.
    pub fn bundled() -> Result<Self, JsError> {
        Ok(Self(Model::bundled()?))
    }
}
