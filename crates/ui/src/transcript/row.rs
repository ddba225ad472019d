use std::rc::Rc;

use turnlight_analysis::shade::{self, Column};
use turnlight_chat::Role;
use web_sys::Element;
use yew::prelude::*;

use super::{Line, focus_turn};
use crate::ShadedText;

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub line: Line,
    pub columns: Rc<[Column]>,
}

#[component]
pub fn Row(RowProps { line, columns }: &RowProps) -> Html {
    let explaining = use_state_eq(|| false);
    let text = html! { <ShadedText text={&line.text} words={line.words.clone()} /> };
    let Some(turn) = line.turn else { return unscored(line, text) };

    let explain = {
        let explaining = explaining.setter();
        Callback::from(move |on| explaining.set(on))
    };
    let fired = line.fired.filter(|_| columns.contains(&Column::Switch)).map(shade::fired_in_words);
    let cells = columns.iter().map(|&column| match line.cells[column as usize] {
        Some(cell) => cell.view(Some(column)),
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
        line.escalates.then_some("tl-escalates"),
        line.top_cause.then_some("tl-top-cause"),
        line.is_minor().then_some("tl-minor"),
    );
    html! {
        <div role="row" {class} data-turn={turn.to_string()} tabindex={if turn == 1 { "0" } else { "-1" }}
            aria-description={fired.as_ref().map(|fired| fired.join(" "))}
            {onfocus} {onblur} {onmouseover} {onmouseleave} {onkeydown}>
            <div role="rowheader" class="tl-who">{ turn }</div>
            <div role="cell" class="tl-message">
                { text }
                { tags(line) }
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

fn unscored(line: &Line, text: Html) -> Html {
    let (speaker, class) = match line.role {
        Role::Customer => ("–", "tl-row tl-unscored"),
        Role::Bot => ("Bot", "tl-row tl-reply"),
        Role::Agent => ("Agent", "tl-row tl-reply"),
    };
    html! {
        <div role="row" {class}>
            <div role="rowheader" class="tl-who">{ speaker }</div>
            <div role="cell" class="tl-message">
                { text }
                if line.role == Role::Customer {
                    <span class="tl-tag">{ "Not scored: a person had taken over" }</span>
                }
            </div>
        </div>
    }
}

fn tags(line: &Line) -> Html {
    let link = |words: &str, turn: usize| {
        let onclick = move |event: MouseEvent| go_to(&event, |_| turn);
        html! { <button type="button" class="tl-tag" {onclick}>{ format!("{words} {turn}") }</button> }
    };
    html! {
        <>
            if line.escalates {
                <span class="tl-tag tl-alarm">{ "Escalates here" }</span>
            }
            { for line.repeats.map(|turn| link("Repeats turn", turn)) }
            { for line.repeated_by.map(|turn| link("Again in turn", turn)) }
            if line.unreadable {
                <span class="tl-tag tl-warning">
                    { "The model reads English only: these numbers cannot be trusted" }
                </span>
            }
        </>
    }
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
