use std::sync::Arc;

use turnlight_analysis::Thresholds;
use turnlight_model::Model;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::slider::{Slider, number_of};
use super::state::Action;

type Field = fn(&mut Thresholds) -> &mut f64;

#[derive(PartialEq, Properties)]
pub struct ThresholdControlsProps {
    pub thresholds: Thresholds,
    pub model: Arc<Model>,
    /// How many turns the chat has. Its alpha is below that.
    pub turns: usize,
    pub act: Callback<Action>,
}

/// The thresholds, each of which re-shades the chat as it moves.
#[component]
pub fn ThresholdControls(props: &ThresholdControlsProps) -> Html {
    let (current, own) = (props.thresholds, props.model.info().thresholds);
    let control = |label: &'static str, field: Field, reach: f64, limit: f64| {
        let value_in = |mut thresholds| *field(&mut thresholds);
        let onchange = props.act.reform(move |value: f64| {
            let mut changed = current;
            *field(&mut changed) = value.min(limit);
            Action::SetThresholds(changed)
        });
        let max = (3.0 * value_in(own)).ceil().max(reach).clamp(1.0, limit);
        html! { <Control {label} value={value_in(current)} {max} {onchange} /> }
    };
    html! {
        <section class="tl-panel tl-figure">
            <header>
                <h2>{ "Thresholds" }</h2>
                <button type="button" class="tl-link" disabled={current == own}
                    onclick={props.act.reform(move |_| Action::SetThresholds(own))}>{ "Reset" }</button>
            </header>
            <div class="tl-thresholds">
                { control("Risk", |all| &mut all.risk, 1.0, 1.0) }
            </div>
            if props.model.info().has_attention {
                <details class="tl-method">
                    <summary>{ "For Focus and Shift" }</summary>
                    <div class="tl-thresholds">
                        { control("Uniformity τa", |all| &mut all.switches.tau_a, props.turns as f64, 1000.0) }
                        { control("Context τc", |all| &mut all.switches.tau_c, 1.0, 1000.0) }
                        { control("Variation τv", |all| &mut all.switches.tau_v, 1.0, 1000.0) }
                    </div>
                </details>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct ControlProps {
    label: &'static str,
    value: f64,
    /// Where the slider ends. The field takes more.
    max: f64,
    onchange: Callback<f64>,
}

#[component]
fn Control(&ControlProps { label, value, max, ref onchange }: &ControlProps) -> Html {
    let node = use_node_ref();
    // Rewriting a field that already holds the value would undo a half-typed "0.0".
    let show_value = {
        let node = node.clone();
        move || {
            let field = node.cast::<HtmlInputElement>();
            if let Some(field) = field.filter(|field| field.value_as_number() != value) {
                field.set_value_as_number((value * 1000.0).round() / 1000.0);
            }
        }
    };
    use_effect_with(value, {
        let show_value = show_value.clone();
        move |_| show_value()
    });
    let oninput = {
        let onchange = onchange.clone();
        move |event: InputEvent| {
            if let typed @ 0.0.. = number_of(&event) {
                onchange.emit(typed);
            }
        }
    };
    html! {
        <>
            <span aria-hidden="true">{ label }</span>
            <Slider label={format!("{label} threshold")} {max} step=0.01 {value} oninput={onchange} />
            <input type="number" ref={node} aria-label={format!("{label}, exact")} min="0" step="any"
                {oninput} onblur={move |_| show_value()} />
        </>
    }
}
