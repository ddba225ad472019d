//! Rating: one item at a time, each answer on disk before the next item shows.

mod controls;
mod message;
mod screens;

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use message::{Message, shortcut};
use screens::{Closing, Question};
use turnlight_ratings::{Answer, Edit, Item, MAX_RATING, Task, order};
use turnlight_ui::{Progress, count, focus};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::chat::reveal_deepest;
use super::widgets::{export_button, go};
use crate::draft::Draft;
use crate::shelf::Entry;
use crate::state::Screen;
use crate::store;

/// A comment is saved once typing has paused for this long, and on leaving it.
const COMMENT_PAUSE_MS: u32 = 400;
/// Digits that come within this long of each other are one number.
const DIGIT_PAUSE_MS: u32 = 1_000;

#[derive(PartialEq, Properties)]
pub struct RateProps {
    pub entry: Rc<Entry>,
    pub rater_id: String,
    pub persistent: bool,
}

pub struct Rate {
    items: Vec<Item>,
    /// The item on screen. One past the last is the closing screen.
    position: usize,
    /// Whether it has been answered. Keys are then ignored: they would answer an item not yet seen.
    leaving: bool,
    /// How many answers to it are not yet on disk.
    saving: usize,
    /// The number being typed, while another digit could still belong to it.
    number: Option<(usize, Timeout)>,
    draft: Draft,
    comment_timer: Option<Timeout>,
    /// What was last answered, so that a slip of the finger is noticed.
    status: String,
    moved: bool,
    heading: NodeRef,
    comment_box: NodeRef,
    _keys: EventListener,
}

impl Component for Rate {
    type Message = Message;
    type Properties = RateProps;

