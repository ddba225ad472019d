//! Chats, and one reader for each transcript format.

mod chat;

pub use chat::{Chat, Document, MAX_TURN_CHARS, MAX_TURNS, Reason, Role, Turn};
