//! Yew may pause for the browser halfway through an update. This tells when it has finished.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Component, Context, Html, Renderer};

/// Shows nothing. Yew calls `rendered` only when no component has a render pending.
struct Probe {
    waiting: Vec<Function>,
}

impl Component for Probe {
    type Message = Function;
    type Properties = ();

    fn create(_: &Context<Self>) -> Self {
        Self { waiting: Vec::new() }
    }

    fn update(&mut self, _: &Context<Self>, resolve: Function) -> bool {
        self.waiting.push(resolve);
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        Html::default()
    }

    fn rendered(&mut self, _: &Context<Self>, _first_render: bool) {
        for resolve in self.waiting.drain(..) {
            resolve.call0(&JsValue::NULL).unwrap_throw();
        }
    }
}

thread_local! {
    static PROBE: AppHandle<Probe> =
        Renderer::with_root(gloo::utils::document().create_element("div").unwrap_throw()).render();
}

/// Resolves once every update so far is in the DOM.
pub fn rendered() -> Promise {
    Promise::new(&mut |resolve, _| PROBE.with(|probe| probe.send_message(resolve)))
}
