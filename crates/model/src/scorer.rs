//! Scores a chat as it grows. A new turn is encoded once; only the turn level's backward half is run again.

use std::sync::Arc;

use turnlight_analysis::{Analysis, Reading, Step, Trace};
use turnlight_transcript::{MAX_TURN_CHARS, MAX_TURNS, Reason};

use crate::file::Parts;
use crate::level::Rows;
use crate::model::{Model, highest};
use crate::ops::{Matrix, Pass};
use crate::repetition::{LOOK_AHEAD_FEATURES, LOOK_BACK_FEATURES, Repetition};

/// Why a text was not scored. The chat is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScoreError {
    /// The chat is full.
    #[error("the chat is past the limit of {MAX_TURNS} customer turns")]
    TooManyTurns,
    /// This turn, from 1, is too long.
    #[error("customer turn {0} is past the limit of {MAX_TURN_CHARS} characters")]
    TurnTooLong(usize),
    /// A chat was given to a document model.
    #[error("this model classifies documents, not chats")]
    DocumentModel,
    /// A document was given to a chat model.
    #[error("this model scores chats, not documents")]
    ChatModel,
}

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
        self.conversation.push(&self.model, text)?;
        self.texts.push(text.to_owned());
        Ok(())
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
        (1..).zip(&texts).try_for_each(|(turn, text)| check_limits(turn, text))?;
        let unchanged = self.texts.iter().zip(&texts).take_while(|(old, new)| old == *new).count();
        self.truncate(unchanged);
        texts[unchanged..].iter().try_for_each(|text| self.push(text))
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
}

fn check_limits(turn: usize, text: &str) -> Result<(), ScoreError> {
    if turn > MAX_TURNS {
        Err(ScoreError::TooManyTurns)
    } else if text.len() > MAX_TURN_CHARS && text.chars().count() > MAX_TURN_CHARS {
        Err(ScoreError::TurnTooLong(turn))
    } else {
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Conversation {
    pub trace: Trace,
    /// All that later turns cannot change about each turn.
    encoded: Option<Rows<Matrix>>,
    /// The forward LSTM's `h` and `c` before the first turn and after each.
    forward_states: Matrix,
    repetition: Repetition,
}

impl Conversation {
    pub fn new(model: &Model) -> Result<Self, ScoreError> {
        let config = &model.parts().config;
        if config.documents.is_some() {
            return Err(ScoreError::DocumentModel);
        }
        let forward_states = Matrix::zeros(1, 2 * config.hidden_dim);
        Ok(Self {
            trace: Trace::default(),
            encoded: None,
            forward_states,
            repetition: Repetition::default(),
        })
    }

    pub fn push(&mut self, model: &Model, text: &str) -> Result<(), ScoreError> {
        let turns = self.trace.steps().len() + 1;
        check_limits(turns, text)?;
        let Parts { tokenizer, embeddings, han, .. } = model.parts();
        let tensor = |values, columns| Matrix { values, columns }.into_tensor(&model.device);

        let tokens = tokenizer.tokenize(text);
        let (vector, mut words) = model.encode(&[&tokens]);
        let look_back = self.repetition.push(embeddings, &tokens.ids);
        let states = &mut self.forward_states;
        states.values.extend_from_within((turns - 1) * states.columns..);
        let features = || tensor(look_back.features.to_vec(), LOOK_BACK_FEATURES);
        let turn = han
            .encode_turns(vector, features, &[1], Pass::Resume(states.row_mut(turns)))
            .map(Matrix::from_tensor);
        let encoded = match &mut self.encoded {
            Some(encoded) => {
                encoded.append(&turn);
                encoded
            }
            empty => empty.insert(turn),
        };

        let so_far = encoded.as_ref().map(|rows| tensor(rows.values.clone(), rows.columns));
        let look_ahead = || {
            let mut features = Vec::with_capacity(turns * LOOK_AHEAD_FEATURES);
            self.repetition.look_ahead(&mut features);
            tensor(features, LOOK_AHEAD_FEATURES)
        };
        let prediction = han.predict(so_far, look_ahead, &[turns], &mut |vectors| vectors);
        let values = |tensor: Option<_>| {
            tensor.map_or_else(Vec::new, |tensor| Matrix::from_tensor(tensor).values)
        };
        let scores = values(Some(prediction.scores));
        let step = Step {
            reading: Reading {
                words: words.remove(0),
                unreadable: tokens.unreadable,
                repeats: look_back.repeats,
            },
            risk: sigmoid(scores[0]),
            reason: (scores.len() > 1).then(|| Reason::ALL[highest(&scores[1..])]),
            logits: values(prediction.attention),
            cause: values(prediction.cause).into_iter().map(sigmoid).collect(),
        };
        self.trace.push(step).expect("finite weights give a finite logit for each turn");
        Ok(())
    }

    fn truncate(&mut self, turns: usize) {
        self.trace.truncate(turns);
        self.repetition.truncate(turns);
        self.forward_states.values.truncate((turns + 1) * self.forward_states.columns);
        for rows in self.encoded.iter_mut().flat_map(Rows::parts_mut) {
            rows.values.truncate(turns * rows.columns);
        }
    }
}

/// The probability that a logit stands for.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
