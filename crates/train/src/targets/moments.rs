//! What a chat's labels ask at each of its moments: the risk, the reason and the causes.

use turnlight_chat::Signal;
use turnlight_model::{Config, SIGNALS_IN_CONTEXT, highest};
use turnlight_switches::softmax;

use crate::example::Example;
use crate::loss::{Ask, Head, Loss, Values};

const REASON_WEIGHT: f32 = 0.5;
const CAUSE_WEIGHT: f32 = 2.0;
const ATTENTION_WEIGHT: f32 = 0.2;
const SIGNAL_WEIGHT: f32 = 0.3;
/// The attention that a turn should get, for each share that a cause gets.
const BYSTANDER_SHARE: f32 = 0.05;
/// Signals that are no reason to escalate, once. Each adds this much to a calm chat's risk, so that
/// a queue puts an uneasy chat above a smooth one.
const UNEASY: [Signal; 4] = [Signal::Venting, Signal::Wrong, Signal::Repeat, Signal::Fail];
const RISK_PER_UNEASE: f32 = 0.08;
const MOST_UNEASE: usize = 3;

pub fn ask(examples: &[Example], values: &Values, config: &Config, loss: &mut Loss) {
    let (mut first_row, mut first_turn) = (0, 0);
    for example in examples {
        let cells: Vec<usize> =
            (first_row..).take(example.moments.len()).map(|row| row * config.outputs()).collect();
        let risks: Vec<f32> = cells.iter().map(|&cell| values[Head::Scores][cell]).collect();
        for (&cell, (target, weight)) in cells.iter().zip(risk_targets(example, &risks)) {
            loss.add(Head::Scores, cell, weight, Ask::Probability(target));
        }
        ask_about_reason(example, &risks, &cells, config, loss);
        if config.two_sided {
            ask_about_signals(example, &cells, config, loss);
        }
        for (turns, weight) in example.moment_lengths().zip(cause_weights(example)) {
            if let (Some(causes), true) = (&example.causes, config.cause_head) {
                ask_about_causes(causes, first_turn, turns, weight, loss);
            }
            first_turn += turns;
        }
        first_row += cells.len();
    }
}

/// The risk that each moment should have, and how much that counts.
fn risk_targets(example: &Example, logits: &[f32]) -> Vec<(f32, f32)> {
    let (calm_moments, gravity) = match (example.class, example.escalation) {
        // Firing early is a smaller fault than firing on a calm chat.
        (_, Some(moment)) => (moment, 0.25),
        (Some(0), None) => (logits.len(), 0.5),
        (Some(_), None) => return escalates_somewhere(logits),
        (None, None) => return Vec::new(),
    };
    let mut targets = Vec::with_capacity(logits.len());
    // A chat escalates if any moment does, so the riskiest that should not weighs as much as all of them.
    let riskiest = highest(&logits[..calm_moments]);
    for moment in 0..calm_moments {
        let weight = f32::from(moment == riskiest) + 1.0 / calm_moments as f32;
        targets.push((calm_risk(example, moment), gravity * weight));
    }
    // Likewise the moment of escalation weighs as much as all from there on.
    let rest = logits.len() - calm_moments;
    for after in 0..rest {
        targets.push((1.0, 0.5 * (f32::from(after == 0) + 1.0 / rest as f32)));
    }
    targets
}

/// Half the weight follows a smooth maximum, since a hard one can settle on a moment that holds no
/// evidence. Half goes to the whole chat, which ends where it was handed over.
fn escalates_somewhere(logits: &[f32]) -> Vec<(f32, f32)> {
    let mut targets: Vec<_> =
        softmax(logits).into_iter().map(|share| (1.0, 0.5 * share as f32)).collect();
    targets[logits.len() - 1].1 += 0.5;
    targets
}

fn calm_risk(example: &Example, moment: usize) -> f32 {
    let mut unease = 0;
    for notes in example.notes.iter().take(example.moments[moment] + 1) {
        unease += UNEASY.iter().filter(|&&signal| notes.has(signal) == Some(true)).count();
    }
    RISK_PER_UNEASE * unease.min(MOST_UNEASE) as f32
}

fn ask_about_reason(
    example: &Example,
    risks: &[f32],
    cells: &[usize],
    config: &Config,
    loss: &mut Loss,
) {
    let Some(reason) = example.reason.filter(|reason| config.reasons.contains(reason)) else {
        return;
    };
    let shares: Vec<f32> = config.reasons.iter().map(|&other| f32::from(other == reason)).collect();
    // A model that fires a little early or late should still give this reason.
    let at = example.escalation.unwrap_or_else(|| highest(risks));
    for (moment, cell) in cells.iter().enumerate().take(at + 2) {
        let nearness = 0.3_f32.powi(moment.abs_diff(at) as i32);
        loss.add(Head::Scores, cell + 1, REASON_WEIGHT * nearness, Ask::Shares(shares.clone()));
    }
}

fn ask_about_signals(example: &Example, cells: &[usize], config: &Config, loss: &mut Loss) {
    for (&message, cell) in example.moments.iter().zip(cells) {
        for (output, signal) in (config.first_signal_output()..).zip(SIGNALS_IN_CONTEXT) {
            if signal.is_of_replies() == example.messages[message].is_reply
                && let Some(present) = example.notes[message].has(signal)
            {
                loss.add(
                    Head::Scores,
                    cell + output,
                    SIGNAL_WEIGHT,
                    Ask::Probability(present.into()),
                );
            }
        }
    }
}

/// How much the causes count at each moment.
///
/// Causes are marked with hindsight, so half of their weight goes to the whole chat. The other half
/// is spread over the moments at which they already hold: all of a calm chat's, and those from the
/// escalation on.
fn cause_weights(example: &Example) -> Vec<f32> {
    let last = example.moments.len() - 1;
    let first = match example.class {
        Some(0) => 0,
        _ => example.escalation.unwrap_or(last),
    };
    let mut weights = vec![0.0; last + 1];
    weights[first..].fill(0.5 / (last + 1 - first) as f32);
    weights[last] += 0.5;
    weights
}

fn ask_about_causes(
    causes: &[usize],
    first_turn: usize,
    turns: usize,
    weight: f32,
    loss: &mut Loss,
) {
    let mut shares = Vec::with_capacity(turns);
    for (cell, turn) in (first_turn..).zip(1..=turns) {
        let is_cause = causes.contains(&turn);
        loss.add(
            Head::Cause,
            cell,
            CAUSE_WEIGHT * weight / turns as f32,
            Ask::Probability(is_cause.into()),
        );
        shares.push(if is_cause { 1.0 } else { BYSTANDER_SHARE });
    }
    // Left alone, attention settles on whichever state sums the chat up. This draws it toward an
    // even share for each cause, or for each turn if there is none.
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    loss.add(Head::Attention, first_turn, ATTENTION_WEIGHT * weight, Ask::Shares(shares));
}
