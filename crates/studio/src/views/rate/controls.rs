//! The buttons that do what the rater's keys do.

use turnlight_ratings::MAX_RATING;
use yew::prelude::*;

use super::message::Message;

/// The second half of a double click would land on the next item, so it answers nothing.
fn click(send: &Callback<Message>, message: Message) -> Callback<MouseEvent> {
    let answers = matches!(message, Message::Number(_) | Message::SaveMarks | Message::MarkNone);
    let send = send.clone();
    Callback::from(move |event: MouseEvent| {
        if !answers || event.detail() < 2 {
            send.emit(message.clone());
        }
    })
}

/// A button that shows its key.
pub fn keyed(
    send: &Callback<Message>,
    label: &str,
    key: &str,
    class: &'static str,
    message: Message,
) -> Html {
    html! {
        <button type="button" {class} onclick={click(send, message)}>
            { label }<kbd aria-hidden="true">{ key }</kbd>
        </button>
    }
}

/// The ratings, below `overview`, which stays in view with them.
pub fn scale(send: &Callback<Message>, chosen: Option<u8>, overview: Html) -> Html {
    html! {
        <div class="tl-scale" role="group" aria-label="Rating">
            { overview }
            for rating in 0..=MAX_RATING {
                <button type="button" class={classes!((chosen == Some(rating)).then_some("tl-primary"))}
                    aria-pressed={(chosen == Some(rating)).to_string()}
                    onclick={click(send, Message::Number(rating))}>
                    { rating }
                </button>
            }
            <p class="tl-muted tl-small">
                <span>{ "0: fully disagree" }</span>
                <span>{ "10 (" }<kbd>{ "T" }</kbd>{ "): fully agree" }</span>
            </p>
        </div>
    }
}
