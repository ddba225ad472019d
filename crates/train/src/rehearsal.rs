//! Chats that a model already knows. They keep it from forgetting, and show whether it has.

use std::collections::HashSet;

use rayon::prelude::*;
use turnlight_chat::{Chat, Role};
use turnlight_model::Model;

use crate::calibration::{Scored, risk_threshold};
use crate::error::TrainError;
use crate::holdout::fingerprint;
use crate::lesson::Lesson;

/// One in this many is not rehearsed, so that it can check the result.
const CHECK_EVERY: usize = 6;
/// The share of ordinary calm chats that a threshold may escalate, whatever a team's labels allow.
const ORDINARY_FALSE_ALARMS: f64 = 0.05;
/// How far the F1 on ordinary chats may fall, where nothing else can judge the new weights.
const TOLERATED_LOSS: f64 = 0.1;

#[derive(Default)]
pub struct Rehearsal {
    pub lessons: Vec<Lesson>,
    checks: Vec<Chat>,
}

impl Rehearsal {
    /// Leaves out any of `chats` that is also in `labelled`, whose labels come first.
    pub fn new<'a>(chats: &[Chat], labelled: impl Iterator<Item = &'a Chat>, base: &Model) -> Self {
        let labelled: HashSet<u64> =
            labelled.map(|chat| fingerprint(chat.scored_texts())).collect();
        let (mut rehearsed, mut checks) = (Vec::new(), Vec::new());
        for (index, chat) in chats.iter().enumerate() {
            if chat.scored_texts().next().is_some()
                && !labelled.contains(&fingerprint(chat.scored_texts()))
            {
                if index % CHECK_EVERY == 0 { &mut checks } else { &mut rehearsed }
                    .push(chat.clone());
            }
        }
        let lessons = rehearsed.into_par_iter().map(|chat| with_meanings(chat, base)).collect();
        Self { lessons, checks }
    }

    /// The lowest risk threshold that keeps ordinary requests calm.
    pub fn lowest_threshold(&self, model: &Model) -> Result<f64, TrainError> {
        if self.checks.is_empty() {
            return Ok(0.0);
        }
        let risks = Scored::new(model, &self.checks, true)?.risks;
        Ok(risk_threshold(&risks, Some(ORDINARY_FALSE_ALARMS)))
    }

    /// Refuses weights that have lost much of what `base` knew.
    pub fn check(&self, base: &Model, model: &Model) -> Result<(), TrainError> {
        // Apart, since the many single messages would hide what was lost of reading replies.
        let has_reply = |chat: &Chat| chat.turns.iter().any(|turn| turn.role == Role::Bot);
        let (two_sided, one_sided): (Vec<Chat>, Vec<Chat>) =
            self.checks.iter().cloned().partition(has_reply);
        for chats in [two_sided, one_sided] {
            let f1 = |model: &Model| {
                let scored = Scored::new(model, &chats, true)?;
                Ok::<_, TrainError>(scored.confusion(model.info().thresholds.risk).f1())
            };
            let (before, after) = (f1(base)?.unwrap_or(0.0), f1(model)?.unwrap_or(0.0));
            if after < before - TOLERATED_LOSS {
                return Err(TrainError::Harmful { before, after });
            }
        }
        Ok(())
    }
}

/// Asks for the meanings that `base` gives, so that repeats and topics are found as well as before.
fn with_meanings(chat: Chat, base: &Model) -> Lesson {
    let mut lesson = Lesson::from(chat);
    if base.info().reads_replies {
        for (turn, notes) in lesson.chat.turns.iter().zip(&mut lesson.notes) {
            if turn.role == Role::Customer {
                notes.meaning = base.meanings(&[&turn.text]).pop().map(Into::into);
            }
        }
    }
    lesson
}
