//! Both ends of the worker in which the page reads files.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

/// In the page: says how to start a worker.
#[wasm_bindgen(js_name = readInWorkers)]
pub fn read_in_workers(start_worker: Function) {
    turnlight_ui::read_in_workers(start_worker);
}

/// In a worker: reads files for the page, and posts what it finds.
#[wasm_bindgen(js_name = readForPage)]
pub fn read_for_page(job: &str, files: Vec<Uint8Array>) -> Result<(), JsError> {
    let files: Vec<_> = files.into_iter().map(|file| file.to_vec()).collect();
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    Ok(turnlight_ui::read_for_page(job, &files, post_message)?)
}
