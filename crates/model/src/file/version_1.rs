//! Version 1 has no checksum, and its config gives a preset's name in place of the network's parts.

use serde::Deserialize;
use turnlight_chat::Reason;

use crate::config::{self, Documents, Task};
use crate::error::ModelError;
use crate::preset::Preset;

/// No trained model has an aligned block of this many zeros. A broken download or copy does.
const HOLE_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
pub struct Config {
    preset: Preset,
    embedding_dim: usize,
    hidden_dim: usize,
    documents: Option<Documents>,
}

impl From<Config> for config::Config {
    fn from(old: Config) -> Self {
        let task = old.documents.map_or(Task::Chats, Task::Documents);
        let mut config = Self::new(old.preset, task, old.embedding_dim, old.hidden_dim);
        if old.preset == Preset::Default {
            config.two_sided = false;
            config.reasons =
                vec![Reason::Human, Reason::Repeat, Reason::Wrong, Reason::Anger, Reason::Quit];
        }
        config
    }
}

pub fn check_for_holes(bytes: &[u8]) -> Result<(), ModelError> {
    match bytes.chunks_exact(HOLE_BYTES).position(|block| block.iter().all(|&byte| byte == 0)) {
        Some(block) => {
            Err(ModelError::damaged(format!("it is blank at byte {}", block * HOLE_BYTES)))
        }
        None => Ok(()),
    }
}
