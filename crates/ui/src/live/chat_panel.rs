use turnlight_analysis::shade::{Badge, top_causes};
use web_sys::Element;
use yew::prelude::*;

use super::composer::Composer;
use super::scroller::Scroller;
use super::slider::Slider;
use super::state::{Action, State};
use crate::{Picked, Progress, Transcript, UniformityBadge, Verdict, columns_of, focus_turn};

/// The verdict, the transcript, and the controls that move through it or add to it.
pub fn chat_panel(
    state: &State,
    act: &Callback<Action>,
    ontranscript: &Callback<Picked>,
    message_box: &NodeRef,
) -> Html {
    let analysis = &state.analysis;
    let badge = Badge::of(analysis);
    let columns = columns_of(analysis);
    let has_attention = state.model.info().has_attention;
    let position = (state.scorer.clone(), state.lines.0.len());
    let key_turns = top_causes(analysis);
    let just_opened = state.untouched && state.scored == state.turns;
    let reveal = key_turns.first().copied().filter(|_| just_opened);
    html! {
        <section class="tl-panel tl-chat" aria-label="Chat">
            <header>
                <Verdict analysis={analysis.clone()} />
                if has_attention {
                    <UniformityBadge {badge} alpha={analysis.alpha} tau_a={state.thresholds.switches.tau_a} />
                }
                <p class="tl-muted tl-small">
                    { read_first(&key_turns) }
                    if has_attention { { badge.advice() } }
                </p>
            </header>
            <Scroller {position} {reveal}>
                if state.lines.0.is_empty() {
                    <div class="tl-empty">
                        <strong>{ "Type what a customer might say to a bot." }</strong>
                        { "Or drop a transcript here, or paste one." }
                    </div>
                } else {
                    <Transcript lines={state.lines.clone()} {columns} trusted={badge.trusted()} />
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
                    can_undo={state.last_sent().is_some()} />
            </footer>
        </section>
    }
}

/// "Read turns 3, 4 and 6 first.", with each number a link to its turn.
fn read_first(turns: &[usize]) -> Html {
    let links = turns.iter().enumerate().map(|(place, &turn)| {
        let before = match place {
            0 if turns.len() == 1 => "Read turn ",
            0 => "Read turns ",
            _ if place + 1 == turns.len() => " and ",
            _ => ", ",
        };
        let onclick = move |event: MouseEvent| {
            if let Ok(Some(panel)) = event.target_unchecked_into::<Element>().closest(".tl-chat") {
                focus_turn(&panel, turn);
            }
        };
        html! {
            <>
                { before }
                <button type="button" class="tl-link" aria-label={format!("Go to turn {turn}")} {onclick}>{ turn }</button>
            </>
        }
    });
    html! { if !turns.is_empty() { { for links }{ " first. " } } }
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
