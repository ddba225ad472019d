//! Scores a chat as it grows. A new message is read once; only the turn level's backward half is run again.

mod without;

use turnlight_analysis::{Evidence, Reading, Step, Trace};
use turnlight_chat::{Reason, Signal};

use crate::boilerplate::own_part;
use crate::config::{Config, SIGNALS_IN_CONTEXT};
use crate::context::{Context, MomentFeatures};
use crate::han::Prediction;
use crate::level::Rows;
use crate::message::Said;
use crate::numbers::{highest, sigmoid};
use crate::ops::{Matrix, Pass, Resume, ranges};
use crate::reader::{Reader, Understood};
use crate::sketch::Sketch;

/// Messages that arrive together are scored together, in groups whose moments and text stay about this small.
const ROWS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4096;
/// A two-sided network links a turn to an earlier one only from this probability of a repeat.
const MAY_REPEAT: f32 = 0.3;
/// Training has few chats with more turns than this. In such a chat, a long run of calm turns is not
/// allowed to outweigh a message that is reason enough alone.
const LONG_CHAT: usize = 12;

#[derive(Clone, Debug)]
pub struct Conversation {
    pub trace: Trace,
    asked: Vec<Asked>,
    /// All that later turns cannot change about each turn.
    encoded: Option<Rows<Matrix>>,
    /// The forward LSTM's `h` and `c` before the first turn and after each.
    forward_states: Matrix,
    context: Context,
}

/// What later messages need of a customer's turn.
#[derive(Clone, Debug)]
struct Asked {
    text: String,
    vector: Vec<f32>,
}

/// A message that has been read, and is about to be scored.
struct Moment {
    /// The number of turns once it has arrived.
    turns: usize,
    /// `None` for a reply.
    reading: Option<Reading>,
    unreadable: bool,
    evidence: Vec<Evidence>,
}

impl Conversation {
    pub fn new(config: &Config) -> Self {
        Self {
            trace: Trace::default(),
            asked: Vec::new(),
            encoded: None,
            forward_states: Matrix::zeros(1, 2 * config.hidden_dim),
            context: Context::default(),
        }
    }

