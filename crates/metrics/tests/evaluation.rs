//! Whole evaluations of small made-up traces, whose figures can be worked out by hand.

use std::collections::BTreeSet;
use std::convert::Infallible;

use turnlight_analysis::{Reading, Step, Thresholds, Trace, Word};
use turnlight_chat::{Chat, Exchange, Reason, Role, Turn};
use turnlight_metrics::{
    CauseAucs, Classified, Column, DocumentEvaluation, Evaluation, Intervals, Summary,
};

const THRESHOLDS: Thresholds =
    Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER };
const SEEDED: Intervals = Intervals::Bootstrap { seed: 1 };

fn chat(texts: &[&str], escalate: Option<bool>) -> Chat {
    let turns = texts.iter().map(|&text| Turn::new(Role::Customer, text)).collect();
    Chat { turns, escalate, ..Chat::default() }
}

fn trace(steps: impl IntoIterator<Item = Step>) -> Trace {
    let mut trace = Trace::default();
    steps.into_iter().for_each(|step| trace.push(step).unwrap());
    trace
}

fn step(risk: f32, logits: &[f32]) -> Step {
    Step { risk, logits: logits.to_vec(), reason: Some(Reason::Anger), ..Step::default() }
}

/// A chat with these risks, from a model without attention.
fn risky(risks: &[f32], escalate: Option<bool>) -> (Chat, Trace) {
    let texts = &["a", "b", "c", "d"][..risks.len()];
    (chat(texts, escalate), trace(risks.iter().map(|&risk| step(risk, &[]))))
}

/// A model whose risk is 0.3 for each "bad".
fn count_bad(turns: &[Exchange], left_out: &BTreeSet<usize>) -> Result<Vec<f32>, Infallible> {
    let bad = |gap| (0..turns.len()).filter(|&at| at != gap && turns[at].text == "bad").count();
    Ok(left_out.iter().map(|&gap| 0.3 * bad(gap) as f32).collect())
}

fn evaluate(chats: &[(Chat, Trace)]) -> Evaluation {
    let (mut summaries, mut causes) = (Vec::new(), Vec::new());
    for (chat, trace) in chats {
        summaries.push(Summary::new(chat, trace, &THRESHOLDS));
        causes.extend(CauseAucs::new(chat, trace, &THRESHOLDS, count_bad).unwrap());
    }
    Evaluation::new(&summaries, &causes, &THRESHOLDS, SEEDED)
}

#[test]
fn live_scoring_takes_any_prefix_and_leaves_unlabelled_chats_out() {
    let result = evaluate(&[
        risky(&[0.1, 0.9, 0.2], Some(true)),
        risky(&[0.3, 0.4], Some(true)),
        risky(&[0.5, 0.1], Some(false)),
        risky(&[0.0], Some(false)),
        risky(&[0.9], None),
    ]);
    assert_eq!((result.chats, result.unlabelled), (5, 1));
    assert_eq!((result.headline.f1, result.headline.auc), (Some(0.5), Some(0.75)));
    assert_eq!(result.live.false_alarm_rate.value, Some(0.5));
    assert_eq!((result.chat_level.f1.value, result.chat_level.auc.value), (Some(0.0), Some(1.0)));
    assert_eq!(result.baselines.turn_count_auc.value, Some(0.875));
}

#[test]
fn a_miss_is_a_wrong_reason_and_has_no_timing() {
    let labelled = |risks: &[f32], turn, reason| {
        let (chat, trace) = risky(risks, None);
        (
            Chat { escalate: Some(true), escalate_at: Some(turn), reason: Some(reason), ..chat },
            trace,
        )
    };
    let Evaluation { timing, reasons, .. } = evaluate(&[
        labelled(&[0.9, 0.9, 0.9], 3, Reason::Anger),
        labelled(&[0.1, 0.9], 1, Reason::Human),
        labelled(&[0.1, 0.1], 2, Reason::Anger),
        labelled(&[0.1, 0.1], 2, Reason::Anger),
    ]);
    assert_eq!((timing.early, timing.on_time, timing.late), (1, 0, 1));
    assert_eq!((timing.mean_offset.value, timing.mean_distance.value), (Some(-0.5), Some(1.5)));
    let shares = [reasons.accuracy, reasons.accuracy_when_caught, reasons.majority];
    assert_eq!(shares.map(|share| share.value), [0.25, 0.5, 0.75].map(Some));
}

