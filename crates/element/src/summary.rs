//! The part that an agent reads in three seconds.

use std::rc::Rc;

use js_sys::{Function, Promise};
use turnlight_analysis::sheet::Sheet;
use turnlight_ui::{Notice, Tone, uniformity_badge, verdict};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub sheet: Rc<Sheet>,
    pub note: AttrValue,
    pub copy: Function,
    pub onjump: Callback<usize>,
}

#[component]
pub fn Summary(SummaryProps { sheet, note, copy, onjump }: &SummaryProps) -> Html {
    let key_turns = sheet.rows.iter().filter(|row| row.is_key()).filter_map(|row| {
        let turn = row.turn()?;
        Some(html! {
            <button type="button" class="tl-key-turn" onclick={onjump.reform(move |_| turn)}>
                <span class="tl-hidden">{ "Jump to turn " }</span>
                <b>{ turn }</b>{ " " }
                <span dir="auto">{ AttrValue::Rc(row.text.clone()) }</span>
            </button>
        })
    });
    html! {
        <>
            { verdict(&sheet.verdict) }
            if !sheet.key_turns.is_empty() {
                <div class="tl-key-turns" role="group" aria-label="Key turns">{ for key_turns }</div>
            }
            if sheet.has_risk() {
                <div class="tl-toolbar">
                    { sheet.uniformity.map(uniformity_badge) }
                    <CopyNote {note} copy={copy.clone()} />
                </div>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct CopyNoteProps {
    note: AttrValue,
    copy: Function,
}

#[component]
fn CopyNote(CopyNoteProps { note, copy }: &CopyNoteProps) -> Html {
    // The note that was last asked for, and whether it reached the clipboard.
    let attempt = use_state(|| None::<(AttrValue, bool)>);
    let copied = attempt.as_ref().filter(|(asked, _)| asked == note).map(|&(_, copied)| copied);
    let onclick = {
        let (attempt, note, copy) = (attempt.setter(), note.clone(), copy.clone());
        move |_| {
            // Called at once, since browsers allow copying only during the click.
            let copying = copy.call1(&JsValue::NULL, &note.as_str().into()).unwrap_or_default();
            let (attempt, note) = (attempt.clone(), note.clone());
            spawn_local(async move {
                let outcome = JsFuture::from(Promise::resolve(&copying)).await;
                attempt.set(Some((note, outcome.is_ok_and(|copied| copied.is_truthy()))));
            });
        }
    };
    html! {
        <>
            <button type="button" class="tl-push" aria-live="polite" {onclick}
                title="Copy a handoff note, with secrets and personal details masked">
                { if copied == Some(true) { "Copied" } else { "Copy note" } }
            </button>
            if copied == Some(false) {
                <Notice tone={Tone::Warning}>
                    <p>{ "The browser would not copy. Select the note instead:" }</p>
                    <p class="tl-note" tabindex="0">{ note }</p>
                </Notice>
            }
        </>
    }
}
