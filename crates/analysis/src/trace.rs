use std::ops::Range;

use turnlight_chat::{Reason, Signal};
use turnlight_switches::{LogitError, Tracker};

use crate::{Analysis, Thresholds, findings};

/// A word's share of the attention within its turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Where it lies in the text as typed; never inside a grapheme cluster.
    pub bytes: Range<usize>,
    /// Its weight. A turn's weights sum to 1.
    pub weight: f32,
}

/// How strongly a message shows a signal, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The signal.
    pub signal: Signal,
    /// The probability that the message has it.
    pub probability: f32,
    /// The sentence that shows it most, in the customer's text. For a signal of replies it is in the
    /// turn's replies, joined by line breaks.
    pub sentence: Range<usize>,
}

/// What the model made of one turn's text. Later turns never change it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// Its words, in order. Empty if the model has no attention.
    pub words: Vec<Word>,
    /// The bytes of each sentence, as the model divided the text.
    pub sentences: Vec<Range<usize>>,
    /// Whether the text is mostly unknown to the model.
    pub unreadable: bool,
    /// The earlier turn, from 1, that this one restates.
    pub repeats: Option<usize>,
}

/// The model's output just after one turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// The turn that arrived.
    pub reading: Reading,
    /// Whether its replies are mostly unknown to the model, which would then miss a failure in them.
    pub unreadable_reply: bool,
    /// The signals of the turn and its reply. Empty if the model has none.
    pub evidence: Vec<Evidence>,
    /// The probability of escalation: the highest after the turn's message and each of its replies.
    pub risk: f32,
    /// The likeliest reason, were it to escalate now.
    pub reason: Option<Reason>,
    /// The attention logit of each turn so far. Empty if the model has no attention.
    pub logits: Vec<f32>,
    /// The cause probability of each turn so far. Empty if the model has no cause head.
    pub cause: Vec<f32>,
}

impl Step {
    /// What the model made of one signal, if it knows that signal.
    pub fn evidence_of(&self, signal: Signal) -> Option<&Evidence> {
        self.evidence.iter().find(|evidence| evidence.signal == signal)
    }

    /// The probability of a signal; 0 if the model does not know it.
    pub fn probability_of(&self, signal: Signal) -> f32 {
        self.evidence_of(signal).map_or(0.0, |evidence| evidence.probability)
    }
}

/// The model's output after every turn of a chat, before any threshold is applied.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    steps: Vec<Step>,
    tracker: Tracker,
    /// The tracker before the last step. Each reply replaces that step, and must not replay the chat.
    before_last: Option<Tracker>,
}

impl PartialEq for Trace {
    fn eq(&self, other: &Self) -> bool {
        self.steps == other.steps
    }
}

impl Trace {
    /// Adds the next turn's step.
    pub fn push(&mut self, step: Step) -> Result<(), LogitError> {
        let before = self.tracker.clone();
        if !step.logits.is_empty() {
            self.tracker.push(&step.logits)?;
        }
        self.before_last = Some(before);
        self.steps.push(step);
        Ok(())
    }

    /// Takes back the last turn's step.
    pub fn pop(&mut self) -> Option<Step> {
        let step = self.steps.pop()?;
        self.tracker = self.before_last.take().unwrap_or_else(|| self.tracker_at(self.steps.len()));
        Some(step)
    }

    /// One step per scored turn.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The switch state after the last turn.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// Forgets all but the first `turns` turns.
    pub fn truncate(&mut self, turns: usize) {
        if turns < self.steps.len() {
            self.tracker = self.tracker_at(turns);
            self.before_last = None;
            self.steps.truncate(turns);
        }
    }

    /// The highest risk after any turn: the chat's score under live scoring.
    pub fn peak_risk(&self) -> f64 {
        self.steps.iter().map(|step| f64::from(step.risk)).fold(0.0, f64::max)
    }

    /// The analysis as of the last turn. Its `id` is the caller's to fill in.
    pub fn analysis(&self, thresholds: &Thresholds) -> Analysis {
        analyse(&self.steps, &self.tracker, thresholds)
    }

    /// The analysis as it stood after the first `turns` turns.
    pub fn analysis_at(&self, turns: usize, thresholds: &Thresholds) -> Analysis {
        if turns >= self.steps.len() {
            return self.analysis(thresholds);
        }
        analyse(&self.steps[..turns], &self.tracker_at(turns), thresholds)
    }

    fn tracker_at(&self, turns: usize) -> Tracker {
        let mut tracker = Tracker::default();
        for step in self.steps[..turns].iter().filter(|step| !step.logits.is_empty()) {
            tracker.push(&step.logits).expect("these logits were accepted before");
        }
        tracker
    }
}

fn analyse(steps: &[Step], tracker: &Tracker, thresholds: &Thresholds) -> Analysis {
    let risk: Vec<f64> = steps.iter().map(|step| step.risk.into()).collect();
    let escalation = risk.iter().position(|&risk| risk >= thresholds.risk);
    let fired = tracker.fired(&thresholds.switches);
    let cause = steps.last().map_or(&[][..], |step| &step.cause);
    let reasons = escalation.map_or_else(Vec::new, |index| findings::reasons(steps, index));
    Analysis {
        id: None,
        escalate: escalation.is_some(),
        escalate_at: escalation.map(|index| index + 1),
        reason: escalation.and_then(|index| steps[index].reason),
        priority: findings::priority(&risk, escalation.is_some(), &reasons),
        reasons,
        need: findings::need(steps, cause),
        failed_replies: findings::turns_with(Signal::Fail, steps).collect(),
        risk,
        attention: tracker.weights().to_vec(),
        switch: fired.iter().map(|fired| fired.weight()).collect(),
        cause: cause.iter().map(|&cause| cause.into()).collect(),
        alpha: tracker.alpha(),
        uniform: thresholds.switches.is_uniform(tracker.alpha()),
        unreadable: (1..)
            .zip(steps)
            .filter(|(_, step)| step.reading.unreadable || step.unreadable_reply)
            .map(|(turn, _)| turn)
            .collect(),
        fired,
        ..Analysis::default()
    }
}
