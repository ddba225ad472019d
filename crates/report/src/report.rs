use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use turnlight_analysis::Policy;
use turnlight_chat::Reason;

use crate::replies::Failures;
use crate::{Change, Entry, Group, Pause, Reply, Topic, calendar, changes, topics};

const MOST_REPLIES: usize = 10;

/// The choices that make a report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The same seed gives the same topics.
    pub seed: u32,
    /// Whether quotes, and the names drawn from them, are masked.
    pub masks: bool,
    /// The risk at which chats were flagged, if it is not the model's own.
    pub threshold: Option<f64>,
    /// Whether a team's rules flagged chats too.
    pub has_rules: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, masks: true, threshold: None, has_rules: false }
    }
}

impl Settings {
    /// The defaults, for chats that were flagged under a policy.
    pub fn under(policy: &Policy) -> Self {
        Self { threshold: policy.threshold(), has_rules: policy.has_rules(), ..Self::default() }
    }
}

/// What the model flagged, beside what really happened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Every chat.
    pub all: Group,
    /// Flagged, and left with the bot.
    pub never_handed_over: Vec<usize>,
    /// Flagged at least a turn before they were handed over.
    pub handed_over_late: Vec<usize>,
    /// By how many turns, summed over those.
    pub turns_late: usize,
    /// Not flagged, but not read whole either.
    pub in_doubt: Vec<usize>,
}

impl Totals {
    fn of(entries: &[Entry]) -> Self {
        let mut totals = Self { all: Group::of(0..entries.len(), entries), ..Self::default() };
        for &index in &totals.all.chats {
            let digest = entries[index].digest;
            totals.in_doubt.extend(digest.is_in_doubt.then_some(index));
            match (digest.flagged_at, digest.handed_over_at) {
                (Some(_), None) => totals.never_handed_over.push(index),
                (Some(flagged), Some(handed_over)) if flagged < handed_over => {
                    totals.handed_over_late.push(index);
                    totals.turns_late += handed_over - flagged;
                }
                _ => {}
            }
        }
        totals
    }

    /// How many turns sooner a late chat could have been handed over, on average.
    pub fn mean_turns_sooner(&self) -> Option<f64> {
        let late = self.handed_over_late.len();
        (late > 0).then(|| self.turns_late as f64 / late as f64)
    }
}

/// Where a bot fails. Chats are indices into the entries that it was made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// How it was made.
    pub settings: Settings,
    /// The totals.
    pub totals: Totals,
    /// Worst first. Every chat is in exactly one.
    pub topics: Vec<Topic>,
    /// The replies that failed in the most chats.
    pub replies: Vec<Reply>,
    /// The flagged chats by their first reason, the commonest first.
    pub reasons: Vec<(Reason, Group)>,
    /// The same by every reason that held, so that a chat may be in several groups.
    pub reasons_at_any_turn: Vec<(Reason, Group)>,
    /// The chats by language, the commonest first.
    pub languages: Vec<(String, Group)>,
    /// The chats that have times, by day; or by month if they span more than three.
    pub dates: Vec<(String, Group)>,
    /// How many chats the earlier period has.
    pub earlier_chats: usize,
    /// What grew or shrank since then. Empty without one.
    pub changes: Vec<Change>,
    /// Topics that only the earlier period has.
    pub(crate) past_topics: Vec<Topic>,
}

impl Report {
    /// Makes a report in one go.
    pub fn new(entries: &[Entry], settings: Settings) -> Self {
        let work = pin!(Self::paced(entries, settings, async || Some(())));
        match work.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(report)) => report,
            _ => unreachable!("this pause neither waits nor cancels"),
        }
    }

    /// Makes a report in small steps. `None` if `pause` cancelled it.
    pub async fn paced(
        entries: &[Entry<'_>],
        settings: Settings,
        mut pause: impl Pause,
    ) -> Option<Self> {
        let failures = Failures::find(entries, &mut pause).await?;
        let topics = topics::find(entries, &failures, settings, &mut pause).await?;
        let (past_topics, topics) =
            topics.into_iter().partition(|topic| topic.group.chats.is_empty());
        let mut languages = grouped(entries, |entry| Some(entry.digest.language.clone()));
        languages.retain(|(_, group)| !group.chats.is_empty());
        pause().await?;
        let mut report = Self {
            settings,
            totals: Totals::of(entries),
            topics,
            replies: failures.commonest(MOST_REPLIES, |_| true, entries, settings),
            reasons: grouped(entries, |entry| entry.digest.reason),
            reasons_at_any_turn: grouped(entries, |entry| entry.digest.reasons.clone()),
            languages,
            dates: calendar::by_date(entries),
            earlier_chats: entries.iter().filter(|entry| entry.is_earlier).count(),
            changes: Vec::new(),
            past_topics,
        };
        report.changes = changes::changes(&report);
        report.reasons.retain(|(_, group)| !group.chats.is_empty());
        report.reasons_at_any_turn.retain(|(_, group)| !group.chats.is_empty());
        Some(report)
    }
}

fn grouped<K: Ord, Keys: IntoIterator<Item = K>>(
    entries: &[Entry],
    keys: impl Fn(&Entry) -> Keys,
) -> Vec<(K, Group)> {
    let mut groups: BTreeMap<K, Group> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        for key in keys(entry) {
            groups.entry(key).or_default().add(index, entry);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, group)| Reverse(group.chats.len()));
    groups
}
