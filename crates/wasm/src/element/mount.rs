//! Yew never frees a root that had listeners, so roots are pooled and outlive their elements.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Element, Node};
use yew::{AppHandle, Renderer};

use super::view::{Panel, Root, RootProps};

type App = (Element, AppHandle<Root>);

thread_local! {
    static IDLE: RefCell<Vec<App>> = const { RefCell::new(Vec::new()) };
}

/// A Yew root on loan to one element.
pub struct Mount {
    app: Option<App>,
    copy: Function,
}

impl Mount {
    pub fn new(parent: &Node, copy: Function) -> Self {
        let (root, handle) = IDLE.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            let root = parent.owner_document().unwrap_throw().create_element("div").unwrap_throw();
            (root.clone(), Renderer::with_root(root).render())
        });
        parent.append_child(&root).unwrap_throw();
        Self { app: Some((root, handle)), copy }
    }

    pub fn show(&mut self, panel: Panel) {
        if let Some((_, handle)) = &mut self.app {
            handle.update(RootProps { shown: Some((panel, self.copy.clone())) });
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