    /// Scores after each message. A reply takes the place of any earlier one to the last turn.
    pub fn extend(&mut self, reader: &Reader, mut messages: &[Said]) {
        while !messages.is_empty() {
            let (mut rows, mut bytes) = (0, 0);
            let fitting = messages.iter().enumerate().take_while(|&(index, said)| {
                rows += self.asked.len() + 1 + index;
                bytes += said.text.len();
                // However long the chat, two moments share each pass over the weights.
                (rows <= ROWS_AT_ONCE || index < 2) && bytes <= BYTES_AT_ONCE
            });
            let (group, rest) = messages.split_at(fitting.count().max(1));
            self.score(reader, group);
            messages = rest;
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn truncate(&mut self, turns: usize) {
        self.trace.truncate(turns);
        self.asked.truncate(turns);
        self.context.truncate(turns);
        self.forward_states.values.truncate((turns + 1) * self.forward_states.columns);
        if let Some(encoded) = &mut self.encoded {
            encoded.truncate(turns);
        }
    }

    fn score(&mut self, reader: &Reader, messages: &[Said]) {
        let (mut inputs, mut features) = (Vec::new(), MomentFeatures::default());
        let moments = self.take_in(reader, messages, &mut inputs, &mut features);
        let inputs = Matrix::with_rows(moments.len(), inputs);
        let Prediction { scores, attention, cause } =
            self.predict(reader, &moments, inputs, features);

        let scores = Matrix::from_tensor(scores);
        let columns = [attention, cause].map(|column| column.map(Matrix::from_tensor));
        let lengths: Vec<usize> = moments.iter().map(|moment| moment.turns).collect();
        for (row, (moment, turns)) in moments.into_iter().zip(ranges(&lengths)).enumerate() {
            let [logits, causes] = columns.each_ref().map(|column| {
                column.as_ref().map_or(&[][..], |column| &column.values[turns.clone()])
            });
            self.record(reader.parts.config(), moment, scores.row(row), logits, causes);
        }
    }

    /// Reads messages, and appends the turn level's input and features after each.
    fn take_in(
        &mut self,
        reader: &Reader,
        messages: &[Said],
        inputs: &mut Vec<f32>,
        features: &mut MomentFeatures,
    ) -> Vec<Moment> {
        let config = reader.parts.config();
        let mut moments = Vec::with_capacity(messages.len());
        let previous = self.asked.last().map_or("", |asked| &asked.text);
        for (said, read) in messages.iter().zip(read(reader, previous, messages)) {
            let look_back = self.write_input(config, said, read.vector, read.sketch, inputs);
            if config.repetition_features {
                self.context.write_moment(&inputs[look_back..], features);
            }
            let turns = self.asked.len();
            let sentences = read.sentences.iter().map(|bytes| &said.text[bytes.clone()]);
            let unreadable = reader.parts.vocabulary().cannot_read(&said.text, sentences);
            let reading = (!said.is_reply).then(|| Reading {
                words: read.words,
                unreadable,
                repeats: self.context.restated_by(turns - 1),
                sentences: read.sentences.clone(),
            });
            moments.push(Moment { turns, reading, unreadable, evidence: read.evidence });
        }
        moments
    }

    /// Adds a message, and appends the turn level's input. Returns where its look-back features begin.
    fn write_input(
        &mut self,
        config: &Config,
        said: &Said,
        vector: Vec<f32>,
        sketch: Sketch,
        inputs: &mut Vec<f32>,
    ) -> usize {
        if said.is_reply {
            inputs.extend(&self.asked.last().expect("a reply follows a turn").vector);
            inputs.extend(&vector);
        } else {
            inputs.extend(&vector);
            if config.two_sided {
                inputs.resize(inputs.len() + vector.len(), 0.0);
            }
            self.asked.push(Asked { text: said.text.to_string(), vector });
        }
        self.context.push(sketch, said.is_reply);
        let start = inputs.len();
        if config.repetition_features {
            self.context.write_look_back(inputs);
        }
        start
    }

    /// Runs the forward turn LSTM on. `replaces` says which inputs take the place of the one before.
    fn look_back(&mut self, reader: &Reader, inputs: Matrix, replaces: &[bool]) -> Rows<Matrix> {
        let turns = &reader.parts.han().turns;
        let resume = Resume { states: &mut self.forward_states, replaces };
        let projected = turns.project(inputs.into_tensor(&reader.device));
        turns.look_back(projected, &[replaces.len()], Pass::Resume(resume)).map(Matrix::from_tensor)
    }

    fn predict(
        &mut self,
        reader: &Reader,
        moments: &[Moment],
        inputs: Matrix,
        features: MomentFeatures,
    ) -> Prediction {
        let han = reader.parts.han();
        let replaces: Vec<bool> = moments.iter().map(|moment| moment.reading.is_none()).collect();
        let new = self.look_back(reader, inputs, &replaces);

        let lengths: Vec<usize> = moments.iter().map(|moment| moment.turns).collect();
        let encoded = self.encoded.get_or_insert_with(|| new.empty_like(0));
        let mut every_moment = new.empty_like(lengths.iter().sum());
        for (row, turns) in lengths.iter().enumerate() {
            encoded.truncate(turns - 1);
            encoded.append_row(&new, row);
            every_moment.append(encoded);
        }
        let every_moment = every_moment.map(|rows| rows.into_tensor(&reader.device));
        han.predict(every_moment, features, &lengths, &mut |vectors| vectors)
    }

    /// Adds a turn's step to the trace, or revises it for a reply.
    fn record(
        &mut self,
        config: &Config,
        mut moment: Moment,
        scores: &[f32],
        logits: &[f32],
        causes: &[f32],
    ) {
        let (mut risk, mut reason) = judge(config, &mut moment, scores);
        let evidence = moment.evidence;
        let mut step = match moment.reading {
            Some(reading) => {
                let mut step = Step { reading, evidence, ..Step::default() };
                step.reading.repeats =
                    step.reading.repeats.filter(|&turn| self.is_repeat(&step, turn));
                step
            }
            None => {
                let mut step = self.trace.pop().expect("a reply follows a turn");
                // An alarm that an agent may already have seen is never taken back.
                if step.risk >= risk {
                    (risk, reason) = (step.risk, step.reason);
                }
                step.evidence.retain(|found| !found.signal.is_of_replies());
                step.evidence.extend(evidence);
                step.unreadable_reply = moment.unreadable;
                step
            }
        };
        (step.risk, step.reason, step.logits) = (risk, reason, logits.to_vec());
        step.cause = causes.iter().map(|&logit| sigmoid(logit)).collect();
        if config.two_sided {
            let risks = self.trace.steps().iter().map(|step| step.risk).chain([risk]);
            give_each_risk_a_cause(&mut step.cause, risks);
        }
        self.trace.push(step).expect("finite weights give a finite logit for each turn");
    }

    /// Whether a new turn restates the earlier one that it looks like.
    fn is_repeat(&self, step: &Step, earlier: usize) -> bool {
        // Texts that the model cannot read all look alike to it.
        let are_read =
            !step.reading.unreadable && !self.trace.steps()[earlier - 1].reading.unreadable;
        are_read
            && step.evidence_of(Signal::Repeat).is_none_or(|found| found.probability >= MAY_REPEAT)
    }
}

/// Reads each message, less any boilerplate, given the customer's turn before them.
fn read<'a>(reader: &Reader, mut previous: &'a str, messages: &'a [Said]) -> Vec<Understood> {
    let (mut parts, mut starts) =
        (Vec::with_capacity(messages.len()), Vec::with_capacity(messages.len()));
    for said in messages {
        let mut own = 0..said.text.len();
        if !said.is_reply && reader.parts.config().two_sided {
            own = own_part(reader, previous, &said.text);
            previous = &said.text;
        }
        starts.push(own.start);
        parts.push(Said { text: said.text[own].into(), is_reply: said.is_reply });
    }
    let mut understood = reader.read(&parts);
    understood.iter_mut().zip(starts).for_each(|(read, start)| read.shift(start));
    understood
}

/// A moment's risk and reason. The signals that depend on the chat replace those in its evidence.
fn judge(config: &Config, moment: &mut Moment, scores: &[f32]) -> (f32, Option<Reason>) {
    let (reasons, signals) = scores[1..].split_at(config.reasons.len());
    let (mut risk, mut reason) =
        (sigmoid(scores[0]), config.reasons.get(highest(reasons)).copied());
    let evidence = &mut moment.evidence;
    for (signal, &logit) in SIGNALS_IN_CONTEXT.iter().zip(signals) {
        if let Some(found) = evidence.iter_mut().find(|found| found.signal == *signal) {
            found.probability = sigmoid(logit);
        }
    }

    if moment.turns > LONG_CHAT
        && let Some((alarm, probability)) = loudest_alarm(evidence)
        && probability > risk
    {
        (risk, reason) = (probability, Some(alarm));
    }
    (risk, reason)
}

/// Of the reasons that one message is enough for, the one that this evidence shows most.
fn loudest_alarm(evidence: &[Evidence]) -> Option<(Reason, f32)> {
    let probability = |reason: Reason| {
        let found = evidence.iter().find(|found| reason.shown_by() == (found.signal, 1))?;
        Some((reason, found.probability))
    };
    Reason::ALL.into_iter().filter_map(probability).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// If a chat should escalate at a turn, some turn until then is a cause. So the likeliest of them
/// is raised to that risk, and at any threshold the verdict has a cause to show.
fn give_each_risk_a_cause(causes: &mut [f32], risks: impl Iterator<Item = f32>) {
    let (mut likeliest, mut its_probability) = (0, 0.0);
    for (turn, risk) in (0..causes.len()).zip(risks) {
        if causes[turn] > its_probability {
            (likeliest, its_probability) = (turn, causes[turn]);
        }
        causes[likeliest] = causes[likeliest].max(risk);
    }
}
