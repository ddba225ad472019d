//! Gathers raters' exports and this browser's own answers, and merges them.

use std::rc::Rc;

use turnlight_ratings::{Row, Sheet, majority_causes, read_rows, write_rows};
use turnlight_ui::{DropZone, FileButton, Picked, Progress, count, download};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::report::report;
use super::{Title, button, error_notice, file_name, go};
use crate::merging::{Merged, merge};
use crate::shelf::Entry;
use crate::state::Screen;
use crate::store;

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub entry: Option<Rc<Entry>>,
}

/// A file's name, and its rows or why it has none.
type Source = (String, Result<Rc<Vec<Row>>, String>);

pub enum Message {
    Add(Picked),
    Remove(usize),
    ToggleOwn,
    Finished(Outcome),
}

/// What the present files and answers come to.
pub enum Outcome {
    Nothing,
    /// The work stops once its token is dropped.
    Merging {
        _token: Rc<()>,
    },
    Refused(String),
    Done(Rc<Merged>),
}

pub struct ResultsScreen {
    files: Vec<Source>,
    /// An organiser who tried the study out may not want those answers counted.
    with_own: bool,
    outcome: Outcome,
}

impl Component for ResultsScreen {
    type Message = Message;
    type Properties = ResultsProps;

    fn create(context: &Context<Self>) -> Self {
        let mut screen = Self { files: Vec::new(), with_own: true, outcome: Outcome::Nothing };
        screen.outcome = screen.start_merging(context);
        screen
    }

    fn changed(&mut self, context: &Context<Self>, _: &ResultsProps) -> bool {
        self.outcome = self.start_merging(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Add(Ok(file)) => {
                let rows = read_rows(&file.name, &file.bytes).map_err(|error| error.to_string());
                self.files.push((file.name, rows.map(Rc::new)));
            }
            Message::Add(Err(problem)) => self.files.push(("Unread file".into(), Err(problem))),
            Message::Remove(index) => drop(self.files.remove(index)),
            Message::ToggleOwn => self.with_own = !self.with_own,
            Message::Finished(outcome) => {
                self.outcome = outcome;
                return true;
            }
        }
        self.outcome = self.start_merging(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (entry, link) = (context.props().entry.as_deref(), context.link());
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
        html! {
            <DropZone onfile={link.callback(Message::Add)} multiple=true class="tl-stack">
                <div>{ back }</div>
                <section class="tl-panel tl-stack">
                    <Title text="Results" />
                    <div class="tl-toolbar">
                        <FileButton label="Add raters' exports" onfile={link.callback(Message::Add)} multiple=true />
                        <span class="tl-muted">{ "Or drop them here. Any CSV with rater, chat, method and rating will do." }</span>
                    </div>
                    if entry.is_some_and(Entry::has_answers) {
                        <label class="tl-choice">
                            <input type="checkbox" checked={self.with_own} onchange={link.callback(|_| Message::ToggleOwn)} />
                            { "Include the ratings made in this browser" }
                        </label>
                    }
                    if !self.files.is_empty() { <ul class="tl-shelf">{ for files }</ul> }
                    if let Outcome::Refused(cause) = &self.outcome { { error_notice(Some(cause)) } }
                    if let Outcome::Merging { .. } = self.outcome { <Progress label="Merging" /> }
                </section>
                if let Outcome::Done(merged) = &self.outcome { { results(merged) } }
            </DropZone>
        }
    }
}

impl ResultsScreen {
    /// Nothing is merged while any file is refused: the means would look complete, and be wrong.
    fn start_merging(&self, context: &Context<Self>) -> Outcome {
        let entry = context.props().entry.clone();
        let own = entry.iter().filter(|entry| self.with_own && entry.has_answers());
        let own = own.flat_map(|entry| &entry.sheets).map(Sheet::rows);
        let files = self.files.iter().map(|(_, rows)| rows.clone());
        let sources: Vec<_> = match own.map(|rows| Ok(Rc::new(rows))).chain(files).collect() {
            Ok(sources) => sources,
            Err(cause) => return Outcome::Refused(cause),
        };
        if sources.is_empty() {
            return Outcome::Nothing;
        }
        let (token, link) = (Rc::new(()), context.link().clone());
        let wanted = Rc::downgrade(&token);
        spawn_local(async move {
            let study = entry.as_ref().map(|entry| &*entry.study);
            if let Some(merged) = merge(&sources, study, &|| wanted.strong_count() > 0).await {
                link.send_message(Message::Finished(match merged {
                    Ok(merged) => Outcome::Done(merged.into()),
                    Err(error) => Outcome::Refused(error.to_string()),
                }));
            }
        });
        Outcome::Merging { _token: token }
    }
}

fn results(merged: &Rc<Merged>) -> Html {
    let Merged { ratings, results } = &**merged;
    let state = store::state();
    let shown = results.study.as_deref().or(state.screen.study());
    let study = shown.and_then(|id| state.entry(id)).map(|entry| &*entry.study);
    let name = study.map_or("ratings", |study| &study.name);
    let save = |label: &str, suffix: &str, text: Box<dyn Fn() -> String>| {
        let name = file_name(&[name], suffix);
        button(label, "", move || download(&name, "application/octet-stream", text().as_bytes()))
    };
    let marked = study.filter(|_| results.marked_chats > 0);
    let causes = marked.map(|study| majority_causes(study, ratings)).map(|majority| {
        let (agreed, undecided) = (majority.chats.len(), majority.undecided);
        html! {
            <>
                if agreed > 0 {
                    { save("Download the majority's causes", "causes.jsonl", Box::new(move || majority.to_json_lines())) }
                }
                <span class="tl-muted">{ format!("{} with agreed causes, {undecided} without.", count(agreed, "chat")) }</span>
            </>
        }
    });
    let all = merged.clone();
    let downloads = html! {
        <div class="tl-toolbar">
            { save("Download the merged ratings", "merged.csv", Box::new(move || write_rows(all.ratings.rows()))) }
            if let Some(causes) = causes {
                { causes }
            } else if results.marked_chats > 0 {
                <span class="tl-muted">{ "To export the marked causes, open the study first." }</span>
            }
        </div>
    };
    report(results, study, downloads)
}
