//! The model's promises, checked on the bundled weights and on seeded random ones.

mod file;
mod judgement;
mod oracle;
mod scorer;
mod stock;
mod support;
mod text;
