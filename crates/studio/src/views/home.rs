//! The list of studies, and the ways to get one.

use std::rc::Rc;

use turnlight_ratings::Study;
use turnlight_ui::{DropZone, FileButton, Notice, Picked, Tone, count};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::widgets::{Title, button, delete_button, error_notice, go};
use crate::database::StorageError;
use crate::shelf::Entry;
use crate::state::Screen;
use crate::{making, store};

#[derive(PartialEq, Properties)]
pub struct HomeProps {
    pub entries: Vec<Rc<Entry>>,
    pub unreadable: Vec<(String, String)>,
    pub problem: Option<StorageError>,
}

#[component]
pub fn Home(props: &HomeProps) -> Html {
    let error = use_state(|| None::<String>);
    let open = Callback::from({
        let error = error.setter();
        move |study: Result<Study, String>| {
            error.set(study.as_ref().err().cloned());
            if let Ok(study) = study {
                spawn_local(store::open(study));
            }
        }
    });
    let onfile = Callback::from({
        let open = open.clone();
        move |file| {
            let open = open.clone();
            spawn_local(async move { open.emit(read(file).await) });
        }
    });
    let demo = move || {
        let open = open.clone();
        spawn_local(async move { open.emit(making::demo().await) });
    };
    html! {
        <DropZone onfile={onfile.clone()} class="tl-stack">
            <section class="tl-panel tl-stack">
                <Title text="Rating studio" />
                <p class="tl-muted">
                    { "Rate from 0 to 10 how well each shading shows why a chat escalated, without \
                       knowing which method drew it. Chats and ratings stay in this browser until you export them." }
                </p>
                <div class="tl-toolbar">
                    { button("Try the demo study", "tl-primary", demo) }
                    <FileButton label="Open a study" {onfile} />
                    { go("Make a study", "", Screen::Make) }
                    { go("Merge ratings", "", Screen::Results(None)) }
                </div>
                { error_notice(error.as_deref()) }
                if let Some(StorageError(problem)) = &props.problem {
                    <Notice tone={Tone::Warning}>{ problem }{ " You can still rate, and export before you leave." }</Notice>
                }
            </section>
            if !props.entries.is_empty() {
                <section class="tl-panel tl-stack">
                    <h3>{ "Studies in this browser" }</h3>
                    <ul class="tl-shelf">for entry in &props.entries { { listed(entry) } }</ul>
                </section>
            }
            for (id, cause) in &props.unreadable { { unreadable(id, cause) } }
        </DropZone>
    }
}

async fn read(file: Picked) -> Result<Study, String> {
    let file = file?;
    making::read(&file.bytes).await.map_err(|error| format!("{}: {error}.", file.name))
}

fn listed(entry: &Entry) -> Html {
    let study = &entry.study;
    let facts =
        [count(study.chats.len(), "chat"), count(entry.sheets.len(), "rater"), study.id().into()];
    let name = if study.name.is_empty() { study.id() } else { &study.name };
    html! {
        <li>
            { go(name, "tl-link", Screen::Study(study.id().into())) }
            <span class="tl-muted tl-small tl-push">{ facts.join(" · ") }</span>
        </li>
    }
}

fn unreadable(id: &str, cause: &str) -> Html {
    html! {
        <Notice tone={Tone::Warning}>
            <p>{ format!("The stored {id} cannot be opened: {cause}") }</p>
            { delete_button(id) }
        </Notice>
    }
}
