//! The browser's history, in which each of a view's screens is an entry.
//!
//! An entry holds each view's screen as state and not in the address, which names only the view.
//! Where history is refused, Back merely leaves the view.

use gloo::events::EventListener;
use gloo::utils::{history, window};
use js_sys::{Object, Reflect};
use wasm_bindgen::JsCast;

use crate::View;

/// One view's bookmarks. Those of the other views are kept.
#[derive(Clone, Copy)]
pub struct History(pub View);

impl History {
    /// The bookmark of the present entry, if it has one.
    pub fn current(self) -> Option<String> {
        Reflect::get(&bookmarks(), &self.0.title().into()).ok()?.as_string()
    }

    /// Adds an entry.
    pub fn push(self, bookmark: &str) {
        let _ = history().push_state(&self.bookmarks_with(bookmark), "");
    }

    /// Gives the present entry a bookmark.
    pub fn replace(self, bookmark: &str) {
        let _ = history().replace_state(&self.bookmarks_with(bookmark), "");
    }

    /// Calls back with its bookmark whenever another entry becomes the present one, but for
    /// [`Self::push`]. An entry that the page's tabs have just made has none.
    pub fn listen(self, onmove: impl Fn(Option<String>) + 'static) -> EventListener {
        EventListener::new(&window(), "popstate", move |_| onmove(self.current()))
    }

    fn bookmarks_with(self, bookmark: &str) -> Object {
        let copy = Object::assign(&Object::new(), &bookmarks());
        let _ = Reflect::set(&copy, &self.0.title().into(), &bookmark.into());
        copy
    }
}

fn bookmarks() -> Object {
    history().state().ok().and_then(|state| state.dyn_into().ok()).unwrap_or_default()
}
