//! The Explore view, for files of many chats.
