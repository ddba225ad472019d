//! What signals add up to.

use turnlight_analysis::{Analysis, Evidence, Step, Thresholds, Trace};
use turnlight_chat::{Reason, Signal};

/// Each turn is its risk, its signals and whether it is a cause. The reason is always `Stuck`.
fn analysis(turns: &[(f32, &[Signal], bool)]) -> Analysis {
    let mut trace = Trace::default();
    for (count, &(risk, signals, _)) in (1..).zip(turns) {
        let evidence = signals
            .iter()
            .map(|&signal| Evidence { signal, probability: 0.9, sentence: 0..0 })
            .collect();
        let cause = turns[..count].iter().map(|&(_, _, is_cause)| f32::from(is_cause)).collect();
        trace
            .push(Step { risk, evidence, cause, reason: Some(Reason::Stuck), ..Step::default() })
            .unwrap();
    }
    trace.analysis(&Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER })
}

#[test]
fn reasons_come_gravest_first_each_at_the_turn_that_made_it_one() {
    use Signal::{Fail, Need, Urgent, Wrong};
    let found = analysis(&[
        (0.0, &[Need], false),
        (0.1, &[Need, Fail], true),
        (0.9, &[Wrong, Fail], true),
        (0.9, &[Wrong, Urgent], true),
    ]);
    let reasons = Vec::from_iter(found.reasons.iter().map(|found| (found.reason, found.turn)));
    assert_eq!(reasons, [(Reason::Urgent, 4), (Reason::Wrong, 4), (Reason::Stuck, 3)]);
    assert_eq!(
        (found.reason, found.need, found.failed_replies),
        (Some(Reason::Stuck), Some(2), vec![2, 3])
    );
}

#[test]
fn a_calm_chat_has_no_reasons_and_no_tier_reaches_the_next() {
    let calm = analysis(&[(0.49, &[Signal::Anger], false)]);
    assert_eq!((calm.reasons.len(), calm.need), (0, None));
    let [escalated, urgent] = [(1.0, Signal::Human), (0.5, Signal::Urgent)]
        .map(|(risk, signal)| analysis(&[(risk, &[signal], true)]));
    assert!(
        calm.priority < 1.0 && (1.0..2.0).contains(&escalated.priority) && urgent.priority >= 2.0
    );
}

#[test]
fn a_turn_that_fails_the_chat_is_no_need_unless_it_clearly_states_one() {
    let mut trace = Trace::default();
    for (risk, probability, cause) in [(0.0, 0.8, vec![0.0]), (0.8, 0.6, vec![0.3, 0.9])] {
        let evidence = vec![Evidence { signal: Signal::Need, probability, sentence: 0..0 }];
        trace.push(Step { risk, evidence, cause, ..Step::default() }).unwrap();
    }
    let thresholds = Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER };
    assert_eq!(trace.analysis(&thresholds).need, Some(1));
}

#[test]
fn a_request_that_is_repeated_went_unmet_the_first_time() {
    use Signal::{Need, Repeat};
    assert_eq!(analysis(&[(0.0, &[Need], false), (0.9, &[Need, Repeat], true)]).need, Some(1));
}
