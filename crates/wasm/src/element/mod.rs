//! The state behind `<turnlight-chat>`. `pkg/element.js` drives it, and is never called back.

mod mount;
mod rendered;
mod summary;
mod view;

use std::rc::Rc;
use std::sync::Arc;

use mount::Mount;
use turnlight_analysis::Analysis;
use turnlight_chat::Chat;
use turnlight_desk::{Change, Conversation, DeskError, Hints, Window, handoff_note};
use turnlight_model::{Model, Scorer};
use turnlight_ui::{Lines, Pacer};
use view::{Findings, Panel, Status};
use wasm_bindgen::prelude::*;

use crate::scorer::RawModel;

/// The style sheet that every element's shadow root adopts.
#[wasm_bindgen(js_name = elementStyles)]
pub fn element_styles() -> String {
    [turnlight_ui::STYLES, include_str!("../../../../www/styles/element.css")].concat()
}

#[derive(Default)]
enum Engine {
    #[default]
    Loading,
    Failed(String),
    Ready(Arc<Model>, Box<Scorer>),
}

/// One element's conversation, scores and view.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawPanel {
    conversation: Conversation,
    chat: Chat,
    /// Counts conversations, so that the view's own state ends with each.
    generation: u32,
    engine: Engine,
    /// Why the host's last update was refused.
    refusal: Option<String>,
    /// Whether the chat or the model has changed since the last full analysis.
    stale: bool,
    /// Whether the view is behind.
    dirty: bool,
    rescored: usize,
    escalation_taken: bool,
    mount: Option<Mount>,
}

#[wasm_bindgen]
impl RawPanel {
    /// An empty panel, waiting for its model.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the panel in `parent`. `copy` takes a text and promises whether it was copied.
    pub fn attach(&mut self, parent: &web_sys::Node, copy: js_sys::Function) {
        if self.mount.is_none() {
            self.mount = Some(Mount::new(parent, copy));
            self.render();
        }
    }

    /// Lets go of the DOM, so that the element can be collected. The chat is kept.
    pub fn detach(&mut self) {
        self.mount = None;
    }

    /// Drops the model while another loads.
    #[wasm_bindgen(js_name = modelLoading)]
    pub fn model_loading(&mut self) {
        self.set_engine(Engine::Loading);
    }

    /// Says why there is no model.
    #[wasm_bindgen(js_name = modelFailed)]
    pub fn model_failed(&mut self, message: String) {
        self.set_engine(Engine::Failed(message));
    }

    /// Scores with `model` from now on.
    #[wasm_bindgen(js_name = useModel)]
    pub fn use_model(&mut self, model: &RawModel) -> Result<(), JsError> {
        let scorer = Scorer::new(model.0.clone())
            .map_err(|error| JsError::new(&format!("The model cannot be used: {error}")))?;
        self.set_engine(Engine::Ready(model.0.clone(), Box::new(scorer)));
        Ok(())
    }

    /// Takes in a transcript in any format. `hints` is JSON.
    #[wasm_bindgen(js_name = setTranscript)]
    pub fn set_transcript(&mut self, text: &str, hints: &str) -> Result<(), JsError> {
        self.update(text, hints, Conversation::merge)
    }

    /// Adds, or edits by id, each turn of a chat line. `hints` is JSON.
    pub fn append(&mut self, line: &str, hints: &str) -> Result<(), JsError> {
        self.update(line, hints, |conversation, window| {
            let mut messages = window.messages.into_iter();
            messages.try_fold(Change::None, |_, message| conversation.append(message))
        })
    }

    /// Deletes the message with this id.
    pub fn remove(&mut self, id: &str) {
        let change = self.conversation.remove(id);
        self.follow(change);
    }

    /// Starts an empty conversation.
    pub fn reset(&mut self, id: Option<String>) {
        self.conversation = Conversation::new(id);
        self.set_refusal(None);
        self.follow(Change::Replaced);
    }

    /// Scores for one time slice and brings the view up to date. Returns whether work is left.
    pub fn work(&mut self) -> bool {
        let was_busy = self.is_busy();
        if let Engine::Ready(_, scorer) = &mut self.engine {
            let pacer = Pacer::start();
            for text in self.chat.scored_texts().skip(scorer.trace().steps().len()) {
                if let Err(error) = scorer.push(text) {
                    self.engine = Engine::Failed(format!("The model stopped: {error}"));
                    break;
                }
                self.rescored += 1;
                if pacer.is_due() {
                    break;
                }
            }
        }
        let busy = self.is_busy();
        if std::mem::take(&mut self.dirty) || busy != was_busy {
            self.render();
        }
        busy
    }

