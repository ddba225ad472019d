//! Yew never frees a root that had listeners, so roots are pooled and outlive their elements.

use std::cell::RefCell;

use turnlight_desk::Session;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Element, Node};
use yew::{AppHandle, Renderer};

use crate::panel::Panel;
use crate::view::{Host, Root, RootProps};

type App = (Element, AppHandle<Root>);

thread_local! {
    static IDLE: RefCell<Vec<App>> = const { RefCell::new(Vec::new()) };
}

/// A Yew root on loan to one element.
pub struct Mount {
    app: Option<App>,
    host: Host,
    shown_revision: Option<u32>,
}

impl Mount {
    /// Takes a place in `parent`.
    pub fn new(parent: &Node, host: Host) -> Self {
        let (root, handle) = IDLE.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            let root = parent.owner_document().unwrap_throw().create_element("div").unwrap_throw();
            // A page translator would replace text nodes that Yew goes on to update, and would
            // send the customer's words to its server.
            root.set_attribute("translate", "no").unwrap_throw();
            (root.clone(), Renderer::with_root(root).render())
        });
        parent.append_child(&root).unwrap_throw();
        Self { app: Some((root, handle)), host, shown_revision: None }
    }

    /// Shows a session, unless it is as it was last shown.
    pub fn show(&mut self, session: &Session) {
        let revision = Some(session.revision());
        if let Some((_, handle)) = self.app.as_mut().filter(|_| self.shown_revision != revision) {
            handle
                .update(RootProps { shown: Some((Panel::of(session).into(), self.host.clone())) });
            self.shown_revision = revision;
        }
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        if let Some((root, mut handle)) = self.app.take() {
            root.remove();
            handle.update(RootProps::default());
            IDLE.with_borrow_mut(|idle| idle.push((root, handle)));
        }
    }
}
