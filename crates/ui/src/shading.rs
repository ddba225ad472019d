//! The parts of a [`Sheet`] that several views draw.

use std::rc::Rc;

use turnlight_analysis::shade::{self, Cell, Column, Mark, Shade, Uniformity};
use turnlight_analysis::sheet::{Sheet, Verdict};
use yew::prelude::*;

use crate::{Notice, Tone};

/// A number on its shade. Given a column, it is that column's cell in a table.
pub fn cell(cell: Cell, column: Option<Column>) -> Html {
    let class = classes!("tl-cell", cell.shade.class());
    html! {
        <div role={column.map(|_| "cell")} {class} data-column={column.map(Column::key)}>
            { cell.value.to_string() }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct ShadedTextProps {
    pub text: AttrValue,
    #[prop_or_default]
    pub marks: Rc<[Mark]>,
}

/// A text exactly as typed, with its most attended words marked.
#[component]
pub fn ShadedText(props: &ShadedTextProps) -> Html {
    let spans = shade::spans(&props.text, &props.marks).into_iter().map(|span| match span.shade {
        Shade::NONE => html! { span.text },
        shade => html! { <mark class={shade.class()}>{ span.text }</mark> },
    });
    html! { <div class="tl-text" dir="auto">{ for spans }</div> }
}

/// Uniform, Distinct or Too short, with alpha and its threshold.
pub fn uniformity_badge(uniformity: Uniformity) -> Html {
    let badge = uniformity.badge;
    html! {
        <span class="tl-badge" data-uniformity={badge.key()} title={badge.advice()}>
            <strong>{ badge.label() }</strong>
            if let Some(comparison) = uniformity.comparison() {
                { " " }<span>{ comparison }</span>
            }
        </span>
    }
}

/// The result, in one line that screen readers announce.
pub fn verdict(verdict: &Verdict) -> Html {
    let class = classes!(
        "tl-verdict",
        verdict.escalates().then_some("tl-escalated"),
        verdict.is_in_doubt().then_some("tl-in-doubt"),
    );
    html! { <p {class} role="status">{ verdict.in_words() }</p> }
}

/// Each reason why the result may mislead.
pub fn notices(sheet: &Sheet) -> Html {
    html! {
        for notice in &sheet.notices {
            <Notice tone={Tone::Warning}>{ notice.in_words() }</Notice>
        }
    }
}
