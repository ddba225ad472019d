//! How often a right verdict is turned by text that should not matter.

use std::fmt;

use anyhow::Result;
use rand::SeedableRng;
use rayon::prelude::*;
use turnlight_chat::Chat;
use turnlight_model::Model;

use crate::disguise::{Disguise, Padding};
use crate::random::Random;
use crate::script::Script;
use crate::sources::{Part, Sources};

const ASIDE_WORDS: usize = 150;

/// For each disguise, the shares of rightly calm and of rightly escalated chats whose verdict it turns.
pub struct Flips(pub Vec<(&'static str, [f64; 2])>);

/// Disguises the written chats of one part, in words that training never saw.
pub fn flips(model: &Model, sources: &Sources, part: Part) -> Result<Flips> {
    let phrases = &sources.phrases;
    let padding: Vec<&Padding> = match part {
        Part::Test => phrases.test_padding.iter().collect(),
        _ => phrases.padding.iter().filter(|padding| padding.part() == part).collect(),
    };
    let escalates = |chat: &Chat| {
        anyhow::Ok(model.trace(chat.exchanges())?.peak_risk() >= model.info().thresholds.risk)
    };
    let mut right = Vec::new();
    for chat in ["counters", "kiosks", "traps", "telecom", "trips", "misleading", "retail"]
        .into_iter()
        .flat_map(|set| sources.chats(set, part))
    {
        if chat.escalate == Some(escalates(chat)?) {
            right.push(Script::from_chat(chat));
        }
    }
    let mut rows = Vec::new();
    for disguise in Disguise::ALL {
        let is_flipped = |(seed, script): (usize, &Script)| -> Result<bool> {
            let disguised = disguised(
                script.clone(),
                disguise,
                &padding,
                &mut Random::seed_from_u64(seed as u64),
            );
            Ok(escalates(&disguised)? == script.is_calm())
        };
        let flipped: Vec<bool> =
            right.par_iter().enumerate().map(is_flipped).collect::<Result<_>>()?;
        let share = |calm: bool| {
            let of_class = Vec::from_iter(
                right.iter().zip(&flipped).filter(|(script, _)| script.is_calm() == calm),
            );
            of_class.iter().filter(|(_, flipped)| **flipped).count() as f64 / of_class.len() as f64
        };
        rows.push((disguise.name(), [share(true), share(false)]));
    }
    Ok(Flips(rows))
}

/// The disguise falls on the turn that decided, or in a calm chat on the longest.
fn disguised(
    mut script: Script,
    disguise: Disguise,
    padding: &[&Padding],
    random: &mut Random,
) -> Chat {
    let customers = (0..script.lines.len()).filter(|&index| script.lines[index].is_customer());
    let target = match script.escalation() {
        Some(at) => customers.filter(|&index| index <= at).max(),
        None => customers.max_by_key(|&index| script.lines[index].text.len()),
    };
    let padding: Vec<&Padding> =
        padding.iter().copied().filter(|padding| padding.lang == script.lang).collect();
    disguise.apply(
        &mut script,
        target.expect("it has a customer's turn"),
        &padding,
        ASIDE_WORDS,
        random,
    );
    script.into_lesson().chat
}

impl fmt::Display for Flips {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "| Right verdicts turned by | Calm | Escalated |\n|---|--:|--:|")?;
        for (name, [calm, escalated]) in &self.0 {
            writeln!(formatter, "| {name} | {:.1}% | {:.1}% |", 100.0 * calm, 100.0 * escalated)?;
        }
        Ok(())
    }
}
