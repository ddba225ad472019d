//! What a rater sees: one item, or the end.

use turnlight_ratings::{Item, Task};
use turnlight_ui::count;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{keyed, scale};
use super::{Message, Rate, RateProps};
use crate::state::Screen;
use crate::views::chat::{Look, chat, legend};
use crate::views::{export_button, go};

impl Rate {
    pub(super) fn question(&self, context: &Context<Self>, item: Item) -> Html {
        let (props, link) = (context.props(), context.link());
        let (shown, answer) = (&props.entry.study.chats[item.chat], self.answer(props));
        let (question, body, controls) = match item.task {
            Task::Rate(method) => (
                "How well does the shading show what caused the escalation?",
                html! { <>{ chat(shown, &Look::Shaded(&shown.shades(method))) }{ legend() }</> },
                scale(context, answer.rating),
            ),
            Task::MarkCauses => {
                let marks = self.marks(props);
                let label = if marks.is_empty() { "No turn caused it" } else { "Save these marks" };
                (
                    "Which turns caused the escalation?",
                    chat(shown, &Look::Marking(&marks, link.callback(Message::Toggle))),
                    html! {
                        <div class="tl-toolbar">
                            { keyed(context, label, "Enter", "tl-primary", Message::ConfirmMarks) }
                            <span class="tl-muted tl-small">{ "Tick a turn, or press its number." }</span>
                        </div>
                    },
                )
            }
        };
        let forward = if answer.is_given() { "Next" } else { "Skip" };
        let oninput = link.callback(|event: InputEvent| {
            Message::Type(event.target_unchecked_into::<HtmlInputElement>().value())
        });
        html! {
            <>
                { self.heading(&format!("Item {} of {}", self.position + 1, self.items.len()), question) }
                { body }
                <div class="tl-stack tl-answer">
                    { controls }
                    <div class="tl-toolbar">
                        { keyed(context, "Back", "←", "", Message::Back) }
                        { keyed(context, forward, "→", "", Message::Forward) }
                        <input ref={&self.comment_box} class="tl-comment" aria-label="Comment" aria-keyshortcuts="C"
                            placeholder="Comment, without chat text (C)" maxlength="1000" dir="auto"
                            value={self.comment.clone().unwrap_or(answer.comment)}
                            {oninput} onblur={link.callback(|_| Message::SaveComment)} />
                    </div>
                </div>
            </>
        }
    }

    fn heading(&self, place: &str, text: &str) -> Html {
        html! {
            <h2 ref={&self.heading} tabindex="-1"><span class="tl-place">{ place }</span>{ " " }{ text }</h2>
        }
    }

    pub(super) fn closing(&self, context: &Context<Self>, open: usize) -> Html {
        let RateProps { entry, rater_id, persistent } = context.props();
        let title = match open {
            0 => "You have answered every item. Thank you.".into(),
            open => format!("You have left {} unanswered.", count(open, "item")),
        };
        html! {
            <>
                { self.heading("The end", &title) }
                <p>
                    { "Export your ratings and send the file to the organiser. It holds no chat text." }
                    if !persistent { { " This browser has not promised to keep its own copy for ever." } }
                </p>
                <div class="tl-toolbar">
                    { export_button("Export ratings", "tl-primary", entry.study.id(), rater_id) }
                    if open > 0 {
                        <button type="button" onclick={context.link().callback(|_| Message::FirstOpen)}>
                            { "Go to the first unanswered" }
                        </button>
                    }
                    { keyed(context, "Back", "←", "", Message::Back) }
                    { go("Results", "", Screen::Results(Some(entry.study.id().into()))) }
                </div>
            </>
        }
    }
}
