//! Uniformity and the three attention switches, over any model's logits.
//!
//! Feed a [`Tracker`] the turn-attention logits after each turn. It keeps a few
//! numbers per turn, so a new turn costs time in proportion to the chat's length.

mod thresholds;
mod tracker;
mod uniformity;

pub use thresholds::{InvalidThreshold, Thresholds};
pub use tracker::{Fired, LogitError, Tracker};
pub use uniformity::{alpha, perplexity, softmax};
