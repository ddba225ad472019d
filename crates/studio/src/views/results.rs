//! Gathers raters' exports and this browser's own answers, and merges them.

use std::rc::Rc;

use turnlight_ratings::{Row, Sheet, majority_causes, read_rows, write_merged};
use turnlight_ui::{
    DropZone, FileButton, Notice, OpenedFile, Picked, Progress, Tone, count, download,
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::report::report;
use super::widgets::{Title, button, error_notice, go};
use crate::database::StorageError;
use crate::file_name::file_name;
use crate::merging::{Merged, merge};
use crate::shelf::Entry;
use crate::state::Screen;
use crate::{exports, store};

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub entry: Option<Rc<Entry>>,
}

impl ResultsProps {
    fn study(&self) -> Option<String> {
        self.entry.as_ref().map(|entry| entry.study.id().to_owned())
    }
}

/// A file that was added.
pub struct Source {
    name: String,
    /// Its rows, or why it has none.
    rows: Result<Rc<Vec<Row>>, String>,
    /// Where it is stored, if it is.
    key: Option<String>,
}

impl Source {
    fn read(file: &OpenedFile, key: Option<String>) -> Self {
        let rows = read_rows(&file.name, &file.bytes).map(Rc::new);
        Self { name: file.name.clone(), rows: rows.map_err(|error| error.to_string()), key }
    }

    /// Reads a file and stores it, unless it is refused: it might be anything.
    async fn keep(study: Option<String>, picked: Picked) -> Self {
        let file = match picked {
            Ok(file) => file,
            Err(problem) => {
                return Self { name: "Unread file".into(), rows: Err(problem), key: None };
            }
        };
        let mut source = Self::read(&file, None);
        if source.rows.is_ok() {
            source.key = exports::keep(study.as_deref(), &file).await.ok();
        }
        source
    }
}

pub enum Message {
    Restored(Vec<Source>),
    Add(Source),
    Remove(usize),
    Removed(String, Result<(), StorageError>),
    IncludeOwn(bool),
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
    is_restored: bool,
    /// Whether this browser's own answers count, once the organiser has said.
    with_own: Option<bool>,
    /// How many files have been removed, each with the button that had the focus.
    removed: usize,
    outcome: Outcome,
}

impl Component for ResultsScreen {
    type Message = Message;
    type Properties = ResultsProps;

    fn create(context: &Context<Self>) -> Self {
        let study = context.props().study();
        context.link().send_future(async move {
            // Where storage is refused, none were kept.
            let stored = exports::load(study.as_deref()).await.unwrap_or_default();
            let read = |(key, file)| Source::read(&file, Some(key));
            Message::Restored(stored.into_iter().map(read).collect())
        });
        Self {
            files: Vec::new(),
            is_restored: false,
            with_own: None,
            removed: 0,
            outcome: Outcome::Nothing,
        }
    }

