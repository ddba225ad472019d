//! The screens, and the component that chooses among them.

mod chat;
mod home;
mod make;
mod rate;
mod report;
mod results;
mod study;
mod widgets;

use gloo::events::EventListener;
use turnlight_ui::{Navigation, Notice, Progress, View, use_navigation};
use wasm_bindgen_futures::spawn_local;
use widgets::{button, export_button};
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
    use_effect_with(navigation.view == View::Studio, |&visible| store::set_visible(visible));
    use_effect_with(navigation.selection.clone(), |selection| {
        if selection.is_some() {
            store::arrive_at(Screen::MakeOfSelection);
        }
    });

    let state = store::state();
    html! {
        <div class="tl-studio tl-stack">
            <div class="tl-stack tl-alerts">
                for entry in &state.entries { { unsaved(entry) } }
                if let Some(problem) = &state.not_deleted { <Notice>{ "Not deleted. " }{ &problem.0 }</Notice> }
            </div>
            if state.loaded { { screen(&state, &navigation) } } else { <Progress label="Opening your studies" /> }
        </div>
    }
}

fn screen(state: &State, navigation: &Navigation) -> Html {
    let entry = state.screen.study().and_then(|id| state.entry(id)).cloned();
    match (&state.screen, entry) {
        (Screen::Make, _) => html! { <make::Make key="files" selection={None} /> },
        (Screen::MakeOfSelection, _) => {
            html! { <make::Make key="selection" selection={navigation.selection.clone()} /> }
        }
        (Screen::Results(None), _) => html! { <results::ResultsScreen key="files" entry={None} /> },
        (Screen::Results(Some(id)), Some(entry)) => {
            html! { <results::ResultsScreen key={id.clone()} {entry} /> }
        }
        (Screen::Rate { rater, .. }, Some(entry)) if entry.sheet(rater).is_some() => html! {
            <rate::Rate key={rater.clone()} {entry} rater_id={rater.clone()} persistent={state.persistent} />
        },
        (_, Some(entry)) => {
            let id = entry.study.id().to_owned();
            html! { <study::StudyScreen key={id} {entry} /> }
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
