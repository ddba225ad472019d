//! Attention by prefix and turn: a canvas with one pixel a cell, under SVG labels and marks.
//!
//! A new turn adds one row of pixels and leaves the rest alone.

use std::cell::RefCell;
use std::rc::Rc;

use turnlight_analysis::shade::Shade;
use turnlight_analysis::{Analysis, Step};
use turnlight_chat::MAX_TURNS;
use turnlight_switches::softmax;
use wasm_bindgen::{Clamped, JsCast, JsValue, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::state::SharedScorer;
use crate::chart::{Plot, whole_ticks};

/// The theme's deepest shade. At these opacities it gives the other shades, in light and dark.
const BLUE: [u8; 3] = [0x24, 0x62, 0xd8];
const OPACITY: [u8; 6] = [12, 36, 70, 112, 165, 255];
const ROW_BYTES: usize = 4 * MAX_TURNS;
/// Past this many turns, cells are too small to hold a mark.
const MOST_MARKED: usize = 24;

#[derive(PartialEq, Properties)]
pub struct HeatMapProps {
    pub scorer: SharedScorer,
    /// How many turns have been scored.
    pub turns: usize,
    /// Changes whenever a turn is scored, or scored again.
    pub scorings: usize,
    /// The chat as of the turn that shows. Later rows are faded.
    pub analysis: Rc<Analysis>,
    pub tau_c: f64,
}

#[component]
pub fn HeatMap(HeatMapProps { scorer, turns, scorings, analysis, tau_c }: &HeatMapProps) -> Html {
    let canvas = use_node_ref();
    let pixels = use_memo(scorer.clone(), |_| RefCell::new(Vec::new()));
    use_effect_with(
        (scorer.clone(), (*turns, *scorings), canvas.clone()),
        move |(scorer, _, canvas)| {
            let mut pixels = pixels.borrow_mut();
            shade_new_rows(&mut pixels, scorer.borrow().trace().steps());
            if let Some(canvas) = canvas.cast() {
                paint(&canvas, &pixels).unwrap_throw();
            }
        },
    );

    let end = (*turns).max(1) as f64 + 0.5;
    // www/styles/live.css places the canvas by this size.
    let plot = Plot { width: 308.0, height: 168.0, x: (0.5, end), y: (end, 0.5) };
    let ticks = whole_ticks(1, *turns, 8);
    let shown = analysis.risk.len();
    let marked = (1..=MOST_MARKED).contains(turns);
    let marks = html! {
        <>
            { plot.labels(&ticks, &ticks) }
            if shown < *turns { { plot.rect((0.5, shown as f64 + 0.5), (end, end), "tl-veil") } }
            if marked { { cell_marks(&plot, scorer.borrow().trace().steps(), analysis, *tau_c) } }
        </>
    };
    html! {
        <section class="tl-panel tl-figure">
            <header><h2>{ "How attention moved" }</h2></header>
            <p class="tl-muted tl-small">{ "Each row is the chat after one more turn." }</p>
            <div class={classes!("tl-heat", (*turns > 200).then_some("tl-fine"))}>
                <canvas ref={canvas} aria-hidden="true" />
                { plot.svg("Heat map of attention by prefix and turn", marks) }
            </div>
            if marked {
                <p class="tl-key tl-muted tl-small">
                    <span><i class="tl-key-ring" />{ "attention switch" }</span>
                    <span><i class="tl-key-dot" />{ "context switch" }</span>
                </p>
            }
        </section>
    }
}

/// Makes `pixels` hold one row for each step.
fn shade_new_rows(pixels: &mut Vec<u8>, steps: &[Step]) {
    // A reply may have changed the last row that was drawn.
    let done = (pixels.len() / ROW_BYTES).min(steps.len()).saturating_sub(1);
    pixels.resize(steps.len() * ROW_BYTES, 0);
    for (row, step) in pixels.chunks_mut(ROW_BYTES).zip(steps).skip(done) {
        for (pixel, weight) in row.chunks_mut(4).zip(softmax(&step.logits)) {
            pixel[..3].copy_from_slice(&BLUE);
            pixel[3] = OPACITY[Shade::of_attention(weight, step.logits.len()).level()];
        }
    }
}

fn paint(canvas: &HtmlCanvasElement, pixels: &[u8]) -> Result<(), JsValue> {
    let side = (pixels.len() / ROW_BYTES) as u32;
    canvas.set_width(side.max(1));
    canvas.set_height(side.max(1));
    let Some(context) = canvas.get_context("2d")?.filter(|_| side > 0) else { return Ok(()) };
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels), MAX_TURNS as u32)?;
    context.unchecked_into::<CanvasRenderingContext2d>().put_image_data(&image, 0.0, 0.0)
}

/// Gaps between the cells, and a mark in each cell where a switch fired.
fn cell_marks(plot: &Plot, steps: &[Step], analysis: &Analysis, tau_c: f64) -> Html {
    let radius = (36.0 / steps.len() as f64).min(4.0);
    let gaps = (1..steps.len()).map(|turn| turn as f64 + 0.5);
    let gaps = gaps.flat_map(|at| [plot.horizontal(at, "tl-gap"), plot.vertical(at, "tl-gap")]);
    let flips = (1..).map(f64::from).zip(&analysis.fired).filter(|(_, fired)| fired.attention);
    let flips = flips.map(|(turn, _)| plot.dot((turn, turn), radius + 0.5, "tl-ring"));
    let arrivals = (2..=analysis.risk.len()).zip(steps.windows(2));
    let jumps = arrivals.flat_map(|(arrived, pair)| {
        let logits = (1..).map(f64::from).zip(pair[0].logits.iter().zip(&pair[1].logits));
        logits
            .filter(move |&(_, (&old, &new))| (f64::from(new) - f64::from(old)).abs() >= tau_c)
            .map(move |(turn, _)| plot.dot((turn, arrived as f64), radius - 0.5, "tl-jump"))
    });
    gaps.chain(flips).chain(jumps).collect()
}
