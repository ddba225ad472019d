use serde::Serialize;
use turnlight_analysis::Thresholds;
use turnlight_chat::Reason;

use crate::{CauseAucs, Causes, Detection, Estimate, Findings, Headline, Intervals, Summary};

/// Everything that is reported about a model on a set of chats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The values of `live`.
    #[serde(flatten)]
    pub headline: Headline,
    /// How many chats were scored.
    pub chats: usize,
    /// Those without a label, which are in no figure that needs one.
    pub unlabelled: usize,
    /// The thresholds that were applied.
    pub thresholds: Thresholds,
    /// A chat escalates if any prefix does.
    pub live: Detection,
    /// A chat escalates if the whole of it does, as in the paper.
    pub chat_level: Detection,
    /// What can be had without a model.
    pub baselines: Baselines,
    /// How early or late the model fires.
    pub timing: Timing,
    /// How often it gives the labelled reason.
    pub reasons: Reasons,
    /// How well each column ranks the labelled causes.
    pub cause_auc: Causes,
    /// The paper's analyses.
    pub paper: Findings,
}

/// Rules for escalation that need no model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baselines {
    /// A keyword, or the same text three times.
    pub keywords: Detection,
    /// The AUC of the number of turns, which needs no threshold chosen on the test data.
    pub turn_count_auc: Estimate,
}

/// The model's escalation turn against the labelled one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// The caught escalations that have a labelled turn.
    pub chats: usize,
    /// How many fired before it.
    pub early: usize,
    /// How many fired at it.
    pub on_time: usize,
    /// How many fired after it.
    pub late: usize,
    /// The mean number of turns late; negative is early.
    pub mean_offset: Estimate,
    /// The mean number of turns off, either way.
    pub mean_distance: Estimate,
}

/// The model's reason at its escalation turn against the labelled one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reasons {
    /// The labelled escalations that have a reason.
    pub chats: usize,
    /// Those that the model escalated.
    pub caught: usize,
    /// The share of `chats` that got the right reason: a miss counts as wrong.
    pub accuracy: Estimate,
    /// The share of `caught` that did.
    pub accuracy_when_caught: Estimate,
    /// A baseline: the share of `chats` that have the commonest reason.
    pub majority: Estimate,
}

impl Evaluation {
    /// Evaluates chats that were summarised and judged under `thresholds`.
    pub fn new(
        chats: &[Summary],
        causes: &[CauseAucs],
        thresholds: &Thresholds,
        intervals: Intervals,
    ) -> Self {
        let detection = |rule: &dyn Fn(&Summary) -> _| Detection::new(chats, intervals, rule);
        let live = Detection::live(chats, intervals);
        Self {
            headline: Headline {
                accuracy: live.accuracy.value,
                f1: live.f1.value,
                auc: live.auc.value,
            },
            chats: chats.len(),
            unlabelled: chats.iter().filter(|chat| chat.label.is_none()).count(),
            thresholds: *thresholds,
            live,
            chat_level: detection(&|chat| (chat.last_risk, chat.last_risk >= thresholds.risk)),
            baselines: Baselines {
                keywords: detection(&|chat| (chat.keyword_rule.into(), chat.keyword_rule)),
                turn_count_auc: detection(&|chat| (chat.turns as f64, false)).auc,
            },
            timing: Timing::new(chats, intervals),
            reasons: Reasons::new(chats, intervals),
            cause_auc: Causes::new(causes, intervals),
            paper: Findings::new(chats, &thresholds.switches),
        }
    }
}

fn labelled_escalations(chats: &[Summary]) -> impl Iterator<Item = &Summary> {
    chats.iter().filter(|chat| chat.label == Some(true))
}

impl Timing {
    fn new(chats: &[Summary], intervals: Intervals) -> Self {
        let offsets: Vec<f64> = labelled_escalations(chats)
            .filter_map(|chat| Some(chat.escalation?.turn as f64 - chat.labelled_turn? as f64))
            .collect();
        let early = offsets.iter().filter(|&&offset| offset < 0.0).count();
        let late = offsets.iter().filter(|&&offset| offset > 0.0).count();
        Self {
            chats: offsets.len(),
            early,
            on_time: offsets.len() - early - late,
            late,
            mean_distance: intervals.mean(offsets.iter().map(|offset| offset.abs())),
            mean_offset: intervals.mean(offsets),
        }
    }
}

impl Reasons {
    fn new(chats: &[Summary], intervals: Intervals) -> Self {
        let labelled: Vec<_> = labelled_escalations(chats)
            .filter_map(|chat| Some((chat.labelled_reason?, chat.escalation)))
            .collect();
        let caught: Vec<_> =
            labelled.iter().filter_map(|&(label, at)| Some((label, at?.reason))).collect();
        let right = caught.iter().filter(|&&(label, given)| given == Some(label)).count();
        let with_reason = |reason| labelled.iter().filter(|(label, _)| *label == reason).count();
        let commonest = Reason::ALL.map(with_reason).into_iter().fold(0, usize::max);
        // A model that escalates without a reason has no such output, and so no accuracy.
        let gives_reasons =
            chats.iter().filter_map(|chat| chat.escalation).all(|at| at.reason.is_some());
        let accuracy =
            |of| if gives_reasons { intervals.share(right, of) } else { Estimate::default() };
        Self {
            chats: labelled.len(),
            caught: caught.len(),
            accuracy: accuracy(labelled.len()),
            accuracy_when_caught: accuracy(caught.len()),
            majority: intervals.share(commonest, labelled.len()),
        }
    }
}
