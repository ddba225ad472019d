use rand::RngExt;
use rand_pcg::Pcg32;

use crate::{Method, Study, id};

/// What a rater is asked about a chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Mark the turns that caused the escalation, on the unshaded chat.
    MarkCauses,
    /// Rate the chat as this method shades it.
    Rate(Method),
}

impl Task {
    /// Its `method` in a ratings file.
    pub fn key(self) -> &'static str {
        match self {
            Self::MarkCauses => "unshaded",
            Self::Rate(method) => method.key(),
        }
    }
}

/// One screen of a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// The chat's index in the study.
    pub chat: usize,
    /// What is asked about it.
    pub task: Task,
}

/// A rater's own order of a study's items, the same each time it is asked for.
///
/// It runs in rounds that show every chat once, under a method not yet seen for it. At least half
/// of the other chats come between two showings of one. Marking comes before a chat's first rating.
pub fn order(study: &Study, rater_id: &str) -> Vec<Item> {
    let mut random = id::seeded(&mut [study.id(), rater_id].into_iter());
    let chats = study.chats.len();
    let mut unseen = vec![study.methods.clone(); chats];
    let mut items = Vec::with_capacity(study.items());
    let mut last_round: Vec<usize> = (0..chats).collect();
    for round in 0..study.methods.len() {
        let rested = if round == 0 { chats } else { chats.div_ceil(2) };
        let mut resting = last_round.split_off(rested).into_iter();
        let mut ready = std::mem::take(&mut last_round);
        while !ready.is_empty() {
            let chat = take_any(&mut ready, &mut random);
            ready.extend(resting.next());
            last_round.push(chat);
            if round == 0 && study.mark_causes {
                items.push(Item { chat, task: Task::MarkCauses });
            }
            items.push(Item { chat, task: Task::Rate(take_any(&mut unseen[chat], &mut random)) });
        }
    }
    items
}

fn take_any<T>(pool: &mut Vec<T>, random: &mut Pcg32) -> T {
    pool.swap_remove(random.random_range(0..pool.len() as u32) as usize)
}
