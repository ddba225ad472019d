//! All that can happen while rating, and the keys that make it happen.

use turnlight_ratings::MAX_RATING;
use web_sys::Element;
use yew::prelude::*;

#[derive(Clone)]
pub enum Message {
    /// A typed digit, which may be the first of two.
    Digit(u8),
    /// A whole number: a rating, or while marking, a turn.
    Number(u8),
    /// No further digit belongs to the number being typed.
    EndNumber,
    Toggle(usize),
    SaveMarks,
    /// It has a key of its own, so that a stray Enter cannot say it.
    MarkNone,
    Back,
    Forward,
    FirstOpen,
    Saved,
    FocusComment,
    Type(String),
    SaveComment,
    LeaveComment,
}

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
        "," | " " => Some(Message::EndNumber),
        "n" | "N" => Some(Message::MarkNone),
        "ArrowLeft" | "b" | "B" => Some(Message::Back),
        "ArrowRight" | "s" | "S" => Some(Message::Forward),
        "c" | "C" => Some(Message::FocusComment),
        "Enter" if !within("button, a, summary, [type=file]") => Some(Message::SaveMarks),
        digit => digit.parse().ok().map(Message::Digit),
    }
}
