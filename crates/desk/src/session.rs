//! The open conversation, kept scored.

use std::sync::Arc;

use serde::Serialize;
use turnlight_analysis::Analysis;
use turnlight_analysis::sheet::{Brief, Sheet};
use turnlight_chat::{Chat, Reason};
use turnlight_mask::ChatMask;
use turnlight_model::{Info, Model, ScoreError, Scorer};

use crate::{DeskError, Inbox, Settings, Update, handoff_note};

/// Something that the host should hear. `pkg/element.d.ts` describes each.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "detail", rename_all = "lowercase")]
pub enum Event {
    /// The conversation escalates. It comes once.
    Escalate {
        /// The conversation's id.
        id: Option<String>,
        /// The turn, from 1.
        turn: usize,
        /// Why, if the model gives reasons.
        reason: Option<Reason>,
        /// The team's rule that matched at that turn.
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<String>,
    },
    /// A change has been scored.
    Scored {
        /// The chat as it now stands.
        analysis: Box<Analysis>,
        /// How many turns the model read for it.
        rescored: usize,
    },
    /// There is no model to score with, or the settings cannot be used.
    Failure {
        /// Why.
        message: String,
    },
}

/// What came of one call to [`Session::work`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Work {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// Whether it must be called again.
    pub is_unfinished: bool,
}

/// How far a session has got with its conversation.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    /// It is waiting for its model.
    #[default]
    Loading,
    /// It cannot score, for this reason.
    Failed(String),
    /// Some turns are still to be scored.
    Scoring,
    /// Every turn is scored.
    Scored(Box<Analysis>),
}

/// All the state of one element, or of anything else that follows a desk's conversation.
///
/// Change it, then call [`Self::work`] until that is finished.
#[derive(Debug, Default)]
pub struct Session {
    inbox: Inbox,
    chat: Chat,
    engine: Option<(Arc<Model>, Scorer)>,
    settings: Settings,
    /// Why the last settings were refused. Without the team's rules, a calm verdict could be wrong.
    settings_fault: Option<String>,
    status: Status,
    /// Turns scored since the last analysis.
    rescored: usize,
    /// Until the desk sends something there is no chat to report on, however soon the model loads.
    has_heard_from_desk: bool,
    events: Vec<Event>,
    revision: u32,
}

impl Session {
    /// Drops the model while another loads.
    pub fn await_model(&mut self) {
        self.engine = None;
        self.set_status(Status::Loading);
    }

    /// Says why there is no model.
    pub fn fail(&mut self, message: String) {
        self.engine = None;
        self.events.push(Event::Failure { message: message.clone() });
        self.set_status(Status::Failed(message));
    }

    /// Scores with `model` from now on.
    pub fn use_model(&mut self, model: Arc<Model>) {
        match Scorer::new(model.clone()) {
            Ok(scorer) => {
                self.engine = Some((model, scorer));
                self.rescored = 0;
                self.set_status(Status::Scoring);
            }
            Err(error) => self.fail(format!("The model cannot be used: {error}")),
        }
    }

    /// Takes in settings as [`Settings::parse`] reads them. Bad ones stop all scoring until mended.
    pub fn configure(&mut self, json: &str) {
        let (settings, fault) = match Settings::parse(json) {
            Ok(settings) => (settings, None),
            Err(fault) => (self.settings.clone(), Some(fault)),
        };
        let changes_result =
            settings.policy != self.settings.policy || fault != self.settings_fault;
        if changes_result && self.engine.is_some() {
            self.set_status(Status::Scoring);
        }
        self.revision += u32::from(settings != self.settings);
        (self.settings, self.settings_fault) = (settings, fault);
    }

