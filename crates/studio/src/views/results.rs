//! Gathers raters' exports and this browser's own answers, and merges them.

use std::rc::Rc;

use turnlight_ratings::{
    MergeError, Ratings, Results, Row, Sheet, Study, majority_causes, read_rows, write_rows,
};
use turnlight_ui::{DropZone, FileButton, Picked, count, download};
use yew::prelude::*;

use super::report::report;
use super::{Title, button, error_notice, file_name, go};
use crate::shelf::Entry;
use crate::state::Screen;
use crate::store;

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub entry: Option<Rc<Entry>>,
}

/// A file's name, and its rows or why it has none.
type Source = (String, Result<Vec<Row>, String>);

pub enum Message {
    Add(Picked),
    Remove(usize),
    ToggleOwn,
}

pub struct ResultsScreen {
    files: Vec<Source>,
    /// An organiser who tried the study out may not want those answers counted.
    with_own: bool,
}

impl Component for ResultsScreen {
    type Message = Message;
    type Properties = ResultsProps;

    fn create(_: &Context<Self>) -> Self {
        Self { files: Vec::new(), with_own: true }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Add(Ok(file)) => {
                let rows = read_rows(&file.name, &file.bytes).map_err(|error| error.to_string());
                self.files.push((file.name, rows));
            }
            Message::Add(Err(problem)) => self.files.push(("Unread file".into(), Err(problem))),
            Message::Remove(index) => drop(self.files.remove(index)),
            Message::ToggleOwn => self.with_own = !self.with_own,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (entry, link) = (context.props().entry.as_deref(), context.link());
        let own: Vec<Row> =
            entry.iter().flat_map(|entry| &entry.sheets).flat_map(Sheet::rows).collect();
        let back = match entry {
            Some(entry) => go("← Study", "tl-link", Screen::Study(entry.study.id().into())),
            None => go("← All studies", "tl-link", Screen::Home),
        };
        let files = self.files.iter().enumerate().map(|(index, (name, rows))| {
            let rows = rows.as_ref().map_or("refused".into(), |rows| count(rows.len(), "row"));
            html! {
                <li>
                    <bdi>{ name }</bdi><span class="tl-muted">{ rows }</span>
                    <button type="button" class="tl-link tl-push" aria-label={format!("Remove {name}")}
                        onclick={link.callback(move |_| Message::Remove(index))}>{ "Remove" }</button>
                </li>
            }
        });
        let has_own = !own.is_empty();
        let merged = self.merge(own, entry.map(|entry| &*entry.study));
        html! {
            <DropZone onfile={link.callback(Message::Add)} multiple=true class="tl-stack">
                <div>{ back }</div>
                <section class="tl-panel tl-stack">
                    <Title text="Results" />
                    <div class="tl-toolbar">
                        <FileButton label="Add raters' exports" onfile={link.callback(Message::Add)} multiple=true />
                        <span class="tl-muted">{ "Or drop them here. Any CSV with rater, chat, method and rating will do." }</span>
                    </div>
                    if has_own {
                        <label class="tl-choice">
                            <input type="checkbox" checked={self.with_own} onchange={link.callback(|_| Message::ToggleOwn)} />
                            { "Include the ratings made in this browser" }
                        </label>
                    }
                    if !self.files.is_empty() { <ul class="tl-shelf">{ for files }</ul> }
                    { error_notice(merged.as_ref().err().map(String::as_str)) }
                </section>
                if let Ok(Some(ratings)) = merged { { outcome(Rc::new(ratings)) } }
            </DropZone>
        }
    }
}

impl ResultsScreen {
    /// Nothing is merged while any file is refused: the means would look complete, and be wrong.
    fn merge(&self, own: Vec<Row>, study: Option<&Study>) -> Result<Option<Ratings>, String> {
        let mut rows = if self.with_own { own } else { Vec::new() };
        for (_, file) in &self.files {
            rows.extend(file.clone()?);
        }
        match Ratings::merge(rows, study) {
            Err(MergeError::Empty) if self.files.is_empty() => Ok(None),
            merged => merged.map(Some).map_err(|error| error.to_string()),
        }
    }
}

fn outcome(ratings: Rc<Ratings>) -> Html {
    let results = Results::of(&ratings);
    let state = store::state();
    let shown = results.study.as_deref().or(state.screen.study());
    let study = shown.and_then(|id| state.entry(id)).map(|entry| &*entry.study);
    let name = study.map_or("ratings", |study| &study.name);
    let save = |label: &str, suffix: &str, text: Rc<dyn Fn() -> String>| {
        let name = file_name(&[name], suffix);
        button(label, "", move || download(&name, "application/octet-stream", text().as_bytes()))
    };
    let majority =
        study.map(|study| majority_causes(study, &ratings)).filter(|_| results.marked_chats > 0);
    html! {
        <>
            { report(&results, study) }
            <section class="tl-panel tl-toolbar">
                { save("Download the merged ratings", "merged.csv", Rc::new(move || write_rows(ratings.rows()))) }
                if let Some(majority) = majority {
                    if !majority.chats.is_empty() {
                        { save("Download the majority's causes", "causes.jsonl", { let lines = majority.to_json_lines(); Rc::new(move || lines.clone()) }) }
                    }
                    <span class="tl-muted">
                        { format!("{} with agreed causes, {} without.", count(majority.chats.len(), "chat"), majority.undecided) }
                    </span>
                } else if results.marked_chats > 0 {
                    <span class="tl-muted">{ "To export the marked causes, open the study first." }</span>
                }
            </section>
        </>
    }
}
