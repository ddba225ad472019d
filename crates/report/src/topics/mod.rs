//! Topics, found from what customers asked for.

mod cluster;
mod communities;
mod divide;
mod name;
mod point;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use point::Request;
pub(crate) use point::words;

use crate::digest::opening;
use crate::quote::quote;
use crate::replies::Failures;
use crate::tally::Tally;
use crate::{Entry, Group, Pause, Reply, Settings};

/// A topic is named from this many of its most typical requests.
const NAMING_REQUESTS: usize = 40;
const TYPICAL_REQUESTS: usize = 3;
const TOPIC_REPLIES: usize = 2;
/// One chat is no topic, unless the file is so small that there would be little else.
const FEWEST_CHATS_FOR_OTHER: usize = 20;

/// Chats in which customers asked for the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    /// The words that set its requests apart.
    pub name: String,
    /// Its chats.
    pub group: Group,
    /// A few typical requests, the most typical first.
    pub requests: Vec<String>,
    /// The replies that failed in the most of its chats.
    pub replies: Vec<Reply>,
}

/// The topics of both periods together, worst first, and then the chats that fit none.
pub(crate) async fn find(
    entries: &[Entry<'_>],
    failures: &Failures,
    settings: Settings,
    pause: &mut impl Pause,
) -> Option<Vec<Topic>> {
    let wordings = by_wording(entries, settings.seed, pause).await?;
    let distinct: Vec<_> = wordings.iter().filter_map(|chats| request(chats, entries)).collect();
    let points = point::points(&distinct, pause).await?;
    let mut clusters = cluster::cluster(&points, pause).await?;
    if entries.len() >= FEWEST_CHATS_FOR_OTHER {
        clusters.retain(|cluster| cluster.len() > 1 || wordings[cluster[0]].len() > 1);
    }

    let mut place_of = vec![None; entries.len()];
    let mut members = vec![Vec::new(); clusters.len()];
    let mut requests = vec![Vec::new(); clusters.len()];
    for (place, cluster) in clusters.iter_mut().enumerate() {
        // A wording that many share, such as a button's, is typical wherever it lies.
        cluster.sort_by_key(|&wording| Reverse(wordings[wording].len().ilog(4)));
        members[place] = cluster.iter().flat_map(|&wording| &wordings[wording]).copied().collect();
        members[place].sort_unstable();
        members[place].iter().for_each(|&chat: &usize| place_of[chat] = Some(place));
        for &wording in cluster.iter().take(NAMING_REQUESTS) {
            let entry = entries[wordings[wording][0]];
            let quoted = entry.digest.request.map(|at| quote(entry.chat, at..at + 1, settings));
            requests[place].extend(quoted);
            pause().await?;
        }
    }

    let topic = |place: Option<usize>, name, members: Vec<usize>, requests| Topic {
        name,
        group: Group::of(members, entries),
        requests,
        replies: failures.commonest(
            TOPIC_REPLIES,
            |chat| place_of[chat] == place,
            entries,
            settings,
        ),
    };
    let names = name::names(&requests, pause).await?;
    let mut topics = Vec::new();
    for (place, (name, members)) in names.into_iter().zip(members).enumerate() {
        topics.push(topic(Some(place), name, members, typical(&requests[place])));
        pause().await?;
    }
    let usual_rate = Group::of(0..entries.len(), entries).failure_rate();
    topics.sort_by(|Topic { group: a, .. }, Topic { group: b, .. }| {
        (b.excess_over(usual_rate).total_cmp(&a.excess_over(usual_rate)))
            .then(b.failure_rate().total_cmp(&a.failure_rate()))
            .then(b.chats.len().cmp(&a.chats.len()))
    });
    let others: Vec<usize> = (0..entries.len()).filter(|&chat| place_of[chat].is_none()).collect();
    if !others.is_empty() {
        topics.push(topic(None, "Other chats".into(), others, Vec::new()));
    }
    Some(topics)
}

fn request_text<'a>(&Entry { chat, digest, .. }: &Entry<'a>) -> Option<&'a str> {
    Some(opening(&chat.turns[digest.request?].text))
}

/// The request that some chats share.
fn request<'a>(chats: &[usize], entries: &[Entry<'a>]) -> Option<Request<'a>> {
    let first = &entries[chats[0]];
    let flagged = chats.iter().filter(|&&chat| entries[chat].digest.flagged_at.is_some()).count();
    let tally = Tally { flagged, chats: chats.len() };
    Some(Request { text: request_text(first)?, digest: first.digest, tally })
}

/// The chats that have a request, grouped by its words and shuffled by the seed. The order of the
/// input does not matter, and a thousand copies of one request pull no harder than one.
async fn by_wording(
    entries: &[Entry<'_>],
    seed: u32,
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let mut wordings: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(text) = request_text(entry) else { continue };
        let mut hasher = FnvHasher::default();
        hasher.write(&seed.to_le_bytes());
        for word in words(text) {
            hasher.write(word.as_bytes());
            hasher.write_u8(b' ');
        }
        wordings.entry(hasher.finish()).or_default().push(index);
        pause().await?;
    }
    Some(wordings.into_values().collect())
}

/// The first few that differ once they are masked.
fn typical(requests: &[String]) -> Vec<String> {
    let is_new = |&(at, request): &(usize, &String)| !requests[..at].contains(request);
    let distinct = requests.iter().enumerate().filter(is_new);
    distinct.take(TYPICAL_REQUESTS).map(|(_, request)| request.clone()).collect()
}
