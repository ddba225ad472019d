use std::fmt::Write;

use anyhow::Result;
use turnlight_chat::{Chat, Reason};
use turnlight_metrics::{Column, Estimate, Evaluation, Intervals};
use turnlight_model::Model;

use super::Traced;
use crate::sources::{Part, Sources};

/// The paper's claim is tested on at least this many escalations whose attention is uniform.
const FEWEST_UNIFORM: usize = 100;
const INTERVALS: Intervals = Intervals::Bootstrap { seed: 0 };

/// The figures on one part of every set.
pub fn tables(model: &Model, sources: &Sources, part: Part) -> Result<String> {
    let thresholds = model.info().thresholds;
    let mut rows: Vec<(String, Evaluation)> = Vec::new();
    for (name, chats) in slices(sources, part) {
        rows.push((name, Traced::new(model, chats.into_iter())?.evaluate(&thresholds, INTERVALS)?));
    }
    let mut out = format!("The risk threshold is {:.3}.\n\n", thresholds.risk);
    escalation(&rows, &mut out)?;
    causes(&rows, &mut out)?;
    reasons(model, sources, part, &mut out)?;
    uniform(model, sources, part, &mut out)?;
    Ok(out)
}

/// Each set, and apart its English and other chats where it has both.
fn slices(sources: &Sources, part: Part) -> Vec<(String, Vec<&Chat>)> {
    let mut slices = Vec::new();
    for name in sources.names() {
        let all: Vec<&Chat> = sources.chats(name, part).collect();
        let (english, others): (Vec<&Chat>, Vec<&Chat>) =
            all.iter().partition(|chat| chat.lang.as_deref().is_none_or(|lang| lang == "en"));
        slices.push((name.to_owned(), all));
        if !english.is_empty() && !others.is_empty() {
            slices.extend([
                (format!("{name}, English"), english),
                (format!("{name}, others"), others),
            ]);
        }
    }
    slices.retain(|(_, chats)| !chats.is_empty());
    slices
}

fn value(estimate: Estimate) -> String {
    estimate.value.map_or_else(String::new, |value| format!("{value:.2}"))
}

fn with_interval(estimate: Estimate) -> String {
    match estimate.interval {
        Some(interval) => {
            format!("{} [{:.2}, {:.2}]", value(estimate), interval.low, interval.high)
        }
        None => value(estimate),
    }
}

fn escalation(rows: &[(String, Evaluation)], out: &mut String) -> Result<()> {
    writeln!(
        out,
        "| Set | Chats (escalating) | AUC | F1 | Recall | False alarms | Keywords' F1 | Turn count's AUC |"
    )?;
    writeln!(out, "|---|--:|--:|--:|--:|--:|--:|--:|")?;
    for (name, Evaluation { chats, live, baselines, .. }) in rows {
        let escalating = live.confusion.true_positives + live.confusion.false_negatives;
        let false_alarms = 100.0 * live.false_alarm_rate.value.unwrap_or_default();
        let [auc, f1] = [live.auc, live.f1].map(with_interval);
        let [recall, keywords, turns] =
            [live.recall, baselines.keywords.f1, baselines.turn_count_auc].map(value);
        writeln!(
            out,
            "| {name} | {chats} ({escalating}) | {auc} | {f1} | {recall} | {false_alarms:.1}% | {keywords} | {turns} |"
        )?;
    }
    Ok(writeln!(out)?)
}

fn causes(rows: &[(String, Evaluation)], out: &mut String) -> Result<()> {
    writeln!(out, "| Cause AUC | Chats | {} |", Column::ALL.map(Column::name).join(" | "))?;
    writeln!(out, "|---|{}", "--:|".repeat(1 + Column::ALL.len()))?;
    for (name, evaluation) in rows.iter().filter(|(name, _)| !name.contains(',')) {
        let scope = &evaluation.cause_auc.last_turn;
        if scope.chats > 0 {
            let cell = |column| {
                if column == Column::Cause {
                    with_interval(scope.of(column))
                } else {
                    value(scope.of(column))
                }
            };
            writeln!(out, "| {name} | {} | {} |", scope.chats, Column::ALL.map(cell).join(" | "))?;
        }
    }
    Ok(writeln!(out)?)
}

/// Over the written chats that have replies.
fn reasons(model: &Model, sources: &Sources, part: Part, out: &mut String) -> Result<()> {
    writeln!(out, "| Reason | Chats | Caught | Caught, with that reason |\n|---|--:|--:|--:|")?;
    for reason in Reason::ALL {
        let chats = ["counters", "kiosks", "traps", "trips", "misleading"]
            .into_iter()
            .flat_map(|set| sources.chats(set, part));
        let traced = Traced::new(model, chats.filter(|chat| chat.reason == Some(reason)))?;
        let Evaluation { chats, live, reasons, .. } =
            traced.evaluate(&model.info().thresholds, Intervals::Skip)?;
        let name = format!("{reason:?}").to_lowercase();
        writeln!(
            out,
            "| `{name}` | {chats} | {} | {} |",
            value(live.recall),
            value(reasons.accuracy)
        )?;
    }
    Ok(writeln!(out)?)
}

/// Raises `tau_a` until enough escalations with known causes count as uniform, and compares the paper's columns there.
fn uniform(model: &Model, sources: &Sources, part: Part, out: &mut String) -> Result<()> {
    let chats = sources
        .names()
        .flat_map(|set| sources.chats(set, part))
        .filter(|chat| chat.causes.is_some());
    let traced = Traced::new(model, chats)?;
    writeln!(
        out,
        "| `tau_a` | Uniform escalations | Attention | Switch weights | Cause | Latest turn |\n|--:|--:|--:|--:|--:|--:|"
    )?;
    let mut thresholds = model.info().thresholds;
    for tau_a in [0.18, 0.5, 0.75, 1.0, 1.5, 2.0] {
        thresholds.switches.tau_a = tau_a;
        let scope = traced.evaluate(&thresholds, INTERVALS)?.cause_auc.uniform;
        let cells = [Column::Attention, Column::Switch, Column::Cause, Column::LatestTurn]
            .map(|column| with_interval(scope.of(column)));
        writeln!(out, "| {tau_a} | {} | {} |", scope.chats, cells.join(" | "))?;
        if scope.chats >= FEWEST_UNIFORM {
            break;
        }
    }
    Ok(())
}
