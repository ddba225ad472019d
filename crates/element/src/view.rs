//! The agent's layout: why the chat escalated, then the transcript.

use std::rc::Rc;

use js_sys::Function;
use turnlight_analysis::shade::Column;
use turnlight_analysis::sheet::Sheet;
use turnlight_desk::{Session, Status};
use turnlight_ui::{Notice, Transcript, focus_turn, notices};
use yew::prelude::*;

use crate::summary::Summary;

/// All that an element shows.
#[derive(PartialEq)]
pub struct Panel {
    generation: u32,
    sheet: Rc<Sheet>,
    status: Status,
    note: AttrValue,
    model_name: Option<String>,
    refusal: Option<String>,
}

impl Panel {
    pub fn of(session: &Session) -> Self {
        Self {
            generation: session.inbox().generation(),
            sheet: session.sheet().into(),
            status: session.status().clone(),
            note: session.note().unwrap_or_default().into(),
            model_name: session.model().map(|info| format!("{} · {:.8}", info.name, info.id)),
            refusal: session.inbox().refusal().map(ToString::to_string),
        }
    }
}

#[derive(Default, PartialEq, Properties)]
pub struct RootProps {
    /// The panel and the function that copies text. Nothing while the root is idle.
    pub shown: Option<(Panel, Function)>,
}

#[component]
pub fn Root(props: &RootProps) -> Html {
    let scroller = use_node_ref();
    let Some((panel, copy)) = &props.shown else { return Html::default() };
    let sheet = &panel.sheet;

    let onjump = {
        let scroller = scroller.clone();
        move |turn| scroller.cast().map_or((), |scroller| focus_turn(&scroller, turn))
    };
    let waiting = |what: &'static str| html! { <p class="tl-muted" role="status">{ what }</p> };
    let status = match &panel.status {
        Status::Loading => waiting("Loading the model…"),
        Status::Scoring => waiting("Scoring…"),
        Status::Failed(why) => html! { <Notice>{ format!("Nothing is scored. {why}.") }</Notice> },
        Status::Scored(_) => {
            html! { <Summary {sheet} note={&panel.note} copy={copy.clone()} {onjump} /> }
        }
    };
    let refusal = panel.refusal.as_ref().map(|refusal| {
        let doubt = if sheet.rows.is_empty() { "" } else { " What is shown may be out of date." };
        html! { <Notice>{ format!("{refusal}.{doubt}") }</Notice> }
    });
    // The cause column shows as shaded rows, which leaves the width to the text.
    let columns: Rc<[Column]> =
        sheet.columns.iter().copied().filter(|&column| column != Column::Cause).collect();
    // With no turn to focus, the keyboard needs another way to scroll.
    let tabindex = sheet.rows.iter().all(|row| row.turn().is_none()).then_some("0");
    html! {
        <>
            // The key makes scroll position and focus end with their conversation.
            <div key={panel.generation} class="tl-root tl-desk">
                <div class="tl-summary">
                    { refusal }
                    { status }
                    { notices(sheet) }
                </div>
                <div class="tl-scroller" ref={scroller} {tabindex}>
                    if !sheet.rows.is_empty() {
                        <Transcript {sheet} {columns} />
                    }
                </div>
                if let Some(name) = &panel.model_name {
                    <p class="tl-footer" data-model="">{ "Model: " }{ name }</p>
                }
            </div>
        </>
    }
}
