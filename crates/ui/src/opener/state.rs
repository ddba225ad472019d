use std::rc::Rc;

use turnlight_transcript::Options;
use yew::Reducible;

use super::worker::{Outcome, Request, Update};
use crate::{OpenedFile, Shared};

/// The name under which pasted text is opened.
pub const PASTED: &str = "Pasted text";

/// A request and what came of it.
#[derive(Clone, PartialEq)]
pub struct Import {
    pub request: Shared<Request>,
    pub outcome: Shared<Outcome>,
}

impl Import {
    /// The text, if it was pasted.
    pub fn pasted_text(&self) -> Option<String> {
        match &self.request.files[..] {
            [file] if file.name == PASTED => {
                Some(String::from_utf8_lossy(&file.bytes).into_owned())
            }
            _ => None,
        }
    }

    /// Whether something is in doubt, or a refusal may be mended in the import step.
    fn needs_checking(&self) -> bool {
        let report = &self.outcome.report;
        let can_be_mended =
            !report.survey.fields.is_empty() || self.request.files[0].name == PASTED;
        !report.survey.doubts.is_empty() || (report.failed > report.read && can_be_mended)
    }
}

#[derive(Clone, Default)]
pub struct State {
    /// What a worker is reading, and whether its result may open without being confirmed.
    pub reading: Option<(Shared<Request>, bool)>,
    pub progress: f64,
    /// What the import step shows.
    pub checking: Option<Import>,
    /// What the view was last given.
    pub opened: Option<Import>,
    /// What the notices are about.
    pub reported: Option<Import>,
    pub failure: Option<String>,
}

pub enum Action {
    Open(Vec<OpenedFile>),
    Fail(String),
    Hear(Update),
    /// Reads again with other choices, and shows the result in the import step.
    Choose(Options),
    /// The same, but the result opens if nothing else is in doubt.
    Answer(Options),
    /// Reads pasted text again after it was edited.
    Rewrite(String),
    Confirm,
    Reopen,
    Cancel,
    DismissNotices,
    /// Drops what was said of a file that did not open.
    DismissRefusal,
    /// Forgets everything.
    Clear,
}

impl State {
    fn read(&mut self, request: Request, may_open: bool) {
        (self.reading, self.progress) = (Some((Shared::new(request), may_open)), 0.0);
        (self.reported, self.failure) = (None, None);
    }

    /// Reads the import step's files again, after a change to the request.
    fn read_again(&mut self, may_open: bool, change: impl FnOnce(&mut Request)) {
        if let Some(mut request) =
            self.checking.as_ref().map(|import| Request::clone(&import.request))
        {
            change(&mut request);
            self.read(request, may_open);
        }
    }

    fn open(&mut self, import: Import) {
        if import.outcome.report.read > 0 {
            self.opened = Some(import.clone());
        }
        (self.checking, self.reported) = (None, Some(import));
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Open(files) => {
                state.checking = None;
                let options = Options { guesses: true, ..Options::default() };
                state.read(Request { files: files.into(), options }, true);
            }
            Action::Fail(message) | Action::Hear(Update::Failed(message)) => {
                (state.reading, state.reported, state.failure) = (None, None, Some(message));
            }
            Action::Hear(Update::Progress(share)) => state.progress = share,
            Action::Hear(Update::Done(outcome)) => {
                if let Some((request, may_open)) = state.reading.take() {
                    let import = Import { request, outcome: Shared::new(outcome) };
                    if may_open && !import.needs_checking() {
                        state.open(import);
                    } else {
                        state.checking = Some(import);
                    }
                }
            }
            Action::Choose(options) => state.read_again(false, |request| request.options = options),
            Action::Answer(options) => state.read_again(true, |request| request.options = options),
            Action::Rewrite(text) => state.read_again(true, |request| {
                request.files =
                    [OpenedFile { name: PASTED.into(), bytes: text.into_bytes().into() }].into();
            }),
            Action::Confirm => {
                if let Some(import) = state.checking.take() {
                    state.open(import);
                }
            }
            Action::Reopen => (state.checking, state.reported) = (state.opened.clone(), None),
            Action::Cancel => (state.reading, state.checking) = (None, None),
            Action::DismissNotices => (state.reported, state.failure) = (None, None),
            Action::DismissRefusal => {
                state.failure = None;
                state.reported.take_if(|import| import.outcome.report.read == 0);
            }
            Action::Clear => state = Self::default(),
        }
        Rc::new(state)
    }
}
