//! The ways in which people mistype, pad and restate things.

use rand::RngExt;
use rand::seq::IndexedRandom;
use turnlight_chat::Signal;

use super::pools::Pools;
use crate::disguise::Disguise;
use crate::random::{Random, pick, pick_weighted};
use crate::script::{ALARMS, Line, Script};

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

/// Logs and corrections often arrive masked.
const PLACEHOLDERS: [&str; 18] = [
    "[phone]",
    "[email]",
    "[name]",
    "[card]",
    "[address]",
    "[REDACTED]",
    "<PERSON>",
    "<PHONE_NUMBER>",
    "<EMAIL_ADDRESS>",
    "<LOCATION>",
    "{customer_name}",
    "{{company}}",
    "XXXX",
    "****",
    "PHONE",
    "ORDER_NUMBER",
    "%TELEPHONE%",
    "#ID",
];

/// Roughens a chat of either class in ways that leave its labels true.
pub fn roughen(script: &mut Script, pools: &Pools, random: &mut Random) {
    if random.random_bool(0.12) {
        run_turns_together(script, random);
    }
    let is_masked = random.random_bool(0.06);
    let is_bare = random.random_bool(0.15);
    // Some people leave the caps lock on. More of them shout.
    let has_caps_lock = random.random_bool(0.015);
    for line in script.lines.iter_mut().filter(|line| line.is_customer()) {
        match random.random_range(0..20) {
            0..3 => line.text = typo(&line.text, random),
            3 => {
                line.text =
                    with_stray_word(&line.text, pick::<String>(&pools.rare_words, random), random)
            }
            _ => {}
        }
        while is_masked && random.random_bool(0.55) {
            line.text = with_stray_word(&line.text, pick::<&str>(&PLACEHOLDERS, random), random);
        }
        if is_bare {
            line.text = without_punctuation(&line.text);
        }
        if has_caps_lock || (line.has(Signal::Anger) && random.random_bool(0.08)) {
            line.text = line.text.to_uppercase();
        }
    }
    // Last, since it notes which bytes are padding.
    if random.random_bool(0.3) {
        disguise(script, pools, random);
    }
    for line in script.lines.iter_mut().filter(|line| line.is_customer()) {
        line.notes.content.get_or_insert(0..line.text.len());
    }
}

/// Joins some of the customer's consecutive messages, as some logs and many customers do.
///
/// Where repeats or corrections decide, joining them would change the count.
fn run_turns_together(script: &mut Script, random: &mut Random) {
    if script.lines.iter().filter_map(|line| line.escalates).any(|reason| !ALARMS.contains(&reason))
    {
        return;
    }
    let mut lines: Vec<Line> = Vec::new();
    for line in std::mem::take(&mut script.lines) {
        match lines.last_mut() {
            Some(last) if last.is_customer() && line.is_customer() && random.random_bool(0.6) => {
                last.text = format!("{} {}", last.text, line.text);
                last.notes = last.notes.joined(&line.notes);
                last.is_cause |= line.is_cause;
                last.escalates = last.escalates.or(line.escalates);
            }
            _ => lines.push(line),
        }
    }
    script.lines = lines;
}

fn disguise(script: &mut Script, pools: &Pools, random: &mut Random) {
    let customers: Vec<usize> =
        (0..script.lines.len()).filter(|&index| script.lines[index].is_customer()).collect();
    let decider =
        script.escalation().filter(|at| customers.contains(at) && random.random_bool(0.6));
    let target = decider.unwrap_or_else(|| *pick(&customers, random));
    let kind = *pick_weighted(&DISGUISES, random);
    let is_boilerplate = matches!(kind, Disguise::Signature | Disguise::Footer | Disguise::Quote);
    let lang = if is_boilerplate && random.random_bool(0.2) { "en" } else { &script.lang };
    let padding = &pools.language(lang).padding;
    if matches!(kind, Disguise::Split | Disguise::Aside) {
        return kind.apply(
            script,
            target,
            padding,
            *pick(&[10, 10, 30, 30, 60, 150], random),
            random,
        );
    }
    let mut of_kind = padding.iter().filter(|phrase| phrase.kind == kind);
    let Some(phrase) = of_kind.nth(random.random_range(0..of_kind.clone().count().max(1))) else {
        return;
    };
    // Strange words keep the network from learning the phrases by heart.
    let mut text = phrase.text.clone();
    while kind != Disguise::Courtesy && random.random_bool(0.4) {
        text = text.replacen(' ', &format!(" {} ", pick(&pools.rare_words, random)), 1);
    }
    let lines = match random.random_range(0..3) {
        0 if kind.is_on_every_message() => &mut script.lines[..],
        1 => &mut script.lines[..=customers[0]],
        _ => &mut script.lines[target..=target],
    };
    kind.attach(&text, lines, random);
}

/// Drops, doubles or swaps a letter in one of the longer words.
fn typo(text: &str, random: &mut Random) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let inside = |at: &usize| letters[at - 2..at + 2].iter().all(|letter| letter.is_alphabetic());
    let places: Vec<usize> = (2..letters.len().saturating_sub(1)).filter(inside).collect();
    if let Some(&at) = places.choose(random) {
        match random.random_range(0..3) {
            0 => _ = letters.remove(at),
            1 => letters.insert(at, letters[at]),
            _ => letters.swap(at, at + 1),
        }
    }
    letters.into_iter().collect()
}

/// As a speech recogniser, or someone in a hurry, would write it.
fn without_punctuation(text: &str) -> String {
    let bare = text.replace(['.', ',', '?', '!'], " ");
    if bare.trim().is_empty() { text.to_owned() } else { bare }
}

/// The same request again: unchanged, or without its opening words.
pub fn restate(text: &str, random: &mut Random) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let skipped =
        if random.random_bool(0.5) { 0 } else { random.random_range(0..=words.len() / 2) };
    words[skipped..].join(" ")
}

/// A name, a brand or a slip of the keyboard, anywhere in the text.
fn with_stray_word(text: &str, word: &str, random: &mut Random) -> String {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    words.insert(random.random_range(0..=words.len()), word);
    words.join(" ")
}