    /// How many turns were scored for the current analysis, once for each new analysis.
    #[wasm_bindgen(js_name = takeRescored)]
    pub fn take_rescored(&mut self) -> Option<usize> {
        let ready = matches!(self.engine, Engine::Ready(..)) && !self.is_busy();
        (ready && std::mem::take(&mut self.stale)).then(|| std::mem::take(&mut self.rescored))
    }

    /// True the first time that it is asked about a conversation.
    #[wasm_bindgen(js_name = takeEscalation)]
    pub fn take_escalation(&mut self) -> bool {
        !std::mem::replace(&mut self.escalation_taken, true)
    }

    /// The analysis as JSON, once every turn is scored.
    #[wasm_bindgen(js_name = analysisJson)]
    pub fn analysis_json(&self) -> Option<String> {
        serde_json::to_string(&self.analysis()?).ok()
    }

    /// The handoff note, once every turn is scored.
    pub fn note(&self) -> Option<String> {
        Some(self.note_for(&self.analysis()?))
    }
}

impl RawPanel {
    fn update(
        &mut self,
        text: &str,
        hints: &str,
        apply: fn(&mut Conversation, Window) -> Result<Change, DeskError>,
    ) -> Result<(), JsError> {
        let hints: Hints = serde_json::from_str(hints)
            .map_err(|error| self.refuse(format!("The options are wrong: {error}")))?;
        let hinted_id = hints.id.clone();
        let window = Window::read(text, hints);
        // Even a refused update ends the last conversation, or its words would pass for the new one's.
        let id = match &window {
            Ok(window) => window.id.clone(),
            Err(DeskError::Read(error)) => hinted_id.or(error.id.clone()),
            Err(_) => hinted_id,
        };
        if self.conversation.is_other(id.as_deref()) {
            self.reset(id);
        }
        let change = window.and_then(|window| apply(&mut self.conversation, window));
        let change = change.map_err(|error| self.refuse(error.to_string()))?;
        self.set_refusal(None);
        self.follow(change);
        Ok(())
    }

    fn refuse(&mut self, message: String) -> JsError {
        let error = JsError::new(&message);
        self.set_refusal(Some(message));
        error
    }

    fn set_refusal(&mut self, refusal: Option<String>) {
        self.dirty |= self.refusal != refusal;
        self.refusal = refusal;
    }

    fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
        (self.stale, self.dirty, self.rescored) = (true, true, 0);
    }

    /// Keeps the scores of the turns before the first that changed.
    fn follow(&mut self, change: Change) {
        if change == Change::None {
            return;
        }
        if change == Change::Replaced {
            self.chat = Chat::default();
            self.generation += 1;
            (self.escalation_taken, self.rescored) = (false, 0);
        }
        let chat = self.conversation.chat();
        if let Engine::Ready(_, scorer) = &mut self.engine {
            let pairs = self.chat.scored_texts().zip(chat.scored_texts());
            scorer.truncate(pairs.take_while(|(old, new)| old == new).count());
        }
        self.chat = chat;
        (self.stale, self.dirty) = (true, true);
    }

    fn is_busy(&self) -> bool {
        let Engine::Ready(_, scorer) = &self.engine else { return false };
        scorer.trace().steps().len() < self.chat.scored_texts().count()
    }

    fn analysis(&self) -> Option<Analysis> {
        let Engine::Ready(_, scorer) = &self.engine else { return None };
        let id = self.conversation.id().map(Into::into);
        (!self.is_busy()).then(|| Analysis { id, ..scorer.analysis() })
    }

    fn note_for(&self, analysis: &Analysis) -> String {
        handoff_note(&self.chat, analysis, self.conversation.may_be_incomplete())
    }

    fn render(&mut self) {
        let panel = self.mount.is_some().then(|| self.panel());
        if let Some((mount, panel)) = self.mount.as_mut().zip(panel) {
            mount.show(panel);
        }
    }

    fn panel(&self) -> Panel {
        let mut lines = None;
        let mut model_name = None;
        let status = match &self.engine {
            Engine::Loading => Status::Waiting("Loading the model…"),
            Engine::Failed(message) => Status::Failed(message.clone()),
            Engine::Ready(model, scorer) => {
                let info = model.info();
                model_name = Some(format!("{} · {:.8}", info.name, info.id));
                self.analysis().map_or(Status::Waiting("Scoring…"), |analysis| {
                    lines = Some(Lines::new(&self.chat, scorer.trace(), &analysis));
                    Status::Scored(Rc::new(Findings {
                        note: self.note_for(&analysis),
                        tau_a: info.thresholds.switches.tau_a,
                        analysis: Rc::new(analysis),
                    }))
                })
            }
        };
        Panel {
            generation: self.generation,
            lines: Rc::new(lines.unwrap_or_else(|| Lines::plain(&self.chat))),
            status,
            model_name,
            refusal: self.refusal.clone(),
            may_be_incomplete: self.conversation.may_be_incomplete(),
        }
    }
}
