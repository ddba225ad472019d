//! The model card's figures, as Markdown tables.

mod corrections;
mod errors;
mod flips;
mod languages;
mod tables;

use anyhow::Result;
use rayon::prelude::*;
use turnlight_analysis::{Thresholds, Trace};
use turnlight_chat::{Chat, Exchange};
use turnlight_metrics::{CauseAucs, Evaluation, Intervals, Summary};
use turnlight_model::Model;

pub use self::corrections::corrections;
pub use self::errors::errors;
pub use self::flips::{Flips, flips};
pub use self::languages::{Unread, unread};
pub use self::tables::tables;

/// Chats, and what a model made of each.
pub struct Traced<'a> {
    model: &'a Model,
    chats: Vec<(&'a Chat, Trace)>,
}

impl<'a> Traced<'a> {
    /// Scores the chats.
    pub fn new(model: &'a Model, chats: impl Iterator<Item = &'a Chat>) -> Result<Self> {
        let chats: Vec<&Chat> = chats.collect();
        let trace = |chat: &&'a Chat| Ok((*chat, model.trace(chat.exchanges())?));
        Ok(Self { model, chats: chats.par_iter().map(trace).collect::<Result<_>>()? })
    }

    /// Everything that `turnlight eval` reports of them.
    pub fn evaluate(&self, thresholds: &Thresholds, intervals: Intervals) -> Result<Evaluation> {
        let rescore = |turns: &[Exchange], left_out: &_| self.model.risks_without(turns, left_out);
        let causes = self
            .chats
            .par_iter()
            .map(|(chat, trace)| CauseAucs::new(chat, trace, thresholds, rescore));
        let causes: Vec<CauseAucs> =
            causes.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let summaries: Vec<Summary> =
            self.chats.iter().map(|(chat, trace)| Summary::new(chat, trace, thresholds)).collect();
        Ok(Evaluation::new(&summaries, &causes, thresholds, intervals))
    }
}
