//! What a model said about a chat, as plain data.
//!
//! A [`Trace`] is the model's raw output after every turn. Thresholds turn it into an
//! [`Analysis`], so views can re-shade or step back in time without running the model.
//! A [`sheet::Sheet`] is an analysis laid out and worded, ready for any view to draw.

mod analysis;
mod document;
mod findings;
mod policy;
pub mod shade;
pub mod sheet;
mod trace;
mod wording;

pub use analysis::{Analysis, FoundReason, Thresholds};
pub use document::{DocumentAnalysis, Sentence};
pub use policy::{Policy, PolicyError, RuleHit};
pub use trace::{Evidence, Reading, Step, Trace, Word};
pub use wording::{Language, Phrase, capitalised, count};
