use serde::{Deserialize, Serialize};

use crate::{Thresholds, alpha, softmax};

/// Which of the three switches fired for one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fired {
    /// This turn's arrival made the weights uniform, or ended their being so.
    pub attention: bool,
    /// Some later turn moved this turn's logit by `tau_c` or more.
    pub context: bool,
    /// Later turns moved this turn's logit by `tau_v` or more on average.
    pub variation: bool,
}

impl Fired {
    /// The switch weight: 0, 1/3, 2/3 or 1.
    pub fn weight(self) -> f64 {
        f64::from(u8::from(self.attention) + u8::from(self.context) + u8::from(self.variation))
            / 3.0
    }
}

/// Logits that cannot follow the ones before them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogitError {
    /// After `k` turns there must be `k` logits.
    #[error("after turn {turn} there must be {turn} logits, one per turn so far, not {found}")]
    WrongCount {
        /// The turn, from 1.
        turn: usize,
        /// How many logits it came with.
        found: usize,
    },
    /// A logit is infinite or NaN.
    #[error("a logit after turn {turn} is not a finite number")]
    NotFinite {
        /// The turn, from 1.
        turn: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
struct TurnHistory {
    alpha_on_arrival: f64,
    logit: f64,
    largest_move: f64,
    total_move: f64,
}

/// Follows a chat's attention logits turn by turn.
///
/// It holds no thresholds, so they can change without replaying the chat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tracker {
    turns: Vec<TurnHistory>,
    weights: Vec<f64>,
}

impl Tracker {
    /// Adds a turn, given the logits of every turn so far. An error changes nothing.
    pub fn push<L: Copy + Into<f64>>(&mut self, logits: &[L]) -> Result<(), LogitError> {
        let turn = self.turns.len() + 1;
        if logits.len() != turn {
            return Err(LogitError::WrongCount { turn, found: logits.len() });
        }
        if !logits.iter().all(|&logit| logit.into().is_finite()) {
            return Err(LogitError::NotFinite { turn });
        }
        for (history, &logit) in self.turns.iter_mut().zip(logits) {
            let moved = (logit.into() - history.logit).abs();
            history.logit = logit.into();
            history.largest_move = history.largest_move.max(moved);
            history.total_move += moved;
        }
        self.weights = softmax(logits);
        self.turns.push(TurnHistory {
            alpha_on_arrival: alpha(&self.weights),
            logit: logits[turn - 1].into(),
            largest_move: 0.0,
            total_move: 0.0,
        });
        Ok(())
    }

    /// The attention weights after the last turn.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The alpha of [`Self::weights`]; 0 before the first turn.
    pub fn alpha(&self) -> f64 {
        self.turns.last().map_or(0.0, |turn| turn.alpha_on_arrival)
    }

    /// For each turn but the last, the mean distance that later turns moved its logit.
    pub fn mean_moves(&self) -> impl Iterator<Item = f64> {
        let later_turns = (1..self.turns.len()).rev();
        self.turns.iter().zip(later_turns).map(|(turn, later)| turn.total_move / later as f64)
    }

    /// The switches of each turn, as of the last one.
    pub fn fired(&self, thresholds: &Thresholds) -> Vec<Fired> {
        let uniform = |index: usize| thresholds.is_uniform(self.turns[index].alpha_on_arrival);
        let mut mean_moves = self.mean_moves();
        (self.turns.iter().enumerate())
            .map(|(index, turn)| {
                let mean_move = mean_moves.next();
                Fired {
                    attention: index > 0 && uniform(index - 1) != uniform(index),
                    context: mean_move.is_some() && turn.largest_move >= thresholds.tau_c,
                    variation: mean_move.is_some_and(|mean| mean >= thresholds.tau_v),
                }
            })
            .collect()
    }
}
