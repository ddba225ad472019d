//! The Explore view, for files of many chats.
//!
//! Its report comes from `turnlight-report` and its figures from `turnlight-metrics`, as those of
//! `turnlight report` and `turnlight eval` do.

mod back;
mod chats;
mod comparison;
mod export;
mod figures;
mod filters;
mod policy;
mod query;
mod report;
mod results;
mod scoring;
mod table;
mod task;
mod teach;
mod view;

pub use view::Explore;
