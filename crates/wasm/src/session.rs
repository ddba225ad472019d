//! What `pkg/session.js` and `pkg/element.js` wrap. Rust never calls back into either.

use js_sys::{Function, Promise};
use turnlight_desk::{Session, Settings, Update};
use turnlight_element::{Host, Mount};
use turnlight_ui::Pacer;
use wasm_bindgen::prelude::*;

use crate::scorer::RawModel;
use crate::tape::to_js;

/// A [`Session`]. It touches no DOM, and each method is the Rust one of the same name.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawSession(Session);

#[wasm_bindgen]
impl RawSession {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = awaitModel)]
    pub fn await_model(&mut self) {
        self.0.await_model();
    }

    pub fn fail(&mut self, message: String) {
        self.0.fail(message);
    }

    #[wasm_bindgen(js_name = useModel)]
    pub fn use_model(&mut self, model: &RawModel) {
        self.0.use_model(model.0.clone());
    }

    pub fn configure(&mut self, settings: &str) {
        self.0.configure(settings);
    }

    /// Throws what `configure` would fail with.
    pub fn check(settings: &str) -> Result<(), JsError> {
        Settings::parse(settings).map(drop).map_err(|fault| JsError::new(&fault))
    }

    pub fn transcript(&mut self, text: &str, options: &str) -> Result<(), JsError> {
        Ok(self.0.update(Update::Transcript { text, options })?)
    }

    pub fn append(&mut self, line: &str, options: &str) -> Result<(), JsError> {
        Ok(self.0.update(Update::Append { line, options })?)
    }

    pub fn delete(&mut self, message: &str, options: &str) -> Result<(), JsError> {
        Ok(self.0.update(Update::Delete { message, options })?)
    }

    pub fn reset(&mut self) -> Result<(), JsError> {
        Ok(self.0.update(Update::Reset)?)
    }

    pub fn unusable(&mut self, why: &str) -> Result<(), JsError> {
        Ok(self.0.update(Update::Unusable(why))?)
    }

    /// Scores for one slice of time.
    pub fn work(&mut self) -> JsValue {
        let pacer = Pacer::start();
        to_js(&self.0.work(&|_| pacer.is_due()))
    }

    pub fn analysis(&self) -> JsValue {
        to_js(&self.0.analysis())
    }

    pub fn brief(&self) -> JsValue {
        to_js(&self.0.brief())
    }

    pub fn note(&self) -> Option<String> {
        self.0.note()
    }
}

/// A [`Mount`]. Freeing it lets go of the DOM.
#[wasm_bindgen]
pub struct RawView(Mount);

#[wasm_bindgen]
impl RawView {
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &web_sys::Node, copy: Function, correct: Function) -> Self {
        Self(Mount::new(parent, Host { copy, correct }))
    }

    pub fn show(&mut self, session: &RawSession) {
        self.0.show(&session.0);
    }

    pub fn styles() -> String {
        turnlight_element::styles()
    }

    pub fn rendered() -> Promise {
        turnlight_element::rendered()
    }
}
