//! The part that an agent reads in three seconds.

use std::rc::Rc;

use js_sys::{Function, Promise};
use turnlight_analysis::shade::Badge;
use turnlight_ui::{Lines, Notice, Tone, UniformityBadge, Verdict, count};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::view::Findings;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub findings: Rc<Findings>,
    pub lines: Rc<Lines>,
    pub copy: Function,
    pub onjump: Callback<usize>,
}

#[component]
pub fn Summary(SummaryProps { findings, lines, copy, onjump }: &SummaryProps) -> Html {
    let Findings { analysis, note, tau_a } = &**findings;
    let key_turns = lines.0.iter().filter(|line| line.top_cause).filter_map(|line| {
        let turn = line.turn?;
        Some(html! {
            <button type="button" class="tl-key-turn" onclick={onjump.reform(move |_| turn)}>
                <span class="tl-hidden">{ "Jump to turn " }</span>
                <b>{ turn }</b>{ " " }
                <span dir="auto">{ &line.text }</span>
            </button>
        })
    });
    html! {
        <>
            <Verdict {analysis} />
            if analysis.escalate {
                <div class="tl-key-turns" role="group" aria-label="Key turns">{ for key_turns }</div>
            }
            if !analysis.unreadable.is_empty() {
                <Notice tone={Tone::Warning}>
                    { "The model reads English only. It cannot read " }
                    { count(analysis.unreadable.len(), "turn") }{ ", so this may be wrong." }
                </Notice>
            }
            if !analysis.risk.is_empty() {
                <div class="tl-toolbar">
                    if !analysis.attention.is_empty() {
                        <UniformityBadge badge={Badge::of(analysis)} alpha={analysis.alpha} {tau_a} />
                    }
                    <CopyNote note={note.clone()} copy={copy.clone()} />
                </div>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct CopyNoteProps {
    note: AttrValue,
    copy: Function,
}

#[component]
fn CopyNote(CopyNoteProps { note, copy }: &CopyNoteProps) -> Html {
    // The note that was last asked for, and whether it reached the clipboard.
    let attempt = use_state(|| None::<(AttrValue, bool)>);
    let copied = attempt.as_ref().filter(|(asked, _)| asked == note).map(|&(_, copied)| copied);
    let onclick = {
        let (attempt, note, copy) = (attempt.setter(), note.clone(), copy.clone());
        move |_| {
            // Called at once, since browsers allow copying only during the click.
            let copying = copy.call1(&JsValue::NULL, &note.as_str().into()).unwrap_or_default();
            let (attempt, note) = (attempt.clone(), note.clone());
            spawn_local(async move {
                let outcome = JsFuture::from(Promise::resolve(&copying)).await;
                attempt.set(Some((note, outcome.is_ok_and(|copied| copied.is_truthy()))));
            });
        }
    };
    html! {
        <>
            <button type="button" class="tl-push" aria-live="polite" {onclick}
                title="Copy a handoff note, with e-mail addresses and card and phone numbers masked">
                { if copied == Some(true) { "Copied" } else { "Copy note" } }
            </button>
            if copied == Some(false) {
                <Notice tone={Tone::Warning}>
                    <p>{ "The browser would not copy. Select the note instead:" }</p>
                    <p class="tl-note" tabindex="0">{ note }</p>
                </Notice>
            }
        </>
    }
}
