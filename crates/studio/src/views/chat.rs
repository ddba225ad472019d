//! A study's chat. Every method goes through the same markup, with no numbers and no name.

use turnlight_analysis::shade::Shade;
use turnlight_chat::Role;
use turnlight_ratings::StudyChat;
use turnlight_ui::shaded_text;
use yew::prelude::*;

/// The class of the turn with the deepest shade, or of the last of several.
const DEEPEST: &str = "tl-deepest";

/// How customer turns are drawn.
pub enum Look<'a> {
    Plain,
    Shaded(&'a [Shade]),
    /// With a check box each: the turns that are ticked, and who to tell of a toggle.
    Marking(&'a [usize], Callback<usize>),
}

pub fn chat(chat: &StudyChat, look: &Look) -> Html {
    let chat = chat.to_chat();
    let deepest = match look {
        Look::Shaded(shades) => {
            (1..).zip(*shades).max_by_key(|(_, shade)| shade.level()).map(|(turn, _)| turn)
        }
        _ => None,
    };
    let lines = chat.messages().into_iter().map(|row| {
        let text = shaded_text(row.text, &[]);
        let Some(turn) = row.turn else {
            let who = if row.role == Role::Bot { "Bot" } else { "Agent" };
            return html! { <li class="tl-aside"><span>{ who }</span>{ text }</li> };
        };
        let number = html! { <span><span class="tl-hidden">{ "Customer turn " }</span>{ turn }</span> };
        match look {
            Look::Plain => html! { <li class="tl-said">{ number }{ text }</li> },
            Look::Shaded(shades) => {
                let shade = shades.get(turn - 1).copied().unwrap_or_default();
                let is_deepest = Some(turn) == deepest;
                let depth = format!("Shade {} of {}.", shade.level(), Shade::DEEPEST.level());
                html! {
                    <li class={classes!("tl-said", shade.class(), is_deepest.then_some(DEEPEST))}>
                        { number }{ text }<span class="tl-hidden">{ depth }</span>
                    </li>
                }
            }
            Look::Marking(marked, ontoggle) => html! {
                <li>
                    <label class="tl-said">
                        { number }{ text }
                        <input type="checkbox" checked={marked.contains(&turn)} onchange={ontoggle.reform(move |_| turn)} />
                    </label>
                </li>
            },
        }
    });
    html! { <ol class="tl-study-chat" aria-label="Chat">{ for lines }</ol> }
}

/// Scrolls down as far as it takes to bring the deepest turn out from under the scale.
pub fn reveal_deepest() {
    if let Ok(Some(turn)) = gloo::utils::document().query_selector(&format!(".{DEEPEST}")) {
        turn.scroll_into_view_with_bool(false);
    }
}

/// The whole chat's shading in one line, for when not all of the chat fits the window.
pub fn overview(shades: &[Shade]) -> Html {
    html! {
        <div class="tl-overview tl-muted tl-small" aria-hidden="true">
            { "Whole chat" }
            <span>for shade in shades { <i class={shade.class()} /> }</span>
        </div>
    }
}

/// The shades from lightest to deepest, with what they claim.
pub fn legend() -> Html {
    html! {
        <p class="tl-blues tl-muted tl-small">
            { "Less influence" }
            <span>for shade in Shade::all() { <i class={shade.class()} /> }</span>
            { "More" }
        </p>
    }
}
