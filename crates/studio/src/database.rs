//! The studio's database.

use turnlight_storage::Database;
pub use turnlight_storage::{StorageError, Transaction, ask_to_persist};

/// Study files, by study id.
pub const STUDIES: &str = "studies";
/// Raters' sheets, by study id, a slash and rater id; and raters' exported files, under `exports/`.
pub const SHEETS: &str = "sheets";

pub const DATABASE: Database =
    Database { name: "turnlight-studio", version: 1, stores: &[STUDIES, SHEETS] };
