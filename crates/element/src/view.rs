//! The agent's layout: the verdict, the brief, and then the transcript.

use std::rc::Rc;

use js_sys::Function;
use turnlight_analysis::Phrase;
use turnlight_desk::{Correction, Status};
use turnlight_ui::{Notice, brief, focus_turn, key_turn_links, legend, notices, verdict};
use yew::prelude::*;

use crate::copy_note::CopyNote;
use crate::correct::Correct;
use crate::follower::Follower;
use crate::panel::Panel;

/// What only JavaScript can do for a view.
#[derive(Clone, PartialEq)]
pub struct Host {
    /// Takes a text, and promises whether it was copied.
    pub copy: Function,
    /// Takes a corrected chat line.
    pub correct: Function,
}

#[derive(Default, PartialEq, Properties)]
pub struct RootProps {
    /// Nothing while the root is idle.
    pub shown: Option<(Rc<Panel>, Host)>,
}

#[component]
pub fn Root(props: &RootProps) -> Html {
    let Some((panel, host)) = &props.shown else { return Html::default() };
    // The key makes scroll position, focus and a correction end with their conversation.
    html! { <><Desk key={panel.generation} {panel} host={host.clone()} /></> }
}

#[derive(PartialEq, Properties)]
struct DeskProps {
    panel: Rc<Panel>,
    host: Host,
}

#[component]
fn Desk(DeskProps { panel, host }: &DeskProps) -> Html {
    let scroller = use_node_ref();
    let is_correcting = use_state(|| false);
    let (sheet, columns, language) = (&panel.sheet, &panel.columns, panel.language);

    let onjump = Callback::from({
        let scroller = scroller.clone();
        move |turn| scroller.cast().map_or((), |scroller| focus_turn(&scroller, turn))
    });
    let waiting = |what| html! { <p class="tl-waiting" role="status">{ language.say(what) }</p> };
    let headline = match &panel.status {
        Status::Loading => waiting(Phrase::LoadingModel),
        Status::Scoring => waiting(Phrase::Scoring),
        Status::Failed(why) => {
            html! { <Notice>{ format!("{} {why}.", language.say(Phrase::NothingScored)) }</Notice> }
        }
        Status::Scored(_) => verdict(&sheet.verdict, language),
    };
    let refusal = panel.refusal.as_ref().map(|refusal| {
        let doubt = if sheet.rows.is_empty() { "" } else { language.say(Phrase::OutOfDate) };
        html! { <Notice>{ format!("{refusal}. {doubt}") }</Notice> }
    });
    let shown = match &panel.status {
        Status::Scored(analysis) if sheet.has_risk() => Some(Correction::of(analysis)),
        _ => None,
    };
    let toggle_correcting = {
        let is_correcting = is_correcting.clone();
        move |_| is_correcting.set(!*is_correcting)
    };
    html! {
        <div class="tl-root tl-desk" lang={language.code()}>
            <div class="tl-headline">{ headline }</div>
            <div class="tl-summary">
                { refusal }
                { notices(sheet, language) }
                if !*is_correcting { { brief(sheet, language, &onjump) } }
                if let Some(shown) = shown.clone() {
                    <Correct chat={&panel.chat} {shown} is_open={*is_correcting} {language} send={host.correct.clone()} />
                }
            </div>
            if shown.is_some() {
                <div class="tl-toolbar tl-actions">
                    <CopyNote {panel} copy={host.copy.clone()} />
                    <button type="button" aria-expanded={is_correcting.to_string()} onclick={toggle_correcting}>
                        { language.say(Phrase::ThisIsWrong) }
                    </button>
                </div>
            }
            <Follower node={scroller} {sheet} {columns} {language} />
            <div class="tl-footer">
                { key_turn_links(sheet, language, &onjump) }
                { legend(sheet, columns, language) }
                if let Some((name, checksum)) = &panel.model {
                    <p data-model="" title={checksum.clone()}>{ language.fill(Phrase::Model, &[name]) }</p>
                }
            </div>
        </div>
    }
}
