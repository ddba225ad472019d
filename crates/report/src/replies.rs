//! The replies that failed, with near-duplicates as one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fnv::FnvHashMap;

use crate::digest::opening;
use crate::quote::quote;
use crate::{Entry, Group, Pause, Settings, topics};

/// Two replies are one if they share this much of all the words that either has.
const SHARED_WORDS: f64 = 0.6;
/// Only the commonest wordings take in others, which keeps the work linear.
const MOST_LEADERS: usize = 1_000;

/// A reply that failed, in all its wordings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// Its commonest wording.
    pub text: String,
    /// The chats in which it failed.
    pub group: Group,
}

/// One failure: the chat, and the messages of the reply.
type Failure = (usize, Range<usize>);

/// Every failure of the reported period, by kind of reply. A kind's commonest wording comes first.
pub(crate) struct Failures(Vec<Vec<Failure>>);

impl Failures {
    pub async fn find(entries: &[Entry<'_>], pause: &mut impl Pause) -> Option<Self> {
        let mut by_words: BTreeMap<BTreeSet<String>, Vec<Failure>> = BTreeMap::new();
        // Where the customer left content, the model has more likely misjudged the reply.
        let went_badly =
            |Entry { digest, .. }: &Entry| digest.flagged_at.or(digest.handed_over_at).is_some();
        for (index, entry) in entries.iter().enumerate() {
            if entry.is_earlier || !went_badly(entry) {
                continue;
            }
            for reply in &entry.digest.failed_replies {
                by_words.entry(words(entry, reply)).or_default().push((index, reply.clone()));
                pause().await?;
            }
        }
        let mut wordings: Vec<_> = by_words.into_iter().collect();
        wordings.sort_by_key(|(_, failures)| Reverse(failures.len()));

        let mut kinds: Vec<Vec<Failure>> = Vec::new();
        let mut leaders = Leaders::default();
        for (words, failures) in wordings {
            if let Some(kind) = leaders.closest(&words) {
                kinds[kind].extend(failures);
            } else {
                kinds.push(failures);
                leaders.add(words);
            }
            pause().await?;
        }
        Some(Self(kinds))
    }

    /// The `most` replies that failed in the most chats, among the chats that are wanted.
    pub fn commonest(
        &self,
        most: usize,
        is_wanted: impl Fn(usize) -> bool,
        entries: &[Entry],
        settings: Settings,
    ) -> Vec<Reply> {
        let mut found = Vec::new();
        for failures in &self.0 {
            let wanted = failures.iter().filter(|(chat, _)| is_wanted(*chat));
            if let Some(example) = wanted.clone().next() {
                found.push((example, wanted.map(|(chat, _)| *chat).collect::<BTreeSet<_>>()));
            }
        }
        found.sort_by_key(|(_, chats)| Reverse(chats.len()));
        found.truncate(most);
        let reply = |((chat, messages), chats): (&Failure, _)| Reply {
            text: quote(entries[*chat].chat, messages.clone(), settings),
            group: Group::of(chats, entries),
        };
        found.into_iter().map(reply).collect()
    }
}

/// A reply's words, without the numbers that a template fills in.
fn words(entry: &Entry, reply: &Range<usize>) -> BTreeSet<String> {
    let messages = entry.chat.turns[reply.clone()].iter();
    messages.flat_map(|message| topics::words(opening(&message.text))).collect()
}

/// The first wording of each kind, indexed by word.
#[derive(Default)]
struct Leaders {
    sizes: Vec<usize>,
    with_word: FnvHashMap<String, Vec<usize>>,
}

impl Leaders {
    fn add(&mut self, words: BTreeSet<String>) {
        let leader = self.sizes.len();
        if leader < MOST_LEADERS {
            self.sizes.push(words.len());
            words.into_iter().for_each(|word| self.with_word.entry(word).or_default().push(leader));
        }
    }

    fn closest(&self, words: &BTreeSet<String>) -> Option<usize> {
        let mut shared = vec![0; self.sizes.len()];
        for &leader in words.iter().filter_map(|word| self.with_word.get(word)).flatten() {
            shared[leader] += 1;
        }
        let overlap = |leader: usize| {
            shared[leader] as f64 / (self.sizes[leader] + words.len() - shared[leader]) as f64
        };
        let close = (0..shared.len()).filter(|&leader| overlap(leader) >= SHARED_WORDS);
        close.max_by(|&a, &b| overlap(a).total_cmp(&overlap(b)))
    }
}
