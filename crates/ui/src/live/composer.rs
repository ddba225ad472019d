use turnlight_chat::{Role, Turn};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::intake::{is_transcript, pasted, pasted_text};
use super::state::{Action, Undo};
use crate::{Picked, Shared};

#[derive(PartialEq, Properties)]
pub struct ComposerProps {
    pub act: Callback<Action>,
    /// Called when what was pasted is a whole transcript. Without it, every paste is a message.
    pub ontranscript: Option<Callback<Picked>>,
    pub node: NodeRef,
    pub refused: Option<Shared<String>>,
    pub undo: Option<Undo>,
}

/// The box for the next message. The browser holds its text, so typing renders nothing.
#[component]
pub fn Composer(props: &ComposerProps) -> Html {
    use_effect_with((props.refused.clone(), props.node.clone()), |(refused, node)| {
        if let (Some(text), Some(field)) = (refused, node.cast::<HtmlTextAreaElement>()) {
            field.set_value(text);
        }
    });
    let send = {
        let (node, act) = (props.node.clone(), props.act.clone());
        Callback::from(move |role| {
            let Some(field) = node.cast::<HtmlTextAreaElement>() else { return };
            let text = field.value();
            if !text.trim().is_empty() {
                field.set_value("");
                act.emit(Action::Send(Turn::new(role, text)));
            }
        })
    };
    let [as_customer, as_bot] = [Role::Customer, Role::Bot].map(|role| send.reform(move |_| role));
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            send.emit(if event.alt_key() { Role::Bot } else { Role::Customer });
        }
    };
    let ontranscript = props.ontranscript.clone();
    let onpaste = move |event: Event| {
        if let Some(ontranscript) = &ontranscript
            && let Some(text) = pasted_text(&event).filter(|text| is_transcript(text))
        {
            event.prevent_default();
            ontranscript.emit(pasted(text));
        }
    };
    html! {
        <div class="tl-composer">
            <textarea ref={&props.node} rows="1" dir="auto" aria-label="Customer message"
                placeholder="Customer message" autocomplete="off" spellcheck="false" enterkeyhint="send"
                {onkeydown} {onpaste} />
            <button type="button" onclick={as_customer}>{ "Send" }</button>
            <button type="button" title="Add this as the bot's message (Alt+Enter)" onclick={as_bot}>
                { "As bot" }
            </button>
            <button type="button" aria-disabled={props.undo.is_none().to_string()} title={props.undo.map(Undo::in_words)}
                onclick={props.act.reform(|_| Action::Undo)}>
                { "Undo" }
            </button>
        </div>
    }
}
