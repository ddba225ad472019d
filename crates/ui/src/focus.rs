use web_sys::HtmlElement;
use yew::prelude::*;

/// Focuses an element, if it is in the document.
pub fn focus(node: &NodeRef) {
    // Only a detached element refuses focus, and then there is nothing to show.
    let _ = node.cast::<HtmlElement>().map(|element| element.focus());
}

/// A reference for the element that takes the focus when its component appears.
#[hook]
pub fn use_autofocus() -> NodeRef {
    let node = use_node_ref();
    use_effect_with(node.clone(), focus);
    node
}
