//! Chats, their labels and their limits.

mod announcement;
mod chat;
pub mod handoff;
mod labels;
mod limits;
mod sessions;

pub use chat::{Chat, Document, Exchange, Role, Turn};
pub use labels::{Reason, Signal};
pub use limits::{InvalidChat, MAX_TURN_CHARS, MAX_TURNS};
pub use sessions::{BotSession, Message, Stage};
