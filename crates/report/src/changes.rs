//! What grew or shrank since an earlier period.

use turnlight_chat::Reason;

use crate::{Group, Report};

/// A difference of this many standard errors is unlikely to be chance.
const CLEAR_FROM: f64 = 2.0;

/// What a change is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Every chat.
    All,
    /// The topic with this name.
    Topic(String),
    /// The chats that were flagged for a reason.
    Reason(Reason),
}

/// Flagged chats of one kind, as a share of all their period's chats, since periods differ in size.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The kind.
    pub subject: Subject,
    /// Its chats in the reported period, and its count in the earlier one.
    pub group: Group,
    /// The share in the earlier period.
    pub before: f64,
    /// The share in the reported period.
    pub now: f64,
    standard_errors: f64,
}

impl Change {
    /// Whether it is too large to be put down to chance.
    pub fn is_clear(&self) -> bool {
        self.standard_errors >= CLEAR_FROM
    }
}

/// The change in all chats, and then every other, the clearest first.
pub(crate) fn changes(report: &Report) -> Vec<Change> {
    let (chats_before, chats_now) =
        (report.earlier_chats as f64, report.totals.all.chats.len() as f64);
    if chats_before == 0.0 || chats_now == 0.0 {
        return Vec::new();
    }
    let change = |subject, group: &Group| {
        let (flagged_before, flagged_now) =
            (group.flagged_earlier as f64, group.flagged.len() as f64);
        let (before, now) = (flagged_before / chats_before, flagged_now / chats_now);
        let pooled = (flagged_before + flagged_now) / (chats_before + chats_now);
        let error = (pooled * (1.0 - pooled) * (1.0 / chats_before + 1.0 / chats_now)).sqrt();
        let standard_errors = (now - before).abs() / error.max(f64::MIN_POSITIVE);
        Change { subject, group: group.clone(), before, now, standard_errors }
    };
    let topics = report.topics.iter().chain(&report.past_topics);
    let topics = topics.map(|topic| change(Subject::Topic(topic.name.clone()), &topic.group));
    let reasons =
        report.reasons.iter().map(|(reason, group)| change(Subject::Reason(*reason), group));
    let mut changes: Vec<_> = topics.chain(reasons).filter(|one| one.before != one.now).collect();
    changes.sort_by(|a, b| b.standard_errors.total_cmp(&a.standard_errors));
    changes.insert(0, change(Subject::All, &report.totals.all));
    changes
}
