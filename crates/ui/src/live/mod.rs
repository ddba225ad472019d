//! The live view: one chat scored as it is typed, or one document classified.

mod chat_panel;
mod chooser;
mod composer;
mod document;
mod document_box;
mod heat_map;
mod intake;
mod risk;
mod scroller;
mod slider;
mod state;
mod thresholds;

use std::rc::{Rc, Weak};
use std::sync::Arc;

use chat_panel::chat_panel;
use chooser::{Chooser, HandedChat};
use document::DocumentView;
use gloo::timers::callback::Timeout;
use heat_map::HeatMap;
use intake::{PasteBox, use_page_paste};
use risk::risk_panel;
pub use state::EXAMPLE_CHATS;
use state::{Action, State};
use thresholds::ThresholdControls;
use turnlight_chat::Chat;
use turnlight_model::Model;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::models::use_models;
use crate::{
    ChatFile, DropZone, FileButton, Kept, ModelAction, Notice, Pacer, focus, use_chat_file,
    use_model, use_navigation,
};

/// A replay lingers on each turn, but a long one hurries to end in about this time.
const REPLAY_MS: usize = 15_000;

/// The live view for whichever kind of model is running. The other kind's is kept as it was.
#[component]
pub fn Live() -> Html {
    let model = use_model();
    let is_chat = model.info().reads_chats;
    let latest = use_mut_ref(|| (None, None));
    let (chat_model, document_model) = &mut *latest.borrow_mut();
    *if is_chat { &mut *chat_model } else { &mut *document_model } = Some(model);
    html! {
        <>
            <Kept visible={is_chat}>
                if let Some(model) = chat_model.clone() { <ChatView {model} is_shown={is_chat} /> }
            </Kept>
            <Kept visible={!is_chat}>
                if let Some(model) = document_model.clone() { <DocumentView {model} is_shown={!is_chat} /> }
            </Kept>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct ViewProps {
    /// The latest model of the view's kind.
    model: Arc<Model>,
    is_shown: bool,
}

/// The view's state, kept in step with the model, the other views and the clock.
#[hook]
fn use_live_state(model: Arc<Model>) -> UseReducerHandle<State> {
    let state = use_reducer(|| State::new(model.clone()));
    use_effect_with((model, state.dispatcher()), |(model, state)| {
        state.dispatch(Action::UseModel(model.clone()));
    });
    let navigation = use_navigation();
    use_effect_with((navigation.chat.clone(), state.dispatcher()), |(handed, state)| {
        if let Some(chat) = handed {
            state.dispatch(Action::Open(Chat::clone(chat)));
        }
    });
    let unfinished = (state.scored < state.turns).then(|| state.dispatcher());
    use_effect_with(unfinished, |unfinished| {
        let wanted = unfinished.clone().map(Rc::new);
        if let Some(state) = wanted.as_ref().map(Rc::downgrade) {
            spawn_local(keep_scoring(state));
        }
        || drop(wanted)
    });
    let replay = state.replaying.then(|| (state.turn(), state.turns));
    use_effect_with((replay, state.dispatcher()), |(replay, state)| {
        let state = state.clone();
        let timer = replay.map(|(_, turns)| {
            let delay_ms = (REPLAY_MS / turns).clamp(60, 1_100);
            Timeout::new(delay_ms as u32, move || state.dispatch(Action::Tick))
        });
        || drop(timer)
    });
    state
}

/// Asks for one slice of scoring in each task, until `state` is dropped.
async fn keep_scoring(state: Weak<UseReducerDispatcher<State>>) {
    let mut pacer = Pacer::start();
    loop {
        pacer.pause().await;
        let Some(state) = state.upgrade() else { return };
        state.dispatch(Action::KeepScoring);
    }
}

#[component]
fn ChatView(props: &ViewProps) -> Html {
    let state = use_live_state(props.model.clone());
    let act = use_callback(state.dispatcher(), |action, state| state.dispatch(action));
    let opener = use_chat_file(act.reform(|file: Rc<ChatFile>| {
        if file.chats.is_empty() {
            let advice = "holds documents, not chats. Open a document model to classify them.";
            Action::Fail(format!("{} {advice}", file.name))
        } else {
            Action::OpenFile(Some(file))
        }
    }));
    let onfile = intake::use_model_or(opener.open.clone());
    use_page_paste(props.is_shown, opener.open.clone());
    // An error is about what was last tried. Once the chat moves on, it would only mislead.
    let (models, dismiss_refusal) = (use_models(), opener.dismiss_refusal.clone());
    use_effect_with(state.chat.clone(), move |_| {
        dismiss_refusal.emit(());
        if models.error.is_some() {
            models.dispatch(ModelAction::Dismiss);
        }
    });
    let onfile = use_callback((onfile, act.clone()), |picked, (onfile, act)| {
        act.emit(Action::Dismiss);
        onfile.emit(picked);
    });
    let pasting = use_state_eq(|| false);
    let set_pasting = use_callback(pasting.setter(), |open, pasting| pasting.set(open));
    let (message_box, panel) = (use_node_ref(), use_node_ref());

    // What was said about a file no longer applies once its chats are gone.
    let leave = use_callback((act.clone(), opener.dismiss.clone()), |action, (act, dismiss)| {
        if !matches!(action, Action::Choose(_)) {
            dismiss.emit(());
        }
        act.emit(action);
    });
    let new_chat = leave.reform({
        let message_box = message_box.clone();
        move |_| {
            focus(&message_box);
            Action::Open(Chat::default())
        }
    });
    let file = state.file.clone();
    html! {
        <DropZone class="tl-live tl-stack" onfile={&onfile} onseveral={&opener.open_several}>
            <div class="tl-toolbar">
                <p class="tl-intro">
                    <strong>{ "See which customer turns made a bot chat fail." }</strong>
                    { " The brief quotes them, and their rows are tinted. Nothing leaves this page." }
                </p>
                <div class="tl-toolbar tl-actions">
                    <button type="button" aria-expanded={pasting.to_string()}
                        onclick={set_pasting.reform({ let open = *pasting; move |_| !open })}>
                        { "Paste…" }
                    </button>
                    <FileButton label="Open file…" {onfile} onseveral={&opener.open_several} />
                    <button type="button" class="tl-primary" onclick={new_chat}>{ "New chat" }</button>
                </div>
            </div>
            // Only Explore opens a named chat that is not among the file's.
            if state.chosen.is_none() && !state.chat.id.is_empty() {
                <HandedChat id={state.chat.id.clone()} onclose={leave.reform(|()| Action::Choose(0))} />
            } else {
                <Chooser {file} is_demo={state.is_demo} chosen={state.chosen} act={leave} />
            }
            if *pasting {
                <PasteBox onpasted={&opener.open} onclose={set_pasting.reform(|()| false)} />
            }
            { opener.status }
            if let Some(error) = &state.error {
                <Notice ondismiss={act.reform(|()| Action::Dismiss)}>{ error }</Notice>
            }
            <div class="tl-columns">
                { chat_panel(&state, &act, &opener.open, &message_box, &panel) }
                <div class="tl-stack">
                    { risk_panel(&state) }
                    if state.model.info().has_attention {
                        <HeatMap scorer={state.scorer.clone()} turns={state.scored} scorings={state.scorings}
                            analysis={state.analysis.clone()} tau_c={state.thresholds.switches.tau_c} />
                    }
                    <ThresholdControls thresholds={state.thresholds} model={state.model.clone()} turns={state.turns} act={&act} />
                </div>
            </div>
        </DropZone>
    }
}
