//! The agent's layout: why the chat escalated, then the transcript.

use std::rc::Rc;

use js_sys::Function;
use turnlight_analysis::Analysis;
use turnlight_analysis::shade::{Badge, Column};
use turnlight_desk::INCOMPLETE;
use turnlight_ui::{Lines, Notice, Tone, Transcript, focus_turn};
use yew::prelude::*;

use super::summary::Summary;

/// All that an element shows.
#[derive(PartialEq)]
pub struct Panel {
    pub generation: u32,
    pub lines: Rc<Lines>,
    pub status: Status,
    pub model_name: Option<String>,
    pub refusal: Option<String>,
    pub may_be_incomplete: bool,
}

#[derive(PartialEq)]
pub enum Status {
    Waiting(&'static str),
    Failed(String),
    Scored(Rc<Findings>),
}

/// What the model made of the whole chat.
#[derive(PartialEq)]
pub struct Findings {
    pub analysis: Rc<Analysis>,
    pub note: String,
    pub tau_a: f64,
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

    let onjump = {
        let scroller = scroller.clone();
        move |turn| scroller.cast().map_or((), |scroller| focus_turn(&scroller, turn))
    };
    let (mut columns, mut trusted) = (Rc::default(), None);
    let status = match &panel.status {
        Status::Waiting(what) => html! { <p class="tl-muted" role="status">{ *what }</p> },
        Status::Failed(why) => html! { <Notice>{ format!("Nothing is scored. {why}.") }</Notice> },
        Status::Scored(findings) => {
            // The cause column shows as shaded rows, which leaves the width to the text.
            if !findings.analysis.attention.is_empty() {
                columns = Rc::from([Column::Attention, Column::Switch]);
                trusted = Badge::of(&findings.analysis).trusted();
            }
            html! { <Summary {findings} lines={&panel.lines} copy={copy.clone()} {onjump} /> }
        }
    };
    // With no turn to focus, the keyboard needs another way to scroll.
    let tabindex = panel.lines.0.iter().all(|line| line.turn.is_none()).then_some("0");
    html! {
        <>
            // The key makes scroll position and focus end with their conversation.
            <div key={panel.generation} class="tl-root tl-desk">
                <div class="tl-summary">
                    if let Some(refusal) = &panel.refusal {
                        <Notice>{ format!("{refusal}. What is shown may be out of date.") }</Notice>
                    }
                    { status }
                    if panel.may_be_incomplete {
                        <Notice tone={Tone::Warning}>{ INCOMPLETE }</Notice>
                    }
                </div>
                <div class="tl-scroller" ref={scroller} {tabindex}>
                    if !panel.lines.0.is_empty() {
                        <Transcript lines={&panel.lines} {columns} {trusted} />
                    }
                </div>
                if let Some(name) = &panel.model_name {
                    <p class="tl-footer" data-model="">{ "Model: " }{ name }</p>
                }
            </div>
        </>
    }
}
