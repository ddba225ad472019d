//! Evaluation and the paper's analyses, over plain analyses.

mod bootstrap;
mod confusion;
mod ranking;

pub use bootstrap::{Interval, bootstrap, bootstrap_mean, mean, percentile};
pub use confusion::{Confusion, share};
pub use ranking::auc;
