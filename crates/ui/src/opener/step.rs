//! The import step: the first chats as they were understood, beside the choices that made them.

use turnlight_chat::Role;
use turnlight_transcript::{Doubt, Options, Part, Survey};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::choices::{Choices, by_reach};
use super::notices::{notices, summary};
use super::preview::preview;
use super::state::{Action, Import};
use crate::{Notice, Tone, focus};

/// As many names as make a row of buttons.
const QUICK_ANSWERS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct StepProps {
    pub import: Import,
    /// The choices that are being read with, if the import shown is about to be replaced.
    pub pending: Option<Options>,
    pub act: Callback<Action>,
}

#[component]
pub fn ImportStep(StepProps { import, pending, act }: &StepProps) -> Html {
    let report = &import.outcome.report;
    let asks_who = report.survey.doubts.contains(&Doubt::Speakers);
    // An answered question takes its buttons away, and the focus would go with them.
    let panel = use_node_ref();
    use_effect_with((panel.clone(), asks_who), |(panel, _)| focus(panel));
    let options = pending.as_ref().unwrap_or(&import.request.options);
    let choices = Choices { survey: &report.survey, options, onchoose: act.reform(Action::Choose) };
    // The others are shown where they can be settled.
    let doubts: Vec<_> = report
        .survey
        .doubts
        .iter()
        .filter(|doubt| !matches!(doubt, Doubt::Speakers | Doubt::Guessed(..)))
        .collect();
    let cancel = act.reform(|()| Action::Cancel);
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" && event.target_dyn_into::<HtmlTextAreaElement>().is_none() {
            cancel.emit(());
        }
    };
    let chats = &import.outcome.contents.chats;
    html! {
        <section class="tl-panel tl-stack tl-import" aria-label="Import" tabindex="-1" ref={panel}
            aria-busy={pending.is_some().to_string()} {onkeydown}>
            <div>
                <h2>{ "Check the import" }</h2>
                <p class="tl-muted" role="status">
                    <bdi>{ &import.outcome.contents.name }</bdi>{ ": " }
                    { if pending.is_some() { "reading again…".into() } else { summary(import) } }
                </p>
            </div>
            if !doubts.is_empty() {
                <Notice tone={Tone::Warning}>
                    for doubt in doubts { <p>{ sentence(doubt) }</p> }
                </Notice>
            }
            if report.failed > 0 { { notices(import, None) } }
            if asks_who {
                { quick_answers(&report.survey, chats.len(), options, act) }
            }
            if let Some(text) = import.pasted_text() {
                <PastedText {text} is_refused={report.read == 0} onrewrite={act.reform(Action::Rewrite)} />
            }
            if report.read > 0 || !report.survey.fields.is_empty() {
                <div class="tl-import-body">
                    <div class="tl-stack">{ choices.columns() }{ choices.speakers() }{ choices.lone_label() }</div>
                    { preview(chats) }
                </div>
            }
            <div class="tl-toolbar tl-import-actions">
                <button type="button" class="tl-primary" disabled={report.read == 0 || pending.is_some()}
                    onclick={act.reform(|_| Action::Confirm)}>{ "Continue" }</button>
                <button type="button" onclick={act.reform(|_| Action::Cancel)}>{ "Cancel" }</button>
            </div>
        </section>
    }
}

fn sentence(doubt: &Doubt) -> String {
    let text = doubt.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// One press that settles the roles. Among many customers it is the bot that can be pointed out.
fn quick_answers(survey: &Survey, chats: usize, options: &Options, act: &Callback<Action>) -> Html {
    let mut speakers = by_reach(survey);
    speakers.retain(|speaker| speaker.part != Part::NotASpeaker);
    let asks_for_bot = chats > 1 && speakers.len() > 2;
    let (question, role) = match asks_for_bot {
        true => ("Which one is the bot?", Role::Bot),
        false => ("Who is the customer?", Role::Customer),
    };
    let settles_all = asks_for_bot || speakers.len() <= 2;
    let answers = speakers.iter().take(QUICK_ANSWERS).map(|speaker| {
        let mut answer = options.clone();
        answer.assign(&speaker.name, Part::Speaks(role));
        let action = if settles_all { Action::Answer } else { Action::Choose };
        let onclick = act.reform(move |_| action(answer.clone()));
        html! { <button type="button" dir="auto" {onclick}>{ &speaker.name }</button> }
    });
    html! {
        <div class="tl-toolbar tl-import-question" role="group" aria-label={question}>
            <strong>{ question }</strong>
            { for answers }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct PastedTextProps {
    text: AttrValue,
    is_refused: bool,
    onrewrite: Callback<String>,
}

/// Keeps pasted text at hand, to be mended and read again.
#[component]
fn PastedText(props: &PastedTextProps) -> Html {
    let field = use_node_ref();
    use_effect_with((field.clone(), props.text.clone()), |(field, text)| {
        field.cast::<HtmlTextAreaElement>().inspect(|field| field.set_value(text));
    });
    let onclick = props.onrewrite.reform({
        let field = field.clone();
        move |_| field.cast::<HtmlTextAreaElement>().map(|field| field.value()).unwrap_or_default()
    });
    html! {
        <details open={props.is_refused}>
            <summary>{ "Edit the text" }</summary>
            <div class="tl-stack">
                <textarea ref={field} aria-label="Pasted text" rows="6" dir="auto" spellcheck="false" />
                <div><button type="button" {onclick}>{ "Read it again" }</button></div>
            </div>
        </details>
    }
}
