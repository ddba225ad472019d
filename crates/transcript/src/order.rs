//! Puts each conversation's entries in the order in which they were said.

use turnlight_chat::Role;

use crate::draft::{Draft, Listing};
use crate::entry::Entry;
use crate::speaker::usual_role;
use crate::time::{DAY, Scale, Time};

/// Settles the times of conversations that come from one source, and sorts by them.
pub(crate) fn settle(drafts: &mut [Draft]) {
    settle_dates(drafts);
    drafts.iter_mut().for_each(pass_midnight);
    let log_is_newest_first = match drafts.iter().map(|draft| leaning(draft.entries.iter())).sum() {
        0 => is_upside_down(drafts),
        leaning => leaning < 0_i64,
    };
    for draft in drafts.iter_mut().filter(|draft| draft.listing != Listing::AsSaid) {
        let is_timed = draft.entries.iter().any(|entry| entry.time.is_some());
        // A chat whose times are all the same runs the way the rest of its log does.
        let is_newest_first = match leaning(draft.entries.iter()) {
            0 => draft.listing == Listing::NewestFirst || (is_timed && log_is_newest_first),
            own => own < 0,
        };
        if is_newest_first {
            draft.entries.chunk_by_mut(|_, next| next.is_sequel).for_each(<[_]>::reverse);
            draft.entries.reverse();
        }
        sort(&mut draft.entries);
    }
}

/// Sorts by time, stably. An entry without a time follows the one before it.
pub(crate) fn sort(entries: &mut Vec<Entry>) {
    let mut previous = f64::NEG_INFINITY;
    let mut keys = Vec::with_capacity(entries.len());
    for entry in entries.iter() {
        previous = entry.time.map_or(previous, Time::value);
        keys.push(previous);
    }
    if !keys.is_sorted() {
        let mut keyed: Vec<_> = keys.into_iter().zip(entries.drain(..)).collect();
        keyed.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        entries.extend(keyed.into_iter().map(|(_, entry)| entry));
    }
}

/// How many more of the steps from one time to the next go forward than back.
fn leaning<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> i64 {
    let times = entries.filter_map(|entry| entry.time).map(Time::value);
    let steps = times.clone().zip(times.skip(1));
    steps.map(|(time, next)| next.total_cmp(&time) as i64).sum()
}

/// Whether a log runs newest first, though no chat in it outlasts a tick of its clock. Its chats
/// then come newest first, as they may in any log, but they also end on a question and open on
/// an answer.
fn is_upside_down(drafts: &[Draft]) -> bool {
    let is_reversed = |draft: &&Draft| {
        let mut sides =
            draft.messages().map(|(speaker, _)| usual_role(&speaker.word) == Some(Role::Customer));
        sides.next() == Some(false) && sides.last() == Some(true)
    };
    leaning(drafts.iter().filter_map(|draft| draft.entries.first())) < 0
        && drafts.iter().filter(is_reversed).count() * 2 > drafts.len()
}

fn times(draft: &Draft) -> impl Iterator<Item = Time> + Clone {
    draft.entries.iter().filter_map(|entry| entry.time).chain(draft.started)
}

fn span(values: impl Iterator<Item = f64> + Clone) -> f64 {
    (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)).max(0.0)
}

/// 01/02/2025 has two readings. The right one is the one that every date in the log allows, or
/// else the one that keeps its chats shortest, or else the log itself.
fn settle_dates(drafts: &mut [Draft]) {
    if drafts.iter().flat_map(times).all(Time::is_settled) {
        return;
    }
    let cost = |read: fn(Time) -> f64| {
        let log = drafts.iter().flat_map(times).map(read);
        let chats: f64 = drafts.iter().map(|draft| span(times(draft).map(read))).sum();
        (log.clone().filter(|time| time.is_nan()).count(), chats, span(log))
    };
    let (day_first, month_first) = (cost(|time| time.day_first), cost(|time| time.month_first));
    let is_day_first = (day_first != month_first).then_some(day_first < month_first);
    for draft in drafts {
        let of_entries = draft.entries.iter_mut().filter_map(|entry| entry.time.as_mut());
        of_entries.chain(&mut draft.started).for_each(|time| time.settle(is_day_first));
    }
}

/// Clock times without a date start again at midnight.
fn pass_midnight(draft: &mut Draft) {
    let clocks: Vec<_> =
        times(draft).filter(|time| time.scale == Scale::Clock).map(Time::value).collect();
    if clocks.iter().any(|&clock| clock >= DAY) {
        // 59:50 is minutes and seconds, which do not show the order once the hour turns.
        draft.listing = Listing::AsSaid;
    } else if span(clocks.into_iter()) > DAY / 2.0 {
        for time in draft.entries.iter_mut().filter_map(|entry| entry.time.as_mut()) {
            if time.scale == Scale::Clock && time.value() < DAY / 2.0 {
                *time = Time::new(time.value() + DAY, Scale::Clock);
            }
        }
    }
}
