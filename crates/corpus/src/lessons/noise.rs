//! The ways in which people mistype and restate things.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use turnlight_chat::Signal;

use super::padding::pad;
use super::pools::Pools;
use crate::random::{Random, pick};
use crate::script::{ALARMS, Line, Script};

/// Logs and corrections often arrive masked.
pub const PLACEHOLDERS: [&str; 18] = [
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
    if random.random_bool(0.15) {
        change_subject(script, pools.everyday_words(&script.lang), random);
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
    // Padding does most harm where it makes several messages alike.
    let is_chat = script.lines.iter().filter(|line| line.is_customer()).count() > 2;
    if random.random_bool(if is_chat { 0.45 } else { 0.3 }) {
        pad(script, pools, random);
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

/// Real chats are about things that no written one mentions, and an unfamiliar word must not be an alarm.
///
/// A word is changed wherever it comes in the chat, so that a repeat stays one. The words of a
/// troubled message may be what shows the trouble, so it only gains others.
fn change_subject(script: &mut Script, everyday_words: &[String], random: &mut Random) {
    if everyday_words.is_empty() {
        return;
    }
    let shows_trouble = |line: &&Line| line.is_troubled() || line.escalates.is_some();
    let troubled = script.lines.iter().filter(shows_trouble);
    let mut changes: HashMap<String, String> = troubled
        .flat_map(|line| line.text.split_whitespace())
        .map(|word| (word.to_owned(), word.to_owned()))
        .collect();
    for line in &mut script.lines {
        let mut change = |word: &str| {
            let other = || match word.len() > 3 && random.random_bool(0.35) {
                true => pick(everyday_words, random).clone(),
                false => word.to_owned(),
            };
            changes.entry(word.to_owned()).or_insert_with(other).clone()
        };
        let mut text = Vec::from_iter(line.text.split_whitespace().map(&mut change)).join(" ");
        while shows_trouble(&&*line) && line.is_customer() && random.random_bool(0.55) {
            text = with_stray_word(&text, pick::<String>(everyday_words, random), random);
        }
        if text != line.text {
            (line.text, line.notes.meaning) = (text, None);
        }
    }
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
