//! Builds the bundled model from its data, and measures it. Nothing ships this crate.

pub mod build;
mod disguise;
pub mod figures;
mod files;
mod frequencies;
pub mod lessons;
mod part;
mod pca;
mod random;
mod script;
pub mod sources;
mod teacher;
mod vocabulary;
