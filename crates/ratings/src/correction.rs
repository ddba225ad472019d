//! A reviewer's verdict on a chat, kept to train a model on.

use serde::{Deserialize, Serialize};
use turnlight_chat::{Chat, Reason};

use crate::stored::{self, Format};
use crate::{LoadError, id};

const FORMAT: Format = Format { kind: "correction", version: 1 };

/// What a reviewer says of a chat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judgement {
    /// Whether it should have gone to a person. If not, the rest is ignored.
    pub escalate: bool,
    /// Why.
    pub reason: Option<Reason>,
    /// The turns that show why, from 1.
    pub causes: Vec<usize>,
    /// The turn at which it was flagged, if it was.
    pub flagged_at: Option<usize>,
}

impl Judgement {
    /// The turn at which it should escalate: the first cause from where it was flagged, or else the
    /// last. Agreeing with a model must not teach it to wait for a later cause.
    pub fn escalate_at(&self) -> Option<usize> {
        let causes = self.causes.iter().copied().filter(|_| self.escalate);
        let is_due = |turn: &usize| self.flagged_at.is_some_and(|flagged| *turn >= flagged);
        causes.clone().filter(is_due).min().or(causes.max())
    }
}

/// A chat as far as its first handoff, labelled with a judgement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Correction {
    format: String,
    version: u32,
    chat: Chat,
}

impl Correction {
    /// Replaces the chat's own verdict.
    pub fn new(chat: &Chat, judgement: &Judgement) -> Self {
        let mut chat = chat.clone().cut_at_handoff();
        let is_cause = |turn: &usize| judgement.escalate && judgement.causes.contains(turn);
        let causes: Vec<usize> = (1..=chat.customer_turns()).filter(is_cause).collect();
        chat.escalate = Some(judgement.escalate);
        chat.escalate_at = Judgement { causes: causes.clone(), ..*judgement }.escalate_at();
        chat.escalate_message = None;
        chat.reason = judgement.reason.filter(|_| judgement.escalate);
        chat.causes = Some(causes);
        Self { format: FORMAT.name(), version: FORMAT.version, chat }
    }

    /// What to store a chat's correction under. Two files may both have a chat "1", so it covers
    /// the words too, as far as the first handoff.
    pub fn key(chat: &Chat) -> String {
        let messages = &chat.turns[chat.bot_sessions().swap_remove(0).messages];
        let texts = messages.iter().map(|message| &*message.text);
        id::lettered(FORMAT.kind, &Vec::from_iter(texts.chain([&*chat.id])))
    }

    /// What the reviewer said.
    pub fn judgement(&self) -> Judgement {
        Judgement {
            escalate: self.chat.escalate == Some(true),
            reason: self.chat.reason,
            causes: self.chat.causes.clone().unwrap_or_default(),
            flagged_at: self.chat.escalate_at,
        }
    }

    /// The labelled chat, as `turnlight train` takes it.
    pub fn chat(&self) -> &Chat {
        &self.chat
    }

    /// The stored form.
    pub fn to_json(&self) -> String {
        stored::to_json(self)
    }

    /// Reads the stored form.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        stored::load(FORMAT, json)
    }
}