#[test]
fn causes_are_ranked_at_the_last_turn_and_at_the_escalation_turn() {
    let texts = ["bad", "hello there", "bad", "ok"];
    let last = Step { cause: vec![0.9, 0.1, 0.8, 0.85], ..step(0.6, &[0.0, 3.0, 0.0, 0.0]) };
    let steps = [step(0.3, &[1.0]), step(0.3, &[0.0, 0.0]), step(0.6, &[0.0; 3]), last];
    let marked = Chat { causes: Some(vec![1, 3]), ..chat(&texts, Some(true)) };
    let (all_causes, its_trace) = risky(&[0.1, 0.9], Some(true));
    let all_causes = Chat { causes: Some(vec![1, 2]), ..all_causes };
    let causes = evaluate(&[(marked, trace(steps)), (all_causes, its_trace)]).cause_auc;

    assert_eq!([causes.last_turn.chats, causes.at_escalation.chats, causes.uniform.chats], [1; 3]);
    let at_last = Column::ALL.map(|column| causes.last_turn.of(column).value);
    assert_eq!(at_last, [0.75, 0.25, 0.375, 0.25, 1.0, 0.25, 0.5].map(Some));
    let uniform = Column::ALL.map(|column| causes.uniform.of(column).value);
    assert_eq!(uniform[0], None);
    assert_eq!(uniform[1..], [0.5, 0.75, 0.75, 1.0, 0.5, 0.0].map(Some));
}

#[test]
fn only_chats_with_causes_are_scored_again() {
    let (chat, trace) = risky(&[0.1, 0.9], Some(true));
    assert_eq!(CauseAucs::new(&chat, &trace, &THRESHOLDS, |_, _| Err("scored again")), Ok(None));
}

#[test]
fn the_papers_analyses_stop_at_the_escalation_turn_and_skip_single_turns() {
    let unlabelled =
        |steps: Vec<Step>| (chat(&["a", "b", "c", "d"][..steps.len()], None), trace(steps));
    let paper = evaluate(&[
        // Distinct at turn 2 and uniform again at turn 3, where it escalates.
        unlabelled(vec![
            step(0.1, &[0.0]),
            step(0.1, &[0.0, 3.0]),
            step(0.9, &[0.0; 3]),
            step(0.9, &[9.0, 0.0, 0.0, 0.0]),
        ]),
        // No switch fires, so its switch weights are uniform too.
        unlabelled(vec![step(0.1, &[0.0]), step(0.9, &[0.0, 0.0])]),
        unlabelled(vec![step(0.1, &[0.0]), step(0.1, &[4.0, 0.0])]),
        unlabelled(vec![step(0.9, &[0.0]), step(0.9, &[4.0, 0.0])]),
    ])
    .paper;
    assert_eq!((paper.chats, paper.escalated), (3, 2));
    let counts = paper.switches.named().map(|(_, count)| (count.turns, count.at_escalation));
    assert_eq!(counts, [(2, 1), (2, 1), (2, 0), (1, 1)]);
    let uniform = paper.uniform.unwrap();
    assert_eq!((uniform.attention, uniform.with_switches), (1.0, 0.5));
    assert_eq!(paper.uniformity[9], uniform);
}

