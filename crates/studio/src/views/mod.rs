//! The screens, and the component that chooses among them.

mod chat;
mod home;
mod make;
mod rate;
mod report;
mod results;
mod study;

use gloo::events::EventListener;
use turnlight_ui::{Notice, Progress, use_autofocus, use_navigation};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::shelf::Entry;
use crate::state::{Screen, State};
use crate::store;

/// The rating studio: make or open a study, rate it, and see the results.
#[component]
pub fn Studio() -> Html {
    let update = use_force_update();
    use_effect_with((), move |()| {
        store::subscribe(Callback::from(move |()| update.force_update()));
        let refresh = || spawn_local(store::refresh());
        refresh();
        let listener = EventListener::new(&gloo::utils::window(), "focus", move |_| refresh());
        move || drop(listener)
    });
    let navigation = use_navigation();
    use_effect_with(navigation.selection.clone(), |selection| {
        if selection.is_some() {
            store::show(Screen::Make(selection.clone()));
        }
    });

    let state = store::state();
    html! {
        <div class="tl-studio tl-stack">
            <div class="tl-stack tl-alerts">
                for entry in &state.entries { { unsaved(entry) } }
            </div>
            if state.loaded { { screen(&state) } } else { <Progress label="Opening your studies" /> }
        </div>
    }
}

fn screen(state: &State) -> Html {
    let entry = state.screen.study().and_then(|id| state.entry(id)).cloned();
    match (&state.screen, entry) {
        (Screen::Make(chats), _) => html! { <make::Make selection={chats.clone()} /> },
        (Screen::Results(_), entry) => html! { <results::ResultsScreen {entry} /> },
        (Screen::Rate { rater, .. }, Some(entry)) if entry.sheet(rater).is_some() => html! {
            <rate::Rate key={rater.clone()} {entry} rater_id={rater.clone()} persistent={state.persistent} />
        },
        (_, Some(entry)) => {
            html! { <study::StudyScreen {entry} problem={state.problem.clone()} /> }
        }
        (_, None) => html! {
            <home::Home entries={state.entries.clone()} unreadable={state.unreadable.clone()} problem={state.problem.clone()} />
        },
    }
}

/// The warning that a study's answers exist in this tab only, with the way to keep them.
fn unsaved(entry: &Entry) -> Html {
    let Some(problem) = &entry.unsaved else { return Html::default() };
    let id = entry.study.id().to_owned();
    html! {
        <Notice>
            <p>
                <strong>{ "Not saved. " }</strong>{ &problem.0 }{ " Your work on " }<bdi>{ &entry.study.name }</bdi>
                { " is kept only until this tab closes, so export it before you leave." }
            </p>
            <div class="tl-toolbar">
                for sheet in &entry.sheets {
                    { export_button(&format!("Export now ({})", sheet.rater), "", &id, &sheet.rater_id) }
                }
                { button("Try saving again", "", move || spawn_local(store::retry(id.clone()))) }
            </div>
        </Notice>
    }
}

fn button(label: &str, class: &'static str, onclick: impl Fn() + 'static) -> Html {
    fn render(label: &str, class: &'static str, onclick: Callback<MouseEvent>) -> Html {
        html! { <button type="button" {class} {onclick}>{ label }</button> }
    }
    render(label, class, Callback::from(move |_| onclick()))
}

fn go(label: &str, class: &'static str, screen: Screen) -> Html {
    button(label, class, move || store::show(screen.clone()))
}

fn export_button(label: &str, class: &'static str, study: &str, rater_id: &str) -> Html {
    let (study, rater_id) = (study.to_owned(), rater_id.to_owned());
    button(label, class, move || spawn_local(store::export(study.clone(), rater_id.clone())))
}

fn error_notice(message: Option<&str>) -> Html {
    html! { if let Some(message) = message { <Notice>{ message }</Notice> } }
}

#[derive(PartialEq, Properties)]
struct TitleProps {
    text: AttrValue,
}

/// A screen's heading. It takes the focus, since the button that led here is gone.
#[component]
fn Title(props: &TitleProps) -> Html {
    let node = use_autofocus();
    html! { <h2 ref={node} tabindex="-1"><bdi>{ &props.text }</bdi></h2> }
}

/// A name for a download, of the letters and digits in `parts`.
pub fn file_name(parts: &[&str], extension: &str) -> String {
    let words = parts.iter().flat_map(|part| part.split(|c: char| !c.is_alphanumeric()).take(4));
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem: String = stem.chars().take(60).collect();
    format!("{}.{extension}", if stem.is_empty() { "study" } else { &stem })
}
