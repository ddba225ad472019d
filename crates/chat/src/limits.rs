use crate::Chat;
use crate::chat::count_customers;

/// The most customer turns that a chat may have.
pub const MAX_TURNS: usize = 1_000;
/// The most characters that a turn may have.
pub const MAX_TURN_CHARS: usize = 100_000;

/// Why a chat cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidChat {
    /// It has this many customer turns.
    #[error("it has {0} customer turns, and the limit is {MAX_TURNS}")]
    TooManyTurns(usize),
    /// A message is too long.
    #[error("message {message} has {chars} characters, and the limit is {MAX_TURN_CHARS}")]
    TurnTooLong {
        /// Its position among all the messages, from 1.
        message: usize,
        /// Its length.
        chars: usize,
    },
    /// A label does not fit the chat.
    #[error("{0}")]
    Label(String),
}

impl Chat {
    /// How many turns are the customer's, scored or not.
    pub fn customer_turns(&self) -> usize {
        count_customers(&self.turns)
    }

    /// Checks that the chat is within the limits and that its labels point at its turns.
    pub fn validate(&self) -> Result<(), InvalidChat> {
        let turns = self.customer_turns();
        if turns > MAX_TURNS {
            return Err(InvalidChat::TooManyTurns(turns));
        }
        for (message, turn) in (1..).zip(&self.turns) {
            if turn.text.len() > MAX_TURN_CHARS {
                let chars = turn.text.chars().count();
                if chars > MAX_TURN_CHARS {
                    return Err(InvalidChat::TurnTooLong { message, chars });
                }
            }
        }
        let check = |label: &str, first: usize, turn: usize| {
            let fault = if turn < first {
                "but customer turns count from 1".to_owned()
            } else if turn > turns {
                format!("past the last customer turn ({turns})")
            } else {
                return Ok(());
            };
            Err(InvalidChat::Label(format!("\"{label}\" points at turn {turn}, {fault}")))
        };
        self.escalate_at.map_or(Ok(()), |turn| check("escalate_at", 1, turn))?;
        self.handoff_at.map_or(Ok(()), |turn| check("handoff_at", 0, turn))?;
        self.causes.iter().flatten().try_for_each(|&turn| check("causes", 1, turn))?;
        if let Some(message) = self.escalate_message
            && !(1..=self.turns.len()).contains(&message)
        {
            return Err(InvalidChat::Label(format!(
                "\"escalate_message\" points at message {message}, but the messages are 1 to {}",
                self.turns.len()
            )));
        }
        if self.escalate == Some(false) && self.escalate_at.is_some() {
            return Err(InvalidChat::Label(
                "\"escalate_at\" is set, but \"escalate\" is false".into(),
            ));
        }
        Ok(())
    }
}
