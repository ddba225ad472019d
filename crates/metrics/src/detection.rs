use serde::Serialize;

use crate::ranking::Ranking;
use crate::{Confusion, Estimate, Intervals, Summary};

/// How well one rule tells the chats that should escalate from the calm ones.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Detection {
    /// The outcomes behind the rates.
    #[serde(flatten)]
    pub confusion: Confusion,
    /// The share of alarms that were right.
    pub precision: Estimate,
    /// The share of labelled escalations that were caught.
    pub recall: Estimate,
    /// Their harmonic mean.
    pub f1: Estimate,
    /// The share of chats that were predicted rightly.
    pub accuracy: Estimate,
    /// The share of calm chats that raised an alarm.
    pub false_alarm_rate: Estimate,
    /// How well the rule's score ranks the chats, whatever the threshold.
    pub auc: Estimate,
}

impl Detection {
    /// Live scoring: a chat escalates if any prefix does, and its score is its peak risk.
    pub fn live(chats: &[Summary], intervals: Intervals) -> Self {
        Self::new(chats, intervals, &|chat| (chat.peak_risk, chat.escalation.is_some()))
    }

    /// `rule` gives a chat's score and whether it escalates. Unlabelled chats are left out.
    pub(crate) fn new(
        chats: &[Summary],
        intervals: Intervals,
        rule: &dyn Fn(&Summary) -> (f64, bool),
    ) -> Self {
        let judged: Vec<_> =
            chats.iter().filter_map(|chat| Some((rule(chat), chat.label?))).collect();
        let ranking = Ranking::new(judged.iter().map(|&((score, _), label)| (score, label)));
        let confusion = |copies: &[u32]| {
            let mut confusion = Confusion::default();
            for (&((_, predicted), label), &copies) in judged.iter().zip(copies) {
                confusion.add(predicted, label, copies as usize);
            }
            confusion
        };
        let estimates = intervals.estimate(judged.len(), &|copies| {
            let counts = confusion(copies);
            vec![
                counts.precision(),
                counts.recall(),
                counts.f1(),
                counts.accuracy(),
                counts.false_alarm_rate(),
                ranking.auc(|chat| copies[chat]),
            ]
        });
        let [precision, recall, f1, accuracy, false_alarm_rate, auc] =
            std::array::from_fn(|figure| estimates[figure]);
        let confusion = confusion(&vec![1; judged.len()]);
        Self { confusion, precision, recall, f1, accuracy, false_alarm_rate, auc }
    }
}
