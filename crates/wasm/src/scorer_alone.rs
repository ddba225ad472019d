//! The engine of `turnlight/scorer`. It has no model inside, and links neither Yew nor the readers.

mod memory;
mod scorer;
mod tape;

fn main() {
    console_error_panic_hook::set_once();
    memory::grow_once();
}
