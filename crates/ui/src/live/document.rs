use std::rc::Rc;

use turnlight_analysis::DocumentAnalysis;
use turnlight_analysis::Language;
use turnlight_analysis::shade::Cell;
use turnlight_analysis::sheet::{RowKind, Sheet};
use turnlight_chat::Document;
use turnlight_transcript::decode;
use yew::prelude::*;

use super::ViewProps;
use super::chooser::pager;
use super::document_box::DocumentBox;
use super::intake::{use_model_or, use_page_paste};
use crate::opener::holds_documents;
use crate::{
    ChatFile, DropZone, FileButton, Notice, Picked, cell, notices, shaded_text, soon, use_chat_file,
};

/// Enough of the unread text to recognise it, and little enough to lay out at once.
const UNREAD_BYTES_SHOWN: usize = 5_000;
const CLASSES_SHOWN: usize = 8;

/// The text to classify, and the file of documents that it may be one of.
#[derive(Clone, Default, PartialEq)]
struct Source {
    text: AttrValue,
    place: Option<(Rc<ChatFile>, usize)>,
}

impl Source {
    fn typed(text: String) -> Self {
        Self { text: text.into(), place: None }
    }

    fn from_file(file: Rc<ChatFile>, index: usize) -> Self {
        let text = file.documents.get(index).map(|document| document.text.clone());
        Self { text: text.unwrap_or_default().into(), place: Some((file, index)) }
    }
}

/// Classifies a pasted document, and shades its sentences and words.
#[component]
pub fn DocumentView(ViewProps { model, is_shown }: &ViewProps) -> Html {
    let source = use_state(Source::default);
    let show = use_callback(source.setter(), |next, source| source.set(next));
    let opener = use_chat_file(show.reform(|file| Source::from_file(file, 0)));
    let open = use_callback(
        (show.clone(), opener.open, opener.dismiss),
        |picked: Picked, (show, read_records, dismiss)| {
            let Some(file) = picked.as_ref().ok().filter(|file| !holds_documents(file)) else {
                return read_records.emit(picked);
            };
            let (file, show, read_records, dismiss) =
                (file.clone(), show.clone(), read_records.clone(), dismiss.clone());
            // Telling, decoding and classifying a large text each take a task.
            soon(move || match decode(&file.bytes) {
                Ok(text) => soon(move || {
                    dismiss.emit(());
                    show.emit(Source::typed(text));
                }),
                Err(error) => read_records.emit(Err(format!("{}: {error}", file.name))),
            });
        },
    );
    use_page_paste(*is_shown, open.clone());
    let onfile = use_model_or(open);
    let analysis = use_memo((model.clone(), source.text.clone()), |(model, text)| {
        (!text.trim().is_empty()).then(|| model.classify(text))
    });

    let chooser = source.place.as_ref().map(|(file, index)| {
        let documents = &file.documents;
        let file = file.clone();
        let onchoose = show.reform(move |index| Source::from_file(file.clone(), index));
        pager("Document", documents.len(), &|at| &documents[at].id, Some(*index), &onchoose)
    });
    let classes = &model.info().classes;
    html! {
        <DropZone class="tl-stack" onfile={&onfile}>
            <div class="tl-toolbar">
                <p class="tl-intro">
                    <strong>{ format!("This model sorts documents into {} classes.", classes.len()) }</strong>
                    { " Nothing leaves this page." }
                </p>
                <div class="tl-toolbar tl-file tl-push">
                    { for chooser }
                    <FileButton label="Open file…" {onfile} />
                </div>
            </div>
            { opener.status }
            <DocumentBox text={&source.text} onedit={show.reform(Source::typed)} />
            { match &*analysis {
                None => html! {},
                Some(Err(error)) => html! { <Notice>{ error.to_string() }</Notice> },
                Some(Ok(analysis)) => html! {
                    <div class="tl-columns">
                        { reading(&source.text, analysis, classes) }
                        { ranking(analysis, classes) }
                    </div>
                },
            } }
        </DropZone>
    }
}

fn reading(text: &str, analysis: &DocumentAnalysis, classes: &[String]) -> Html {
    let document = Document { text: text.to_owned(), ..Document::default() };
    let sheet = Sheet::of_document(&document, analysis, classes);
    let sentences = sheet.rows.iter().filter(|row| row.kind != RowKind::Unread).map(|row| {
        let cells =
            sheet.columns.iter().filter_map(|&column| Some(cell(row.cell(column)?, Some(column))));
        html! {
            <div role="row" class="tl-row" data-sentence={row.label(Language::ENGLISH)}>
                <div role="rowheader" class="tl-who">{ row.label(Language::ENGLISH) }</div>
                <div role="cell" class="tl-message">
                    { shaded_text(&row.text, &row.marks) }
                </div>
                { for cells }
            </div>
        }
    });
    let unread = sheet.rows.iter().find(|row| row.kind == RowKind::Unread);
    html! {
        <section class="tl-panel tl-stack">
            <p class="tl-verdict tl-classified" role="status">
                { "Predicted class: " }<bdi>{ &classes[analysis.class] }</bdi>
            </p>
            <div class="tl-transcript" role="table" aria-label="Sentences">
                <div role="row" class="tl-row tl-head">
                    <div role="columnheader" class="tl-who" aria-label="Number">{ "#" }</div>
                    <div role="columnheader" class="tl-message">{ sheet.unit }</div>
                    for column in sheet.columns.iter() {
                        <div role="columnheader" class="tl-heading" title={column.title()}>{ Language::ENGLISH.say(column.heading()) }</div>
                    }
                </div>
                { for sentences }
            </div>
            { notices(&sheet, Language::ENGLISH) }
            { unread.map(|row| start_of(&row.text)) }
        </section>
    }
}

fn start_of(unread: &str) -> Html {
    let shown = &unread[..unread.floor_char_boundary(UNREAD_BYTES_SHOWN)];
    html! { <div class="tl-text tl-muted" dir="auto">{ shown }if shown.len() < unread.len() { { "…" } }</div> }
}

fn ranking(analysis: &DocumentAnalysis, classes: &[String]) -> Html {
    let mut ranked: Vec<_> = classes.iter().zip(analysis.probabilities.iter().copied()).collect();
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    html! {
        <section class="tl-panel tl-figure">
            <header><h2>{ "Likeliest classes" }</h2></header>
            for (class, probability) in ranked.into_iter().take(CLASSES_SHOWN) {
                <div class="tl-class">
                    <bdi>{ class }</bdi>
                    { cell(Cell::of_fraction(probability), None) }
                </div>
            }
        </section>
    }
}
