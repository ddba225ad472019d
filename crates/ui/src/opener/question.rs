use std::rc::Rc;

use turnlight_chat::Role;
use turnlight_transcript::{Columns, Options, Problem};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::use_autofocus;

/// A file with more names than this is not one that a person can sort out by hand.
const MOST_CHOICES: usize = 60;
const ROLES: [(Role, &str); 3] =
    [(Role::Bot, "Bot"), (Role::Customer, "Customer"), (Role::Agent, "Human agent")];

#[derive(PartialEq, Properties)]
pub struct QuestionProps {
    pub name: AttrValue,
    pub problem: Problem,
    /// The answers so far.
    pub options: Rc<Options>,
    pub onanswer: Callback<Options>,
    pub oncancel: Callback<()>,
}

/// Asks what a file does not say about itself: who the customer is, or which column is which.
#[component]
pub fn Question(props: &QuestionProps) -> Html {
    let panel = use_autofocus();
    let choice = |label: &str, answer: Options| {
        let onclick = props.onanswer.reform(move |_| answer.clone());
        html! { <button type="button" dir="auto" {onclick}>{ label }</button> }
    };
    let (question, choices): (String, Html) = match &props.problem {
        Problem::UnknownColumn { missing, found } => {
            // An empty header is the answer that there is none.
            let headers = found.iter().filter(|header| !header.trim().is_empty());
            let headers = headers.take(MOST_CHOICES).map(|header| (&**header, &**header));
            let none = Columns::is_optional(missing).then_some(("There is no such column", ""));
            let choices = headers.chain(none).map(|(label, header)| {
                let mut answer = Options::clone(&props.options);
                let columns = &mut answer.columns;
                *match *missing {
                    "chat" => &mut columns.chat,
                    "role" => &mut columns.role,
                    "time" => &mut columns.time,
                    "label" => &mut columns.label,
                    _ => &mut columns.text,
                } = Some(header.into());
                choice(label, answer)
            });
            (format!("Which column holds each message's {missing}?"), choices.collect())
        }
        Problem::UnknownSpeakers { speakers } if speakers.len() <= 2 => {
            let choices = speakers.iter().map(|name| {
                let (customer, bot) = speakers.iter().cloned().partition(|other| other == name);
                choice(name, Options { customer, bot, ..Options::clone(&props.options) })
            });
            ("Who is the customer?".into(), choices.collect())
        }
        Problem::UnknownSpeakers { speakers } if speakers.len() <= MOST_CHOICES => {
            let options = props.options.clone();
            let onanswer = (props.onanswer).reform(move |(customer, bot)| Options {
                customer,
                bot,
                ..Options::clone(&options)
            });
            (
                "Who is the customer?".into(),
                html! { <Casting speakers={speakers.clone()} {onanswer} /> },
            )
        }
        problem => (format!("It cannot be read: {problem}."), html! {}),
    };
    html! {
        <section class="tl-panel tl-stack tl-question" aria-label={question.clone()} tabindex="-1" ref={panel}>
            <p><strong>{ question }</strong>{ " " }<span class="tl-muted">{ &props.name }{ " does not say." }</span></p>
            <div class="tl-toolbar">
                { choices }
                <button type="button" class="tl-link tl-push" onclick={props.oncancel.reform(|_| ())}>{ "Cancel" }</button>
            </div>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct CastingProps {
    speakers: Vec<String>,
    /// Called with the customer's names and the bot's.
    onanswer: Callback<(Vec<String>, Vec<String>)>,
}

/// Gives each of several speakers a role.
#[component]
fn Casting(CastingProps { speakers, onanswer }: &CastingProps) -> Html {
    let roles = use_state(|| vec![Role::Bot; speakers.len()]);
    let named = |role: Role| -> Vec<String> {
        let cast = speakers.iter().zip(roles.iter());
        cast.filter(|(_, given)| **given == role).map(|(name, _)| name.clone()).collect()
    };
    let answer = (named(Role::Customer), named(Role::Bot));
    let disabled = answer.0.is_empty();
    let fields = speakers.iter().enumerate().map(|(speaker, name)| {
        let roles = roles.clone();
        let onchange = move |event: Event| {
            let chosen = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
            let mut changed = roles.to_vec();
            changed[speaker] = ROLES[chosen.max(0) as usize].0;
            roles.set(changed);
        };
        html! {
            <label class="tl-field">
                <bdi>{ name }</bdi>
                <select {onchange}>
                    for (role, label) in ROLES { <option selected={role == Role::Bot}>{ label }</option> }
                </select>
            </label>
        }
    });
    html! {
        <>
            <p class="tl-muted">{ "Give each speaker a role. Scoring stops when a human agent takes over." }</p>
            { for fields }
            <button type="button" class="tl-primary" {disabled} onclick={onanswer.reform(move |_| answer.clone())}>
                { "Continue" }
            </button>
        </>
    }
}
