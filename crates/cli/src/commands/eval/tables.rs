//! Evaluations as text, at most about 100 columns wide.

use turnlight_metrics::{
    Causes, Column, Detection, DocumentEvaluation, DocumentFigures, Estimate, Evaluation, Findings,
    Reasons, Timing,
};
use unicode_segmentation::UnicodeSegmentation;

use crate::messages::count;
use crate::table::table;

const LONGEST_NAME: usize = 32;
const BRACKETS: &str = "Brackets hold 95% bootstrap intervals; - marks a figure that is undefined.";

type Row = Vec<String>;

pub fn chats(evaluation: &Evaluation) -> String {
    let Evaluation { live, timing, reasons, cause_auc, paper, .. } = evaluation;
    let mut sections = vec![format!(
        "{}: {} labelled to escalate, {} calm, {} unlabelled. Risk threshold {:.3}.\n{BRACKETS}\n",
        count(evaluation.chats, "chat"),
        live.confusion.positives(),
        live.confusion.negatives(),
        evaluation.unlabelled,
        evaluation.thresholds.risk,
    )];
    sections.extend((evaluation.unlabelled < evaluation.chats).then(|| detection(evaluation)));
    sections.extend((timing.chats > 0).then(|| timing_table(timing)));
    sections.extend(reasons.accuracy.value.map(|_| reasons_table(reasons)));
    sections.extend((cause_auc.last_turn.chats > 0).then(|| causes_table(cause_auc)));
    sections.extend(findings(paper));
    sections.join("\n")
}

fn detection(evaluation: &Evaluation) -> String {
    let rules = [&evaluation.live, &evaluation.chat_level, &evaluation.baselines.keywords];
    let rate =
        |name, pick: fn(&Detection) -> Estimate| row(name, rules.map(|rule| figure(pick(rule))));
    let errors = |rule: &Detection| {
        format!("{}, {}", rule.confusion.false_negatives, rule.confusion.false_positives)
    };
    table(&[
        row("Escalation", ["Live", "Whole chat only", "Baseline: keywords"]),
        rate("Precision", |rule| rule.precision),
        rate("Recall", |rule| rule.recall),
        rate("F1", |rule| rule.f1),
        rate("Accuracy", |rule| rule.accuracy),
        rate("False-alarm rate", |rule| rule.false_alarm_rate),
        row("Misses, false alarms", rules.map(errors)),
        rate("AUC", |rule| rule.auc),
        row("Baseline: turn count AUC", [figure(evaluation.baselines.turn_count_auc)]),
    ])
}

fn timing_table(timing: &Timing) -> String {
    table(&[
        row("Timing", [format!("{} caught", timing.chats)]),
        row(
            "Early, on time, late",
            [format!("{}, {}, {}", timing.early, timing.on_time, timing.late)],
        ),
        row("Mean turns late", [figure(timing.mean_offset)]),
        row("Mean turns off", [figure(timing.mean_distance)]),
    ])
}

fn reasons_table(reasons: &Reasons) -> String {
    table(&[
        row("Reason", [count(reasons.chats, "escalation")]),
        row("Right (a miss is wrong)", [figure(reasons.accuracy)]),
        row("Right when caught", [figure(reasons.accuracy_when_caught)]),
        row("Baseline: commonest", [figure(reasons.majority)]),
    ])
}

fn causes_table(causes: &Causes) -> String {
    let scopes = [&causes.last_turn, &causes.at_escalation, &causes.uniform];
    let mut rows = vec![
        row("Cause AUC", ["At the last turn", "At escalation", "Uniform at escalation"]),
        row("Chats", scopes.map(|scope| scope.chats)),
    ];
    rows.extend(
        Column::ALL.map(|column| row(column.name(), scopes.map(|scope| figure(scope.of(column))))),
    );
    table(&rows)
}

fn findings(paper: &Findings) -> Vec<String> {
    let mut tables = Vec::new();
    if let Some(own) = paper.uniform {
        let title = format!("Uniform, of {} escalated", paper.escalated);
        let mut rows = vec![row(&title, ["Attention alone", "With switch weights"])];
        let samples = paper.uniformity.iter().step_by(5).skip(1).map(|point| (point, ""));
        for (point, note) in [(&own, " (tau_a)")].into_iter().chain(samples) {
            let shares = [point.attention, point.with_switches].map(|share| format!("{share:.3}"));
            rows.push(row(&format!("alpha <= {:.2}{note}", point.threshold), shares));
        }
        tables.push(table(&rows));
    }
    if paper.chats > 0 {
        let title = format!("Switches in {}", count(paper.chats, "chat"));
        let mut rows = vec![row(&title, ["Turns", "At escalation"])];
        rows.extend(paper.switches.named().map(|(name, n)| row(name, [n.turns, n.at_escalation])));
        tables.push(table(&rows));
    }
    if !paper.false_alarm_words.is_empty() {
        let mut rows = vec![row("Words in false alarms", ["Chats", "Attention"])];
        rows.extend(paper.false_alarm_words.iter().map(|word| {
            row(&word.word, [word.chats.to_string(), format!("{:.2}", word.attention)])
        }));
        tables.push(table(&rows));
    }
    tables
}

pub fn documents(evaluation: &DocumentEvaluation) -> String {
    let overall = |name, of: &DocumentFigures| row(name, [of.accuracy, of.f1, of.auc].map(figure));
    let totals = table(&[
        row("All classes", ["Accuracy", "Macro F1", "Macro AUC"]),
        overall("Model", &evaluation.overall),
        overall("Baseline: majority class", &evaluation.majority),
    ]);
    let mut classes = vec![row("Class", ["Documents", "Precision", "Recall", "F1", "AUC"])];
    classes.extend(evaluation.classes.iter().map(|class| {
        let cells = [
            class.documents.to_string(),
            value(class.precision),
            value(class.recall),
            figure(class.f1),
            value(class.auc),
        ];
        row(&class.class, cells)
    }));
    let read = count(evaluation.documents, "document");
    format!(
        "{read}, {} unlabelled.\n{BRACKETS}\n\n{totals}\n{}",
        evaluation.unlabelled,
        table(&classes)
    )
}

fn value(estimate: Estimate) -> String {
    estimate.value.map_or("-".into(), |value| format!("{value:.3}"))
}

fn figure(estimate: Estimate) -> String {
    match estimate.interval {
        Some(range) => format!("{} [{:.3}, {:.3}]", value(estimate), range.low, range.high),
        None => value(estimate),
    }
}

/// A name may be a user's word or class, so it is kept short.
fn row<const N: usize>(name: &str, cells: [impl ToString; N]) -> Row {
    let name = match name.grapheme_indices(true).nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    };
    [name].into_iter().chain(cells.iter().map(ToString::to_string)).collect()
}
