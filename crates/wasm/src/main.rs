//! What JavaScript calls: the Scorer, the element and the page's entry.
//!
//! One wasm file serves them all, so `main` mounts nothing.

mod app;
mod element;
mod scorer;

use wasm_bindgen::prelude::*;

/// Enough for the bundled model and the words of a few hundred chats.
const STARTING_HEAP_BYTES: usize = 8 << 20;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    console_error_panic_hook::set_once();
    // Each growth of wasm memory is slow and can set off a garbage collection, so grow it once.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(STARTING_HEAP_BYTES)));
}

/// Shows the page in place of whatever `root` holds.
#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: web_sys::Element) {
    yew::Renderer::<app::App>::with_root(root).render();
}
