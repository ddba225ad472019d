use crate::{Chat, MAX_TURN_CHARS, MAX_TURNS, Problem, Role};

/// The most bytes held at once: one JSON value, or a whole CSV or text file.
pub const MAX_BYTES: usize = 128 << 20;
/// The most values held at once: those in one JSON value, or the lines or messages of a file
/// that is read whole.
pub const MAX_VALUES: usize = 2_000_000;
/// The most commas, semicolons, tabs and bars in a file that is read whole.
pub const MAX_SEPARATORS: usize = 10_000_000;
/// The deepest nesting of JSON arrays and objects.
pub const MAX_NESTING: usize = 100;
/// The most times its own size that a gzip file may unpack to.
pub const MAX_EXPANSION: u64 = 500;

impl Chat {
    /// How many turns are the customer's, scored or not.
    pub fn customer_turns(&self) -> usize {
        self.turns.iter().filter(|turn| turn.role == Role::Customer).count()
    }

    /// Checks that the chat is within the limits and that its labels point at its turns.
    pub fn validate(&self) -> Result<(), Problem> {
        let turns = self.customer_turns();
        if turns > MAX_TURNS {
            return Err(Problem::TooManyTurns(turns));
        }
        for (message, turn) in (1..).zip(&self.turns) {
            if turn.text.len() > MAX_TURN_CHARS {
                let chars = turn.text.chars().count();
                if chars > MAX_TURN_CHARS {
                    return Err(Problem::TurnTooLong { message, chars });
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
            Err(Problem::Invalid(format!("\"{label}\" points at turn {turn}, {fault}")))
        };
        self.escalate_at.map_or(Ok(()), |turn| check("escalate_at", 1, turn))?;
        self.handoff_at.map_or(Ok(()), |turn| check("handoff_at", 0, turn))?;
        self.causes.iter().flatten().try_for_each(|&turn| check("causes", 1, turn))?;
        if self.escalate == Some(false) && self.escalate_at.is_some() {
            return Err(Problem::Invalid(
                "\"escalate_at\" is set, but \"escalate\" is false".into(),
            ));
        }
        Ok(())
    }
}
