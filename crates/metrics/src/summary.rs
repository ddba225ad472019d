use turnlight_analysis::{Policy, Thresholds, Trace};
use turnlight_chat::{Chat, Reason};
use turnlight_switches::alpha;

use crate::{AttendedWord, SwitchCounts, keywords, words};

/// What evaluation needs of one scored chat. Its size does not grow with the chat's length.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// How many turns were scored.
    pub turns: usize,
    /// Whether it should have escalated, if it is labelled.
    pub label: Option<bool>,
    /// The highest risk after any turn.
    pub peak_risk: f64,
    /// Where the model escalated it, if it did.
    pub escalation: Option<Escalation>,
    /// Every reason that held at any turn, if it escalated.
    pub reasons: Vec<Reason>,
    /// The alpha of attention at the escalation turn, or else at the last.
    /// `None` if that is the first turn, or the model has no attention.
    pub alpha: Option<f64>,
    /// In a false alarm, the words that drew most attention at the escalation turn.
    pub false_alarm_words: Vec<AttendedWord>,
    pub(crate) last_risk: f64,
    pub(crate) labelled_turn: Option<usize>,
    pub(crate) labelled_reason: Option<Reason>,
    pub(crate) keyword_rule: bool,
    pub(crate) switch_alpha: f64,
    pub(crate) switches: SwitchCounts,
}

/// The moment at which risk first reached the threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Escalation {
    /// The turn, from 1.
    pub turn: usize,
    /// Why, if the model gives reasons.
    pub reason: Option<Reason>,
}

/// How live scoring met a chat's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Escalated, and should not have.
    FalseAlarm,
    /// Should have escalated, and did not.
    Missed,
    /// Escalated, rightly.
    Caught,
    /// Stayed with the bot, rightly.
    Calm,
}

impl Summary {
    /// Summarises a chat that was [cut at the handoff](Chat::cut_at_handoff) and then traced.
    pub fn new(chat: &Chat, trace: &Trace, thresholds: &Thresholds) -> Self {
        Self::under(&Policy::default(), chat, trace, thresholds)
    }

    /// The same, where a team's policy has its say in what escalates.
    pub fn under(policy: &Policy, chat: &Chat, trace: &Trace, thresholds: &Thresholds) -> Self {
        let texts: Vec<&str> = chat.scored_texts().collect();
        let whole = policy.analyse(chat, trace, thresholds);
        let stop = whole.escalate_at.unwrap_or(trace.steps().len());
        let (steps, at_stop) = (&trace.steps()[..stop], trace.analysis_at(stop, thresholds));
        let false_alarm = whole.escalate && chat.escalate == Some(false);
        Self {
            turns: trace.steps().len(),
            label: chat.escalate,
            peak_risk: trace.peak_risk(),
            escalation: whole.escalate_at.map(|turn| Escalation { turn, reason: whole.reason }),
            reasons: whole.reasons.iter().map(|found| found.reason).collect(),
            alpha: (at_stop.attention.len() > 1).then_some(at_stop.alpha),
            false_alarm_words: match false_alarm {
                true => words::most_attended(&texts, steps, &at_stop.attention),
                false => Vec::new(),
            },
            last_risk: whole.risk.last().copied().unwrap_or(0.0),
            labelled_turn: chat.escalate_at,
            labelled_reason: chat.reason,
            keyword_rule: keywords::rule_fires(&texts),
            switch_alpha: alpha(&at_stop.switch),
            switches: SwitchCounts::new(&at_stop, steps, thresholds.switches.tau_c),
        }
    }

    /// Whether the model was right, if the chat is labelled.
    pub fn outcome(&self) -> Option<Outcome> {
        Some(match (self.escalation.is_some(), self.label?) {
            (true, true) => Outcome::Caught,
            (true, false) => Outcome::FalseAlarm,
            (false, true) => Outcome::Missed,
            (false, false) => Outcome::Calm,
        })
    }
}
