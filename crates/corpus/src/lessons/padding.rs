//! Adds text that must not change a lesson's verdict.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::pools::{Language, Pools};
use crate::disguise::Disguise;
use crate::random::{Random, pick, pick_weighted};
use crate::script::Script;

const DISGUISES: [(u32, Disguise); 8] = [
    (5, Disguise::Signature),
    (3, Disguise::Footer),
    (3, Disguise::Quote),
    (2, Disguise::Link),
    (3, Disguise::Reference),
    (6, Disguise::Courtesy),
    (5, Disguise::Split),
    (5, Disguise::Aside),
];

pub fn pad(script: &mut Script, pools: &Pools, random: &mut Random) {
    let customers: Vec<usize> =
        (0..script.lines.len()).filter(|&index| script.lines[index].is_customer()).collect();
    let decider =
        script.escalation().filter(|at| customers.contains(at) && random.random_bool(0.6));
    let target = decider.unwrap_or_else(|| *pick(&customers, random));
    let kind = *pick_weighted(&DISGUISES, random);
    let is_boilerplate = matches!(kind, Disguise::Signature | Disguise::Footer | Disguise::Quote);
    let language =
        pools.language(if is_boilerplate && random.random_bool(0.2) { "en" } else { &script.lang });
    if matches!(kind, Disguise::Split | Disguise::Aside) {
        let words = *pick(&[10, 10, 30, 30, 60, 150], random);
        return kind.apply(script, target, &language.padding, words, random);
    }
    let Some(phrase) = phrase(kind, language, random) else { return };
    let text = match kind {
        Disguise::Courtesy => phrase.to_owned(),
        _ => varied(phrase, &language.everyday_words, &pools.rare_words, random),
    };
    let lines = match random.random_range(0..4) {
        0 | 1 if kind.is_on_every_message() => &mut script.lines[..],
        2 => &mut script.lines[..=customers[0]],
        _ => &mut script.lines[target..=target],
    };
    kind.attach(&text, lines, random);
}

/// Footers and quoted e-mails are in a company's voice, of which the bots' answers have far more.
fn phrase<'a>(kind: Disguise, language: &'a Language, random: &mut Random) -> Option<&'a str> {
    if matches!(kind, Disguise::Footer | Disguise::Quote) && random.random_bool(0.45) {
        return language.answered.choose(random).map(|exchange| exchange[1].text.as_str());
    }
    let of_kind = language.padding.iter().filter(|phrase| phrase.kind == kind);
    of_kind.choose(random).map(|phrase| phrase.text.as_str())
}

/// Other words keep the network from learning the phrases by heart.
fn varied(phrase: &str, everyday: &[String], rare: &[String], random: &mut Random) -> String {
    let changes = *pick(&[0.0, 0.2, 0.5], random);
    let change = |word| match everyday.choose(random) {
        Some(other) if str::len(word) > 3 && random.random_bool(changes) => other.as_str(),
        _ => word,
    };
    let mut text = Vec::from_iter(phrase.split(' ').map(change)).join(" ");
    while random.random_bool(0.3) {
        text = text.replacen(' ', &format!(" {} ", pick(rare, random)), 1);
    }
    text
}