    fn changed(&mut self, context: &Context<Self>, _: &ResultsProps) -> bool {
        self.outcome = self.start_merging(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Restored(files) => {
                self.files.splice(..0, files);
                self.is_restored = true;
            }
            Message::Add(source) => {
                // A file that has been mended takes the place of its error.
                self.files.retain(|other| other.rows.is_ok() || other.name != source.name);
                self.files.push(source);
            }
            Message::Remove(index) => {
                self.removed += 1;
                if let Some(key) = self.files[index].key.clone() {
                    context.link().send_future(async {
                        let outcome = exports::forget(&key).await;
                        Message::Removed(key, outcome)
                    });
                    return false;
                }
                self.files.remove(index);
            }
            Message::Removed(key, Ok(())) => {
                self.files.retain(|file| file.key.as_ref() != Some(&key))
            }
            Message::Removed(_, Err(StorageError(cause))) => {
                self.outcome = Outcome::Refused(format!("The file was not removed. {cause}"));
                return true;
            }
            Message::IncludeOwn(include) => self.with_own = Some(include),
            Message::Finished(outcome) => {
                self.outcome = outcome;
                return true;
            }
        }
        self.outcome = self.start_merging(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let back = match props.study() {
            Some(study) => go("← Study", "tl-link", Screen::Study(study)),
            None => go("← All studies", "tl-link", Screen::Home),
        };
        let onfile = Callback::from({
            let (link, study) = (link.clone(), props.study());
            move |picked| {
                let source = Source::keep(study.clone(), picked);
                link.send_future(async { Message::Add(source.await) });
            }
        });
        let files = self.files.iter().enumerate().map(|(index, Source { name, rows, key })| {
            let state = match (rows, key) {
                (Err(_), _) => "refused".into(),
                (Ok(rows), Some(_)) => count(rows.len(), "row"),
                (Ok(rows), None) => count(rows.len(), "row") + ", kept only until you leave this screen",
            };
            html! {
                <li>
                    <bdi>{ name }</bdi><span class="tl-muted">{ state }</span>
                    <button type="button" class="tl-link tl-push" aria-label={format!("Remove {name}")}
                        onclick={link.callback(move |_| Message::Remove(index))}>{ "Remove" }</button>
                </li>
            }
        });
        html! {
            <DropZone onfile={&onfile} multiple=true class="tl-stack">
                <div>{ back }</div>
                <section class="tl-panel tl-stack">
                    <Title text="Results" refocus={self.removed} />
                    <div class="tl-toolbar">
                        <FileButton label="Add raters' exports" {onfile} multiple=true />
                        <span class="tl-muted">{ "Or drop them here. Any CSV with rater, chat, method and rating will do." }</span>
                    </div>
                    if let Some(entry) = props.entry.as_ref().filter(|entry| entry.has_answers()) {
                        { self.own_answers(context, entry) }
                    }
                    if !self.files.is_empty() { <ul class="tl-shelf">{ for files }</ul> }
                    if let Outcome::Refused(cause) = &self.outcome { { error_notice(Some(cause)) } }
                    if let Outcome::Merging { .. } = self.outcome { <Progress label="Merging" /> }
                </section>
                if let Outcome::Done(merged) = &self.outcome {
                    // Exports that an organiser added earlier must not greet a rater who looks in.
                    if props.entry.as_ref().is_some_and(|entry| entry.still_rating().is_some()) {
                        <details class="tl-spoiler">
                            <summary>{ "Show the results (not for raters who have yet to finish)" }</summary>
                            <div class="tl-stack">{ results(merged) }</div>
                        </details>
                    } else {
                        { results(merged) }
                    }
                }
            </DropZone>
        }
    }
}

impl ResultsScreen {
    /// Beside raters' exports, the answers made here are most likely the organiser's trial.
    fn includes_own(&self) -> bool {
        self.with_own.unwrap_or(self.files.is_empty())
    }

    fn own_answers(&self, context: &Context<Self>, entry: &Entry) -> Html {
        if let Some(sheet) = entry.still_rating() {
            let progress = format!(" has answered {} of {}. ", sheet.given(), entry.study.items());
            return html! {
                <Notice tone={Tone::Info}>
                    <bdi>{ &sheet.rater }</bdi>{ progress }
                    { "Ratings made in this browser are left out until everyone here has finished, since \
                       seeing how the methods fare would sway them. To count unfinished work, add its export." }
                </Notice>
            };
        }
        let included = self.includes_own();
        let names: Vec<&str> = entry.sheets.iter().map(|sheet| &*sheet.rater).collect();
        html! {
            <label class="tl-choice">
                <input type="checkbox" checked={included}
                    onchange={context.link().callback(move |_| Message::IncludeOwn(!included))} />
                <span>{ "Include the ratings made in this browser (" }<bdi>{ names.join(", ") }</bdi>{ ")" }</span>
            </label>
        }
    }

    /// Nothing is merged while any file is refused: the means would look complete, and be wrong.
    fn start_merging(&self, context: &Context<Self>) -> Outcome {
        let entry = context.props().entry.clone();
        let counts = |entry: &&Rc<Entry>| {
            self.includes_own() && entry.has_answers() && entry.still_rating().is_none()
        };
        let own = entry.iter().filter(counts).flat_map(|entry| &entry.sheets).map(Sheet::rows);
        let files = self.files.iter().map(|file| file.rows.clone());
        let sources: Vec<_> = match own.map(|rows| Ok(Rc::new(rows))).chain(files).collect() {
            Ok(sources) => sources,
            Err(cause) => return Outcome::Refused(cause),
        };
        if sources.is_empty() || !self.is_restored {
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
            { save("Download the merged ratings", "merged.csv", Box::new(move || write_merged(all.ratings.rows()))) }
            if let Some(causes) = causes {
                { causes }
            } else if results.marked_chats > 0 {
                <span class="tl-muted">{ "To export the marked causes, open the study first." }</span>
            }
        </div>
    };
    report(results, study, downloads)
}
