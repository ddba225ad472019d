use std::sync::Arc;

use turnlight_analysis::{Analysis, Trace};
use turnlight_chat::Exchange;

use crate::conversation::Conversation;
use crate::error::ScoreError;
use crate::message::Said;
use crate::model::{Model, check_limits};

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
        Ok(Self { conversation: model.conversation()?, turns: Vec::new(), model })
    }

    /// Scores the next customer turn.
    pub fn push(&mut self, text: &str) -> Result<(), ScoreError> {
        let turn = [text.into()];
        check_limits(self.turns.len(), &turn)?;
        self.extend(&turn);
        Ok(())
    }

    /// Adds the bot's reply to the last turn, and scores that turn again. A greeting before the first turn changes nothing.
    pub fn reply(&mut self, text: &str) -> Result<(), ScoreError> {
        check_limits(self.turns.len().saturating_sub(1), &[text.into()])?;
        if let Some(last) = self.turns.last_mut() {
            last.replies.push(text.to_owned());
            let reply = Said::in_reply(&last.replies, self.model.parts().config());
            self.conversation.extend(&self.model.reader, reply.as_slice());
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
        check_limits(0, turns)?;
        let mut kept = self.turns_in_step(turns);
        // The usual change is one more reply to the last turn, which need not be read again.
        if let (Some(old), Some(new)) = (self.turns.get(kept), turns.get(kept))
            && old.text == new.text
            && let Some((latest, earlier)) = new.replies.split_last()
            && old.replies == earlier
        {
            kept += 1;
            self.truncate(kept);
            self.reply(latest)?;
        }
        self.truncate(kept);
        self.extend(&turns[kept..]);
        Ok(())
    }

    /// The model's output after every turn.
    pub fn trace(&self) -> &Trace {
        &self.conversation.trace
    }

    /// The analysis as of the last turn, by the model's own thresholds.
    pub fn analysis(&self) -> Analysis {
        self.trace().analysis(&self.model.info().thresholds)
    }

    /// Two unit vectors of the scored turn at `index`: its [meaning](Model::meanings), and the weighted mean
    /// of its word vectors.
    pub fn directions(&self, index: usize) -> [Vec<f32>; 2] {
        let sketch = self.conversation.context().customer(index);
        [sketch.best_comparison(), 0].map(|comparison| sketch.direction(comparison).to_vec())
    }

    pub(crate) fn extend(&mut self, turns: &[Exchange]) {
        let messages = Said::in_turns(turns, self.model.parts().config());
        self.conversation.extend(&self.model.reader, &messages);
        self.turns.extend(turns.iter().map(|turn| ScoredTurn {
            text: turn.text.to_owned(),
            replies: turn.replies.iter().map(|&reply| reply.to_owned()).collect(),
        }));
    }
}
