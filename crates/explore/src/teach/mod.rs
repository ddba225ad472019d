//! Goes through a selection, so that a reviewer can correct the model.

mod card;
mod store;

use card::{Card, Move};
pub use store::{Corrections, use_corrections};
use turnlight_ui::{Notice, Shared, Tone, count, use_autofocus};
use yew::prelude::*;

use crate::scoring::Scored;

#[derive(PartialEq, Properties)]
pub struct TeachProps {
    pub scored: Shared<Scored>,
    pub selection: Shared<Vec<usize>>,
    pub corrections: Corrections,
    pub onleave: Callback<()>,
}

#[component]
pub fn Teach(TeachProps { scored, selection, corrections, onleave }: &TeachProps) -> Html {
    let queue = use_memo((scored.clone(), selection.clone()), |(scored, selection)| {
        least_certain_first(scored, selection)
    });
    let place = use_state(|| {
        let is_corrected = |&&index: &&usize| corrections.of(&scored.chats[index]).is_some();
        queue.iter().take_while(is_corrected).count()
    });
    let onmove = Callback::from({
        let (place, onleave) = (place.clone(), onleave.clone());
        move |step| match step {
            Move::Next => place.set(*place + 1),
            Move::Back => place.set(place.saturating_sub(1)),
            Move::Leave => onleave.emit(()),
        }
    });
    let Some(&index) = queue.get(*place) else {
        return html! { <Finished chats={queue.len()} {onmove} /> };
    };
    html! {
        <Card key={index} chat={scored.chats[index].clone()} suggested={scored.remarks[index].suggested.clone()}
            place={format!("Chat {} of {}", *place + 1, queue.len())} corrections={corrections.clone()} {onmove} />
    }
}

/// By how far the odds of the highest risk are from the threshold's. A chat in which the bot had no
/// turn before its first handoff has nothing to label.
fn least_certain_first(scored: &Scored, selection: &[usize]) -> Vec<usize> {
    let mut queue = Vec::new();
    for &index in
        selection.iter().filter(|&&index| !scored.remarks[index].suggested.causes.is_empty())
    {
        queue.push((scored.info.thresholds.margin(scored.summaries[index].peak_risk).abs(), index));
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    queue.into_iter().map(|(_, index)| index).collect()
}

#[derive(PartialEq, Properties)]
struct FinishedProps {
    chats: usize,
    onmove: Callback<Move>,
}

#[component]
fn Finished(FinishedProps { chats, onmove }: &FinishedProps) -> Html {
    let heading = use_autofocus();
    html! {
        <div class="tl-panel tl-empty">
            <h3 ref={heading} tabindex="-1">{ format!("That was the last of {}.", count(*chats, "chat")) }</h3>
            <p>{ "Export the corrections, train a model on them, and run it with “Open model…”." }</p>
            <code>{ "turnlight train corrections.jsonl --out ours.safetensors" }</code>
            <div class="tl-toolbar">
                <button type="button" onclick={onmove.reform(|_| Move::Back)}>{ "Back" }</button>
                <button type="button" onclick={onmove.reform(|_| Move::Leave)}>{ "Done" }</button>
            </div>
        </div>
    }
}

/// What is stored, with the ways to export and delete it. Nothing, if nothing is.
pub fn stored(corrections: &Corrections) -> Html {
    let (kept, unreadable) = (corrections.count(), corrections.unreadable());
    let status = match (corrections.is_saving(), corrections.problem()) {
        (true, _) => "Saving…".into(),
        (false, Some(_)) => format!("{}.", count(kept, "correction")),
        (false, None) => format!("{} saved in this browser.", count(kept, "correction")),
    };
    let onexport = {
        let corrections = corrections.clone();
        move |_| corrections.export()
    };
    let ondelete = {
        let corrections = corrections.clone();
        move |_| {
            let question = "Delete every correction, and its chat, from this browser?";
            if gloo::utils::window().confirm_with_message(question) == Ok(true) {
                corrections.delete_all();
            }
        }
    };
    html! {
        <>
            if let Some(problem) = corrections.problem() { <Notice>{ problem }</Notice> }
            if unreadable > 0 {
                <Notice tone={Tone::Warning}>
                    { format!("Left out {}: damaged, or from a newer Turnlight.", count(unreadable, "stored correction")) }
                </Notice>
            }
            if kept + unreadable > 0 {
                <div class="tl-toolbar tl-small tl-explore-stored">
                    <span class="tl-muted">{ status }</span>
                    <button type="button" class="tl-link" onclick={onexport}>{ "Export corrections" }</button>
                    <button type="button" class="tl-link" onclick={ondelete}>{ "Delete corrections" }</button>
                </div>
            }
        </>
    }
}
