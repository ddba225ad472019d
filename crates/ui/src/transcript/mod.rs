//! The transcript table.
//!
//! A new turn must be painted within a frame however long the chat is. So rows are grouped, only
//! rows that changed are rendered again, and the browser skips groups that are out of sight.

mod row;

use std::rc::Rc;

use row::RowView;
use turnlight_analysis::shade::Column;
use turnlight_analysis::sheet::{Row, Sheet};
use turnlight_analysis::{Language, Phrase};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::soon;

const GROUP_ROWS: usize = 16;
/// How many new rows one task may create. The rest follow in later tasks.
const ROWS_AT_ONCE: usize = 96;

/// How many rows, from the first, are in the document, and how many of those may be laid out.
#[derive(Clone, Copy, Default)]
struct Drawn {
    created: usize,
    visible: usize,
}

impl Drawn {
    /// Later batches are hidden until the last, or each would be laid out only to be scrolled past.
    fn advance(&mut self, rows: usize) -> Self {
        self.created = rows.min(self.created + ROWS_AT_ONCE);
        if self.created == rows || self.visible == 0 {
            self.visible = self.created;
        }
        *self
    }
}

#[derive(PartialEq, Properties)]
pub struct TranscriptProps {
    pub sheet: Rc<Sheet>,
    /// Which of its columns to show.
    pub columns: Rc<[Column]>,
    #[prop_or_default]
    pub language: Language,
    /// Called whenever rows are in the document anew. A long chat's come in several batches.
    #[prop_or_default]
    pub ondrawn: Callback<()>,
}

/// A chat as a table: a row per message, with shaded cells beside each scored turn.
///
/// It is one tab stop; the arrow keys, Home and End move between turns.
#[component]
pub fn Transcript(props: &TranscriptProps) -> Html {
    let drawn = use_mut_ref(Drawn::default);
    let update = use_force_update();
    let rows = &props.sheet.rows;
    let Drawn { created: shown, visible } = drawn.borrow_mut().advance(rows.len());
    use_effect_with((shown < rows.len()).then_some(shown), move |incomplete| {
        if incomplete.is_some() {
            soon(move || update.force_update());
        }
    });

    let ondrawn = props.ondrawn.clone();
    use_effect(move || ondrawn.emit(()));

    let language = props.language;
    let headings = props.columns.iter().map(|&column| {
        let class =
            classes!("tl-heading", (props.sheet.trusted() == Some(column)).then_some("tl-trusted"));
        html! {
            <div role="columnheader" {class} title={language.say(column.meaning())}>
                { language.say(column.heading()) }
                if column != Column::Cause { <small lang="en">{ " " }{ column.title() }</small> }
            </div>
        }
    });
    let groups = rows[..shown].chunks(GROUP_ROWS).enumerate().map(|(group, rows)| {
        let hidden = group * GROUP_ROWS >= visible;
        html! { <Group rows={Rc::<[Row]>::from(rows)} columns={props.columns.clone()} {language} {hidden} /> }
    });
    let class = classes!("tl-transcript", (rows.len() > ROWS_AT_ONCE).then_some("tl-long"));
    html! {
        <div {class} role="table" aria-label={language.say(Phrase::Transcript)} aria-busy={(shown < rows.len()).then_some("true")}>
            <div role="row" class="tl-row tl-head">
                <div role="columnheader" class="tl-who">{ "#" }</div>
                <div role="columnheader" class="tl-message">{ language.say(Phrase::Message) }</div>
                { for headings }
            </div>
            { for groups }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct GroupProps {
    rows: Rc<[Row]>,
    columns: Rc<[Column]>,
    language: Language,
    hidden: bool,
}

#[component]
fn Group(props: &GroupProps) -> Html {
    html! {
        <div role="rowgroup" class="tl-rows" hidden={props.hidden}>
            for row in props.rows.iter() {
                <RowView row={row.clone()} columns={props.columns.clone()} language={props.language} />
            }
        </div>
    }
}

/// The row of a turn in the transcript inside `container`.
pub(crate) fn turn_row(container: &Element, turn: usize) -> Option<HtmlElement> {
    Some(container.query_selector(&format!("[data-turn='{turn}']")).ok()??.unchecked_into())
}

/// Scrolls to a turn of the transcript inside `container`, and focuses it.
pub fn focus_turn(container: &Element, turn: usize) {
    let _ = turn_row(container, turn).map(|row| row.focus());
}
