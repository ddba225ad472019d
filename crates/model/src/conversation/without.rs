//! A chat's last risk with one turn left out.
//!
//! Scoring each shorter chat would read every message again, and predict after each. Here a message
//! is read once, the turns before the gap are shared, and only the last turn is predicted.

use std::collections::BTreeSet;

use turnlight_chat::Exchange;

use super::{Conversation, judge, read};
use crate::context::MomentFeatures;
use crate::message::Said;
use crate::model::check_limits;
use crate::ops::Matrix;
use crate::reader::{Reader, Understood};
use crate::{Model, ScoreError};

/// A turn as it ended: the customer's message, and then all its replies as one.
type ReadTurn<'a> = Vec<(Said<'a>, Understood)>;

impl Model {
    /// For each index in `left_out`, the risk at the last turn of the chat without that turn.
    /// Empty unless the chat has two turns or more.
    pub fn risks_without(
        &self,
        turns: &[Exchange],
        left_out: &BTreeSet<usize>,
    ) -> Result<Vec<f32>, ScoreError> {
        let (reader, mut shared) = (&self.reader, self.conversation()?);
        check_limits(0, turns)?;
        let Some(shorter_end) = turns.len().checked_sub(2) else { return Ok(Vec::new()) };
        let text_before = |index: usize| index.checked_sub(1).map_or("", |index| turns[index].text);
        let in_place: Vec<ReadTurn> = (0..=shorter_end)
            .map(|index| read_turn(reader, text_before(index), &turns[index]))
            .collect();

        let mut risks = Vec::new();
        for &gap in left_out.range(..turns.len()) {
            shared.skim(reader, &in_place[shared.asked.len()..gap.min(shorter_end)]);
            let mut shorter = shared.clone();
            if gap < shorter_end {
                // What counts as a signature depends on the turn before.
                shorter.skim(reader, &[read_turn(reader, text_before(gap), &turns[gap + 1])]);
                shorter.skim(reader, &in_place[gap + 2..]);
            }
            let last = if gap > shorter_end { shorter_end } else { shorter_end + 1 };
            risks.push(shorter.risk_after(reader, &turns[last..=last]));
        }
        Ok(risks)
    }
}

fn read_turn<'a>(reader: &Reader, previous: &str, turn: &Exchange<'a>) -> ReadTurn<'a> {
    let mut messages = vec![Said::by_customer(turn.text)];
    messages.extend(Said::in_reply(&turn.replies, reader.parts.config()));
    let understood = read(reader, previous, &messages);
    messages.into_iter().zip(understood).collect()
}

impl Conversation {
    /// Adds turns with no prediction, and so with no step in the trace.
    fn skim(&mut self, reader: &Reader, turns: &[ReadTurn]) {
        if turns.is_empty() {
            return;
        }
        let mut inputs = Vec::new();
        for turn in turns {
            let start = inputs.len();
            for (said, read) in turn {
                inputs.truncate(start);
                let (vector, sketch) = (read.vector.clone(), read.sketch.clone());
                self.write_input(reader.parts.config(), said, vector, sketch, &mut inputs);
            }
        }
        let inputs = Matrix::with_rows(turns.len(), inputs);
        let new = self.look_back(reader, inputs, &vec![false; turns.len()]);
        self.encoded.get_or_insert_with(|| new.empty_like(0)).append(&new);
    }

    /// The highest risk after any message of these further turns.
    fn risk_after(mut self, reader: &Reader, turns: &[Exchange]) -> f32 {
        let config = reader.parts.config();
        let (mut inputs, mut features) = (Vec::new(), MomentFeatures::default());
        let messages = Said::in_turns(turns, config);
        let mut moments = self.take_in(reader, &messages, &mut inputs, &mut features);
        let inputs = Matrix::with_rows(moments.len(), inputs);
        let scores = Matrix::from_tensor(self.predict(reader, &moments, inputs, features).scores);
        let risk = |(row, moment)| judge(config, moment, scores.row(row)).0;
        moments.iter_mut().enumerate().map(risk).fold(0.0, f32::max)
    }
}
