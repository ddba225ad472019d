use std::collections::BTreeMap;

use serde::Serialize;
use turnlight_analysis::Step;

/// Further down a chat's list come words that are merely common.
const WORDS_PER_CHAT: usize = 3;

/// A word that drew attention.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AttendedWord {
    /// In lower case.
    pub word: String,
    /// The chats in which it was among the three most attended to.
    pub chats: usize,
    /// Its weight times its turn's weight, summed. Each chat has 1 to give.
    pub attention: f64,
}

/// The words of one chat that drew most attention, given the weight of each turn.
pub(crate) fn most_attended(texts: &[&str], steps: &[Step], turns: &[f64]) -> Vec<AttendedWord> {
    let mut words = Vec::new();
    for ((text, step), turn_weight) in texts.iter().zip(steps).zip(turns) {
        for word in &step.reading.words {
            let typed = text.get(word.bytes.clone()).unwrap_or_default();
            if typed.contains(char::is_alphanumeric) {
                let attention = turn_weight * f64::from(word.weight);
                words.push(AttendedWord { word: typed.to_lowercase(), chats: 0, attention });
            }
        }
    }
    let mut top = merge(&mut words.iter(), WORDS_PER_CHAT);
    top.iter_mut().for_each(|word| word.chats = 1);
    top
}

/// Adds up equal words and keeps the `limit` with most attention; ties go alphabetically.
pub(crate) fn merge(
    words: &mut dyn Iterator<Item = &AttendedWord>,
    limit: usize,
) -> Vec<AttendedWord> {
    let mut totals = BTreeMap::<&str, (usize, f64)>::new();
    for word in words {
        let (chats, attention) = totals.entry(&word.word).or_default();
        *chats += word.chats;
        *attention += word.attention;
    }
    let mut top: Vec<AttendedWord> = Vec::with_capacity(limit + 1);
    for (word, (chats, attention)) in totals {
        let place = top.partition_point(|ahead| ahead.attention >= attention);
        if place < limit {
            top.insert(place, AttendedWord { word: word.to_owned(), chats, attention });
            top.truncate(limit);
        }
    }
    top
}
