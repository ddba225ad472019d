use turnlight_analysis::Language;
use yew::prelude::*;

use super::composer::Composer;
use super::scroller::Scroller;
use super::slider::Slider;
use super::state::{Action, State};
use crate::{
    Picked, Progress, Transcript, brief, focus_turn, key_turn_links, legend, notices, verdict,
};

/// The verdict, the transcript, and the controls that move through it or add to it.
pub fn chat_panel(
    state: &State,
    act: &Callback<Action>,
    ontranscript: &Callback<Picked>,
    message_box: &NodeRef,
    panel: &NodeRef,
) -> Html {
    let sheet = &state.sheet;
    let position = (state.scorer.clone(), sheet.rows.len());
    let just_opened = state.untouched && state.scored == state.turns;
    let reveal = sheet.key_turns.first().copied().filter(|_| just_opened);
    // Someone who is typing a chat is pasting its next message, whatever that looks like.
    let ontranscript = (state.typed == 0).then(|| ontranscript.clone());
    let onjump = Callback::from({
        let panel = panel.clone();
        move |turn| panel.cast().map_or((), |panel| focus_turn(&panel, turn))
    });
    let language = Language::ENGLISH;
    html! {
        <section class="tl-panel tl-chat" aria-label="Chat" ref={panel}>
            { verdict(&sheet.verdict, language) }
            <header>
                { notices(sheet, language) }
                { brief(sheet, language, &onjump) }
                <div class="tl-toolbar tl-small">
                    { key_turn_links(sheet, language, &onjump) }
                    { legend(sheet, &sheet.columns, language) }
                </div>
            </header>
            <Scroller {position} {reveal}>
                if sheet.rows.is_empty() {
                    <div class="tl-empty">
                        <strong>{ "Type what a customer might say to a bot." }</strong>
                        { "Or drop a transcript here, or paste one." }
                    </div>
                } else {
                    <Transcript {sheet} columns={sheet.columns.clone()} />
                }
            </Scroller>
            <footer>
                if state.scored < state.turns {
                    <Progress label={format!("Scoring {} turns", state.turns)}
                        fraction={state.scored as f64 / state.turns as f64} />
                } else {
                    { timeline(state, act) }
                }
                <Composer {act} {ontranscript} node={message_box} refused={state.refused.clone()}
                    undo={state.undo()} />
            </footer>
        </section>
    }
}

fn timeline(state: &State, act: &Callback<Action>) -> Html {
    let disabled = state.turns < 2;
    let (label, icon) = match state.replaying {
        true => ("Pause", "M2 1h3v10H2zM7 1h3v10H7z"),
        false => ("Replay", "M2 1l9 5-9 5z"),
    };
    html! {
        <div class="tl-timeline">
            <button type="button" {disabled} onclick={act.reform(|_| Action::ToggleReplay)}>
                <svg viewBox="0 0 12 12" aria-hidden="true"><path d={icon} /></svg>
                { label }
            </button>
            <Slider label="Show the chat as of turn" min=1.0 max={state.turns.max(1) as f64} step=1.0
                value={state.turn() as f64} {disabled} oninput={act.reform(|turn| Action::Scrub(turn as usize))} />
            <span class="tl-muted tl-number">
                if state.turns > 0 { { format!("Turn {} of {}", state.turn(), state.turns) } }
            </span>
        </div>
    }
}
