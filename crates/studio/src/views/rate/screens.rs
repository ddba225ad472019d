//! What a rater sees: one item, or the end.

use turnlight_ratings::{Answer, StudyChat, Task};
use turnlight_ui::count;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{keyed, scale};
use super::message::Message;
use crate::state::Screen;
use crate::views::chat::{Look, chat, legend, overview};
use crate::views::widgets::{export_button, go};

/// One item, with its answer as it now stands on screen.
pub struct Question<'a> {
    pub chat: &'a StudyChat,
    pub task: Task,
    pub answer: Answer,
    pub marks: Vec<usize>,
    pub comment_box: &'a NodeRef,
}

impl Question<'_> {
    pub fn title(&self) -> &'static str {
        match self.task {
            Task::Rate(_) => "How well does the shading show what caused the escalation?",
            Task::MarkCauses => "Which turns caused the escalation?",
        }
    }

    pub fn view(self, send: &Callback<Message>) -> Html {
        let (body, controls) = match self.task {
            Task::Rate(method) => {
                let shades = self.chat.shades(method);
                (
                    html! { <>{ chat(self.chat, &Look::Shaded(&shades)) }{ legend() }</> },
                    scale(send, self.answer.rating, overview(&shades)),
                )
            }
            Task::MarkCauses => (
                chat(self.chat, &Look::Marking(&self.marks, send.reform(Message::Toggle))),
                self.marking_controls(send),
            ),
        };
        let is_answered = self.answer.is_given() || !self.marks.is_empty();
        let oninput = send.reform(|event: InputEvent| {
            Message::Type(event.target_unchecked_into::<HtmlInputElement>().value())
        });
        html! {
            <>
                { body }
                <div class="tl-stack tl-answer">
                    { controls }
                    <div class="tl-toolbar">
                        { keyed(send, "Back", "←", "", Message::Back) }
                        { keyed(send, if is_answered { "Next" } else { "Skip" }, "→", "", Message::Forward) }
                        <input ref={self.comment_box} class="tl-comment" aria-label="Comment" aria-keyshortcuts="C"
                            placeholder="Comment, without chat text (C)" maxlength="1000" dir="auto"
                            value={self.answer.comment}
                            {oninput} onblur={send.reform(|_| Message::SaveComment)} />
                    </div>
                </div>
            </>
        }
    }

    fn marking_controls(&self, send: &Callback<Message>) -> Html {
        let turns: Vec<String> = self.marks.iter().map(usize::to_string).collect();
        let (button, hint) = if turns.is_empty() {
            (
                keyed(send, "No turn caused it", "N", "", Message::MarkNone),
                "Tick a turn, or type its number.".into(),
            )
        } else {
            let save = keyed(send, "Save these marks", "Enter", "tl-primary", Message::SaveMarks);
            (save, format!("Ticked: {}", turns.join(", ")))
        };
        html! { <div class="tl-toolbar">{ button }<span class="tl-muted tl-small">{ hint }</span></div> }
    }
}

/// The screen after the last item.
pub struct Closing<'a> {
    pub study: &'a str,
    pub rater_id: &'a str,
    pub unanswered: usize,
    pub persistent: bool,
}

impl Closing<'_> {
    pub fn title(&self) -> String {
        match self.unanswered {
            0 => "You have answered every item. Thank you.".into(),
            open => format!("You have left {} unanswered.", count(open, "item")),
        }
    }

    pub fn view(self, send: &Callback<Message>) -> Html {
        html! {
            <>
                <p>
                    { "Export your ratings and send the file to the organiser. It holds no chat text." }
                    if !self.persistent { { " This browser has not promised to keep its own copy for ever." } }
                </p>
                <div class="tl-toolbar">
                    { export_button("Export ratings", "tl-primary", self.study, self.rater_id) }
                    { keyed(send, "Back", "←", "", Message::Back) }
                    if self.unanswered > 0 {
                        <button type="button" onclick={send.reform(|_| Message::FirstOpen)}>
                            { "Go to the first unanswered" }
                        </button>
                    } else {
                        { go("Results", "", Screen::Results(Some(self.study.into()))) }
                    }
                </div>
            </>
        }
    }
}
