//! Finds a team's own announcements and holding replies, in any wording: the bot says them only in
//! chats that are handed over.

use std::collections::{HashMap, HashSet};

use turnlight_chat::{Chat, Role};
use turnlight_model::for_each_word;

/// A phrase must be in this many handed-over chats, and be expected in as many calm ones by chance.
const FEWEST_CHATS: f64 = 6.0;
/// It may be in this share of the calm chats that chance would give it, since some give up waiting.
const STRAY_SHARE: f64 = 0.05;

/// Pairs of words.
pub struct HandoffPhrases(HashSet<String>);

impl HandoffPhrases {
    pub fn learn<'a>(chats: impl Iterator<Item = &'a Chat>) -> Self {
        let mut totals = [0.0; 2];
        let mut uses: HashMap<String, [f64; 2]> = HashMap::new();
        for chat in chats {
            let class = usize::from(chat.escalate == Some(true));
            totals[class] += 1.0;
            let replies = chat.turns.iter().filter(|turn| turn.role == Role::Bot);
            for phrase in replies.flat_map(|turn| phrases(&turn.text)).collect::<HashSet<_>>() {
                uses.entry(phrase).or_default()[class] += 1.0;
            }
        }
        let is_exclusive = |(_, [calm, handed_over]): &(String, [f64; 2])| {
            let by_chance = handed_over * totals[0] / totals[1];
            handed_over.min(by_chance) >= FEWEST_CHATS && *calm <= STRAY_SHARE * by_chance
        };
        Self(uses.into_iter().filter(is_exclusive).map(|(phrase, _)| phrase).collect())
    }

    pub fn occur_in(&self, reply: &str) -> bool {
        phrases(reply).iter().any(|phrase| self.0.contains(phrase))
    }
}

/// Numbers are passed over, so that every place in the queue reads the same.
fn phrases(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for_each_word(text, |_, word| {
        if word.starts_with(char::is_alphabetic) {
            words.push(word.to_owned());
        }
    });
    words.windows(2).map(|pair| pair.join(" ")).collect()
}