    fn create(context: &Context<Self>) -> Self {
        let (props, heading) = (context.props(), NodeRef::default());
        let mut rate = Self {
            items: order(&props.entry.study, &props.rater_id),
            position: 0,
            leaving: false,
            saving: 0,
            number: None,
            draft: Draft::load(&props.rater_id),
            comment_timer: None,
            status: String::new(),
            moved: true,
            _keys: listen_to_keys(heading.clone(), context.link().callback(|message| message)),
            heading,
            comment_box: NodeRef::default(),
        };
        let first_open = rate.first(props, |answer| !answer.is_given() && !answer.skipped);
        rate.position = rate.draft.touched.unwrap_or(first_open);
        // A reload may have come before the comment reached the database.
        if let Some(comment) = rate.draft.comment.clone() {
            context.link().send_message(Message::Type(comment));
        }
        rate
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Saved => self.saving -= 1,
            Message::Type(text) => {
                (self.draft.touched, self.draft.comment) = (Some(self.position), Some(text));
                self.comment_timer = Some(after(context, COMMENT_PAUSE_MS, Message::SaveComment));
            }
            Message::SaveComment => self.save_comment(props),
            Message::FocusComment => focus(&self.comment_box),
            Message::LeaveComment => self.moved = true,
            message => self.act(context, message),
        }
        if self.leaving && self.saving == 0 && self.number.is_none() {
            self.go_to(props, self.position + 1);
        }
        self.draft.store(&props.rater_id);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let RateProps { entry, rater_id, persistent } = props;
        let (study, total) = (&entry.study, self.items.len());
        let given = entry.sheet(rater_id).map_or(0, |sheet| sheet.given());
        let send = context.link().callback(|message| message);
        let (place, title, body) = if let Some(item) = self.item() {
            let mut answer = self.answer(props);
            answer.comment = self.draft.comment.clone().unwrap_or(answer.comment);
            let (chat, task, marks) = (&study.chats[item.chat], item.task, self.marks(props));
            let question = Question { chat, task, answer, marks, comment_box: &self.comment_box };
            let place = format!("Item {} of {total}", self.position + 1);
            (place, question.title().to_owned(), question.view(&send))
        } else {
            let unanswered = total.saturating_sub(given);
            let closing =
                Closing { study: study.id(), rater_id, unanswered, persistent: *persistent };
            ("The end".to_owned(), closing.title(), closing.view(&send))
        };
        html! {
            <>
                <div class="tl-toolbar tl-rate-bar">
                    { go("← Study", "tl-link", Screen::Study(study.id().into())) }
                    <Progress label={format!("{given} of {total} answered")} fraction={given as f64 / total as f64} />
                    if self.item().is_some() { { export_button("Export ratings", "", study.id(), rater_id) } }
                </div>
                <section class="tl-panel tl-stack">
                    // One heading serves every screen, so that it keeps the focus.
                    <h2 ref={&self.heading} tabindex="-1"><span class="tl-place">{ place }</span>{ " " }{ title }</h2>
                    <div class="tl-stack">{ body }</div>
                </section>
                <p class="tl-muted tl-small" role="status">{ &self.status }</p>
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if std::mem::take(&mut self.moved) {
            focus(&self.heading);
            reveal_deepest();
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        let props = context.props();
        self.leave_item(props);
        self.draft.store(&props.rater_id);
    }
}

impl Rate {
    /// Carries out one of the rater's moves.
    fn act(&mut self, context: &Context<Self>, message: Message) {
        let props = context.props();
        let begun = self.number.take().map(|(number, _)| number);
        let task = self.item().map(|item| item.task);
        match (message, task) {
            (Message::Digit(0), Some(Task::Rate(_))) if begun == Some(1) => {
                self.rate(context, MAX_RATING)
            }
            // However soon it follows an answer, Back leads to the item that was answered.
            (Message::Back, _) if self.leaving => self.leaving = false,
            _ if self.leaving => {}
            (Message::Back, _) => self.go_to(props, self.position.saturating_sub(1)),
            (Message::FirstOpen, _) => self.go_to(props, self.first(props, |a| !a.is_given())),
            (Message::Forward, Some(_)) => self.forward(context),
            (Message::Digit(1), Some(Task::Rate(_))) => {
                self.rate(context, 1);
                self.await_digit(context, 1);
            }
            (Message::Digit(rating) | Message::Number(rating), Some(Task::Rate(_))) => {
                self.rate(context, rating)
            }
            (Message::Digit(digit), Some(Task::MarkCauses)) => {
                self.type_turn(context, begun, digit.into())
            }
            (Message::Number(turn), Some(Task::MarkCauses)) => self.toggle(props, &[turn.into()]),
            (Message::Toggle(turn), _) => self.toggle(props, &[turn]),
            (Message::SaveMarks, Some(Task::MarkCauses)) if self.marks(props).is_empty() => {
                self.status = "No turn is ticked. If none caused it, press N.".into();
            }
            (Message::SaveMarks, Some(Task::MarkCauses)) => self.mark(context),
            (Message::MarkNone, Some(Task::MarkCauses)) if self.marks(props).is_empty() => {
                self.mark(context)
            }
            _ => {}
        }
    }

    fn item(&self) -> Option<Item> {
        self.items.get(self.position).copied()
    }

    fn answer(&self, props: &RateProps) -> Answer {
        self.item().map(|item| answer_to(props, item)).unwrap_or_default()
    }

    fn first(&self, props: &RateProps, is_open: fn(&Answer) -> bool) -> usize {
        let open = self.items.iter().position(|&item| is_open(&answer_to(props, item)));
        open.unwrap_or(self.items.len())
    }

    fn marks(&self, props: &RateProps) -> Vec<usize> {
        let drafted = self.draft.marks_at(self.position).map(Vec::from);
        drafted.or_else(|| self.answer(props).causes).unwrap_or_default()
    }

    fn turns(&self, props: &RateProps) -> usize {
        self.item().map_or(0, |item| props.entry.study.chats[item.chat].customer_turns())
    }

    fn await_digit(&mut self, context: &Context<Self>, number: usize) {
        self.number = Some((number, after(context, DIGIT_PAUSE_MS, Message::EndNumber)));
    }

    /// The 1 of "12" ticks turn 1 at once. The 2 then takes that back, and ticks turn 12.
    fn type_turn(&mut self, context: &Context<Self>, begun: Option<usize>, digit: usize) {
        let props = context.props();
        let longer = begun.map(|begun| [begun, 10 * begun + digit]);
        if let Some([begun, turn]) = longer.filter(|&[_, turn]| turn <= self.turns(props)) {
            self.toggle(props, &[begun, turn]);
            self.await_digit(context, turn);
        } else if digit > 0 {
            self.toggle(props, &[digit]);
            self.await_digit(context, digit);
        }
    }

