//! Changes to a chat that must not change its verdict. Training makes them, and the flip check
//! makes them again in other words.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Deserialize;
use turnlight_chat::Signal;

use crate::part::Part;
use crate::random::{Random, pick};
use crate::script::{Line, Script};

/// Text that surrounds real messages.
#[derive(Clone, Debug, Deserialize)]
pub struct Padding {
    pub lang: String,
    pub kind: Disguise,
    pub text: String,
}

impl Padding {
    /// Of the project's padding, some is kept for checking flips while tuning.
    pub fn part(&self) -> Part {
        Part::of(&self.text, 85, 15)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Disguise {
    Signature,
    Footer,
    Quote,
    Link,
    Reference,
    Courtesy,
    Split,
    Aside,
}

impl Disguise {
    pub const ALL: [Self; 8] = [
        Self::Signature,
        Self::Footer,
        Self::Quote,
        Self::Link,
        Self::Reference,
        Self::Courtesy,
        Self::Split,
        Self::Aside,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Signature => "a signature on every message",
            Self::Footer => "a footer on every message",
            Self::Quote => "a quoted e-mail",
            Self::Link => "a link",
            Self::Reference => "a reference number on every message",
            Self::Courtesy => "\"please\" on every message",
            Self::Split => "a split message",
            Self::Aside => "150 calm words around a message",
        }
    }

    /// Disguises the line at `target`, or all the customer's lines where the name says so.
    ///
    /// `padding` has phrases of every kind in one language. An aside takes `aside_words` words of them.
    pub fn apply(
        self,
        script: &mut Script,
        target: usize,
        padding: &[&Padding],
        aside_words: usize,
        random: &mut Random,
    ) {
        let mut phrases: Vec<&str> = padding
            .iter()
            .filter(|phrase| phrase.kind == self)
            .map(|phrase| phrase.text.as_str())
            .collect();
        phrases.shuffle(random);
        match self {
            Self::Split => split(script, target, random),
            _ if phrases.is_empty() => {}
            Self::Aside => surround(&mut script.lines[target], &phrases, aside_words, random),
            _ if self.is_on_every_message() => self.attach(phrases[0], &mut script.lines, random),
            _ => self.attach(phrases[0], &mut script.lines[target..=target], random),
        }
    }

    pub fn is_on_every_message(self) -> bool {
        matches!(self, Self::Signature | Self::Footer | Self::Reference | Self::Courtesy)
    }

    pub fn attach(self, phrase: &str, lines: &mut [Line], random: &mut Random) {
        let comes_first = matches!(self, Self::Reference | Self::Courtesy | Self::Quote)
            && random.random_bool(0.3);
        let gap = *match self {
            Self::Signature | Self::Footer | Self::Quote => {
                pick(&["\n", "\n\n", "\n\n", " ", ". "], random)
            }
            _ => pick(&[" ", " ", ", ", ". ", "\n"], random),
        };
        for line in lines.iter_mut().filter(|line| line.is_customer()) {
            if comes_first {
                prepend(line, [phrase, gap].concat())
            } else {
                append(line, [gap, phrase].concat())
            }
        }
    }
}

fn prepend(line: &mut Line, padding: String) {
    let content = line.notes.content.clone().unwrap_or(0..line.text.len());
    line.notes.content = Some(content.start + padding.len()..content.end + padding.len());
    line.text.insert_str(0, &padding);
}

fn append(line: &mut Line, padding: String) {
    line.notes.content.get_or_insert(0..line.text.len());
    line.text.push_str(&padding);
}

fn surround(line: &mut Line, asides: &[&str], words: usize, random: &mut Random) {
    if line.text.ends_with(char::is_alphanumeric) {
        line.text.push('.');
    }
    let mut added = 0;
    for aside in asides {
        if random.random_bool(0.5) {
            prepend(line, format!("{aside} "))
        } else {
            append(line, format!(" {aside}"))
        }
        added += aside.split_whitespace().count();
        if added >= words {
            break;
        }
    }
}

/// Sends a message in two parts: at a comma or a full stop if it has one, and else near its middle.
fn split(script: &mut Script, target: usize, random: &mut Random) {
    let whole = script.lines[target].clone();
    let gaps: Vec<usize> = whole.text.match_indices(' ').map(|(at, _)| at).collect();
    let ends_clause = |at: &&usize| whole.text[..**at].ends_with(['.', ',', '?', '!', ':']);
    let clause_ends: Vec<&usize> = gaps.iter().filter(ends_clause).collect();
    let middle: Range<usize> = gaps.len() / 3..(2 * gaps.len()).div_ceil(3);
    let Some(&at) = clause_ends.choose(random).copied().or_else(|| gaps[middle].choose(random))
    else {
        return;
    };
    let halves = [&whole.text[..at], &whole.text[at + 1..]].map(|text| {
        let mut half = Line { is_cause: whole.is_cause, ..Line::new(whole.role, text) };
        // Which half has each signal is unknown.
        for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Waiting) {
            half.notes.set(signal, whole.notes.has(signal).filter(|present| !present));
        }
        half
    });
    script.lines.splice(target..=target, halves);
    script.lines[target + 1].escalates = whole.escalates;
}
