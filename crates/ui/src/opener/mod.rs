//! From a file's bytes to its chats, with progress, questions and errors shown on the way.

mod question;
mod reading;

use std::rc::Rc;

use question::Question;
pub use reading::{ChatFile, holds_documents};
use reading::{Outcome, Report};
use turnlight_transcript::{Options, Problem};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::{Notice, OpenedFile, Picked, Progress, Tone, count};

/// What [`use_chat_file`] gives a view.
pub struct Opener {
    /// Starts reading a file, in place of any that is still being read.
    pub open: Callback<Picked>,
    /// Stops reading, and clears [`Self::status`].
    pub dismiss: Callback<()>,
    /// The progress bar, question or errors, for the view to place.
    pub status: Html,
}

enum Stage {
    Idle,
    Reading { name: String, share: f64 },
    Asking { file: OpenedFile, options: Rc<Options>, problem: Problem },
    Done { name: String, report: Report },
    Failed(String),
}

/// Reads files of chats in any format without freezing the page.
///
/// `onread` is called only for a file with at least one chat or document.
#[hook]
pub fn use_chat_file(onread: Callback<Rc<ChatFile>>) -> Opener {
    let stage = use_state(|| Stage::Idle);
    let latest_onread = use_mut_ref(Callback::noop);
    *latest_onread.borrow_mut() = onread;
    let current_job = use_mut_ref(|| 0_u32);

    let interrupt = use_callback((current_job.as_ptr(), stage.setter()), {
        let current_job = current_job.clone();
        move |next: Stage, (_, stage)| {
            *current_job.borrow_mut() += 1;
            stage.set(next);
        }
    });
    let start = use_callback((interrupt.clone(), stage.setter()), {
        move |(file, options): (OpenedFile, Options), (interrupt, stage)| {
            interrupt.emit(Stage::Idle);
            let (stage, onread, current_job) =
                (stage.clone(), latest_onread.clone(), current_job.clone());
            let job = *current_job.borrow();
            spawn_local(async move {
                let carry_on = |share| {
                    let wanted = job == *current_job.borrow();
                    if wanted {
                        stage.set(Stage::Reading { name: file.name.clone(), share });
                    }
                    wanted
                };
                match reading::read(&file, &options, carry_on).await {
                    Outcome::Cancelled => {}
                    Outcome::Ask(problem) => {
                        stage.set(Stage::Asking { file, options: options.into(), problem });
                    }
                    Outcome::Read(contents, report) => {
                        if report.read > 0 {
                            let onread = onread.borrow().clone();
                            onread.emit(contents.into());
                        }
                        stage.set(Stage::Done { name: file.name, report });
                    }
                }
            });
        }
    });
    let dismiss = use_callback(interrupt.clone(), |(), interrupt| interrupt.emit(Stage::Idle));
    let open =
        use_callback(
            (start.clone(), interrupt),
            |picked: Picked, (start, interrupt)| match picked {
                Ok(file) => start.emit((file, Options::default())),
                Err(message) => interrupt.emit(Stage::Failed(message)),
            },
        );

    let status = match &*stage {
        Stage::Idle => html! {},
        Stage::Reading { name, share } => {
            html! { <Progress label={format!("Reading {name}")} fraction={*share} /> }
        }
        Stage::Asking { file, options, problem } => {
            let (name, file) = (file.name.clone(), file.clone());
            let onanswer = start.reform(move |options| (file.clone(), options));
            html! { <Question {name} problem={problem.clone()} {options} {onanswer} oncancel={&dismiss} /> }
        }
        Stage::Done { name, report } => notices(name, report, &dismiss),
        Stage::Failed(message) => html! { <Notice ondismiss={&dismiss}>{ message }</Notice> },
    };
    Opener { open, dismiss, status }
}

fn notices(name: &str, report: &Report, dismiss: &Callback<()>) -> Html {
    let unlisted = report.failed - report.problems.len();
    html! {
        <>
            if let (0, [problem]) = (report.read, &report.problems[..]) {
                <Notice ondismiss={dismiss}>{ format!("{name}: {problem}") }</Notice>
            } else if report.failed > 0 {
                <Notice ondismiss={dismiss}>
                    { format!("{name}: {} could not be read, and {} could.", count(report.failed, "record"), report.read) }
                    <ul>
                        for problem in &report.problems { <li>{ problem }</li> }
                        if unlisted > 0 { <li>{ format!("and {unlisted} more") }</li> }
                    </ul>
                </Notice>
            }
            if report.skipped.total() > 0 || report.incomplete {
                <Notice tone={Tone::Info} ondismiss={dismiss}>
                    if report.skipped.total() > 0 { { format!("Skipped in {name}: {}. ", report.skipped) } }
                    if report.incomplete { { "The history may be incomplete." } }
                </Notice>
            }
        </>
    }
}
