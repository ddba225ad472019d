//! The ways in which a transcript reaches the live view, besides the file picker.

use gloo::events::EventListener;
use turnlight_chat::MAX_TURN_CHARS;
use turnlight_transcript::{Doubt, Format, Options, Reader, Record};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::models::use_models;
use crate::opener::PASTED;
use crate::{ModelAction, OpenedFile, Picked, View, use_autofocus, use_navigation};

/// Pasted text, as if it were a file.
pub fn pasted(text: String) -> Picked {
    Ok(OpenedFile { name: PASTED.into(), bytes: text.into_bytes().into() })
}

/// The text of a paste event, unless it is blank.
pub fn pasted_text(event: &Event) -> Option<String> {
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    (!text.trim().is_empty()).then_some(text)
}

/// Whether text pasted in the message box is clearly a transcript, and not one long message.
pub fn is_transcript(text: &str) -> bool {
    let text = text.trim();
    if !text.contains('\n') && !text.starts_with(['{', '[']) {
        return false;
    }
    // No message is this long, and reading it all here would freeze the page.
    if text.chars().nth(MAX_TURN_CHARS).is_some() {
        return true;
    }
    let options = Options { guesses: true, ..Options::default() };
    let mut reader = Reader::new(text.as_bytes(), "", &options);
    let Some(Ok(Record::Chat(transcript))) = reader.next() else { return false };
    let (customer_turns, turns) = (transcript.chat.customer_turns(), transcript.chat.turns.len());
    let survey = reader.survey();
    let is_typed = matches!(transcript.format, Format::PlainText | Format::Csv);
    // A message may hold "Colour: red" and "Fit: slim", but only speakers come round again.
    let is_doubtful = survey.doubts.iter().any(|doubt| match doubt {
        Doubt::Speakers => turns <= survey.speakers.len(),
        Doubt::Guessed(..) => is_typed,
        _ => false,
    });
    customer_turns > 0 && !is_doubtful && (!is_typed || turns > customer_turns)
}

/// Takes text that is pasted while Live shows, `is_shown` holds and no field has the focus.
#[hook]
pub fn use_page_paste(is_shown: bool, onpasted: Callback<Picked>) {
    let visible = use_navigation().view == View::Live && is_shown;
    use_effect_with(visible.then_some(onpasted), |onpasted| {
        let listener = onpasted.clone().map(|onpasted| {
            EventListener::new(&gloo::utils::document(), "paste", move |event| {
                let field = "textarea, input[type=number]";
                let target = event.target_dyn_into::<Element>();
                let in_field = target.is_some_and(|target| target.matches(field) == Ok(true));
                if let Some(text) = pasted_text(event).filter(|_| !in_field) {
                    onpasted.emit(pasted(text));
                }
            })
        });
        || drop(listener)
    });
}

/// Runs a model file, and passes any other file on.
#[hook]
pub fn use_model_or(otherwise: Callback<Picked>) -> Callback<Picked> {
    let models = use_models();
    use_callback((models.dispatcher(), otherwise), |picked: Picked, (models, otherwise)| {
        if picked.as_ref().is_ok_and(|file| file.name.ends_with(".safetensors")) {
            models.dispatch(ModelAction::Open(picked));
        } else {
            otherwise.emit(picked);
        }
    })
}

#[derive(PartialEq, Properties)]
pub struct PasteBoxProps {
    pub onpasted: Callback<Picked>,
    pub onclose: Callback<()>,
}

/// A place to paste a transcript, for those who look for one and for touch screens.
#[component]
pub fn PasteBox(props: &PasteBoxProps) -> Html {
    let node = use_autofocus();
    let onclick = {
        let (node, onpasted, onclose) =
            (node.clone(), props.onpasted.clone(), props.onclose.clone());
        move |_| {
            if let Some(field) = node.cast::<HtmlTextAreaElement>() {
                onpasted.emit(pasted(field.value()));
                onclose.emit(());
            }
        }
    };
    html! {
        <div class="tl-panel tl-stack">
            <label class="tl-field">
                { "Paste a transcript: “Name: text” lines, CSV, or a help desk's JSON" }
                <textarea ref={node} rows="6" spellcheck="false" autocomplete="off" />
            </label>
            <div class="tl-toolbar">
                <button type="button" class="tl-primary" {onclick}>{ "Score it" }</button>
                <button type="button" onclick={props.onclose.reform(|_| ())}>{ "Cancel" }</button>
            </div>
        </div>
    }
}
