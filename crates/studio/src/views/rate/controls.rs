//! The rater's keys, and the buttons that do the same.

use turnlight_ratings::MAX_RATING;
use web_sys::Element;
use yew::prelude::*;

use super::{Message, Rate};

pub fn shortcut(event: &KeyboardEvent) -> Option<Message> {
    let within = |selector| {
        let target = event.target_dyn_into::<Element>();
        target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
    };
    // A key held down must not rate item after item.
    if event.repeat()
        || event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || event.is_composing()
    {
        return None;
    }
    let key = event.key();
    if within(".tl-comment") {
        return matches!(&*key, "Enter" | "Escape").then_some(Message::LeaveComment);
    }
    match &*key {
        "t" | "T" | "+" => Some(Message::Number(MAX_RATING)),
        "ArrowLeft" | "b" | "B" => Some(Message::Back),
        "ArrowRight" | "s" | "S" => Some(Message::Forward),
        "c" | "C" => Some(Message::FocusComment),
        "Enter" if !within("button, a, summary, [type=file]") => Some(Message::ConfirmMarks),
        digit => digit.parse().ok().map(Message::Number),
    }
}

/// The second half of a double click would land on the next item, so it rates nothing.
fn click(context: &Context<Rate>, message: Message) -> Callback<MouseEvent> {
    let answers = matches!(message, Message::Number(_) | Message::ConfirmMarks);
    context.link().batch_callback(move |event: MouseEvent| {
        (!answers || event.detail() < 2).then(|| message.clone())
    })
}

/// A button that shows its key.
pub fn keyed(
    context: &Context<Rate>,
    label: &str,
    key: &str,
    class: &'static str,
    message: Message,
) -> Html {
    html! {
        <button type="button" {class} onclick={click(context, message)}>
            { label }<kbd aria-hidden="true">{ key }</kbd>
        </button>
    }
}

pub fn scale(context: &Context<Rate>, chosen: Option<u8>) -> Html {
    html! {
        <div class="tl-scale" role="group" aria-label="Rating">
            for rating in 0..=MAX_RATING {
                <button type="button" class={classes!((chosen == Some(rating)).then_some("tl-primary"))}
                    aria-pressed={(chosen == Some(rating)).to_string()}
                    onclick={click(context, Message::Number(rating))}>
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
