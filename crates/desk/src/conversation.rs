use std::ops::Range;

use turnlight_chat::{Chat, Role, Turn};

use crate::{DeskError, Extent, Message, Window, align};

/// The most messages, of all speakers, that a conversation may hold.
pub const MAX_MESSAGES: usize = 10_000;

/// What an update did to a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing that is shown.
    None,
    /// Messages came, changed or went.
    Edited,
    /// It is now another conversation.
    Replaced,
}

/// Everything that a desk has sent about one conversation. A refused update changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversation {
    id: Option<String>,
    messages: Vec<Message>,
    /// The places in `messages` where unseen ones may belong.
    gaps: Vec<usize>,
    /// Where the last window began.
    window_start: usize,
    /// Whether a window has ever left out a known message.
    comes_in_parts: bool,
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

    /// Whether an update with this id is about some other conversation.
    pub fn is_other(&self, id: Option<&str>) -> bool {
        id.is_some() && id != self.id()
    }

    /// Whether messages may be missing at its start or in its middle.
    pub fn may_be_incomplete(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The conversation as a chat to score and show.
    pub fn chat(&self) -> Chat {
        let id = self.id.clone().unwrap_or_default();
        Chat { id, turns: self.turns().cloned().collect(), ..Chat::default() }
    }

    /// Adds a message, or edits the one with its id.
    pub fn append(&mut self, message: Message) -> Result<Change, DeskError> {
        let mut next = self.clone();
        match message.id.as_deref().and_then(|id| self.position(id)) {
            Some(index) => next.messages[index] = message,
            None => next.messages.push(message),
        }
        self.commit(next)
    }

    /// Deletes the message with this id, if there is one.
    pub fn remove(&mut self, id: &str) -> Change {
        let Some(index) = self.position(id) else { return Change::None };
        self.messages.remove(index);
        for place in self.gaps.iter_mut().chain([&mut self.window_start]) {
            *place -= usize::from(*place > index);
        }
        Change::Edited
    }

    /// Takes in a transcript, or a part of one.
    pub fn merge(&mut self, window: Window) -> Result<Change, DeskError> {
        if window.messages.len() > MAX_MESSAGES {
            return Err(DeskError::TooManyMessages);
        }
        // With no id to go by, only an opening in common shows that it is the same customer.
        let replaced = match window.id.as_deref() {
            None => !self.shares_opening(&window.messages),
            id => self.is_other(id),
        };
        let mut next = if replaced { Self::new(window.id.clone()) } else { self.clone() };
        for id in &window.removed {
            next.remove(id);
        }
        if window.id.is_none() || window.extent == Extent::Whole {
            next.splice(0..next.messages.len(), window);
        } else {
            next.place(window);
        }
        let change = self.commit(next)?;
        Ok(if replaced { Change::Replaced } else { change })
    }

    fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.messages.iter().map(|message| &message.turn)
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.messages.iter().position(|message| message.id.as_deref() == Some(id))
    }

    fn shares_opening(&self, window: &[Message]) -> bool {
        fn opening(messages: &[Message]) -> Option<&Message> {
            messages.iter().find(|message| message.turn.role == Role::Customer)
        }
        opening(&self.messages)
            .is_none_or(|known| opening(window).is_some_and(|sent| known.is_same(sent)))
    }

    fn place(&mut self, window: Window) {
        let (known, sent) = (self.messages.len(), window.messages.len());
        if sent == 0 {
            // A desk that is still loading sends nothing, which deletes nothing.
            return;
        }
        let may_be_whole = window.extent != Extent::Part && !self.comes_in_parts;
        let place =
            align::locate(&self.messages, &window.messages, self.window_start, may_be_whole);
        if let Some(place) = place {
            self.splice(place, window);
        } else if known == 0 || self.is_lone_edit(&window) {
            self.splice(0..known, window);
        } else if align::is_older(&self.messages, &window.messages) {
            self.splice(0..0, window);
            self.gaps.push(sent);
        } else {
            self.splice(known..known, window);
            self.gaps.push(known);
        }
    }

    /// Editing the only message leaves no text in common to align by.
    fn is_lone_edit(&self, window: &Window) -> bool {
        matches!(
            (&self.messages[..], &window.messages[..]),
            ([known], [sent, ..]) if sent.id.is_none() && known.turn.role == sent.turn.role
        )
    }

    fn splice(&mut self, place: Range<usize>, window: Window) {
        let Range { start, end } = place;
        let same_first = (self.messages.first().zip(window.messages.first()))
            .is_some_and(|(known, sent)| known.is_same(sent));
        // Only a window that begins with another message knows more about the start.
        let settles_start = start == 0 && (!same_first || window.extent == Extent::Whole);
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
        self.messages.splice(start..end, window.messages);
        self.window_start = start;
    }

    fn commit(&mut self, next: Self) -> Result<Change, DeskError> {
        if next.messages.len() > MAX_MESSAGES {
            return Err(DeskError::TooManyMessages);
        }
        next.chat().validate()?;
        let same =
            self.turns().eq(next.turns()) && self.may_be_incomplete() == next.may_be_incomplete();
        *self = next;
        Ok(if same { Change::None } else { Change::Edited })
    }
}
