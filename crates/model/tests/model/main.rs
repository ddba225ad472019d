//! The model's promises, checked on the bundled weights and on seeded random ones.

mod file;
mod oracle;
mod scorer;
mod support;
mod text;
