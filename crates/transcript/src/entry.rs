//! What a source holds, in terms that no longer depend on its format.

use std::sync::Arc;

use turnlight_chat::handoff::Marker;

use crate::speaker::Speaker;
use crate::text::unix_lines;
use crate::time::Time;

pub(crate) struct Entry {
    pub(crate) id: Option<String>,
    /// Without it, an entry follows the one before.
    pub(crate) time: Option<Time>,
    pub(crate) event: Event,
    /// Whether it comes from the same record as the entry before, as an exchange's reply does.
    /// The two keep their order when a log that runs newest first is turned round.
    pub(crate) is_sequel: bool,
    /// Whether it is history that its record repeats, which an earlier record may have given.
    pub(crate) is_recalled: bool,
}

pub(crate) enum Event {
    Message {
        speaker: Arc<Speaker>,
        text: String,
        /// Whether this is new text for the message with this entry's id.
        is_edit: bool,
    },
    /// The message with this entry's id was deleted or never sent.
    Removal,
    Note,
    Notice,
    Textless,
    Marker(Marker),
    /// What follows is another chat.
    NewSession,
}

impl Entry {
    pub(crate) fn new(id: Option<String>, time: Option<Time>, event: Event) -> Self {
        Self { id, time, event, is_sequel: false, is_recalled: false }
    }

    pub(crate) fn sequel(id: Option<String>, time: Option<Time>, event: Event) -> Self {
        Self { is_sequel: true, ..Self::new(id, time, event) }
    }

    pub(crate) fn message(&self) -> Option<(&Speaker, &str)> {
        match &self.event {
            Event::Message { speaker, text, .. } => Some((speaker, text)),
            _ => None,
        }
    }
}

impl Event {
    pub(crate) fn message(speaker: impl Into<Speaker>, text: &str) -> Self {
        if text.trim().is_empty() {
            return Self::Textless;
        }
        let (speaker, text) = (Arc::new(speaker.into()), unix_lines(text.to_owned()));
        Self::Message { speaker, text, is_edit: false }
    }

    pub(crate) fn into_edit(mut self) -> Self {
        if let Self::Message { is_edit, .. } = &mut self {
            *is_edit = true;
        }
        self
    }
}
