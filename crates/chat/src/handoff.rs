//! Where the bot's part of a chat ends and the wait for a person begins.

use crate::chat::count_customers;
use crate::{Chat, Role, Turn, announcement};

/// What a source says about the handoff, apart from its messages.
#[derive(Clone, Copy)]
pub enum Marker {
    /// The bot gave the chat up.
    Handoff,
    /// The wait began, if a person follows and the bot answers nothing more.
    Queued,
    /// A person arrived, so the wait began no later than this.
    Joined,
}

/// One thing that a source shows.
pub enum Sign<'a> {
    /// A message.
    Turn(&'a Turn),
    /// An event between messages.
    Marker(Marker),
}

/// The last customer turn before the bot gave the chat up. Later ones are waiting in the queue.
///
/// `is_flagged` says that the chat was handed over, though the source may end before that shows.
pub fn find<'a>(signs: impl Iterator<Item = Sign<'a>>, is_flagged: bool) -> Option<usize> {
    let (mut turns, mut queued_at, mut joined_at) = (0, None, None);
    let mut replies = Vec::new();
    for sign in signs {
        match sign {
            Sign::Turn(Turn { role: Role::Customer, .. }) => turns += 1,
            Sign::Turn(Turn { role: Role::Bot, text, .. }) => {
                replies.push((turns, text.as_str()));
                queued_at = queued_at.filter(|&at| at == turns);
                joined_at = joined_at.filter(|&at| at == turns);
            }
            _ if turns == 0 => {}
            Sign::Marker(Marker::Queued) => queued_at = queued_at.or(Some(turns)),
            Sign::Marker(Marker::Joined) => joined_at = joined_at.or(Some(turns)),
            Sign::Marker(Marker::Handoff) => return queued_at.or(joined_at).or(Some(turns)),
            Sign::Turn(Turn { role: Role::Agent, .. }) => {
                // A bot that hands over in silence does so on the first turn that it leaves
                // unanswered. A log with no bot in it does not show which turn that was.
                let unanswered = replies.last().map(|(answered, _)| answered + 1);
                let start = queued_at.or(unanswered);
                return earliest([start, joined_at, announced_at(&replies), Some(turns)]);
            }
        }
    }
    is_flagged.then(|| earliest([queued_at, joined_at, announced_at(&replies), None])).flatten()
}

fn earliest(turns: [Option<usize>; 4]) -> Option<usize> {
    turns.into_iter().flatten().min()
}

/// The turn at which the bot said that it was handing over, if it spoke of nothing else after.
fn announced_at(replies: &[(usize, &str)]) -> Option<usize> {
    let answers: Vec<_> = replies.chunk_by(|a, b| a.0 == b.0).collect();
    let mut announced = None;
    for (index, answer) in answers.iter().enumerate().rev() {
        let turn = answer[0].0;
        let neighbours = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
        let nearby = neighbours.filter_map(|other| answers.get(other).copied()).flatten();
        let holds = |&(_, reply): &(usize, &str)| {
            announcement::is_holding(reply, nearby.clone().any(|&(_, other)| other == reply))
        };
        if turn > 0 && answer.iter().any(|(_, reply)| announcement::is_likely(reply)) {
            announced = Some(turn);
        } else if !answer.iter().any(holds) {
            break;
        }
    }
    announced
}

/// The turn at which the bot plainly gave up a chat in which no person has spoken yet.
pub(crate) fn awaited_since(messages: &[Turn]) -> Option<usize> {
    let announced = find(messages.iter().map(Sign::Turn), true)?;
    let mut turns = 0;
    for message in messages {
        turns += usize::from(message.role == Role::Customer);
        if turns >= announced && message.role == Role::Bot && announcement::is_plain(&message.text)
        {
            return Some(turns);
        }
    }
    None
}

impl Chat {
    /// `handoff_at`, or else what the turns show, if a person took over.
    pub fn handoff(&self) -> Option<usize> {
        self.handoff_at.or_else(|| {
            let found = find(self.turns.iter().map(Sign::Turn), false)?;
            Some(found.max(self.last_labelled_turn()).min(count_customers(self.before_agent())))
        })
    }

    /// Whoever labelled a turn did not take it for waiting.
    pub(crate) fn last_labelled_turn(&self) -> usize {
        self.causes.iter().flatten().copied().chain(self.escalate_at).max().unwrap_or(0)
    }
}
