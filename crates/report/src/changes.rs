//! What grew or shrank since an earlier period.

use turnlight_chat::Reason;

use crate::tally::Tally;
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
    let (chats_before, chats_now) = (report.earlier_chats, report.totals.all.chats.len());
    if chats_before == 0 || chats_now == 0 {
        return Vec::new();
    }
    let change = |subject, group: &Group| {
        let before = Tally { flagged: group.flagged_earlier, chats: chats_before };
        let now = Tally { flagged: group.flagged.len(), chats: chats_now };
        let standard_errors = now.standard_errors_from(before);
        Change {
            subject,
            group: group.clone(),
            before: before.rate(),
            now: now.rate(),
            standard_errors,
        }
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
