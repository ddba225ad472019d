use std::rc::Rc;

use turnlight_chat::{Chat, Role};
use turnlight_transcript::Part;
use yew::prelude::*;

use super::choices::part_name;
use crate::count;

const CHATS_SHOWN: usize = 3;
/// Shared among the chats that are shown.
const MESSAGES_SHOWN: usize = 12;
const CHARS_SHOWN: usize = 200;

/// The start of the first chats.
pub fn preview(chats: &[Rc<Chat>]) -> Html {
    let shown = &chats[..chats.len().min(CHATS_SHOWN)];
    html! {
        <div class="tl-import-preview tl-stack" role="group" aria-label="Preview">
            <h3>{ "Preview" }</h3>
            for chat in shown { { chat_start(chat, MESSAGES_SHOWN / shown.len()) } }
            if shown.is_empty() {
                <p class="tl-muted">{ "The first chats appear here once the columns fit." }</p>
            } else if chats.len() > shown.len() {
                <p class="tl-muted tl-small">{ format!("and {}", count(chats.len() - shown.len(), "more chat")) }</p>
            }
        </div>
    }
}

fn chat_start(chat: &Chat, most: usize) -> Html {
    let mut facts = vec![count(chat.turns.len(), "message")];
    facts.extend(
        chat.started_at.as_ref().map(|time| time.chars().take("2025-03-14".len()).collect()),
    );
    facts
        .extend(chat.escalate.map(|escalated| {
            if escalated { "labelled escalated" } else { "labelled calm" }.into()
        }));
    let turns = chat.turns.iter().take(most).map(|turn| {
        let mut text: String = turn.text.chars().take(CHARS_SHOWN).collect();
        text.extend((text.len() < turn.text.len()).then_some('…'));
        html! {
            <li class={classes!((turn.role == Role::Customer).then_some("tl-import-customer"))}>
                <span class="tl-small">{ part_name(Part::Speaks(turn.role)) }</span>
                <span dir="auto">{ text }</span>
            </li>
        }
    });
    html! {
        <div class="tl-import-chat">
            <p class="tl-small">
                <strong><bdi>{ &chat.id }</bdi></strong>
                <span class="tl-muted">{ format!(" · {}", facts.join(" · ")) }</span>
            </p>
            <ol>{ for turns }</ol>
        </div>
    }
}
