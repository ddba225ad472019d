use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct KeptProps {
    pub visible: bool,
    pub children: Html,
}

/// While hidden, its children live on outside the document, with all that was typed in them.
#[component]
pub fn Kept(props: &KeptProps) -> Html {
    let slot = use_node_ref();
    let host = use_memo((), |()| gloo::utils::document().create_element("div").unwrap_throw());
    use_effect_with(props.visible, {
        let (slot, host) = (slot.clone(), host.clone());
        move |&visible| match slot.cast::<Element>().filter(|_| visible) {
            Some(slot) => drop(slot.append_child(&host).unwrap_throw()),
            None => host.remove(),
        }
    });
    html! { <><div ref={slot} />{ create_portal(props.children.clone(), Element::clone(&host)) }</> }
}
