//! What the signals of single messages add up to.

use turnlight_chat::{Reason, Signal};

use crate::{FoundReason, Step};

/// A message has a signal from this probability up.
const PRESENT: f32 = 0.5;
/// Below this probability, a turn is not quoted as what the customer wants.
const MAY_STATE_NEED: f32 = 0.3;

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

/// Of the turns that state a need, the clearest. One that is a cause beats one that was answered.
pub fn need(steps: &[Step], causes: &[f32]) -> Option<usize> {
    let mut best = None;
    let mut best_score = 0.0;
    for (index, step) in steps.iter().enumerate() {
        let probability = step.probability_of(Signal::Need);
        // Asking for a person does not say what for, and a request is fullest the first time.
        let is_new =
            1.0 - step.probability_of(Signal::Human).max(step.probability_of(Signal::Repeat));
        let score = probability * is_new * (0.5 + causes.get(index).unwrap_or(&0.0));
        if probability >= MAY_STATE_NEED && score > best_score {
            (best, best_score) = (Some(index + 1), score);
        }
    }
    best
}
