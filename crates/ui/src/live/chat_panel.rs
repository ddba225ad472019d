use turnlight_analysis::sheet::{self, Piece};
use web_sys::Element;
use yew::prelude::*;

use super::composer::Composer;
use super::scroller::Scroller;
use super::slider::Slider;
use super::state::{Action, State};
use crate::{Picked, Progress, Transcript, focus_turn, notices, uniformity_badge, verdict};

/// The verdict, the transcript, and the controls that move through it or add to it.
pub fn chat_panel(
    state: &State,
    act: &Callback<Action>,
    ontranscript: &Callback<Picked>,
    message_box: &NodeRef,
) -> Html {
    let sheet = &state.sheet;
    let position = (state.scorer.clone(), sheet.rows.len());
    let just_opened = state.untouched && state.scored == state.turns;
    let reveal = sheet.key_turns.first().copied().filter(|_| just_opened);
    // Someone who is typing a chat is pasting its next message, whatever that looks like.
    let ontranscript = (state.typed == 0).then(|| ontranscript.clone());
    html! {
        <section class="tl-panel tl-chat" aria-label="Chat">
            <header>
                { verdict(&sheet.verdict) }
                { sheet.uniformity.map(uniformity_badge) }
                <p class="tl-muted tl-small">
                    { read_first(&sheet.key_turns) }
                    if let Some(uniformity) = sheet.uniformity { { " " }{ uniformity.badge.advice() } }
                </p>
                { notices(sheet) }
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

/// Says which turns to read first, with each number a link to its turn.
fn read_first(key_turns: &[usize]) -> Html {
    let draw = |piece| {
        let Piece::Turn(turn) = piece else { return html! { piece.to_string() } };
        let onclick = move |event: MouseEvent| {
            if let Ok(Some(panel)) = event.target_unchecked_into::<Element>().closest(".tl-chat") {
                focus_turn(&panel, turn);
            }
        };
        html! {
            <button type="button" class="tl-link" aria-label={format!("Go to turn {turn}")} {onclick}>{ turn }</button>
        }
    };
    sheet::read_first(key_turns).into_iter().map(draw).collect()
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
