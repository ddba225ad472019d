use yew::prelude::*;

use super::state::State;
use crate::chart::{Plot, percent_ticks, px, whole_ticks};

/// Past this many turns, a dot for each would hide the line.
const MOST_DOTS: usize = 24;

/// The risk after each turn, against the threshold.
pub fn risk_panel(state: &State) -> Html {
    let turns = state.turns.max(1);
    let plot = Plot { width: 308.0, height: 112.0, x: (0.5, turns as f64 + 0.5), y: (0.0, 1.0) };
    let analysis = &state.analysis;
    let points: Vec<_> = (1..).map(f64::from).zip(analysis.risk.iter().copied()).collect();
    let dots = if turns <= MOST_DOTS { &points[..] } else { &[] };
    let threshold = state.thresholds.risk;
    // The label keeps clear of the line's climb: above it before a late one, below it after an early one.
    let (label_x, label_dy, anchor) = match analysis.escalate_at {
        Some(turn) if 2 * turn <= turns => (plot.x.1, 12.0, "end"),
        _ => (plot.x.0, -4.0, "start"),
    };
    let marks = html! {
        <>
            { plot.axes(&whole_ticks(1, state.turns, 8), &percent_ticks()) }
            { plot.horizontal(threshold, "tl-dashed") }
            { plot.line(&points, "tl-series-1") }
            <g>for &point in dots { { plot.dot(point, 3.5, "tl-series-1") } }</g>
            if let Some(turn) = analysis.escalate_at {
                { plot.vertical(turn as f64, "tl-series-alarm tl-thin") }
                { plot.dot(points[turn - 1], 5.5, "tl-series-alarm") }
            }
            <text class="tl-halo" x={px(plot.x_at(label_x))} y={px(plot.y_at(threshold) + label_dy)} text-anchor={anchor}>
                { "threshold" }
            </text>
        </>
    };
    let label = match analysis.escalate_at {
        Some(turn) => format!("Risk after each turn. It reaches the threshold at turn {turn}."),
        None => "Risk after each turn. It stays below the threshold.".into(),
    };
    html! {
        <section class="tl-panel tl-figure">
            <header>
                <h2>{ "Risk after each turn" }</h2>
                if let Some(risk) = analysis.risk.last() {
                    <span class="tl-muted tl-number">{ format!("now {:.0}%", risk * 100.0) }</span>
                }
            </header>
            { plot.svg(&label, marks) }
        </section>
    }
}
