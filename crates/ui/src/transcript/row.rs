use std::rc::Rc;

use turnlight_analysis::Language;
use turnlight_analysis::shade::{self, Column};
use turnlight_analysis::sheet::{Remark, Row, RowKind, Tone};
use turnlight_chat::Role;
use web_sys::Element;
use yew::prelude::*;

use super::focus_turn;
use crate::{cell, shaded_text};

#[derive(PartialEq, Properties)]
pub struct RowViewProps {
    pub row: Row,
    pub columns: Rc<[Column]>,
    pub language: Language,
}

#[component]
pub fn RowView(RowViewProps { row, columns, language }: &RowViewProps) -> Html {
    let language = *language;
    let explaining = use_state_eq(|| false);
    let text = html! {
        <>
            { shaded_text(&row.text, &row.marks) }
            { for row.remarks.iter().map(|&remark| tag(remark, language)) }
        </>
    };
    let Some(turn) = row.turn() else { return unscored(row, text, language) };

    let explain = {
        let explaining = explaining.setter();
        Callback::from(move |on| explaining.set(on))
    };
    let fired = row.fired.filter(|_| columns.contains(&Column::Switch)).map(|fired| {
        Vec::from_iter(shade::fired_in_words(fired).into_iter().map(|phrase| language.say(phrase)))
    });
    let cells = columns.iter().map(|&column| match row.cell(column) {
        Some(weight) => cell(weight, Some(column)),
        None => html! { <div role="cell" class="tl-cell" /> },
    });
    // A click that jumps here is for reading the chat, which the explanation would cover.
    let onfocus = explain.reform(|event: FocusEvent| target_matches(&event, ":focus-visible"));
    let onmouseover = explain.reform(|event: MouseEvent| target_matches(&event, ".tl-cell"));
    let (onblur, onmouseleave) = (explain.reform(|_| false), explain.reform(|_| false));
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Escape" => explain.emit(false),
        "ArrowUp" => go_to(&event, |_| turn - 1),
        "ArrowDown" => go_to(&event, |_| turn + 1),
        "Home" => go_to(&event, |_| 1),
        "End" => go_to(&event, last_turn),
        _ => {}
    };
    let class = classes!(
        "tl-row",
        "tl-customer",
        row.escalates().then_some("tl-escalates"),
        row.is_key().then_some("tl-top-cause"),
        row.is_minor().then_some("tl-minor"),
    );
    html! {
        <div role="row" {class} data-turn={turn.to_string()} tabindex={if turn == 1 { "0" } else { "-1" }}
            aria-description={fired.as_ref().map(|fired| fired.join(" "))}
            {onfocus} {onblur} {onmouseover} {onmouseleave} {onkeydown}>
            <div role="rowheader" class="tl-who">{ turn }</div>
            <div role="cell" class="tl-message">
                { text }
                if let Some(fired) = fired.filter(|_| *explaining) {
                    <div class="tl-tip" role="tooltip">
                        for sentence in fired { <p>{ sentence }</p> }
                    </div>
                }
            </div>
            { for cells }
        </div>
    }
}

fn unscored(row: &Row, text: Html, language: Language) -> Html {
    let class = match row.kind {
        RowKind::Divider(phrase) => {
            let words = language.say(phrase);
            return html! { <div role="row" class="tl-divider"><div role="cell">{ words }</div></div> };
        }
        RowKind::Message(Role::Customer) => "tl-row tl-unscored",
        _ => "tl-row tl-reply",
    };
    html! {
        <div role="row" {class}>
            <div role="rowheader" class="tl-who">{ row.label(language) }</div>
            <div role="cell" class="tl-message">{ text }</div>
        </div>
    }
}

fn tag(remark: Remark, language: Language) -> Html {
    let class = match remark.tone() {
        // The row's tint says this to those who can see it.
        _ if remark == Remark::KeyTurn => "tl-hidden",
        Tone::Alarm => "tl-tag tl-alarm",
        Tone::Warning => "tl-tag tl-warning",
        Tone::Plain => "tl-tag",
    };
    let Some(turn) = remark.link() else {
        return html! { <span {class}>{ remark.in_language(language) }</span> };
    };
    let onclick = move |event: MouseEvent| go_to(&event, |_| turn);
    html! { <button type="button" {class} {onclick}>{ remark.in_language(language) }</button> }
}

fn target_matches(event: &Event, selector: &str) -> bool {
    event.target_unchecked_into::<Element>().matches(selector) == Ok(true)
}

/// Moves to another turn of the transcript in which an event happened.
fn go_to(event: &Event, turn: impl Fn(&Element) -> usize) {
    let target: Element = event.target_unchecked_into();
    if let Ok(Some(table)) = target.closest(".tl-transcript") {
        event.prevent_default();
        focus_turn(&table, turn(&table));
    }
}

fn last_turn(table: &Element) -> usize {
    table.query_selector_all("[data-turn]").map_or(0, |rows| rows.length() as usize)
}
