use std::sync::Arc;

use turnlight_analysis::{Analysis, Trace};
use turnlight_chat::Exchange;

use crate::conversation::{Conversation, ScoreError, check_limits};
use crate::model::Model;

/// One chat, scored turn by turn.
#[derive(Clone, Debug)]
pub struct Scorer {
    model: Arc<Model>,
    turns: Vec<ScoredTurn>,
    conversation: Conversation,
}

#[derive(Clone, Debug)]
struct ScoredTurn {
    text: String,
    replies: Vec<String>,
}

impl Scorer {
    /// Starts an empty chat.
    pub fn new(model: Arc<Model>) -> Result<Self, ScoreError> {
        Ok(Self { conversation: Conversation::new(&model)?, turns: Vec::new(), model })
    }

    /// Scores the next customer turn.
    pub fn push(&mut self, text: &str) -> Result<(), ScoreError> {
        self.extend(&[text.into()])
    }

    /// Adds the bot's reply to the last turn. A greeting before the first turn changes nothing.
    pub fn reply(&mut self, text: &str) -> Result<(), ScoreError> {
        if let Some(last) = self.turns.last_mut() {
            last.replies.push(text.to_owned());
        }
        Ok(())
    }

    /// Forgets all but the first `turns` turns.
    pub fn truncate(&mut self, turns: usize) {
        if turns < self.turns.len() {
            self.turns.truncate(turns);
            self.conversation.truncate(turns);
        }
    }

    /// How many of these turns, from the first, are already scored as they stand.
    pub fn turns_in_step(&self, turns: &[Exchange]) -> usize {
        let is_same = |(old, new): &(&ScoredTurn, &Exchange)| {
            old.text == new.text && old.replies == new.replies
        };
        self.turns.iter().zip(turns).take_while(is_same).count()
    }

    /// Makes the chat equal to `turns`, scoring only from the first turn that differs.
    pub fn sync(&mut self, turns: &[Exchange]) -> Result<(), ScoreError> {
        check_limits(0, &Vec::from_iter(turns.iter().map(|turn| turn.text)))?;
        let unchanged = self.turns_in_step(turns);
        self.truncate(unchanged);
        self.extend(&turns[unchanged..])
    }

    /// The model's output after every turn.
    pub fn trace(&self) -> &Trace {
        &self.conversation.trace
    }

    /// The analysis as of the last turn, by the model's own thresholds.
    pub fn analysis(&self) -> Analysis {
        self.trace().analysis(&self.model.info().thresholds)
    }

    fn extend(&mut self, turns: &[Exchange]) -> Result<(), ScoreError> {
        self.conversation
            .extend(&self.model, &Vec::from_iter(turns.iter().map(|turn| turn.text)))?;
        self.turns.extend(turns.iter().map(|turn| ScoredTurn {
            text: turn.text.to_owned(),
            replies: turn.replies.iter().map(|&reply| reply.to_owned()).collect(),
        }));
        Ok(())
    }
}
