//! How well a model tells what it cannot read.

use std::fmt;

use anyhow::Result;
use turnlight_model::Model;

use crate::sources::{Part, Sources};

/// For each kind of message, how many there were and the share that was said to be unread.
pub struct Unread(pub Vec<(String, usize, f64)>);

/// Phrases in other languages come first, and should all be unread. The sets follow, and should not be.
pub fn unread(model: &Model, sources: &Sources, part: Part) -> Result<Unread> {
    let foreign = sources.phrases.foreign.iter().filter(|phrase| phrase.part() == part);
    let (short, long): (Vec<&str>, Vec<&str>) = foreign
        .map(|phrase| phrase.text.as_str())
        .partition(|text| text.split_whitespace().count() <= 2);
    let mut kinds = vec![
        ("other languages, three words or more", long),
        ("other languages, one or two words", short),
    ];
    for name in ["counters", "trips", "wmt24", "airline-tweets", "hint3"] {
        kinds
            .push((name, sources.chats(name, part).flat_map(|chat| chat.scored_texts()).collect()));
    }
    let mut rows = Vec::new();
    for (name, texts) in kinds.into_iter().filter(|(_, texts)| !texts.is_empty()) {
        let mut unread = 0;
        for &text in &texts {
            unread += usize::from(model.trace([text])?.steps()[0].reading.unreadable);
        }
        rows.push((name.to_owned(), texts.len(), unread as f64 / texts.len() as f64));
    }
    Ok(Unread(rows))
}

impl fmt::Display for Unread {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "| Messages | How many | Said to be unread |\n|---|--:|--:|")?;
        for (name, count, share) in &self.0 {
            writeln!(formatter, "| {name} | {count} | {:.1}% |", 100.0 * share)?;
        }
        Ok(())
    }
}