    /// Takes in a call from the desk.
    pub fn update(&mut self, update: Update<'_>) -> Result<(), DeskError> {
        let (generation, refusal) = (self.inbox.generation(), self.inbox.refusal().cloned());
        let outcome = self.inbox.apply(update);
        self.has_heard_from_desk |= outcome.is_ok();
        let is_replaced = self.inbox.generation() != generation;
        let chat = self.inbox.open().chat();
        if is_replaced || chat != self.chat {
            self.chat = chat;
            self.revision += 1;
            if let Some((_, scorer)) = &mut self.engine {
                if is_replaced {
                    scorer.truncate(0);
                    self.rescored = 0;
                }
                self.status = Status::Scoring;
            }
        } else if self.inbox.refusal() != refusal.as_ref() {
            self.revision += 1;
        }
        outcome
    }

    /// Scores until all is done or `should_pause` says so; see [`Scorer::catch_up`].
    pub fn work(&mut self, should_pause: &dyn Fn(usize) -> bool) -> Work {
        if self.status == Status::Scoring
            && let Err(error) = self.score(should_pause)
        {
            self.fail(format!("The model stopped: {error}"));
        }
        Work {
            events: std::mem::take(&mut self.events),
            is_unfinished: self.status == Status::Scoring,
        }
    }

    /// A number that changes whenever anything that can be read from the session does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The open conversation, and what became of the last update.
    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// The open conversation as a chat.
    pub fn chat(&self) -> &Chat {
        &self.chat
    }

    /// The last settings that could be used.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How far it has got.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The running model.
    pub fn model(&self) -> Option<&Info> {
        self.engine.as_ref().map(|(model, _)| model.info())
    }

    /// The analysis, once every turn is scored.
    pub fn analysis(&self) -> Option<&Analysis> {
        if let Status::Scored(analysis) = &self.status { Some(analysis) } else { None }
    }

    /// The handoff note, once every turn is scored.
    pub fn note(&self) -> Option<String> {
        let (_, scorer) = self.engine.as_ref()?;
        let brief = Brief::of(&self.chat, scorer.trace(), self.analysis()?);
        Some(handoff_note(&self.chat, brief, self.analysis()?, self.settings.language))
    }

    /// The brief, masked as the note is, once every turn is scored.
    pub fn brief(&self) -> Option<Brief> {
        let (_, scorer) = self.engine.as_ref()?;
        let mut brief = Brief::of(&self.chat, scorer.trace(), self.analysis()?);
        brief.mask(&self.chat, &ChatMask::of(&self.chat));
        Some(brief)
    }

    /// The conversation laid out, with its scores once it has them all.
    pub fn sheet(&self) -> Sheet {
        let Some(((model, scorer), analysis)) = self.engine.as_ref().zip(self.analysis()) else {
            return Sheet::unscored(&self.chat);
        };
        let info = model.info();
        let tau_a = info.has_attention.then_some(info.thresholds.switches.tau_a);
        Sheet::of_chat(&self.chat, scorer.trace(), analysis, tau_a)
    }

    fn set_status(&mut self, status: Status) {
        self.status = status;
        self.revision += 1;
    }

    fn score(&mut self, should_pause: &dyn Fn(usize) -> bool) -> Result<(), ScoreError> {
        if let Some(message) = self.settings_fault.clone() {
            self.events.push(Event::Failure { message: message.clone() });
            self.set_status(Status::Failed(message));
            return Ok(());
        }
        let Some((model, scorer)) = &mut self.engine else { return Ok(()) };
        let progress = scorer.catch_up(&self.chat.exchanges(), should_pause)?;
        self.rescored += progress.rescored;
        if !progress.is_done {
            return Ok(());
        }
        let own = &model.info().thresholds;
        let analysis = Box::new(self.settings.policy.analyse(&self.chat, scorer.trace(), own));
        let rescored = std::mem::take(&mut self.rescored);
        if let Some(turn) = analysis.escalate_at
            && self.inbox.alert()
        {
            self.events.push(Event::Escalate {
                id: analysis.id.clone(),
                turn,
                reason: analysis.reason,
                rule: analysis
                    .rules
                    .iter()
                    .find(|hit| hit.turn == turn)
                    .map(|hit| hit.name.clone()),
            });
        }
        if self.has_heard_from_desk {
            self.events.push(Event::Scored { analysis: analysis.clone(), rescored });
        }
        self.set_status(Status::Scored(analysis));
        Ok(())
    }
}
