//! Runs the real binary in scratch directories. One module for each command.

mod support;

mod convert;
mod eval;
mod info;
mod outputs;
mod ratings;
mod report;
mod score;
mod study;
mod switches;
mod train;
mod train_safely;