#[test]
fn words_come_from_false_alarms_only() {
    let attending = |text: &str, escalate| {
        let words = [(0..4, 0.5), (5..11, 0.125), (11..12, 0.375)];
        let words = words.map(|(bytes, weight)| Word { bytes, weight }).to_vec();
        let reading = Reading { words, ..Reading::default() };
        (chat(&[text], Some(escalate)), trace([Step { reading, ..step(0.9, &[0.0]) }]))
    };
    let chats = [
        attending("Live animal?", false),
        attending("live scores!", false),
        attending("live person!", true),
    ];
    let words = evaluate(&chats).paper.false_alarm_words;
    let words: Vec<_> =
        words.iter().map(|word| (&*word.word, word.chats, word.attention)).collect();
    assert_eq!(words, [("live", 2, 1.0), ("animal", 1, 0.125), ("scores", 1, 0.125)]);
}

#[test]
fn figures_without_data_are_null() {
    for chats in [vec![], vec![risky(&[], None)]] {
        let json = serde_json::to_value(evaluate(&chats)).unwrap();
        for pointer in
            ["/accuracy", "/f1", "/auc", "/live/f1/interval", "/cause_auc/uniform/paper_rule/value"]
        {
            assert_eq!(json.pointer(pointer), Some(&serde_json::Value::Null), "{pointer}");
        }
    }
}

#[test]
fn intervals_equal_those_of_resampling_the_chats_themselves() {
    let scored: Vec<_> = (0..60_u8).map(|n| (f32::from(n * 3 % 17) / 17.0, n % 3 == 0)).collect();
    let chats: Vec<_> = scored.iter().map(|&(risk, label)| risky(&[risk], Some(label))).collect();
    let slowly = turnlight_metrics::bootstrap(&scored, 1, |drawn| {
        turnlight_metrics::auc(
            &drawn.iter().map(|item| (item.0.into(), item.1)).collect::<Vec<_>>(),
        )
    });
    assert!(slowly.is_some_and(|interval| interval.low < interval.high));
    assert_eq!(evaluate(&chats).live.auc.interval, slowly);
}

#[test]
fn documents_are_averaged_over_the_classes_that_occur() {
    let document = |label, first: f64| Classified {
        label,
        class: usize::from(first < 0.5),
        probabilities: vec![first, 1.0 - first, 0.0],
    };
    let documents = [(Some(1), 0.1), (Some(1), 0.2), (Some(1), 0.8), (Some(0), 0.7), (None, 0.9)];
    let documents = documents.map(|(label, first)| document(label, first));
    let result = DocumentEvaluation::new(&documents, &["a", "b", "c"].map(String::from), SEEDED);
    assert_eq!((result.documents, result.unlabelled), (5, 1));
    assert_eq!(result.headline.accuracy, Some(0.75));
    assert_eq!(result.headline.f1, Some((2.0 / 3.0 + 0.8) / 2.0));
    assert_eq!(result.headline.auc, Some(2.0 / 3.0));
    assert_eq!(result.majority_class.as_deref(), Some("b"));
    assert_eq!(
        (result.majority.accuracy.value, result.majority.f1.value),
        (Some(0.75), Some(3.0 / 7.0))
    );
    assert_eq!((result.classes[0].precision.value, result.classes[2].f1.value), (Some(0.5), None));
}

#[test]
fn a_long_chat_leaves_out_its_causes_and_an_even_spread_of_the_rest() {
    let mut texts = ["ok"; 122];
    texts[..2].fill("bad");
    let chat = Chat { causes: Some(vec![1, 2]), ..chat(&texts, Some(true)) };
    let calm = trace(texts.map(|_| step(0.1, &[])));
    let rescore = |turns: &[Exchange], left_out: &BTreeSet<usize>| {
        assert_eq!(*left_out, [0, 1].into_iter().chain((7..122).step_by(10)).collect());
        count_bad(turns, left_out)
    };
    let causes = Vec::from_iter(CauseAucs::new(&chat, &calm, &THRESHOLDS, rescore).unwrap());
    let aucs = Evaluation::new(&[], &causes, &THRESHOLDS, SEEDED).cause_auc;
    assert_eq!(aucs.last_turn.of(Column::LeaveOneOut).value, Some(1.0));
}
