//! Where a window of messages lies among those already known.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::Message;

/// The known messages that `window` stands in for, or `None` if it cannot be placed among them.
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
    let likeliest = moved.map(|by| last_start + by).or_else(|| by_text(known, window, last_start));
    let is_safe = |&start: &usize| {
        let replaced = &known[start..];
        keeps_all(replaced, window) || is_revision(replaced, window, may_be_whole && start == 0)
    };
    let start = likeliest.filter(is_safe).or_else(|| exact_overlap(known, window))?;
    Some(start..known.len())
}

/// Whether the window has every one of the messages that it would replace, in their order.
fn keeps_all(replaced: &[Message], window: &[Message]) -> bool {
    let mut window = window.iter();
    replaced.iter().all(|old| window.any(|new| old.is_same(new)))
}

/// Whether the window is surely these messages again, some of them edited or deleted.
///
/// A bot says the same things over and over, so only the customer's words are evidence, and a
/// customer repeats "hi" and "ok" too. The more the window would take away, the more texts it must
/// have in common. It never deletes the customer's last message: a window that stops short of that
/// may as well be new messages that read like old ones.
fn is_revision(replaced: &[Message], window: &[Message], are_whole: bool) -> bool {
    const TEXTS_TO_EDIT: usize = 2;
    const TEXTS_TO_DELETE: usize = 3;

    let (old, new) = (customer_texts(replaced), customer_texts(window));
    let pairs = || replaced.iter().zip(window);
    let opens_alike = pairs().next().is_some_and(|(old, new)| old.is_same(new));
    if are_whole && opens_alike && !old.is_empty() && new.starts_with(&old) {
        return true;
    }
    let only_stops_short = pairs().all(|(old, new)| old.is_same(new));
    let in_place: BTreeSet<_> = old.iter().zip(&new).filter(|(old, new)| old == new).collect();
    let is_edit = new.len() >= old.len() && in_place.len() >= TEXTS_TO_EDIT;
    let in_common = BTreeSet::from_iter(&old).intersection(&BTreeSet::from_iter(&new)).count();
    let keeps_last = old.last().is_some_and(|last| new.contains(last));
    !only_stops_short && (is_edit || (keeps_last && in_common >= TEXTS_TO_DELETE))
}

/// What the customer wrote, in order.
pub fn customer_texts(messages: &[Message]) -> Vec<&str> {
    let customers = messages.iter().filter(|message| message.is_customers());
    customers.map(|message| message.turn.text.as_str()).collect()
}

/// Where the longest run of messages begins that ends the known ones and starts the window.
fn exact_overlap(known: &[Message], window: &[Message]) -> Option<usize> {
    let overlaps =
        |&start: &usize| known[start..].iter().zip(window).all(|(old, new)| old.is_same(new));
    (known.len().saturating_sub(window.len())..known.len()).find(overlaps)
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
