//! One chat, and the reviewer's verdict on it.

use std::rc::Rc;

use turnlight_analysis::capitalised;
use turnlight_chat::{Chat, Message, Reason};
use turnlight_ratings::Judgement;
use turnlight_ui::{shaded_text, use_autofocus};
use web_sys::Element;
use yew::prelude::*;

use super::Corrections;
use crate::export::speaker;
use crate::table::preview;

#[derive(Clone, Copy)]
pub enum Move {
    Next,
    Back,
    Leave,
}

#[derive(Clone, Copy)]
enum Command {
    Escalate(bool),
    Reason(Reason),
    /// Ticks a turn, or unticks it.
    Cause(usize),
    Save,
    Forget,
    Move(Move),
}

#[derive(PartialEq, Properties)]
pub struct CardProps {
    pub chat: Rc<Chat>,
    /// The model's own judgement.
    pub suggested: Judgement,
    pub place: AttrValue,
    pub corrections: Corrections,
    pub onmove: Callback<Move>,
}

fn key_of(reason: Reason) -> &'static str {
    match reason {
        Reason::Urgent => "U",
        Reason::Human => "P",
        Reason::Quit => "L",
        Reason::Anger => "A",
        Reason::Wrong => "W",
        Reason::Repeat => "R",
        Reason::Stuck => "T",
    }
}

fn command_of(event: &KeyboardEvent) -> Option<Command> {
    if event.ctrl_key() || event.meta_key() || event.alt_key() || event.repeat() {
        return None;
    }
    let is_on_button = event.target_unchecked_into::<Element>().tag_name() == "BUTTON";
    Some(match &*event.key().to_uppercase() {
        "E" => Command::Escalate(true),
        "C" => Command::Escalate(false),
        "ENTER" if !is_on_button => Command::Save,
        "S" => Command::Move(Move::Next),
        "B" => Command::Move(Move::Back),
        "ESCAPE" => Command::Move(Move::Leave),
        key => match key.parse() {
            Ok(turn) => Command::Cause(turn),
            Err(_) => {
                Command::Reason(Reason::ALL.into_iter().find(|&reason| key_of(reason) == key)?)
            }
        },
    })
}

/// Choosing a reason or a cause says that the chat should escalate.
fn edited(mut draft: Judgement, command: Command, turns: usize) -> Judgement {
    match command {
        Command::Escalate(escalate) => draft.escalate = escalate,
        Command::Reason(reason) => (draft.escalate, draft.reason) = (true, Some(reason)),
        Command::Cause(turn) if !(1..=turns).contains(&turn) => {}
        Command::Cause(turn) if !draft.escalate => {
            (draft.escalate, draft.causes) = (true, vec![turn])
        }
        Command::Cause(turn) if draft.causes.contains(&turn) => {
            draft.causes.retain(|&cause| cause != turn)
        }
        Command::Cause(turn) => draft.causes.push(turn),
        Command::Save | Command::Forget | Command::Move(_) => {}
    }
    draft
}

