use serde::{Deserialize, Serialize};
use turnlight_chat::{Chat, Reason, Role};
use turnlight_switches::Fired;

use crate::RuleHit;

/// Every threshold between a model's outputs and what is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// A chat escalates once its risk reaches this.
    pub risk: f64,
    /// Uniformity and the switches.
    #[serde(flatten)]
    pub switches: turnlight_switches::Thresholds,
}

impl Thresholds {
    /// How far `risk` lies above the risk threshold, in log odds. Near zero, a verdict is least certain.
    pub fn margin(&self, risk: f64) -> f64 {
        let log_odds = |risk: f64| (risk / (1.0 - risk)).ln();
        log_odds(risk) - log_odds(self.risk)
    }
}

/// A reason to escalate, and where it first held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundReason {
    /// The reason.
    pub reason: Reason,
    /// The turn, from 1.
    pub turn: usize,
}

/// A chat as of one turn. This is the public wire type: JSON and JavaScript have the same fields.
///
/// Arrays hold one number per scored turn, or none if the model has no such output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The chat's id, where it has one.
    pub id: Option<String>,
    /// Whether risk has reached the threshold at any turn, or a rule has matched.
    pub escalate: bool,
    /// The first such turn, from 1.
    pub escalate_at: Option<usize>,
    /// The model's reason at that turn. There is none if only a rule had matched by then.
    pub reason: Option<Reason>,
    /// Every reason so far, the gravest first. Empty unless the chat escalates.
    pub reasons: Vec<FoundReason>,
    /// The team's rules that have matched, the earliest first.
    #[serde(default)]
    pub rules: Vec<RuleHit>,
    /// Orders a queue, highest first: below 1 if calm, from 1 if escalated, and from 2 if urgent.
    pub priority: f64,
    /// The turn that best says what the customer wants.
    pub need: Option<usize>,
    /// The turns whose reply failed.
    pub failed_replies: Vec<usize>,
    /// The probability of escalation just after each turn.
    pub risk: Vec<f64>,
    /// The turn-attention weights.
    pub attention: Vec<f64>,
    /// The switch weights.
    pub switch: Vec<f64>,
    /// The probability that each turn is a cause.
    pub cause: Vec<f64>,
    /// How far `attention` is from uniform.
    pub alpha: f64,
    /// Whether `alpha` is at most `tau_a`.
    pub uniform: bool,
    /// The turns, from 1, whose message or reply is mostly unknown to the model.
    pub unreadable: Vec<usize>,
    /// The last turn before the bot first gave the chat up, or a person took it.
    pub handoff_at: Option<usize>,
    /// How many of the customer's messages were not scored, such as those after a handoff.
    pub unjudged: usize,
    /// Whether messages may be missing from the chat.
    pub incomplete: bool,
    /// The switches behind each switch weight.
    #[serde(skip)]
    pub fired: Vec<Fired>,
}

impl Analysis {
    /// Adds what only the chat can tell: its id, and how much of it the model has not seen.
    pub fn about(self, chat: &Chat) -> Self {
        let first_session = chat.bot_sessions().swap_remove(0);
        let with_bot = chat.turns[first_session.messages].iter();
        let last_with_bot = with_bot.filter(|message| message.role == Role::Customer).count();
        let has_reached_handoff = first_session.is_handed_off && last_with_bot <= self.risk.len();
        Self {
            id: Some(chat.id.clone()).filter(|id| !id.is_empty()),
            handoff_at: has_reached_handoff.then_some(last_with_bot),
            unjudged: chat.customer_turns().saturating_sub(self.risk.len()),
            incomplete: chat.incomplete,
            ..self
        }
    }
}
