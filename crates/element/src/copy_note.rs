use std::rc::Rc;

use js_sys::{Function, Promise};
use turnlight_analysis::Phrase;
use turnlight_ui::{Notice, Tone};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use crate::panel::Panel;

#[derive(PartialEq, Properties)]
pub struct CopyNoteProps {
    pub panel: Rc<Panel>,
    pub copy: Function,
}

#[component]
pub fn CopyNote(CopyNoteProps { panel, copy }: &CopyNoteProps) -> Html {
    let language = panel.language;
    // The note that was last asked for, and whether it reached the clipboard.
    let attempt = use_state(|| None::<(String, bool)>);
    let current = attempt.as_ref().filter(|(asked, _)| *asked == panel.note());
    let copied = current.map(|&(_, copied)| copied);
    let onclick = {
        let (attempt, panel, copy) = (attempt.setter(), panel.clone(), copy.clone());
        move |_| {
            let note = panel.note();
            // Called at once, since browsers allow copying only during the click.
            let copying = copy.call1(&JsValue::NULL, &note.as_str().into()).unwrap_or_default();
            let attempt = attempt.clone();
            spawn_local(async move {
                let outcome = JsFuture::from(Promise::resolve(&copying)).await;
                attempt.set(Some((note, outcome.is_ok_and(|copied| copied.is_truthy()))));
            });
        }
    };
    html! {
        <>
            <button type="button" aria-live="polite" {onclick}
                title={language.say(Phrase::CopyNoteMeans)}>
                { language.say(if copied == Some(true) { Phrase::Copied } else { Phrase::CopyNote }) }
            </button>
            if let Some((note, false)) = current {
                <Notice tone={Tone::Warning}>
                    <p>{ language.say(Phrase::CannotCopy) }</p>
                    <p class="tl-note" tabindex="0">{ note }</p>
                </Notice>
            }
        </>
    }
}
