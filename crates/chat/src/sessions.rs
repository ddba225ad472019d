//! Which turns are scored: those that the customer wrote while the bot had the chat.

use std::ops::Range;

use crate::chat::count_customers;
use crate::handoff::{self, Sign};
use crate::{Chat, Exchange, Role};

/// A stretch of a chat in which the bot had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotSession {
    /// Where it lies among the chat's messages.
    pub messages: Range<usize>,
    /// Whether the bot then gave the chat up, or a person took it.
    pub is_handed_off: bool,
}

/// Who had the chat when a message was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The bot.
    Bot,
    /// Nobody: the customer was waiting for a person.
    Queue,
    /// A person.
    Person,
}

/// A message in its place in the chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message<'a> {
    /// Who wrote it.
    pub role: Role,
    /// The text, exactly as typed.
    pub text: &'a str,
    /// Its number among the scored turns, from 1, if it is one.
    pub turn: Option<usize>,
    /// Who had the chat.
    pub stage: Stage,
}

impl Chat {
    /// The stretches in which the bot had the chat. There is always a first, from the first message.
    ///
    /// When the bot speaks again after a person, it has had the chat since that person last spoke.
    pub fn bot_sessions(&self) -> Vec<BotSession> {
        let is_agent = |&index: &usize| self.turns[index].role == Role::Agent;
        let mut takeover = self.before_agent().len();
        let mut sessions = vec![self.session_within(0..takeover)];
        while let Some(reply) =
            (takeover..self.turns.len()).find(|&index| self.turns[index].role == Role::Bot)
        {
            let start = (takeover..reply).rfind(is_agent).unwrap_or(takeover) + 1;
            takeover = (reply..self.turns.len()).find(is_agent).unwrap_or(self.turns.len());
            if count_customers(&self.turns[start..takeover]) > 0 {
                sessions.push(self.session_within(start..takeover));
            }
        }
        sessions
    }

    /// Every message, in order.
    pub fn messages(&self) -> Vec<Message<'_>> {
        let sessions = self.bot_sessions();
        let mut sessions = sessions.iter().map(|session| &session.messages).peekable();
        let mut messages = Vec::with_capacity(self.turns.len());
        let (mut turns, mut stage) = (0, Stage::Bot);
        for (index, message) in self.turns.iter().enumerate() {
            sessions.next_if(|session| session.end <= index);
            if sessions.peek().is_some_and(|session| session.contains(&index)) {
                stage = Stage::Bot;
            } else if message.role == Role::Agent {
                stage = Stage::Person;
            } else if stage == Stage::Bot {
                stage = Stage::Queue;
            }
            let is_scored = stage == Stage::Bot && message.role == Role::Customer;
            turns += usize::from(is_scored);
            let turn = is_scored.then_some(turns);
            messages.push(Message { role: message.role, text: &message.text, turn, stage });
        }
        messages
    }

    /// The customer turns that are scored.
    pub fn scored_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.messages().into_iter().filter_map(|message| message.turn.and(Some(message.text)))
    }

    /// The turns that are scored, each with its replies. A greeting before a turn answers nothing.
    pub fn exchanges(&self) -> Vec<Exchange<'_>> {
        let mut exchanges: Vec<Exchange> = Vec::new();
        for session in self.bot_sessions() {
            let earlier = exchanges.len();
            for message in &self.turns[session.messages] {
                match (message.role, exchanges[earlier..].last_mut()) {
                    (Role::Customer, _) => exchanges.push(message.text.as_str().into()),
                    (Role::Bot, Some(last)) => last.replies.push(&message.text),
                    _ => {}
                }
            }
        }
        exchanges
    }

    /// The bot's part of a stretch that ends where a person speaks, or where the chat does.
    fn session_within(&self, stretch: Range<usize>) -> BotSession {
        let kept = self.turns_before_handoff(stretch.clone());
        let mut customers =
            stretch.clone().filter(|&index| self.turns[index].role == Role::Customer);
        let first_waiting = kept.and_then(|kept| customers.nth(kept));
        BotSession {
            messages: stretch.start..first_waiting.unwrap_or(stretch.end),
            is_handed_off: kept.is_some() || stretch.end < self.turns.len(),
        }
    }

    /// How many of a stretch's customer turns came before the bot gave the chat up, if it did.
    fn turns_before_handoff(&self, stretch: Range<usize>) -> Option<usize> {
        // Labels count customer turns over the whole chat.
        let earlier = count_customers(&self.turns[..stretch.start]);
        if let Some(labelled) = self.handoff_at.filter(|&turn| turn > earlier || earlier == 0) {
            return Some(labelled - earlier);
        }
        let found = match self.turns.get(stretch.start..=stretch.end) {
            Some(with_person) => handoff::find(with_person.iter().map(Sign::Turn), false),
            None => handoff::awaited_since(&self.turns[stretch]),
        };
        Some(found?.max(self.last_labelled_turn().saturating_sub(earlier)))
    }
}
