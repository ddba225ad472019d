//! What `<turnlight-chat>` knows without a browser or a model.
//!
//! A desk sends a [`Window`] of messages again and again. A [`Conversation`] reconciles each with
//! what came before, and [`handoff_note`] sums it up for the next person.

mod align;
mod conversation;
mod error;
mod note;
mod window;

pub use conversation::{Change, Conversation, MAX_MESSAGES};
pub use error::DeskError;
pub use note::{INCOMPLETE, handoff_note};
pub use window::{Extent, Hints, Message, Window};
