//! What `<turnlight-chat>` knows without a browser.
//!
//! A desk sends a [`Window`] of messages again and again, and a [`Conversation`] reconciles each
//! with what came before. An [`Inbox`] decides which conversation an [`Update`] is about. A
//! [`Session`] keeps that one scored, and returns an [`Event`] for all that its host should hear.

mod align;
mod conversation;
mod correction;
mod error;
mod inbox;
mod note;
mod session;
mod settings;
mod window;

pub use conversation::{Conversation, MAX_MESSAGES};
pub use correction::Correction;
pub use error::DeskError;
pub use inbox::{Inbox, Update};
pub use note::handoff_note;
pub use session::{Event, Session, Status, Work};
pub use settings::Settings;
pub use window::{Extent, Hints, Message, Window};
