//! What JavaScript calls. It holds no logic of its own, only the crossing.
//!
//! One wasm file serves the Scorer, the element and the page, so `main` mounts nothing. Without
//! the `views` feature it has the Scorer alone.

#[cfg(feature = "views")]
mod app;
mod memory;
#[cfg(feature = "views")]
mod reading;
mod scorer;
#[cfg(feature = "views")]
mod session;
mod tape;

fn main() {
    console_error_panic_hook::set_once();
    memory::grow_once();
}
