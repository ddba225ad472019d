//! The tab's session storage. Where it is refused, nothing is kept through a reload.

use web_sys::Storage;

fn storage() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

pub fn set(key: &str, text: &str) {
    let _ = storage().map(|storage| storage.set_item(key, text));
}

pub fn remove(key: &str) {
    let _ = storage().map(|storage| storage.remove_item(key));
}
