use serde::{Deserialize, Serialize};

/// The method's three thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// Weights are uniform when their alpha is at most this.
    pub tau_a: f64,
    /// A turn has a context switch when one later turn moved its logit by at least this.
    pub tau_c: f64,
    /// A turn has a variation switch when its logit moved by at least this on average.
    pub tau_v: f64,
}

/// A threshold that is negative or not a finite number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be a number of zero or more, not {value}")]
pub struct InvalidThreshold {
    name: &'static str,
    value: f64,
}

impl Thresholds {
    /// The paper's values. `tau_c` and `tau_v` suit the scale of its model's logits only.
    pub const PAPER: Self = Self { tau_a: 0.18, tau_c: 0.095, tau_v: 0.124 };

    /// Returns these thresholds if each is finite and not negative.
    pub fn validated(self) -> Result<Self, InvalidThreshold> {
        [("tau_a", self.tau_a), ("tau_c", self.tau_c), ("tau_v", self.tau_v)]
            .into_iter()
            .find(|(_, value)| !(value.is_finite() && *value >= 0.0))
            .map_or(Ok(self), |(name, value)| Err(InvalidThreshold { name, value }))
    }

    /// Whether weights with this alpha count as uniform. Equality does.
    pub fn is_uniform(&self, alpha: f64) -> bool {
        alpha <= self.tau_a
    }
}