    fn toggle(&mut self, props: &RateProps, toggled: &[usize]) {
        let Some(item) = self.item() else { return };
        let before = self.marks(props);
        let is_ticked = |turn: &usize| before.contains(turn) != toggled.contains(turn);
        let marks: Vec<usize> = (1..=self.turns(props)).filter(is_ticked).collect();
        // An answer that has been given follows the ticks, however the rater then leaves it.
        if self.answer(props).is_given() {
            spawn_local(save(props, item, Edit::Mark(marks.clone())));
        }
        self.draft.touched = Some(self.position);
        self.draft.forget_marks_at(self.position);
        self.draft.marks.push((self.position, marks));
    }

    fn forward(&mut self, context: &Context<Self>) {
        let props = context.props();
        let (is_given, is_edited) =
            (self.answer(props).is_given(), self.draft.marks_at(self.position).is_some());
        if is_edited && (is_given || !self.marks(props).is_empty()) {
            self.mark(context);
        } else if is_given {
            self.go_to(props, self.position + 1);
        } else {
            self.commit(context, Edit::Skip, "skipped");
        }
    }

    fn rate(&mut self, context: &Context<Self>, rating: u8) {
        self.commit(context, Edit::Rate(rating), &format!("rated {rating}"));
    }

    fn mark(&mut self, context: &Context<Self>) {
        let marks = self.marks(context.props());
        let words = format!("{} marked", count(marks.len(), "turn"));
        self.commit(context, Edit::Mark(marks), &words);
    }

    fn commit(&mut self, context: &Context<Self>, edit: Edit, words: &str) {
        let Some(item) = self.item() else { return };
        self.save_comment(context.props());
        (self.leaving, self.saving) = (true, self.saving + 1);
        self.status = format!("Item {}: {words}.", self.position + 1);
        let saved = save(context.props(), item, edit);
        context.link().send_future(async {
            saved.await;
            Message::Saved
        });
    }

    fn go_to(&mut self, props: &RateProps, position: usize) {
        self.leave_item(props);
        (self.position, self.leaving, self.moved) = (position, false, true);
    }

    /// Ticks that are no answer yet stay in the draft, for the rater's return.
    fn leave_item(&mut self, props: &RateProps) {
        self.save_comment(props);
        (self.draft.touched, self.draft.comment) = (None, None);
        if self.answer(props).is_given() {
            self.draft.forget_marks_at(self.position);
        }
    }

    fn save_comment(&mut self, props: &RateProps) {
        if let (Some(_), Some(item), Some(text)) =
            (self.comment_timer.take(), self.item(), &self.draft.comment)
        {
            spawn_local(save(props, item, Edit::Comment(text.clone())));
        }
    }
}

/// Hears the whole document's keys, but only while `heading` is on screen.
fn listen_to_keys(heading: NodeRef, send: Callback<Message>) -> EventListener {
    let onkey = move |event: &Event| {
        let visible = heading.cast::<Element>().is_some_and(|shown| shown.client_height() > 0);
        if let Some(message) = event.dyn_ref().and_then(shortcut).filter(|_| visible) {
            // A space also presses a button or ticks a box.
            if !matches!(message, Message::EndNumber) {
                event.prevent_default();
            }
            send.emit(message);
        }
    };
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::document(), "keydown", options, onkey)
}

fn after(context: &Context<Rate>, pause_ms: u32, message: Message) -> Timeout {
    let link = context.link().clone();
    Timeout::new(pause_ms, move || link.send_message(message))
}

fn answer_to(props: &RateProps, item: Item) -> Answer {
    let sheet = props.entry.sheet(&props.rater_id);
    sheet.and_then(|sheet| sheet.answer(&props.entry.study, item)).cloned().unwrap_or_default()
}

fn save(props: &RateProps, item: Item, edit: Edit) -> impl Future<Output = ()> + use<> {
    store::edit(props.entry.study.id().into(), props.rater_id.clone(), item, edit)
}
