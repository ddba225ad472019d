use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use turnlight_analysis::sheet::Sheet;
use turnlight_analysis::{Analysis, Thresholds};
use turnlight_chat::{Chat, Role, Turn};
use turnlight_model::{Model, Scorer};
use yew::Reducible;

use crate::{ChatFile, Pacer, Shared};

/// The model-written example chats, one a line.
pub const EXAMPLE_CHATS: &str = include_str!("../../../../www/demo-chats.jsonl");

/// A long chat shows up to this many turns at once, and the rest only when all are scored.
const FIRST_TURNS: usize = 24;
/// Until then, its progress is drawn this many times.
const PROGRESS_STEPS: usize = 20;

/// Too large to copy for each action, so states share it. Each opened chat gets a new one.
pub type SharedScorer = Shared<RefCell<Scorer>>;

/// Everything that can happen in the live view.
pub enum Action {
    /// Adds a message.
    Send(Turn),
    /// Does what [`State::undo`] says.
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

/// What Undo would do. It never removes what is out of sight.
#[derive(Clone, Copy, PartialEq)]
pub enum Undo {
    ShowEnd,
    TakeBack,
    Restore,
    /// In a chat that was opened, removes the last customer message and all after it.
    CutFrom(usize),
}

impl Undo {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::ShowEnd => "Go back to the last turn",
            Self::TakeBack => "Take back the last message",
            Self::Restore => "Bring back the chat that you typed",
            Self::CutFrom(_) => "Take back the last customer message, with the replies to it",
        }
    }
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
    /// How many of its last messages were typed here.
    pub typed: usize,
    /// Chats with typed messages that others have replaced, each with its `typed`; the latest last.
    replaced: Vec<(Rc<Chat>, usize)>,
    pub scorer: SharedScorer,
    /// Changes whenever a turn is scored, or scored again.
    pub scorings: usize,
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
    pub sheet: Rc<Sheet>,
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
            typed: 0,
            replaced: Vec::new(),
            scorings: 0,
            scored: 0,
            turns: 0,
            held_at: None,
            replaying: false,
            untouched: true,
            error: None,
            refused: None,
            analysis: Rc::default(),
            sheet: Sheet::unscored(&Chat::default()).into(),
        };
        state.score(FIRST_TURNS);
        state.lay_out();
        state
    }

    /// The turn that shows.
    pub fn turn(&self) -> usize {
        self.held_at.map_or(self.scored, |turn| turn.min(self.scored))
    }

    /// What Undo would do, if anything.
    pub fn undo(&self) -> Option<Undo> {
        if self.held_at.is_some() {
            Some(Undo::ShowEnd)
        } else if self.typed == 0 && !self.replaced.is_empty() {
            Some(Undo::Restore)
        } else if self.scored < self.turns {
            None
        } else if self.typed > 0 {
            Some(Undo::TakeBack)
        } else {
            self.chat.turns.iter().rposition(|turn| turn.role == Role::Customer).map(Undo::CutFrom)
        }
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Send(turn) => self.send(turn),
            Action::Undo => self.take_back(),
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
                    self.show(self.chat.clone(), self.chosen);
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

    fn send(&mut self, turn: Turn) {
        let chat = self.with_messages([&self.chat.turns[..], std::slice::from_ref(&turn)].concat());
        match chat.validate() {
            Ok(()) => {
                self.edit(chat.into());
                self.typed += 1;
            }
            Err(problem) => {
                self.error = Some(format!("The chat cannot take this message: {problem}."));
                self.refused = Some(Shared::new(turn.text));
            }
        }
    }

    fn take_back(&mut self) {
        let kept = match self.undo() {
            None => return,
            Some(Undo::ShowEnd) => return self.apply(Action::Scrub(self.scored)),
            Some(Undo::Restore) => return self.restore(),
            Some(Undo::TakeBack) => self.chat.turns.len() - 1,
            Some(Undo::CutFrom(message)) => message,
        };
        self.typed = self.typed.saturating_sub(1);
        self.edit(self.with_messages(self.chat.turns[..kept].to_vec()).into());
    }

    fn restore(&mut self) {
        if let Some((chat, typed)) = self.replaced.pop() {
            self.apply(Action::Open(Chat::clone(&chat)));
            self.typed = typed;
        }
    }

    /// The chat made longer or shorter. Its name and labels no longer apply, but its history does.
    fn with_messages(&self, turns: Vec<Turn>) -> Chat {
        let mut chat = Chat { turns, incomplete: self.chat.incomplete, ..Chat::default() };
        chat.handoff_at = self.chat.handoff_at.filter(|&turn| turn <= chat.customer_turns());
        chat
    }

    /// Shows a chat that differs from the present one only in length.
    fn edit(&mut self, chat: Rc<Chat>) {
        self.chat = chat;
        self.held_at = None;
        self.replaying = false;
        self.untouched = false;
        self.error = None;
    }

    /// Shows another chat. If the present one was typed, it is kept for Undo.
    fn open(&mut self, chat: Rc<Chat>, chosen: Option<usize>) {
        if self.typed > 0 {
            self.replaced.push((self.chat.clone(), std::mem::take(&mut self.typed)));
        }
        self.show(chat, chosen);
    }

    fn show(&mut self, chat: Rc<Chat>, chosen: Option<usize>) {
        self.edit(chat);
        self.chosen = chosen;
        self.untouched = true;
        self.scorer = new_scorer(&self.model);
    }

    /// Scores for one slice of time.
    fn score(&mut self, most_turns: usize) {
        let mut scorer = self.scorer.borrow_mut();
        let turns = self.chat.exchanges();
        let pacer = Pacer::start();
        let progress = scorer.catch_up(&turns, &|scored| scored == most_turns || pacer.is_due());
        self.scored = scorer.trace().steps().len();
        match progress {
            Ok(progress) => {
                self.turns = turns.len();
                self.scorings += progress.rescored;
            }
            Err(error) => {
                self.error = Some(format!("Scoring stopped: {error}."));
                self.turns = self.scored;
            }
        }
    }

    /// Works out what to show.
    fn lay_out(&mut self) {
        let scorer = self.scorer.borrow();
        let analysis = scorer.trace().analysis_at(self.turn(), &self.thresholds).about(&self.chat);
        let tau_a = self.model.info().has_attention.then_some(self.thresholds.switches.tau_a);
        let sheet = Sheet::of_chat(&self.chat, scorer.trace(), &analysis, tau_a);
        self.sheet = sheet.through_turn(self.turn()).into();
        self.analysis = analysis.into();
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Self::clone(&self);
        let is_slice = matches!(action, Action::KeepScoring);
        state.apply(action);
        state.score(if is_slice { usize::MAX } else { FIRST_TURNS });
        let step = |scored| PROGRESS_STEPS * scored / state.turns;
        if !is_slice || state.scored == state.turns {
            state.lay_out();
        } else if step(state.scored) == step(self.scored) {
            // The scorer is shared, so its work is kept, and nothing is rendered.
            return self;
        }
        state.into()
    }
}
