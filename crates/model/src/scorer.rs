use std::sync::Arc;

use turnlight_analysis::{Analysis, Trace};

use crate::conversation::{Conversation, ScoreError, check_limits};
use crate::model::Model;

/// One chat, scored turn by turn.
#[derive(Clone, Debug)]
pub struct Scorer {
    model: Arc<Model>,
    texts: Vec<String>,
    conversation: Conversation,
}

impl Scorer {
    /// Starts an empty chat.
    pub fn new(model: Arc<Model>) -> Result<Self, ScoreError> {
        Ok(Self { conversation: Conversation::new(&model)?, texts: Vec::new(), model })
    }

    /// Scores the next customer turn.
    pub fn push(&mut self, text: &str) -> Result<(), ScoreError> {
        self.extend(&[text])
    }

    /// Forgets all but the first `turns` turns.
    pub fn truncate(&mut self, turns: usize) {
        if turns < self.texts.len() {
            self.texts.truncate(turns);
            self.conversation.truncate(turns);
        }
    }

    /// Makes the chat equal to `texts`, scoring only from the first turn that differs.
    pub fn sync<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> Result<(), ScoreError> {
        let texts: Vec<&str> = texts.into_iter().collect();
        check_limits(0, &texts)?;
        let unchanged = self.texts.iter().zip(&texts).take_while(|(old, new)| old == *new).count();
        self.truncate(unchanged);
        self.extend(&texts[unchanged..])
    }

    /// The turns scored so far.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The model's output after every turn.
    pub fn trace(&self) -> &Trace {
        &self.conversation.trace
    }

    /// The analysis as of the last turn, by the model's own thresholds.
    pub fn analysis(&self) -> Analysis {
        self.trace().analysis(&self.model.info().thresholds)
    }

    fn extend(&mut self, texts: &[&str]) -> Result<(), ScoreError> {
        self.conversation.extend(&self.model, texts)?;
        self.texts.extend(texts.iter().map(|&text| text.to_owned()));
        Ok(())
    }
}
