//! The box in which a document is typed or pasted.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::intake::pasted_text;
use crate::soon;

/// The browser lays out all of a box's text in one task, so a longer one stays out of it.
const MOST_BYTES: usize = 10_000;

#[derive(PartialEq, Properties)]
pub struct DocumentBoxProps {
    pub text: AttrValue,
    pub onedit: Callback<String>,
}

#[component]
pub fn DocumentBox(DocumentBoxProps { text, onedit }: &DocumentBoxProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), onedit.clone()), |(node, onedit)| {
        let listen = |name| {
            let onedit = onedit.clone();
            let options = EventListenerOptions::enable_prevent_default();
            let field = node.get()?;
            Some(EventListener::new_with_options(&field, name, options, move |event| {
                if let Some(text) = with_long_insertion(event) {
                    event.prevent_default();
                    let onedit = onedit.clone();
                    soon(move || onedit.emit(text));
                }
            }))
        };
        // A paste would come as `beforeinput` too, but only after the browser had worked on it.
        let listeners = ["paste", "beforeinput"].map(listen);
        || drop(listeners)
    });
    let oninput = onedit
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    // Text that grew in the box stays in it.
    let is_in_box = |field: HtmlTextAreaElement| field.value() == text.as_str();
    let (value, placeholder) = if text.len() <= MOST_BYTES || node.cast().is_some_and(is_in_box) {
        (text.clone(), "Paste or type a document".into())
    } else {
        let characters = text.chars().count();
        let placeholder = format!(
            "This text has {characters} characters, too many to edit here. Paste or type another."
        );
        (AttrValue::default(), placeholder)
    };
    html! {
        <textarea ref={node} aria-label="Document" {placeholder} rows="6" dir="auto"
            spellcheck="false" autocomplete="off" {value} {oninput} />
    }
}

/// What the box would hold after an insertion that is too long to let in.
fn with_long_insertion(event: &Event) -> Option<String> {
    let inserted = pasted_text(event).or_else(|| event.dyn_ref::<InputEvent>()?.data());
    let inserted = inserted.filter(|text| text.len() > MOST_BYTES)?;
    let field: HtmlTextAreaElement = event.target_dyn_into()?;
    let units: Vec<u16> = field.value().encode_utf16().collect();
    let before = units.get(..field.selection_start().ok()?? as usize)?;
    let after = units.get(field.selection_end().ok()?? as usize..)?;
    Some(String::from_utf16_lossy(before) + &inserted + &String::from_utf16_lossy(after))
}
