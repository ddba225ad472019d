//! The rating studio's views and their storage.
//!
//! Every rule about studies and ratings is in `turnlight-ratings`. This crate shows them, and keeps
//! them in IndexedDB.

mod database;
mod draft;
mod exports;
mod file_name;
mod making;
mod merging;
mod session;
mod shelf;
mod state;
mod store;
mod views;

pub use views::Studio;
