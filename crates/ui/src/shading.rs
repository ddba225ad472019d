//! The parts of a [`Sheet`] that several views draw.

use turnlight_analysis::shade::{self, Cell, Column, Mark, Shade};
use turnlight_analysis::sheet::{Sheet, Verdict};
use turnlight_analysis::{Language, Phrase};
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

/// A text exactly as typed, with its most attended words marked.
pub fn shaded_text(text: &str, marks: &[Mark]) -> Html {
    let spans = shade::spans(text, marks).into_iter().map(|span| match span.shade {
        Shade::NONE => html! { span.text },
        shade => html! { <mark class={shade.class()}>{ span.text }</mark> },
    });
    html! { <div class="tl-text" dir="auto">{ for spans }</div> }
}

/// The badge in everyday words, which opens on what it and the shown columns mean.
pub fn legend(sheet: &Sheet, columns: &[Column], language: Language) -> Html {
    if columns.is_empty() {
        return html! {};
    }
    let uniformity = sheet.uniformity.filter(|_| columns != [Column::Cause]);
    let badge = uniformity.map(|uniformity| {
        let (label, _) = uniformity.badge.in_plain_words();
        html! {
            <span class="tl-badge" data-uniformity={uniformity.badge.key()} title={uniformity.comparison()}>
                { language.say(label) }
            </span>
        }
    });
    let question = language.say(Phrase::WhatNumbersMean);
    html! {
        <details class="tl-legend">
            <summary>
                <span class={badge.is_some().then_some("tl-hidden")}>{ question }{ " " }</span>
                { badge }
            </summary>
            for column in columns {
                <p><b>{ language.say(column.heading()) }</b>{ " " }{ language.say(column.meaning()) }</p>
            }
            if let Some(uniformity) = uniformity {
                <p>{ language.say(uniformity.badge.in_plain_words().1) }</p>
                if let Some(comparison) = uniformity.comparison() { <p lang="en">{ comparison }</p> }
            }
        </details>
    }
}

/// The result, in a line that screen readers announce.
pub fn verdict(verdict: &Verdict, language: Language) -> Html {
    let class = classes!(
        "tl-verdict",
        verdict.escalates().then_some("tl-escalated"),
        verdict.is_urgent().then_some("tl-urgent"),
        verdict.is_in_doubt().then_some("tl-in-doubt"),
    );
    html! { <p {class} role="status">{ verdict.in_language(language) }</p> }
}

/// Each reason why the result may mislead.
pub fn notices(sheet: &Sheet, language: Language) -> Html {
    html! {
        for notice in &sheet.notices {
            <Notice tone={Tone::Warning}>{ notice.in_language(language) }</Notice>
        }
    }
}
