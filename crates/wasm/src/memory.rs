//! An allocation that fails stops wasm in mid-call, with nothing released. So work that needs much
//! memory first checks that it is there.

use std::hint::black_box;

use turnlight_model::Tokenizer;
use wasm_bindgen::JsError;

/// Enough for the bundled model and the words of a few hundred chats.
const STARTING_HEAP_BYTES: usize = 16 << 20;
/// What scoring takes for a moment, apart from the new text: at the least, for each earlier turn,
/// and for each new token, half of which is its cached projection.
const BASE_BYTES: usize = 1 << 20;
const BYTES_A_TURN: usize = 16 << 10;
const BYTES_A_TOKEN: usize = 4 << 10;
/// A byte makes about one token at most. For a longer text than this, that asks for too much room,
/// so its tokens are counted.
const SHORT_TEXT_BYTES: usize = 1000;
const BYTES_TO_TOKENISE_A_BYTE: usize = 64;
/// Opening a model takes up to this many times the size of its file.
const MODEL_GROWTH: usize = 4;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Each growth of wasm memory is slow and can set off a garbage collection, so grow it once.
pub fn grow_once() {
    is_available(STARTING_HEAP_BYTES);
}

/// Fails unless there is room to read `text` in a chat of `turns` turns.
pub fn ensure_room_to_score(
    text: &str,
    tokenizer: &Tokenizer,
    turns: usize,
) -> Result<(), JsError> {
    let mut tokens = text.len();
    if text.len() > SHORT_TEXT_BYTES {
        ensure(text.len() * BYTES_TO_TOKENISE_A_BYTE)?;
        tokens = tokenizer.tokenize(text).ids.len();
    }
    ensure(BASE_BYTES + turns * BYTES_A_TURN + tokens * BYTES_A_TOKEN)
}

/// Fails unless there is room to open a model file of this size.
pub fn ensure_room_to_load(file_bytes: usize) -> Result<(), JsError> {
    ensure(file_bytes.saturating_mul(MODEL_GROWTH))
}

fn ensure(bytes: usize) -> Result<(), JsError> {
    if is_available(bytes) {
        return Ok(());
    }
    Err(JsError::new("Turnlight is out of memory. Free the Scorers and Models that are done with"))
}

fn is_available(bytes: usize) -> bool {
    // Unless it is seen to be used, the compiler leaves the allocation out.
    black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}
