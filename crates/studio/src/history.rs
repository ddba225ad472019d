//! The browser's history, in which each of the studio's screens is an entry.
//!
//! An entry holds its screen as state and not in the address, which names only the page's view.
//! Where history is refused, Back merely leaves the studio.

use gloo::events::EventListener;
use gloo::utils::{history, window};

/// The bookmark of the present entry, if it has one.
pub fn current() -> Option<String> {
    history().state().ok()?.as_string()
}

/// Adds an entry.
pub fn push(bookmark: &str) {
    let _ = history().push_state(&bookmark.into(), "");
}

/// Gives the present entry a bookmark.
pub fn replace(bookmark: &str) {
    let _ = history().replace_state(&bookmark.into(), "");
}

/// Calls back whenever another entry becomes the present one, but for [`push`].
pub fn listen(onmove: impl Fn() + 'static) {
    EventListener::new(&window(), "popstate", move |_| onmove()).forget();
}
