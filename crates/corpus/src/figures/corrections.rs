//! What a hundred corrections do, when `turnlight train` is given them as a team would.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use turnlight_chat::Chat;
use turnlight_metrics::Confusion;
use turnlight_model::Model;

use super::Traced;
use crate::files::write_chats;
use crate::random::lot;
use crate::sources::{Part, Sources};

const CORRECTIONS: usize = 100;
/// The real sets that have more chats than that to tune on.
const DOMAINS: [&str; 5] = ["crsarena", "star", "airline-tweets", "dstc2", "hint3"];
/// The sets that corrections in another domain should leave alone.
const ORDINARY: [&str; 5] = ["counters", "kiosks", "telecom", "retail", "trips"];

/// For each domain: corrects chats of its tuning part by the set's own labels, and counts the errors on `part`.
pub fn corrections(
    model: &Model,
    sources: &Sources,
    part: Part,
    turnlight: &Path,
) -> Result<String> {
    let ordinary: Vec<&Chat> = ORDINARY.iter().flat_map(|set| sources.chats(set, part)).collect();
    let f1 = |model: &Model| anyhow::Ok(verdicts(model, &ordinary)?.f1().unwrap_or_default());
    let mut out = format!("Before, the F1 on written chats is {:.2}.\n\n", f1(model)?);
    out += "| Set | Corrected | Errors before | After | Removed | F1 on written chats |\n";
    out += "|---|---|--:|--:|--:|--:|\n";
    for set in DOMAINS {
        let labelled = |part| sources.chats(set, part).filter(|chat| chat.escalate.is_some());
        let (seen, unseen): (Vec<&Chat>, Vec<&Chat>) = match part {
            Part::Tune => labelled(part).partition(|chat| lot(&chat.id) < 50),
            _ => (labelled(Part::Tune).collect(), labelled(part).collect()),
        };
        let errors = |model: &Model| {
            let confusion = verdicts(model, &unseen)?;
            anyhow::Ok(confusion.false_positives + confusion.false_negatives)
        };
        let before = errors(model)?;
        let seen = margins(model, &seen)?;
        let choices = [("least certain", least_certain(seen.clone())), ("errors", wrong(seen))];
        for (choice, mut corrected) in choices {
            corrected.truncate(CORRECTIONS);
            let taught = teach(model, &corrected, turnlight)?;
            let (count, after, f1) = (corrected.len(), errors(&taught)?, f1(&taught)?);
            let removed = 100.0 * (1.0 - after as f64 / before as f64);
            writeln!(
                out,
                "| {set} | {count} {choice} | {before} | {after} | {removed:.0}% | {f1:.2} |"
            )?;
        }
    }
    Ok(out)
}

/// Each chat, and how far its highest risk lies above the threshold in log odds.
fn margins<'a>(model: &Model, chats: &[&'a Chat]) -> Result<Vec<(&'a Chat, f64)>> {
    let traces = Traced::new(model, chats.iter().copied())?.chats;
    let margins = traces.iter().map(|(_, trace)| model.info().thresholds.margin(trace.peak_risk()));
    Ok(chats.iter().copied().zip(margins).collect())
}

fn verdicts(model: &Model, chats: &[&Chat]) -> Result<Confusion> {
    let margins = margins(model, chats)?.into_iter();
    Ok(margins.map(|(chat, margin)| (margin >= 0.0, chat.escalate == Some(true))).collect())
}

/// The order in which the page offers chats to a reviewer.
fn least_certain(mut margins: Vec<(&Chat, f64)>) -> Vec<&Chat> {
    margins.sort_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()));
    margins.into_iter().map(|(chat, _)| chat).collect()
}

/// What agents would send with "This is wrong", in no order of their own.
fn wrong(mut margins: Vec<(&Chat, f64)>) -> Vec<&Chat> {
    margins.retain(|&(chat, margin)| chat.escalate != Some(margin >= 0.0));
    margins.sort_by_key(|(chat, _)| lot(&chat.id));
    margins.into_iter().map(|(chat, _)| chat).collect()
}

fn teach(model: &Model, corrections: &[&Chat], turnlight: &Path) -> Result<Model> {
    let folder = tempfile::tempdir()?;
    let [chats, base, taught] =
        ["corrections.jsonl", "base", "taught"].map(|name| folder.path().join(name));
    write_chats(&chats, corrections.iter().copied())?;
    fs::write(&base, model.parts().to_bytes())?;
    let mut train = Command::new(turnlight);
    train.arg("train").arg(chats).arg("--model").arg(base).arg("--out").arg(&taught);
    let run = train.output()?;
    ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    Ok(Model::from_bytes(&fs::read(taught)?)?)
}
