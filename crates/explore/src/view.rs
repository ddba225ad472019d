//! From no file, through scoring one, to its results.

use std::sync::Arc;

use turnlight_analysis::Policy;
use turnlight_model::Model;
use turnlight_ui::{
    DropZone, EXAMPLE_CHATS, FileButton, Notice, OpenedFile, Progress, Shared, Tone, count,
    use_chat_file, use_model,
};
use yew::prelude::*;

use crate::back::use_back_button;
use crate::comparison::Comparison;
use crate::policy::{Chosen, PolicyControls};
use crate::query::{Action, Browsing};
use crate::results::Results;
use crate::scoring::{File, Scored, obstacle, score};
use crate::task::{CarryOn, Task, use_task};
use crate::teach::{self, Corrections, use_corrections};

/// Scores a file of chats, and shows where the bot fails and where the model does.
#[component]
pub fn Explore() -> Html {
    let model = use_model();
    let file = use_state(|| None);
    let browsing = use_reducer(Browsing::default);
    use_back_button(&browsing);
    let chosen = use_state_eq(Chosen::default);
    let corrections = use_corrections();
    let opener = use_chat_file(Callback::from({
        let (file, browsing) = (file.setter(), browsing.dispatcher());
        move |opened| {
            file.set(Some(Shared::new(opened)));
            browsing.dispatch(Action::Reset);
        }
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
                { teach::stored(&corrections) }
                if let Some(obstacle) = obstacle(file, &model) {
                    <Notice>{ obstacle }</Notice>
                } else {
                    if !file.documents.is_empty() {
                        <Notice tone={Tone::Info}>
                            { format!("Left out {}: Explore is for chats.", count(file.documents.len(), "document")) }
                        </Notice>
                    }
                    <PolicyControls chosen={chosen.clone()} own={model.info().thresholds.risk} />
                    <Scoring file={file.clone()} {model} policy={chosen.policy.clone()} {browsing} corrections={corrections.clone()} />
                }
            } else {
                { opener.status }
                { teach::stored(&corrections) }
                <div class="tl-panel tl-empty">
                    <h2>{ "See where the bot fails" }</h2>
                    <p>
                        { "Open or drop a file of chats, in any supported format, to see which topics and replies fail, and read the chats behind them. " }
                        { "Where the model is wrong, you can teach it. " }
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

#[derive(PartialEq, Properties)]
struct ScoringProps {
    file: File,
    model: Arc<Model>,
    policy: Policy,
    browsing: UseReducerHandle<Browsing>,
    corrections: Corrections,
}

/// Scores the file and any earlier one, again whenever they, the model or the policy change.
#[component]
fn Scoring(ScoringProps { file, model, policy, browsing, corrections }: &ScoringProps) -> Html {
    let earlier_file = use_state(|| None::<File>);
    let opener = use_chat_file(Callback::from({
        let earlier_file = earlier_file.setter();
        move |opened| earlier_file.set(Some(Shared::new(opened)))
    }));
    let earlier_obstacle = earlier_file.as_ref().and_then(|file| obstacle(file, model));
    let usable = earlier_file.as_ref().filter(|_| earlier_obstacle.is_none());
    let task = use_task((Some(file.clone()), model.clone(), policy.clone()), score_if_any);
    let earlier = use_task((usable.cloned(), model.clone(), policy.clone()), score_if_any);

    let Some(scored) = task.result() else { return progress(file, &task) };
    let onforget = Callback::from({
        let (earlier_file, dismiss) = (earlier_file.setter(), opener.dismiss.clone());
        move |_| {
            earlier_file.set(None);
            dismiss.emit(());
        }
    });
    let dispatcher = browsing.dispatcher();
    let comparison = Comparison {
        scored: &scored,
        earlier: usable,
        opener: &opener,
        onforget,
        since: browsing.since,
        dispatch: Callback::from(move |action| dispatcher.dispatch(action)),
    };
    let comparison = html! {
        <>
            { comparison.view() }
            if let Some(obstacle) = earlier_obstacle { <Notice>{ obstacle }</Notice> }
            { for usable.map(|file| progress(file, &earlier)) }
        </>
    };
    html! {
        <Results {scored} earlier={earlier.result()} {comparison} browsing={browsing.clone()} corrections={corrections.clone()} />
    }
}

async fn score_if_any(
    (file, model, policy): (Option<File>, Arc<Model>, Policy),
    carry_on: CarryOn,
) -> Option<Scored> {
    let file = file?;
    score(&file, &model, policy, &*carry_on).await
}

fn progress(file: &File, task: &Task<Scored>) -> Html {
    let &Task::Running { done } = task else { return Html::default() };
    let total = file.chats.len();
    let label = format!("Scored {done} of {}", count(total, "chat"));
    html! { <div class="tl-panel"><Progress {label} fraction={done as f64 / total as f64} /></div> }
}
