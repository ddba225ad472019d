//! Keeps a [`Scorer`] in step with a changing chat, without holding a thread for long.

use turnlight_chat::Exchange;

use crate::model::check_limits;
use crate::{ScoreError, Scorer};

/// A chat of this size takes a few milliseconds, so it is never left half scored.
const QUICK_TURNS: usize = 50;
const QUICK_BYTES: usize = 8_000;

/// What one call to [`Scorer::catch_up`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many turns it scored.
    pub rescored: usize,
    /// Whether the scorer is now in step.
    pub is_done: bool,
}

impl Scorer {
    /// Does the work of [`Self::sync`], or a slice of it. Call it again until it is done.
    ///
    /// Between the turns of a long chat, `should_pause` hears how many this call has scored. After
    /// any call that succeeds, the scorer holds a prefix of `turns` and nothing of an earlier chat.
    pub fn catch_up(
        &mut self,
        turns: &[Exchange],
        should_pause: &dyn Fn(usize) -> bool,
    ) -> Result<Progress, ScoreError> {
        let unchanged = self.turns_in_step(turns);
        let mut scored = if is_quick(turns) { turns.len() } else { turns.len().min(unchanged + 1) };
        self.sync(&turns[..scored])?;
        while scored < turns.len() && !should_pause(scored - unchanged) {
            let next = &turns[scored..=scored];
            check_limits(scored, next)?;
            self.extend(next);
            scored += 1;
        }
        Ok(Progress { rescored: scored - unchanged, is_done: scored == turns.len() })
    }
}

fn is_quick(turns: &[Exchange]) -> bool {
    let messages = turns.iter().flat_map(|turn| turn.replies.iter().chain([&turn.text]));
    turns.len() <= QUICK_TURNS && messages.map(|text| text.len()).sum::<usize>() <= QUICK_BYTES
}
