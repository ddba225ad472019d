//! "This is wrong". Each click sends the host a whole labelled chat line; nothing is stored.

use std::rc::Rc;

use js_sys::Function;
use turnlight_analysis::{Language, Phrase};
use turnlight_chat::{Chat, Reason};
use turnlight_desk::Correction;
use wasm_bindgen::JsValue;
use yew::prelude::*;

/// Enough of a turn to know it by.
const PREVIEW_CHARS: usize = 80;

#[derive(PartialEq, Properties)]
pub struct CorrectProps {
    pub chat: Rc<Chat>,
    /// What the view shows, which holds until the agent changes something.
    pub shown: Correction,
    pub is_open: bool,
    pub language: Language,
    /// Takes a chat line.
    pub send: Function,
}

#[component]
pub fn Correct(CorrectProps { chat, shown, is_open, language, send }: &CorrectProps) -> Html {
    let sent = use_state(|| None::<Correction>);
    if !is_open {
        return html! {};
    }
    let current = Rc::new(sent.as_ref().unwrap_or(shown).clone());
    let choice = |is_chosen: bool, label: Html, change: Rc<dyn Fn(&mut Correction)>| {
        let (current, chat, send, sent) =
            (current.clone(), chat.clone(), send.clone(), sent.setter());
        let onclick = move |_| {
            let mut corrected = Correction::clone(&current);
            change(&mut corrected);
            if send.call1(&JsValue::NULL, &corrected.chat_line(&chat).into()).is_ok() {
                sent.set(Some(corrected));
            }
        };
        html! { <button type="button" aria-pressed={is_chosen.to_string()} {onclick}>{ label }</button> }
    };
    let verdicts =
        [(true, Phrase::NeedsPerson), (false, Phrase::NeedsNoPerson)].map(|(escalate, label)| {
            let change = Rc::new(move |correction: &mut Correction| correction.escalate = escalate);
            choice(current.escalate == escalate, html! { language.say(label) }, change)
        });
    let reasons = Reason::ALL.map(|reason| {
        let change = Rc::new(move |correction: &mut Correction| correction.reason = Some(reason));
        choice(current.reason == Some(reason), html! { language.predicate(reason) }, change)
    });
    let turns = (1..).zip(chat.scored_texts()).map(|(turn, text): (usize, _)| {
        let preview: String = text.chars().take(PREVIEW_CHARS).collect();
        let label = html! { <><b>{ turn }</b>{ " " }<span dir="auto">{ preview }</span></> };
        let change = Rc::new(move |correction: &mut Correction| correction.toggle_cause(turn));
        choice(current.causes.contains(&turn), label, change)
    });
    html! {
        <div class="tl-correct" role="group" aria-label={language.say(Phrase::ThisIsWrong)}>
            <div class="tl-choices">{ for verdicts }</div>
            <p role="status">
                if sent.is_some() { { language.say(Phrase::Corrected) } }
            </p>
            if current.escalate {
                <fieldset class="tl-choices">
                    <legend>{ language.say(Phrase::TheCustomer) }</legend>
                    { for reasons }
                </fieldset>
                <fieldset class="tl-turn-choices">
                    <legend>{ language.say(Phrase::KeyTurns) }</legend>
                    { for turns }
                </fieldset>
            }
        </div>
    }
}
