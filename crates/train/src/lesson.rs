use std::ops::Range;
use std::sync::Arc;

use turnlight_chat::{Chat, Signal, Turn};

/// What is known of one message, apart from its chat's labels.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    signals: [Option<bool>; Signal::ALL.len()],
    /// The vector that the network should give as its meaning.
    pub meaning: Option<Arc<[f32]>>,
    /// The bytes of the message itself, without any signature or the like, if that is known.
    pub content: Option<Range<usize>>,
}

impl Notes {
    /// What a message's `signals` say.
    pub fn of(turn: &Turn) -> Self {
        let mut notes = Self::default();
        let Some(signals) = &turn.signals else { return notes };
        for signal in Signal::ALL {
            // The labelling guide does not ask for these two, so their absence says nothing.
            if signals.contains(&signal) || !matches!(signal, Signal::Waiting | Signal::Hold) {
                notes.set(signal, Some(signals.contains(&signal)));
            }
        }
        notes
    }

    /// Whether the message has a signal, if that is known.
    pub fn has(&self, signal: Signal) -> Option<bool> {
        self.signals[signal as usize]
    }

    /// Says whether the message has a signal, or that this is unknown.
    pub fn set(&mut self, signal: Signal, present: Option<bool>) {
        self.signals[signal as usize] = present;
    }

    /// The notes on two messages that are read as one.
    pub fn joined(&self, other: &Self) -> Self {
        let mut joined = Self::default();
        for signal in Signal::ALL {
            let present = match (self.has(signal), other.has(signal)) {
                (Some(true), _) | (_, Some(true)) => Some(true),
                (Some(false), Some(false)) => Some(false),
                _ => None,
            };
            joined.set(signal, present);
        }
        joined
    }
}

/// A chat that has been cut at its handoff, with notes on each of its messages.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The chat and its labels.
    pub chat: Chat,
    /// One for each of the chat's `turns`.
    pub notes: Vec<Notes>,
}

impl From<Chat> for Lesson {
    fn from(chat: Chat) -> Self {
        Self { notes: chat.turns.iter().map(Notes::of).collect(), chat }
    }
}
