//! From no file, through scoring one, to its results.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use turnlight_model::Model;
use turnlight_ui::{
    ChatFile, DropZone, EXAMPLE_CHATS, FileButton, Notice, OpenedFile, Progress, Shared, Tone,
    count, use_chat_file, use_model,
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::results::Results;
use crate::scoring::{Scored, obstacle, score};

/// Scores a file of chats, and shows where the model is right, wrong and uniform.
#[component]
pub fn Explore() -> Html {
    let model = use_model();
    let file = use_state(|| None);
    let opener = use_chat_file(Callback::from({
        let file = file.setter();
        move |opened| file.set(Some(Shared::new(opened)))
    }));
    let ondemo = opener.open.reform(|_| {
        Ok(OpenedFile { name: "Demo chats".into(), bytes: Vec::from(EXAMPLE_CHATS).into() })
    });
    let onclose = Callback::from({
        let (file, dismiss) = (file.setter(), opener.dismiss);
        move |_| {
            file.set(None);
            dismiss.emit(());
        }
    });
    html! {
        <DropZone class="tl-stack tl-explore" onfile={&opener.open} onseveral={&opener.open_several}>
            if let Some(file) = &*file {
                <div class="tl-toolbar">
                    <h2><bdi>{ &file.name }</bdi></h2>
                    <FileButton label="Open chats…" class="tl-push" onfile={&opener.open} onseveral={&opener.open_several} />
                    <button type="button" onclick={onclose}>{ "Close" }</button>
                </div>
                { opener.status }
                if let Some(obstacle) = obstacle(file, &model) {
                    <Notice>{ obstacle }</Notice>
                } else {
                    if !file.documents.is_empty() {
                        <Notice tone={Tone::Info}>
                            { format!("Left out {}: Explore is for chats.", count(file.documents.len(), "document")) }
                        </Notice>
                    }
                    <Scoring file={file.clone()} {model} />
                }
            } else {
                { opener.status }
                <div class="tl-panel tl-empty">
                    <h2>{ "See where the model goes wrong" }</h2>
                    <p>
                        { "Open or drop a file of chats, in any supported format, to sort them by risk and read the ones that matter. " }
                        { "With labels you also get misses, false alarms and the words behind them. " }
                        { "The file never leaves this browser." }
                    </p>
                    <div class="tl-toolbar">
                        <FileButton label="Open chats…" class="tl-primary" onfile={&opener.open} onseveral={&opener.open_several} />
                        <button type="button" onclick={ondemo}>{ "Try the demo chats" }</button>
                    </div>
                </div>
            }
        </DropZone>
    }
}

#[derive(Clone, PartialEq, Properties)]
struct Job {
    file: Shared<Rc<ChatFile>>,
    model: Arc<Model>,
}

enum Stage {
    Scoring { done: usize },
    Done(Shared<Scored>),
}

/// Starts again whenever the file or the model changes.
#[component]
fn Scoring(job: &Job) -> Html {
    let stage = use_state(|| Stage::Scoring { done: 0 });
    use_effect_with((job.clone(), stage.setter()), |(job, stage)| {
        let (job, stage) = (job.clone(), stage.clone());
        let wanted = Rc::new(Cell::new(true));
        let still_wanted = wanted.clone();
        stage.set(Stage::Scoring { done: 0 });
        spawn_local(async move {
            let carry_on =
                |done| still_wanted.get().then(|| stage.set(Stage::Scoring { done })).is_some();
            if let Some(scored) = score(&job.file, &job.model, &carry_on).await {
                stage.set(Stage::Done(Shared::new(scored)));
            }
        });
        move || wanted.set(false)
    });
    match &*stage {
        Stage::Done(scored) => html! { <Results scored={scored.clone()} /> },
        &Stage::Scoring { done } => {
            let total = job.file.chats.len();
            let label = format!("Scored {done} of {}", count(total, "chat"));
            html! { <div class="tl-panel"><Progress {label} fraction={done as f64 / total as f64} /></div> }
        }
    }
}
