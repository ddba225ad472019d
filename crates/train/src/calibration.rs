//! Chooses a model's thresholds from what it says of chats that it was not trained on.

use rayon::prelude::*;
use turnlight_analysis::Trace;
use turnlight_chat::Chat;
use turnlight_metrics::{Confusion, auc, percentile};
use turnlight_model::{Model, Parts, ScoreError};
use turnlight_switches::Thresholds;

use crate::error::TrainError;

/// As in the paper.
const SWITCH_PERCENTILE: f64 = 75.0;

/// How a model does on some labelled chats, by its own threshold.
#[derive(Clone, Copy, Debug)]
pub struct ChatFigures {
    /// The area under the ROC curve.
    pub auc: f64,
    /// Its hits and misses.
    pub confusion: Confusion,
}

/// What a model made of some labelled chats.
pub struct Scored {
    /// Each chat's risk, and whether it should escalate.
    pub risks: Vec<(f64, bool)>,
    moves: Vec<Moves>,
}

impl Scored {
    /// A chat's risk is its highest if `live`, and else its last.
    pub fn new(model: &Model, chats: &[Chat], live: bool) -> Result<Self, ScoreError> {
        let score = |chat: &Chat| {
            let trace = model.trace(chat.exchanges())?;
            let last = trace.steps().last().map_or(0.0, |step| step.risk.into());
            let risk = if live { trace.peak_risk() } else { last };
            Ok(((risk, chat.escalate == Some(true)), Moves::of(&trace)))
        };
        let (risks, moves) = chats.par_iter().map(score).collect::<Result<_, ScoreError>>()?;
        Ok(Self { risks, moves })
    }

    pub fn confusion(&self, threshold: f64) -> Confusion {
        self.risks.iter().map(|&(risk, label)| (risk >= threshold, label)).collect()
    }

    pub fn figures(&self, threshold: f64) -> ChatFigures {
        let auc = auc(&self.risks).expect("held-out chats have both classes");
        ChatFigures { auc, confusion: self.confusion(threshold) }
    }

    /// Gives `parts` this risk threshold, and the switch thresholds that these chats call for.
    pub fn calibrate(&self, parts: &mut Parts, risk: f64) -> Result<(), TrainError> {
        let switches = Moves::thresholds(self.moves.iter(), parts.thresholds().switches);
        parts
            .set_thresholds(turnlight_analysis::Thresholds { risk, switches })
            .map_err(TrainError::Shape)
    }
}

/// How far later turns moved earlier turns' attention logits.
#[derive(Default)]
struct Moves {
    single: Vec<f64>,
    mean: Vec<f64>,
}

impl Moves {
    fn of(trace: &Trace) -> Self {
        let pairs =
            trace.steps().windows(2).flat_map(|pair| pair[0].logits.iter().zip(&pair[1].logits));
        Self {
            single: pairs.map(|(before, after)| f64::from(after - before).abs()).collect(),
            mean: trace.tracker().mean_moves().collect(),
        }
    }

    /// `previous` stands where no chat had two turns.
    fn thresholds<'a>(
        all: impl Iterator<Item = &'a Self> + Clone,
        previous: Thresholds,
    ) -> Thresholds {
        let upper_quartile = |of: fn(&Self) -> &[f64]| {
            percentile(&all.clone().flat_map(of).copied().collect::<Vec<_>>(), SWITCH_PERCENTILE)
        };
        Thresholds {
            tau_c: upper_quartile(|moves| &moves.single).unwrap_or(previous.tau_c),
            tau_v: upper_quartile(|moves| &moves.mean).unwrap_or(previous.tau_v),
            ..previous
        }
    }
}

/// The threshold that catches most within `false_alarms`, or else the one with the best F1.
///
/// It is never lowered past calm chats for nothing, and lies midway between two chats' risks.
pub fn risk_threshold(scored: &[(f64, bool)], false_alarms: Option<f64>) -> f64 {
    let mut scored = scored.to_vec();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut confusion: Confusion = scored.iter().map(|&(_, label)| (false, label)).collect();
    let (mut chosen, mut best) = (scored[0].0.midpoint(1.0), 0.0);
    for (index, &(risk, label)) in scored.iter().enumerate() {
        confusion.add(true, label, 1);
        *(if label { &mut confusion.false_negatives } else { &mut confusion.true_negatives }) -= 1;
        let merit = match false_alarms {
            Some(limit) if confusion.false_alarm_rate() > Some(limit) => break,
            Some(_) => confusion.recall().unwrap_or(0.0),
            None => confusion.f1().unwrap_or(0.0),
        };
        let next = scored.get(index + 1).map_or(0.0, |next| next.0);
        if next < risk && merit > best {
            (chosen, best) = (risk.midpoint(next), merit);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use turnlight_analysis::Step;

    use super::*;

    const SCORED: [(f64, bool); 6] =
        [(0.875, true), (0.75, false), (0.625, true), (0.5, true), (0.25, false), (0.125, false)];

    #[test]
    fn the_threshold_maximises_f1_or_keeps_within_a_false_alarm_rate() {
        for (limit, threshold) in
            [(None, 0.375), (Some(0.0), 0.8125), (Some(0.4), 0.375), (Some(0.7), 0.375)]
        {
            assert_eq!(risk_threshold(&SCORED, limit), threshold, "{limit:?}");
        }
    }

    #[test]
    fn equal_risks_are_never_separated() {
        assert_eq!(risk_threshold(&[(0.5, true), (0.5, false), (0.25, false)], Some(0.0)), 0.75);
    }

    #[test]
    fn switch_thresholds_are_upper_quartiles() {
        let mut trace = Trace::default();
        for logits in [vec![0.0], vec![1.0, 0.0], vec![4.0, 5.0, 0.0]] {
            trace.push(Step { logits, ..Step::default() }).unwrap();
        }
        // The moves are 1, 3 and 5; the turns' means are 2 and 5.
        let thresholds = Moves::thresholds([&Moves::of(&trace)].into_iter(), Thresholds::PAPER);
        assert_eq!(thresholds, Thresholds { tau_a: 0.18, tau_c: 4.0, tau_v: 4.25 });
    }
}
