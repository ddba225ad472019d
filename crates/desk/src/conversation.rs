use std::ops::Range;

use turnlight_chat::Chat;

use crate::align::{self, customer_texts};
use crate::{DeskError, Extent, Message, Window};

/// The most messages, of all speakers, that a conversation may hold.
pub const MAX_MESSAGES: usize = 10_000;

/// Everything that a desk has sent about one conversation. A refused update changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversation {
    id: Option<String>,
    customer_name: Option<String>,
    messages: Vec<Message>,
    /// The places in `messages` where unseen ones may belong.
    gaps: Vec<usize>,
    /// Where the last window began.
    window_start: usize,
    /// Whether a window has ever left out a known message.
    comes_in_parts: bool,
    /// Whether the desk has sent a transcript. Single messages do not show where a chat began.
    has_transcript: bool,
    /// Whether an update has been refused since the last transcript.
    has_missed_update: bool,
}

impl Conversation {
    /// An empty conversation.
    pub fn new(id: Option<String>) -> Self {
        Self { id, ..Self::default() }
    }

    /// Its id, if the desk gave one.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Its messages, oldest first.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Whether a window is about this conversation.
    ///
    /// With no id to go by, it must repeat all that the customer has written. Many customers open
    /// with the same words, and many desks number each chat's messages from 1.
    pub fn is_continued_by(&self, window: &Window) -> bool {
        if self.id.is_some() || window.id.is_some() {
            return self.id == window.id;
        }
        customer_texts(&window.messages).starts_with(&customer_texts(&self.messages))
    }

    /// The conversation as a chat to score and show.
    pub fn chat(&self) -> Chat {
        let mut customers = self.messages.iter().filter(|message| message.is_customers());
        Chat {
            id: self.id.clone().unwrap_or_default(),
            turns: self.messages.iter().map(|message| message.turn.clone()).collect(),
            handoff_at: customers
                .position(|message| message.is_last_with_bot)
                .map(|index| index + 1),
            customer_name: self.customer_name.clone(),
            incomplete: self.has_missed_update || !self.gaps.is_empty(),
            ..Chat::default()
        }
    }

    /// Records that an update was refused, so that messages may be missing.
    pub fn miss_update(&mut self) {
        self.has_missed_update = true;
    }

    /// Adds each of a window's messages, or edits the one with its id.
    pub fn append(&mut self, window: Window) -> Result<(), DeskError> {
        let mut next = self.clone();
        if self.messages.is_empty() && !self.has_transcript && window.extent != Extent::Whole {
            next.gaps = vec![0];
        }
        for message in window.messages {
            match message.id.as_deref().and_then(|id| next.position(id)) {
                Some(index) => next.messages[index].turn = message.turn,
                None => next.messages.push(message),
            }
        }
        self.commit(next)
    }

    /// Deletes the message with this id, if there is one.
    pub fn remove(&mut self, id: &str) {
        let Some(index) = self.position(id) else { return };
        self.messages.remove(index);
        for place in self.gaps.iter_mut().chain([&mut self.window_start]) {
            *place -= usize::from(*place > index);
        }
    }

    /// Takes in a transcript of this conversation, or a part of one.
    pub fn merge(&mut self, window: Window) -> Result<(), DeskError> {
        if window.messages.len() > MAX_MESSAGES {
            return Err(DeskError::TooManyMessages);
        }
        let mut next = self.clone();
        if window.customer_name.is_some() {
            next.customer_name = window.customer_name.clone();
        }
        for id in &window.removed {
            next.remove(id);
        }
        if window.id.is_none() || window.extent == Extent::Whole {
            next.splice(0..next.messages.len(), window);
        } else if !window.messages.is_empty() {
            next.place(window);
        } else if window.extent == Extent::Unknown && next.messages.is_empty() {
            // The chat has only just begun. Any other empty window is a desk that is still loading.
            next.has_transcript = true;
        }
        self.commit(next)
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.messages.iter().position(|message| message.id.as_deref() == Some(id))
    }

    fn place(&mut self, window: Window) {
        let (known, sent) = (self.messages.len(), window.messages.len());
        let may_be_whole = window.extent != Extent::Part && !self.comes_in_parts;
        let place =
            align::locate(&self.messages, &window.messages, self.window_start, may_be_whole);
        if let Some(place) = place {
            self.splice(place, window);
        } else if known == 0 {
            self.splice(0..0, window);
        } else if align::is_older(&self.messages, &window.messages) {
            self.splice(0..0, window);
            self.gaps.push(sent);
        } else {
            self.splice(known..known, window);
            self.gaps.push(known);
        }
    }

    fn splice(&mut self, place: Range<usize>, window: Window) {
        let Range { start, end } = place;
        let same_first = (self.messages.first().zip(window.messages.first()))
            .is_some_and(|(known, sent)| known.is_same(sent));
        // A window that begins as an earlier one did knows no more about the start.
        let knows_more = !same_first || !self.has_transcript || window.extent == Extent::Whole;
        let settles_start = start == 0 && knows_more;
        let new_end = start + window.messages.len();
        let moved = |gap: usize| match gap {
            0 if settles_start => None,
            _ if gap <= start => Some(gap),
            _ => gap.checked_sub(end).map(|offset| new_end + offset),
        };
        self.gaps = self.gaps.iter().copied().filter_map(moved).collect();
        if settles_start && window.extent == Extent::Part {
            self.gaps.push(0);
        }
        self.comes_in_parts |= end - start < self.messages.len();
        self.has_transcript = true;
        self.has_missed_update = false;
        self.messages.splice(start..end, window.messages);
        self.window_start = start;
    }

    fn commit(&mut self, next: Self) -> Result<(), DeskError> {
        if next.messages.len() > MAX_MESSAGES {
            return Err(DeskError::TooManyMessages);
        }
        next.chat().validate()?;
        *self = next;
        Ok(())
    }
}