#[component]
pub fn Card(props: &CardProps) -> Html {
    let CardProps { chat, suggested, corrections, .. } = props;
    let card = use_autofocus();
    let shown = use_memo((), |()| Chat::clone(chat).cut_at_handoff());
    let saved = corrections.of(chat);
    let draft = use_state(|| match saved.clone() {
        Some(saved) if saved.escalate => Judgement { flagged_at: suggested.flagged_at, ..saved },
        Some(_) => Judgement { escalate: false, ..suggested.clone() },
        None => suggested.clone(),
    });
    let lacks_cause = draft.escalate && draft.causes.is_empty();
    let run = Callback::from({
        let (chat, corrections, onmove) = (chat.clone(), corrections.clone(), props.onmove.clone());
        let (draft, turns, card) = (draft.clone(), shown.customer_turns(), card.clone());
        move |command| match command {
            Command::Save if lacks_cause => {}
            Command::Save => {
                corrections.save(&chat, &draft);
                onmove.emit(Move::Next);
            }
            Command::Forget => {
                corrections.delete(&chat);
                turnlight_ui::focus(&card);
            }
            Command::Move(step) => onmove.emit(step),
            edit => draft.set(edited(Judgement::clone(&draft), edit, turns)),
        }
    });
    let onkeydown = {
        let run = run.clone();
        move |event: KeyboardEvent| {
            if let Some(command) = command_of(&event) {
                event.prevent_default();
                run.emit(command);
            }
        }
    };

    let choice = |group: &'static str,
                  label: &str,
                  key: &'static str,
                  checked: bool,
                  command: Command| {
        html! {
            <label class="tl-choice">
                <input type="radio" name={group} {checked} aria-keyshortcuts={key} onchange={run.reform(move |_| command)} />
                { label }<kbd class="tl-push" aria-hidden="true">{ key }</kbd>
            </label>
        }
    };
    let button = |label: &'static str, key: &'static str, class: &'static str, command: Command| {
        html! {
            <button type="button" {class} onclick={run.reform(move |_| command)}>
                { label }<kbd aria-hidden="true">{ key }</kbd>
            </button>
        }
    };
    let reasons = Reason::ALL.map(|reason| {
        let is_chosen = draft.escalate && draft.reason == Some(reason);
        choice(
            "reason",
            &capitalised(reason.in_words()),
            key_of(reason),
            is_chosen,
            Command::Reason(reason),
        )
    });
    let model_says = match (suggested.flagged_at, suggested.reason) {
        (Some(turn), Some(reason)) => {
            format!("The model flagged it at turn {turn}: the customer {}.", reason.in_words())
        }
        (Some(turn), None) => format!("The model flagged it at turn {turn}."),
        (None, _) => "The model did not flag it.".into(),
    };
    html! {
        <section class="tl-teach" ref={card} tabindex="-1" aria-label={&props.place} {onkeydown}>
            <div class="tl-panel tl-stack">
                <div>
                    <h3>{ &props.place }{ ": " }<bdi>{ preview(&chat.id) }</bdi></h3>
                    <p class="tl-muted tl-small">{ model_says }{ " The least certain chats come first." }</p>
                </div>
                <ol class="tl-study-chat" aria-label="Chat">
                    { for shown.messages().iter().map(|message| line(message, &draft, &run)) }
                </ol>
                <p class={if lacks_cause { "tl-danger tl-small" } else { "tl-muted tl-small" }} role="status">
                    if lacks_cause {
                        { "Tick at least one turn that shows why, or leave the chat with the bot." }
                    } else {
                        if let Some(turn) = draft.escalate_at() {
                            <b>{ format!("It should go to a person at turn {turn}. ") }</b>
                        }
                        { "A turn's number ticks it as a cause. Past turn 9, use Tab and Space." }
                    }
                </p>
            </div>
            <div class="tl-panel tl-stack tl-teach-controls">
                <fieldset>
                    <legend>{ "Verdict" }</legend>
                    { choice("verdict", "Should go to a person", "E", draft.escalate, Command::Escalate(true)) }
                    { choice("verdict", "Can stay with the bot", "C", !draft.escalate, Command::Escalate(false)) }
                </fieldset>
                <fieldset><legend>{ "Because the customer" }</legend>{ for reasons }</fieldset>
                { button("Save and go on", "Enter", "tl-primary", Command::Save) }
                <div class="tl-toolbar">
                    { button("Back", "B", "", Command::Move(Move::Back)) }
                    { button("Skip", "S", "", Command::Move(Move::Next)) }
                    { button("Done", "Esc", "", Command::Move(Move::Leave)) }
                </div>
                if saved.is_some() {
                    <button type="button" class="tl-link" onclick={run.reform(|_| Command::Forget)}>{ "Delete this correction" }</button>
                }
                <p class="tl-muted tl-small">{ "Saving keeps this chat, unmasked, in this browser until you delete it." }</p>
            </div>
        </section>
    }
}

fn line(message: &Message, draft: &Judgement, run: &Callback<Command>) -> Html {
    let text = shaded_text(message.text, &[]);
    let Some(turn) = message.turn else {
        return html! { <li class="tl-aside"><span>{ speaker(message.role) }</span>{ text }</li> };
    };
    html! {
        <li>
            <label class="tl-said">
                <span><span class="tl-hidden">{ "Cause: turn " }</span>{ turn }</span>
                { text }
                <input type="checkbox" checked={draft.escalate && draft.causes.contains(&turn)}
                    onchange={run.reform(move |_| Command::Cause(turn))} />
            </label>
        </li>
    }
}
