use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use turnlight_analysis::{Analysis, Thresholds};
use turnlight_chat::{Chat, Role, Turn};
use turnlight_model::{Model, Scorer};
use yew::Reducible;

use crate::{ChatFile, Lines, Pacer, Shared};

/// The model-written example chats, one a line.
pub const EXAMPLE_CHATS: &str = include_str!("../../../../www/demo-chats.jsonl");

/// A chat of this size takes a few milliseconds, so it is never shown half scored.
const QUICK_TURNS: usize = 50;
const QUICK_BYTES: usize = 5_000;
/// Laying out a turn's rows takes far longer than scoring it, so a slice has a cap on turns too.
const TURNS_A_SLICE: usize = 24;

/// Too large to copy for each action, so states share it. Each opened chat gets a new one.
pub type SharedScorer = Shared<RefCell<Scorer>>;

/// Everything that can happen in the live view.
pub enum Action {
    /// The customer sends a message.
    Send(String),
    /// Takes back the last customer message, with the replies to it.
    Undo,
    /// Shows a chat that is not from the file.
    Open(Chat),
    /// Shows a file's first chat, or with `None` goes back to the demo chats.
    OpenFile(Option<Rc<ChatFile>>),
    /// Shows another of the file's chats.
    Choose(usize),
    /// Scores more of a long chat.
    KeepScoring,
    /// Shows the chat as it stood after a turn.
    Scrub(usize),
    /// Starts or pauses a replay.
    ToggleReplay,
    /// Moves a replay on by one turn.
    Tick,
    SetThresholds(Thresholds),
    UseModel(Arc<Model>),
    Fail(String),
    Dismiss,
}

#[derive(Clone)]
pub struct State {
    pub model: Arc<Model>,
    pub thresholds: Thresholds,
    /// The chats to choose from.
    pub file: Rc<ChatFile>,
    pub is_demo: bool,
    /// Which of them shows, if one does.
    pub chosen: Option<usize>,
    pub chat: Rc<Chat>,
    pub scorer: SharedScorer,
    /// How many turns have been scored, and how many there are to score.
    pub scored: usize,
    pub turns: usize,
    /// The turn that the scrubber is held at. `None` follows the latest.
    pub held_at: Option<usize>,
    pub replaying: bool,
    /// Whether the chat is as it was opened: not added to, cut short or scrubbed.
    pub untouched: bool,
    pub error: Option<String>,
    /// The last message that was refused, to go back in the box.
    pub refused: Option<Shared<String>>,
    /// The chat as of the turn that shows.
    pub analysis: Rc<Analysis>,
    pub lines: Rc<Lines>,
}

fn demo_chats() -> Rc<ChatFile> {
    Rc::new(ChatFile::built_in(EXAMPLE_CHATS))
}

fn new_scorer(model: &Arc<Model>) -> SharedScorer {
    Shared::new(Scorer::new(model.clone()).expect("the chat view runs chat models only").into())
}

impl State {
    /// The first demo chat, scored.
    pub fn new(model: Arc<Model>) -> Self {
        let file = demo_chats();
        let mut state = Self {
            thresholds: model.info().thresholds,
            scorer: new_scorer(&model),
            model,
            chat: file.chats.first().cloned().unwrap_or_default(),
            file,
            is_demo: true,
            chosen: Some(0),
            scored: 0,
            turns: 0,
            held_at: None,
            replaying: false,
            untouched: true,
            error: None,
            refused: None,
            analysis: Rc::default(),
            lines: Rc::default(),
        };
        state.refresh();
        state
    }

    /// The turn that shows.
    pub fn turn(&self) -> usize {
        self.held_at.map_or(self.scored, |turn| turn.min(self.scored))
    }

