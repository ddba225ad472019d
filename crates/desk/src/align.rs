//! Where a window of messages lies among those already known.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::Message;

/// The known messages that `window` stands in for, or `None` if the two have nothing in common.
///
/// `last_start` is where the previous window began. It decides between equally good places, which
/// repeated text creates. `may_be_whole` is whether the window could be the whole transcript.
pub fn locate(
    known: &[Message],
    window: &[Message],
    last_start: usize,
    may_be_whole: bool,
) -> Option<Range<usize>> {
    if known.iter().chain(window).all(|message| message.id.is_some()) {
        return by_id(known, window, may_be_whole);
    }
    let seen = known.get(last_start..).unwrap_or_default();
    let same_start = !seen.is_empty() && seen.iter().zip(window).all(|(old, new)| old.is_same(new));
    let moved = if same_start { Some(0) } else { slide(seen, window) };
    let start = moved.map(|by| last_start + by).or_else(|| by_text(known, window, last_start))?;
    Some(start..known.len())
}

/// Whether numeric ids show that the whole window comes before everything known.
pub fn is_older(known: &[Message], window: &[Message]) -> bool {
    let number = |message: &Message| message.id.as_ref()?.parse::<u64>().ok();
    let first_known = known.first().and_then(number);
    window.iter().all(|message| number(message).is_some_and(|id| Some(id) < first_known))
}

/// How far a window of fixed size has moved on, if most of it overlaps the last one exactly.
///
/// Among repeats, a move back with a deletion would fit as well, and would lose a message.
fn slide(last: &[Message], window: &[Message]) -> Option<usize> {
    let overlaps = |&by: &usize| last[by..].iter().zip(window).all(|(old, new)| old.is_same(new));
    (1..=last.len() / 2).filter(|_| last.len() == window.len()).find(overlaps)
}

fn by_id(known: &[Message], window: &[Message], may_be_whole: bool) -> Option<Range<usize>> {
    let mut places = BTreeMap::new();
    for (place, message) in known.iter().enumerate() {
        places.insert(&message.id, place);
    }
    let shared = window.iter().filter_map(|message| places.get(&message.id).copied());
    let (first, last) = (shared.clone().min()?, shared.max()?);
    // Later messages were deleted only if the window had to include them: it is the whole
    // transcript, or it goes on to newer ones.
    let is_whole = may_be_whole && window.first()?.id == known.first()?.id;
    let goes_on = !places.contains_key(&window.last()?.id);
    Some(first..if is_whole || goes_on { known.len() } else { last + 1 })
}

/// The best overlap of the window's start with the known messages' end, allowing for edits.
fn by_text(known: &[Message], window: &[Message], last_start: usize) -> Option<usize> {
    const SAME: i32 = 3;
    const CHANGED: i32 = -1;

    // An alignment is its score, then its nearness to the last window, then its start in `known`.
    let begin = |start: usize| (0, Reverse(start.abs_diff(last_start)), start);
    let plus = |(score, nearness, start): (i32, _, _), points| (score + points, nearness, start);

    // `row[j]` aligns the known messages so far with the window's first `j`.
    let mut row = vec![begin(0); window.len() + 1];
    let mut best = begin(0);
    for (index, old) in known.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], begin(index + 1));
        for (j, new) in window.iter().enumerate() {
            let paired = plus(diagonal, if old.is_same(new) { SAME } else { CHANGED });
            diagonal = row[j + 1];
            row[j + 1] = paired.max(plus(row[j].max(diagonal), CHANGED));
        }
        // Cutting off the last messages counts as one change, however many they are.
        best = best.max(plus(row[window.len()], CHANGED));
    }
    let (score, _, start) = row.into_iter().fold(best, Ord::max);
    (score > 0).then_some(start)
}
