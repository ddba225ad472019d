//! Scores a chat as it grows. A new turn is encoded once; only the turn level's backward half is run again.

use turnlight_analysis::{Reading, Step, Trace};
use turnlight_chat::{MAX_TURN_CHARS, MAX_TURNS};

use crate::config::REASON_OUTPUTS;
use crate::file::Parts;
use crate::level::Rows;
use crate::model::{Model, highest};
use crate::ops::{Matrix, Pass, ranges};
use crate::repetition::{LOOK_AHEAD_FEATURES, LOOK_BACK_FEATURES, Repetition};
use crate::tokenizer::Tokens;

/// Turns that arrive together are scored together, in groups whose prefixes and text stay about this small.
const ROWS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4096;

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

/// Checks texts that would follow `scored` turns.
pub fn check_limits(scored: usize, texts: &[&str]) -> Result<(), ScoreError> {
    if scored + texts.len() > MAX_TURNS {
        return Err(ScoreError::TooManyTurns);
    }
    let too_long =
        |text: &&str| text.len() > MAX_TURN_CHARS && text.chars().count() > MAX_TURN_CHARS;
    texts
        .iter()
        .position(too_long)
        .map_or(Ok(()), |index| Err(ScoreError::TurnTooLong(scored + index + 1)))
}

#[derive(Clone, Debug)]
pub struct Conversation {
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

    pub fn extend(&mut self, model: &Model, mut texts: &[&str]) -> Result<(), ScoreError> {
        check_limits(self.trace.steps().len(), texts)?;
        while !texts.is_empty() {
            let (mut rows, mut bytes) = (0, 0);
            let fitting =
                (self.trace.steps().len() + 1..).zip(texts).take_while(|(turns, text)| {
                    (rows, bytes) = (rows + turns, bytes + text.len());
                    rows <= ROWS_AT_ONCE && bytes <= BYTES_AT_ONCE
                });
            let (group, rest) = texts.split_at(fitting.count().max(1));
            self.score(model, group);
            texts = rest;
        }
        Ok(())
    }

    pub fn truncate(&mut self, turns: usize) {
        self.trace.truncate(turns);
        self.repetition.truncate(turns);
        self.forward_states.values.truncate((turns + 1) * self.forward_states.columns);
        for rows in self.encoded.iter_mut().flat_map(Rows::parts_mut) {
            rows.values.truncate(turns * rows.columns);
        }
    }

    fn score(&mut self, model: &Model, texts: &[&str]) {
        let Parts { tokenizer, embeddings, han, .. } = model.parts();
        let tensor = |values, columns| Matrix { values, columns }.into_tensor(&model.device);
        let prefixes: Vec<usize> = (self.trace.steps().len() + 1..).take(texts.len()).collect();
        let rows: usize = prefixes.iter().sum();

        let tokens: Vec<_> = texts.iter().map(|text| tokenizer.tokenize(text)).collect();
        let (vectors, words) = model.encode(&tokens);
        let mut look_back = Vec::with_capacity(texts.len() * LOOK_BACK_FEATURES);
        let mut look_ahead = Vec::with_capacity(rows * LOOK_AHEAD_FEATURES);
        let read = |(tokens, words): (&Tokens, _)| {
            let earlier = self.repetition.push(embeddings, &tokens.ids);
            look_back.extend(earlier.features);
            self.repetition.look_ahead(&mut look_ahead);
            Reading { words, unreadable: tokens.unreadable, repeats: earlier.repeats }
        };
        let readings: Vec<Reading> = tokens.iter().zip(words).map(read).collect();

        let resume = Pass::Resume(&mut self.forward_states);
        let new = han
            .encode_turns(vectors, || tensor(look_back, LOOK_BACK_FEATURES), &[texts.len()], resume)
            .map(Matrix::from_tensor);
        let encoded = match &mut self.encoded {
            Some(encoded) => {
                encoded.append(&new);
                encoded
            }
            empty => empty.insert(new),
        };
        let every_prefix = encoded.as_ref().map(|turns| {
            let mut values = Vec::with_capacity(rows * turns.columns);
            prefixes
                .iter()
                .for_each(|&count| values.extend_from_slice(turns.view().slice(0..count).values));
            tensor(values, turns.columns)
        });
        let prediction = han.predict(
            every_prefix,
            || tensor(look_ahead, LOOK_AHEAD_FEATURES),
            &prefixes,
            &mut |vectors| vectors,
        );

        let scores = Matrix::from_tensor(prediction.scores);
        let [logits, causes] =
            [prediction.attention, prediction.cause].map(|column| column.map(Matrix::from_tensor));
        for ((mut reading, scores), turns) in
            readings.into_iter().zip(scores.view().iter()).zip(ranges(&prefixes))
        {
            let [logits, causes] = [&logits, &causes].map(|column| {
                column.as_ref().map_or(&[][..], |column| &column.values[turns.clone()])
            });
            // Texts that the model cannot read all look alike to it.
            let is_readable = |&turn: &usize| !self.trace.steps()[turn - 1].reading.unreadable;
            reading.repeats = reading.repeats.filter(|_| !reading.unreadable).filter(is_readable);
            let step = Step {
                reading,
                evidence: Vec::new(),
                risk: sigmoid(scores[0]),
                reason: (scores.len() > 1).then(|| REASON_OUTPUTS[highest(&scores[1..])]),
                logits: logits.to_vec(),
                cause: causes.iter().map(|&logit| sigmoid(logit)).collect(),
            };
            self.trace.push(step).expect("finite weights give a finite logit for each turn");
        }
    }
}

/// The probability that a logit stands for.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
