//! What JavaScript calls. It holds no logic of its own, only the crossing.
//!
//! This program serves the Scorer, the element and the page, so `main` mounts nothing.

mod app;
mod bundled;
mod memory;
mod reading;
mod scorer;
mod session;
mod tape;

fn main() {
    console_error_panic_hook::set_once();
    memory::grow_once();
}
