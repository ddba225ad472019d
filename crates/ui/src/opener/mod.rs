//! From a file's bytes to its chats, with progress, the import step and errors shown on the way.

mod choices;
mod notices;
mod preview;
mod reading;
mod state;
mod step;
mod worker;

use std::rc::Rc;

pub use reading::{ChatFile, holds_documents, read_for_page};
pub use state::PASTED;
use state::{Action, Import, State};
use step::ImportStep;
use turnlight_transcript::Format;
pub use worker::read_in_workers;
use yew::prelude::*;

use crate::{Notice, OpenedFile, Picked, Progress, focus};

/// What [`use_chat_file`] gives a view.
pub struct Opener {
    /// Starts reading a file, in place of any that is still being read.
    pub open: Callback<Picked>,
    /// The same for several files, whose conversations are joined where they run across them.
    pub open_several: Callback<Vec<OpenedFile>>,
    /// Stops reading, and clears [`Self::status`].
    pub dismiss: Callback<()>,
    /// Drops the error of a file that did not open, and keeps what is said of one that did.
    pub dismiss_refusal: Callback<()>,
    /// The progress bar, import step or errors, for the view to place.
    pub status: Html,
}

/// Reads files of chats in any format without freezing the page.
///
/// `onread` is called only for a file with at least one chat or document, and again whenever the
/// user has it read another way.
#[hook]
pub fn use_chat_file(onread: Callback<Rc<ChatFile>>) -> Opener {
    let state = use_reducer(State::default);
    let act = use_callback(state.dispatcher(), |action, state| state.dispatch(action));

    let request = state.reading.as_ref().map(|(request, _)| request.clone());
    use_effect_with((request, act.clone()), |(request, act)| {
        let reading =
            request.as_ref().and_then(|request| worker::start(request, act.reform(Action::Hear)));
        || drop(reading)
    });
    use_effect_with(state.opened.clone(), move |opened| {
        if let Some(import) = opened {
            onread.emit(import.outcome.contents.clone());
        }
    });
    // The step held the focus. When it closes, the link that reopens it takes that over.
    let (link, was_checking) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with((state.checking.is_some(), link.clone()), move |(is_checking, link)| {
        if was_checking.replace(*is_checking) {
            focus(link);
        }
    });

    let open = use_callback(act.clone(), |picked: Picked, act| {
        act.emit(picked.map_or_else(Action::Fail, |file| Action::Open(vec![file])));
    });
    let open_several = use_callback(act.clone(), |files, act| act.emit(Action::Open(files)));
    let dismiss = use_callback(act.clone(), |(), act| act.emit(Action::Clear));
    let dismiss_refusal = act.reform(|()| Action::DismissRefusal);
    Opener { open, open_several, dismiss, dismiss_refusal, status: status(&state, &act, &link) }
}

fn status(state: &State, act: &Callback<Action>, link: &NodeRef) -> Html {
    let dismiss = act.reform(|()| Action::DismissNotices);
    let reading = state.reading.as_ref().map(|(request, _)| request);
    // Most of the work on a table comes after its last byte.
    let fraction = Some(state.progress).filter(|&share| share < 1.0);
    html! {
        <>
            if let Some(message) = &state.failure {
                <Notice ondismiss={&dismiss}>{ message }</Notice>
            }
            if let Some(import) = &state.checking {
                <ImportStep import={import.clone()} {act}
                    pending={reading.map(|request| request.options.clone())} />
            } else if let Some(request) = reading {
                <Progress label={format!("Reading {}", request.name())} {fraction} />
            } else {
                { for state.reported.iter().map(|import| notices::notices(import, Some(&dismiss))) }
                if let Some(import) = state.opened.as_ref().filter(|import| has_choices(import)) {
                    <p class="tl-muted tl-small tl-import-summary">
                        { notices::summary(import) + "." }
                        <button type="button" class="tl-link" ref={link} onclick={act.reform(|_| Action::Reopen)}>
                            { "Check the import…" }
                        </button>
                    </p>
                }
            }
        </>
    }
}

/// Documents leave nothing to choose, and nor do our own chat lines once they are labelled.
fn has_choices(import: &Import) -> bool {
    let (survey, chats) = (&import.outcome.report.survey, &import.outcome.contents.chats);
    let is_ours = survey.format == Some(Format::Turnlight) && survey.speakers.is_empty();
    let is_labelled = chats.first().is_some_and(|chat| chat.escalate.is_some());
    !chats.is_empty() && (!is_ours || !is_labelled || import.request.options.label_from_agent)
}
