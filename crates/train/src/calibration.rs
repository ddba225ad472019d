//! Chooses a model's thresholds from what it says of chats that it was not trained on.

use turnlight_analysis::Trace;
use turnlight_metrics::{Confusion, percentile};
use turnlight_switches::Thresholds;

/// As in the paper.
const SWITCH_PERCENTILE: f64 = 75.0;

/// How far later turns moved earlier turns' attention logits.
#[derive(Default)]
pub struct Moves {
    single: Vec<f64>,
    mean: Vec<f64>,
}

impl Moves {
    pub fn of(trace: &Trace) -> Self {
        let pairs =
            trace.steps().windows(2).flat_map(|pair| pair[0].logits.iter().zip(&pair[1].logits));
        Self {
            single: pairs.map(|(before, after)| f64::from(after - before).abs()).collect(),
            mean: trace.tracker().mean_moves().collect(),
        }
    }

    /// `previous` stands where no chat had two turns.
    pub fn thresholds<'a>(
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

/// The lowest threshold that keeps within `false_alarms`, or else the one with the best F1.
pub fn risk_threshold(mut scored: Vec<(f64, bool)>, false_alarms: Option<f64>) -> f64 {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut confusion: Confusion = scored.iter().map(|&(_, label)| (false, label)).collect();
    let (mut chosen, mut best_f1) = (scored[0].0.midpoint(1.0), None);
    for (index, &(risk, label)) in scored.iter().enumerate() {
        confusion.add(true, label, 1);
        *(if label { &mut confusion.false_negatives } else { &mut confusion.true_negatives }) -= 1;
        let next = scored.get(index + 1).map_or(0.0, |next| next.0);
        let better = match false_alarms {
            Some(limit) => confusion.false_alarm_rate() <= Some(limit),
            None => confusion.f1() > best_f1,
        };
        if next < risk && better {
            (chosen, best_f1) = (risk.midpoint(next), confusion.f1());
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
            [(None, 0.375), (Some(0.0), 0.8125), (Some(0.4), 0.375), (Some(0.7), 0.1875)]
        {
            assert_eq!(risk_threshold(SCORED.to_vec(), limit), threshold, "{limit:?}");
        }
    }

    #[test]
    fn equal_risks_are_never_separated() {
        assert_eq!(risk_threshold(vec![(0.5, true), (0.5, false), (0.25, false)], Some(0.0)), 0.75);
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
