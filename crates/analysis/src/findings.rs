//! What the signals of single messages add up to.

use turnlight_chat::{Reason, Signal};

use crate::{FoundReason, Step};

/// A message has a signal from this probability up.
const PRESENT: f32 = 0.5;
/// Below this probability, a turn is not quoted as what the customer wants.
const MAY_STATE_NEED: f32 = 0.3;
/// From this one up, even a protest is, or a turn at which the chat is already failing.
const CLEAR: f32 = 0.8;
const PROTESTS: [Signal; 5] =
    [Signal::Waiting, Signal::Human, Signal::Anger, Signal::Quit, Signal::Wrong];

/// The turns, from 1, that have a signal.
pub fn turns_with(signal: Signal, steps: &[Step]) -> impl Iterator<Item = usize> {
    let with_signal =
        (1..).zip(steps).filter(move |(_, step)| step.probability_of(signal) >= PRESENT);
    with_signal.map(|(turn, _)| turn)
}

/// The reason for the escalation at `steps[escalation]`, and every other that the signals show.
pub fn reasons(steps: &[Step], escalation: usize) -> Vec<FoundReason> {
    let first_turn = |reason: Reason| {
        if steps[escalation].reason == Some(reason) {
            return Some(escalation + 1);
        }
        let (signal, times) = reason.shown_by();
        turns_with(signal, steps).nth(times - 1)
    };
    let found = |reason| first_turn(reason).map(|turn| FoundReason { reason, turn });
    Reason::ALL.into_iter().filter_map(found).collect()
}

/// A tier for the verdict, plus the highest risk to order chats within it.
pub fn priority(risks: &[f64], escalates: bool, reasons: &[FoundReason]) -> f64 {
    let is_urgent = reasons.iter().any(|found| found.reason == Reason::Urgent);
    let tier = u8::from(escalates) + u8::from(is_urgent);
    // A risk can round to 1, which would reach the next tier.
    f64::from(tier) + risks.iter().copied().fold(0.0, f64::max).min(0.999_999)
}

/// Whether a turn objects, asks for a person or only waits, whatever else it does.
pub fn protests(step: &Step) -> bool {
    PROTESTS.iter().any(|&signal| step.probability_of(signal) >= PRESENT)
}

/// The turns, from 1, that may state a need. One that may only be a complaint must do so clearly.
pub fn requests(steps: &[Step]) -> Vec<usize> {
    let states_need = |step: &Step| {
        let is_alarm = step.probability_of(Signal::Urgent) >= PRESENT;
        let may_complain = protests(step) || (step.risk >= PRESENT && !is_alarm);
        step.probability_of(Signal::Need) >= if may_complain { CLEAR } else { MAY_STATE_NEED }
    };
    (1..).zip(steps).filter(|(_, step)| states_need(step)).map(|(turn, _)| turn).collect()
}

/// The earliest request that went unmet, or else the earliest.
pub fn need(steps: &[Step], causes: &[f32]) -> Option<usize> {
    let requests = requests(steps);
    let is_unmet = |index: &usize| {
        let turn = requests[*index];
        let next = requests.get(index + 1).map_or(steps.len(), |turn| turn - 1);
        let until_next = &steps[turn - 1..next];
        causes.get(turn - 1).is_some_and(|&cause| cause >= PRESENT)
            || turns_with(Signal::Fail, until_next).next().is_some()
            || until_next.iter().any(protests)
            || steps.get(next).is_some_and(|step| step.probability_of(Signal::Repeat) >= PRESENT)
    };
    requests.get((0..requests.len()).find(is_unmet).unwrap_or(0)).copied()
}
