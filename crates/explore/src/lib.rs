//! The Explore view, for files of many chats.
//!
//! Its figures come from `turnlight-metrics`, as those of `turnlight eval` do.

mod figures;
mod filters;
mod query;
mod results;
mod scoring;
mod table;
mod view;

pub use view::Explore;
