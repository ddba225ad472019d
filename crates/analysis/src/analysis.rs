use serde::{Deserialize, Serialize};
use turnlight_switches::Fired;
use turnlight_transcript::Reason;

/// Every threshold between a model's outputs and what is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// A chat escalates once its risk reaches this.
    pub risk: f64,
    /// Uniformity and the switches.
    #[serde(flatten)]
    pub switches: turnlight_switches::Thresholds,
}

/// A chat as of one turn. This is the public wire type: JSON and JavaScript have the same fields.
///
/// Arrays hold one number per scored turn, or none if the model has no such output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The chat's id, where it has one.
    pub id: Option<String>,
    /// Whether risk has reached the threshold at any turn.
    pub escalate: bool,
    /// The first such turn, from 1.
    pub escalate_at: Option<usize>,
    /// Why, as of that turn.
    pub reason: Option<Reason>,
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
    /// The turns, from 1, that are mostly unknown to the model.
    pub unreadable: Vec<usize>,
    /// The switches behind each switch weight.
    #[serde(skip)]
    pub fired: Vec<Fired>,
}
