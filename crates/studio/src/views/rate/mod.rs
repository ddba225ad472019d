//! Rating: one item at a time, each answer on disk before the next item shows.

mod controls;
mod screens;

use std::rc::Rc;

use controls::shortcut;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use turnlight_ratings::{Answer, Edit, Item, Task, order};
use turnlight_ui::{Progress, count, focus};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::{export_button, go};
use crate::shelf::Entry;
use crate::state::Screen;
use crate::store;

/// A comment is saved once typing has paused for this long, and on leaving it.
const COMMENT_PAUSE_MS: u32 = 400;

#[derive(PartialEq, Properties)]
pub struct RateProps {
    pub entry: Rc<Entry>,
    pub rater_id: String,
    pub persistent: bool,
}

#[derive(Clone)]
pub enum Message {
    /// A digit or T: a rating, or while marking, a turn.
    Number(u8),
    Toggle(usize),
    ConfirmMarks,
    Back,
    Forward,
    FirstOpen,
    Committed,
    FocusComment,
    Type(String),
    SaveComment,
    LeaveComment,
}

pub struct Rate {
    items: Vec<Item>,
    /// The item on screen. One past the last is the closing screen.
    position: usize,
    /// While an answer is being saved, keys are ignored: they would answer an item not yet seen.
    saving: bool,
    /// The marks and the comment, where they have been touched since the item was shown.
    marks: Option<Vec<usize>>,
    comment: Option<String>,
    comment_timer: Option<Timeout>,
    /// What was last answered, so that a slip of the finger is noticed.
    last_answer: String,
    moved: bool,
    heading: NodeRef,
    comment_box: NodeRef,
    _keys: EventListener,
}

impl Component for Rate {
    type Message = Message;
    type Properties = RateProps;