    /// Where the last customer message is among all the messages.
    pub fn last_sent(&self) -> Option<usize> {
        self.chat.turns.iter().rposition(|turn| turn.role == Role::Customer)
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Send(text) => {
                let mut turns = self.chat.turns.clone();
                turns.push(Turn::new(Role::Customer, text.clone()));
                let chat = Chat { turns, ..Chat::default() };
                match chat.validate() {
                    Ok(()) => self.edit(chat.into()),
                    Err(problem) => {
                        self.error = Some(format!("The chat cannot take this message: {problem}."));
                        self.refused = Some(Shared::new(text));
                    }
                }
            }
            Action::Undo => {
                if let Some(last) = self.last_sent() {
                    let turns = self.chat.turns[..last].to_vec();
                    self.edit(Chat { turns, ..Chat::default() }.into());
                }
            }
            Action::Open(chat) => {
                // A file stays open only if it has other chats to go back to.
                if self.file.chats.len() < 2 {
                    (self.file, self.is_demo) = (demo_chats(), true);
                }
                self.open(chat.into(), None);
            }
            Action::OpenFile(file) => {
                self.is_demo = file.is_none();
                self.file = file.unwrap_or_else(demo_chats);
                self.apply(Action::Choose(0));
            }
            Action::Choose(index) => {
                if let Some(chat) = self.file.chats.get(index) {
                    self.open(chat.clone(), Some(index));
                }
            }
            Action::KeepScoring => {}
            Action::Scrub(turn) => {
                self.replaying = false;
                self.hold_at(turn);
            }
            Action::ToggleReplay if self.replaying => self.replaying = false,
            Action::ToggleReplay => {
                self.hold_at(self.held_at.unwrap_or(1));
                self.replaying = self.held_at.is_some();
            }
            Action::Tick => {
                self.hold_at(self.turn() + 1);
                self.replaying &= self.held_at.is_some();
            }
            Action::SetThresholds(thresholds) => self.thresholds = thresholds,
            Action::UseModel(model) => {
                if model != self.model {
                    self.thresholds = model.info().thresholds;
                    self.model = model;
                    self.open(self.chat.clone(), self.chosen);
                }
            }
            Action::Fail(error) => self.error = Some(error),
            Action::Dismiss => self.error = None,
        }
    }

    fn hold_at(&mut self, turn: usize) {
        self.untouched = false;
        self.held_at = Some(turn.max(1)).filter(|&turn| turn < self.scored);
    }

    /// Shows a chat that differs from the present one only in length.
    fn edit(&mut self, chat: Rc<Chat>) {
        self.chat = chat;
        self.held_at = None;
        self.replaying = false;
        self.untouched = false;
        self.error = None;
    }

    fn open(&mut self, chat: Rc<Chat>, chosen: Option<usize>) {
        self.edit(chat);
        self.chosen = chosen;
        self.untouched = true;
        self.scorer = new_scorer(&self.model);
    }

    /// Scores for one slice of time, then works out what to show.
    fn refresh(&mut self) {
        let mut scorer = self.scorer.borrow_mut();
        let texts = self.chat.scored_texts();
        self.turns = texts.clone().count();
        scorer.truncate(self.turns);
        let quick =
            self.turns <= QUICK_TURNS && texts.clone().map(str::len).sum::<usize>() <= QUICK_BYTES;
        let pacer = Pacer::start();
        for (pushed, text) in (1..).zip(texts.skip(scorer.trace().steps().len())) {
            if let Err(error) = scorer.push(text) {
                self.error = Some(format!("Scoring stopped: {error}."));
                self.turns = scorer.trace().steps().len();
                break;
            }
            if !quick && (pushed == TURNS_A_SLICE || pacer.is_due()) {
                break;
            }
        }
        self.scored = scorer.trace().steps().len();
        let analysis = scorer.trace().analysis_at(self.turn(), &self.thresholds);
        self.lines =
            Lines::new(&self.chat, scorer.trace(), &analysis).through_turn(self.turn()).into();
        self.analysis = analysis.into();
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Self::clone(&self);
        state.apply(action);
        state.refresh();
        state.into()
    }
}
