//! What a model said about a chat, as plain data.
//!
//! A [`Trace`] is the model's raw output after every turn. Thresholds turn it into an
//! [`Analysis`], so views can re-shade or step back in time without running the model.

mod analysis;
mod document;
mod findings;
pub mod shade;
mod trace;
mod wording;

pub use analysis::{Analysis, FoundReason, Thresholds};
pub use document::{DocumentAnalysis, Sentence};
pub use trace::{Evidence, Reading, Step, Trace, Word};
pub use wording::count;