    fn create(context: &Context<Self>) -> Self {
        let (props, link) = (context.props(), context.link().clone());
        let heading = NodeRef::default();
        let (shown, options) = (heading.clone(), EventListenerOptions::enable_prevent_default());
        let onkey = move |event: &Event| {
            let visible = shown.cast::<Element>().is_some_and(|shown| shown.client_height() > 0);
            if let Some(message) = event.dyn_ref().and_then(shortcut).filter(|_| visible) {
                event.prevent_default();
                link.send_message(message);
            }
        };
        let mut rate = Self {
            items: order(&props.entry.study, &props.rater_id),
            position: 0,
            saving: false,
            marks: None,
            comment: None,
            comment_timer: None,
            last_answer: String::new(),
            moved: true,
            heading,
            comment_box: NodeRef::default(),
            _keys: EventListener::new_with_options(
                &gloo::utils::document(),
                "keydown",
                options,
                onkey,
            ),
        };
        rate.position = rate.first(props, |answer| !answer.is_given() && !answer.skipped);
        rate
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        let task = self.item().map(|item| item.task);
        match (message, task) {
            (Message::Committed, _) => self.go_to(props, self.position + 1),
            (Message::Type(text), _) => {
                let link = context.link().clone();
                let save = move || link.send_message(Message::SaveComment);
                self.comment = Some(text);
                self.comment_timer = Some(Timeout::new(COMMENT_PAUSE_MS, save));
            }
            (Message::SaveComment, _) => self.save_comment(props),
            (Message::FocusComment, _) => focus(&self.comment_box),
            (Message::LeaveComment, _) => focus(&self.heading),
            _ if self.saving => {}
            (Message::Back, _) => self.go_to(props, self.position.saturating_sub(1)),
            (Message::FirstOpen, _) => self.go_to(props, self.first(props, |a| !a.is_given())),
            (Message::Forward, Some(_)) if self.answer(props).is_given() => {
                self.go_to(props, self.position + 1);
            }
            (Message::Forward, Some(_)) => self.commit(context, Edit::Skip, "skipped".into()),
            (Message::Number(rating), Some(Task::Rate(_))) => {
                self.commit(context, Edit::Rate(rating), format!("rated {rating}"));
            }
            (Message::Number(turn), Some(Task::MarkCauses)) => self.toggle(props, turn.into()),
            (Message::Toggle(turn), _) => self.toggle(props, turn),
            (Message::ConfirmMarks, Some(Task::MarkCauses)) => {
                let marks = self.marks(props);
                let words = format!("{} marked", count(marks.len(), "turn"));
                self.commit(context, Edit::Mark(marks), words);
            }
            (Message::Forward | Message::Number(_) | Message::ConfirmMarks, _) => {}
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let RateProps { entry, rater_id, .. } = context.props();
        let (study, total) = (&entry.study, self.items.len());
        let given = entry.sheet(rater_id).map_or(0, |sheet| sheet.given());
        html! {
            <>
                <div class="tl-toolbar tl-rate-bar">
                    { go("← Study", "tl-link", Screen::Study(study.id().into())) }
                    <Progress label={format!("{given} of {total} answered")} fraction={given as f64 / total as f64} />
                    if self.item().is_some() { { export_button("Export ratings", "", study.id(), rater_id) } }
                </div>
                <section class="tl-panel tl-stack">
                    { self.item().map_or_else(|| self.closing(context, total.saturating_sub(given)), |item| self.question(context, item)) }
                </section>
                <p class="tl-muted tl-small" role="status">{ &self.last_answer }</p>
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if std::mem::take(&mut self.moved) {
            focus(&self.heading);
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        self.save_comment(context.props());
    }
}

impl Rate {
    fn item(&self) -> Option<Item> {
        self.items.get(self.position).copied()
    }

    fn answer(&self, props: &RateProps) -> Answer {
        self.item().map(|item| answer_to(props, item)).unwrap_or_default()
    }

    fn first(&self, props: &RateProps, is_open: fn(&Answer) -> bool) -> usize {
        self.items
            .iter()
            .position(|&item| is_open(&answer_to(props, item)))
            .unwrap_or(self.items.len())
    }

    fn marks(&self, props: &RateProps) -> Vec<usize> {
        self.marks.clone().or_else(|| self.answer(props).causes).unwrap_or_default()
    }

    fn toggle(&mut self, props: &RateProps, turn: usize) {
        let Some(item) = self.item() else { return };
        let turns = props.entry.study.chats[item.chat].to_chat().scored_texts().count();
        let marks = self.marks(props);
        self.marks =
            Some((1..=turns).filter(|other| marks.contains(other) != (*other == turn)).collect());
    }

    fn go_to(&mut self, props: &RateProps, position: usize) {
        self.save_comment(props);
        (self.position, self.saving, self.moved) = (position, false, true);
        (self.marks, self.comment) = (None, None);
    }

    fn commit(&mut self, context: &Context<Self>, edit: Edit, words: String) {
        let Some(item) = self.item() else { return };
        self.save_comment(context.props());
        self.saving = true;
        self.last_answer = format!("Item {}: {words}.", self.position + 1);
        let saved = save(context.props(), item, edit);
        context.link().send_future(async {
            saved.await;
            Message::Committed
        });
    }

    fn save_comment(&mut self, props: &RateProps) {
        if let (Some(_), Some(item), Some(text)) =
            (self.comment_timer.take(), self.item(), &self.comment)
        {
            spawn_local(save(props, item, Edit::Comment(text.clone())));
        }
    }
}

fn answer_to(props: &RateProps, item: Item) -> Answer {
    let sheet = props.entry.sheet(&props.rater_id);
    sheet.and_then(|sheet| sheet.answer(&props.entry.study, item)).cloned().unwrap_or_default()
}

fn save(props: &RateProps, item: Item, edit: Edit) -> impl Future<Output = ()> + use<> {
    store::edit(props.entry.study.id().into(), props.rater_id.clone(), item, edit)
}
