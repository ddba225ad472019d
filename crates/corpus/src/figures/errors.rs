//! The tuning chats that a model gets most wrong, to be read before the next round of data.

use std::fmt::Write;

use anyhow::Result;
use turnlight_analysis::Trace;
use turnlight_chat::Chat;
use turnlight_model::Model;

use super::Traced;
use crate::sources::{Part, Sources};

/// The `most` riskiest calm chats of a set's tuning part, and the `most` calmest that should escalate.
pub fn errors(model: &Model, sources: &Sources, set: &str, most: usize) -> Result<String> {
    let mut chats = Traced::new(model, sources.chats(set, Part::Tune))?.chats;
    chats.sort_by(|(_, a), (_, b)| a.peak_risk().total_cmp(&b.peak_risk()));
    let labelled = |label| chats.iter().filter(move |(chat, _)| chat.escalate == Some(label));
    let mut out = String::new();
    for (chat, trace) in labelled(false).rev().take(most).chain(labelled(true).take(most)) {
        describe(chat, trace, &mut out)?;
    }
    Ok(out)
}

fn describe(chat: &Chat, trace: &Trace, out: &mut String) -> Result<()> {
    let label = match (chat.escalate, chat.reason) {
        (Some(true), Some(reason)) => format!("{reason:?} at {}", chat.escalate_at.unwrap_or(1)),
        (Some(true), None) => "escalates".into(),
        _ => "calm".into(),
    };
    writeln!(out, "# {}: {label}", chat.id)?;
    for (turn, step) in chat.exchanges().iter().zip(trace.steps()) {
        let found = step.evidence.iter().filter(|evidence| evidence.probability >= 0.5);
        let signals: Vec<_> = found.map(|evidence| evidence.signal).collect();
        write!(out, "{:.2} {signals:?} {:.300}", step.risk, turn.text)?;
        match turn.replies.is_empty() {
            true => writeln!(out)?,
            false => writeln!(out, "  => {:.140}", turn.replies.join(" "))?,
        }
    }
    Ok(())
}
