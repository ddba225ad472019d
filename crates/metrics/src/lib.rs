//! Evaluation and the paper's analyses, over plain analyses.
//!
//! Each scored chat is reduced to a small [`Summary`], and every figure is computed from those.
//! The crate never runs a model, so the command line and the page share it.

mod bootstrap;
mod causes;
mod confusion;
mod detection;
mod documents;
mod estimate;
mod evaluation;
mod findings;
mod keywords;
mod ranking;
mod summary;
mod switch_counts;
mod words;

pub use bootstrap::{Interval, bootstrap, bootstrap_mean, mean, percentile, standard_deviation};
pub use causes::{CauseAucs, CauseScope, Causes, Column};
pub use confusion::{Confusion, share};
pub use detection::Detection;
pub use documents::{ClassFigures, Classified, DocumentEvaluation, DocumentFigures};
pub use estimate::{Estimate, Headline, Intervals};
pub use evaluation::{Baselines, Evaluation, Reasons, Timing};
pub use findings::{Findings, UniformShare};
pub use ranking::auc;
pub use summary::{Escalation, Outcome, Summary};
pub use switch_counts::{SwitchCount, SwitchCounts};
pub use words::AttendedWord;
