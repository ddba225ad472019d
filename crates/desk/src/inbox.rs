//! Which conversation is open. One customer's words must never pass for another's.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Conversation, DeskError, Extent, Hints, Message, Window};

/// How many of the conversations that were left are remembered.
const MOST_LEFT: usize = 10_000;

/// One call from a desk. `options` is JSON, in the shape of [`Hints`].
#[derive(Clone, Copy, Debug)]
pub enum Update<'a> {
    /// A conversation, or a part of one.
    Transcript {
        /// In any supported format.
        text: &'a str,
        /// What the desk says about it.
        options: &'a str,
    },
    /// Messages to add, or to edit by id.
    Append {
        /// A chat line.
        line: &'a str,
        /// Which conversation they belong to.
        options: &'a str,
    },
    /// A message to delete.
    Delete {
        /// The message's id.
        message: &'a str,
        /// Which conversation it belongs to.
        options: &'a str,
    },
    /// Forgets the open conversation.
    Reset,
    /// A call that could not be put into text, and why.
    Unusable(&'a str),
}

/// What is kept of a conversation that was left. It holds none of the text.
#[derive(Debug)]
struct Left {
    id: String,
    has_alerted: bool,
    /// A hash of its first message.
    opening: Option<u64>,
}

/// The open conversation, and a trace of those before it.
#[derive(Debug, Default)]
pub struct Inbox {
    open: Conversation,
    generation: u32,
    has_alerted: bool,
    refusal: Option<DeskError>,
    left: VecDeque<Left>,
}

impl Inbox {
    /// The open conversation.
    pub fn open(&self) -> &Conversation {
        &self.open
    }

    /// Counts the conversations that have been opened.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Why the last update was refused, if it was.
    pub fn refusal(&self) -> Option<&DeskError> {
        self.refusal.as_ref()
    }

    /// Records an alert for the open conversation. Returns whether it is the first.
    pub fn alert(&mut self) -> bool {
        !std::mem::replace(&mut self.has_alerted, true)
    }

    /// Applies an update. A refused one closes the open conversation, unless it is clearly about it.
    pub fn apply(&mut self, update: Update<'_>) -> Result<(), DeskError> {
        let outcome = match update {
            Update::Transcript { text, options } => self.set_transcript(text, options),
            Update::Append { options, .. } if self.is_late(options) => return Ok(()),
            Update::Append { line, options } => self.append(line, options),
            Update::Delete { message, options } => return self.delete(message, options),
            Update::Reset => {
                self.has_alerted = false;
                self.switch_to(None);
                Ok(())
            }
            Update::Unusable(why) => {
                self.switch_to(None);
                Err(DeskError::Unusable(why.to_owned()))
            }
        };
        self.refusal = outcome.clone().err();
        if outcome.is_err() {
            self.open.miss_update();
        }
        outcome
    }

    fn set_transcript(&mut self, text: &str, options: &str) -> Result<(), DeskError> {
        let mut window = match Hints::parse(options).and_then(|hints| Window::read(text, hints)) {
            Ok(window) => window,
            Err(error) => {
                let id = Hints::id_in(options).or_else(|| Window::id_in(text));
                if id.is_none() || id.as_deref() != self.open.id() {
                    self.switch_to(id);
                }
                return Err(error);
            }
        };
        if !self.open.is_continued_by(&window) {
            let earlier_opening = self.switch_to(window.id.clone());
            let starts_later =
                earlier_opening.is_some() && earlier_opening != opening(&window.messages);
            if starts_later && window.extent == Extent::Unknown {
                window.extent = Extent::Part;
            }
        }
        self.open.merge(window)
    }

    fn append(&mut self, line: &str, options: &str) -> Result<(), DeskError> {
        let (hints, id) = (Hints::parse(options), Hints::id_in(options));
        let is_other = match &id {
            Some(id) => Some(id.as_str()) != self.open.id(),
            // Options that cannot be read may have been meant to name another.
            None => hints.is_err(),
        };
        if is_other {
            self.switch_to(id);
        }
        self.open.append(Window::read(line, hints?)?)
    }

    fn delete(&mut self, message: &str, options: &str) -> Result<(), DeskError> {
        let id = Hints::parse(options)?.id;
        if id.is_none() || id.as_deref() == self.open.id() {
            self.open.remove(message);
        }
        Ok(())
    }

    /// Whether these options name a conversation that was left for the one now open.
    fn is_late(&self, options: &str) -> bool {
        let Some(id) = Hints::id_in(options) else { return false };
        self.open != Conversation::default() && self.left.iter().any(|left| left.id == id)
    }

    /// Opens an empty conversation. If it was open before, returns how it began then.
    fn switch_to(&mut self, id: Option<String>) -> Option<u64> {
        if let Some(id) = self.open.id() {
            let opening = opening(self.open.messages());
            self.left.push_front(Left {
                id: id.to_owned(),
                has_alerted: self.has_alerted,
                opening,
            });
            self.left.truncate(MOST_LEFT);
        }
        let place = self.left.iter().position(|left| Some(&left.id) == id.as_ref());
        let earlier = place.and_then(|place| self.left.remove(place));
        self.open = Conversation::new(id);
        self.generation += 1;
        self.has_alerted = earlier.as_ref().is_some_and(|earlier| earlier.has_alerted);
        earlier?.opening
    }
}

fn opening(messages: &[Message]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    messages.first()?.turn.hash(&mut hasher);
    Some(hasher.finish())
}
