use std::rc::Rc;

use turnlight_analysis::shade::{self, Badge, Column, Hundredths, Shade};
use turnlight_analysis::{Analysis, Word};
use yew::prelude::*;

/// The class that paints a shade, with a text colour that can be read on it.
pub fn shade_class(shade: Shade) -> &'static str {
    ["tl-shade-0", "tl-shade-1", "tl-shade-2", "tl-shade-3", "tl-shade-4", "tl-shade-5"]
        [shade.level()]
}

/// A weight as it is shown. Changes too small to see leave it equal, which spares a render.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    value: Hundredths,
    pub(crate) shade: Shade,
}

impl Cell {
    /// A number on a shade.
    pub fn new(value: f64, shade: Shade) -> Self {
        Self { value: value.into(), shade }
    }

    /// A probability, on the shade that it earns.
    pub fn of_fraction(fraction: f64) -> Self {
        Self::new(fraction, Shade::of_fraction(fraction))
    }

    /// Its markup. Given a column, it is that column's cell in a table.
    pub fn view(self, column: Option<Column>) -> Html {
        let class = classes!("tl-cell", shade_class(self.shade));
        html! {
            <div role={column.map(|_| "cell")} {class} data-column={column.map(Column::key)}>
                { self.value.to_string() }
            </div>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ShadedTextProps {
    pub text: AttrValue,
    #[prop_or_default]
    pub words: Rc<[Word]>,
}

/// A text exactly as typed, with its most attended words marked.
#[component]
pub fn ShadedText(props: &ShadedTextProps) -> Html {
    let spans = shade::spans(&props.text, &props.words).into_iter().map(|span| match span.shade {
        Shade::NONE => html! { span.text },
        shade => html! { <mark class={shade_class(shade)}>{ span.text }</mark> },
    });
    html! { <div class="tl-text" dir="auto">{ for spans }</div> }
}

#[derive(PartialEq, Properties)]
pub struct UniformityBadgeProps {
    pub badge: Badge,
    pub alpha: f64,
    pub tau_a: f64,
}

/// Uniform, Distinct or Too short, with alpha and its threshold.
#[component]
pub fn UniformityBadge(
    &UniformityBadgeProps { badge, alpha, tau_a }: &UniformityBadgeProps,
) -> Html {
    let sign = if badge == Badge::Distinct { '>' } else { '≤' };
    // Two decimals must not show "0.18 > 0.18".
    let digits = if sign == '>' && Hundredths::from(alpha) == tau_a.into() { 4 } else { 2 };
    html! {
        <span class="tl-badge" data-uniformity={badge.key()} title={badge.advice()}>
            <strong>{ badge.label() }</strong>
            if badge != Badge::TooShort {
                { " " }<span>{ format!("α {alpha:.digits$} {sign} {tau_a:.digits$}") }</span>
            }
        </span>
    }
}

#[derive(PartialEq, Properties)]
pub struct VerdictProps {
    pub analysis: Rc<Analysis>,
}

/// Whether the chat escalates and why, in one line that screen readers announce.
#[component]
pub fn Verdict(props: &VerdictProps) -> Html {
    html! {
        <p class={classes!("tl-verdict", props.analysis.escalate.then_some("tl-escalated"))} role="status">
            { shade::verdict_in_words(&props.analysis) }
        </p>
    }
}
