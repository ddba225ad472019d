//! The raters' files that an organiser has added to the results, kept as they came.

use std::sync::Arc;

use js_sys::{Date, Math};
use turnlight_ui::OpenedFile;

use crate::database::{DATABASE, SHEETS, StorageError};

/// How the keys of a study's files begin. Files that are merged without a study have their own place.
pub fn prefix(study: Option<&str>) -> String {
    format!("exports/{}/", study.unwrap_or("-"))
}

/// Stores a file and returns its key. Keys sort in the order in which files were added.
pub async fn keep(study: Option<&str>, file: &OpenedFile) -> Result<String, StorageError> {
    let (time, tiebreak) = (Date::now() as u64, (Math::random() * 1e9) as u32);
    let key = format!("{}{time}-{tiebreak}/{}", prefix(study), file.name);
    let transaction = DATABASE.begin().await?;
    transaction.put_bytes(SHEETS, &key, &file.bytes)?;
    transaction.commit().await?;
    Ok(key)
}

/// Each stored file, with its key.
pub async fn load(study: Option<&str>) -> Result<Vec<(String, OpenedFile)>, StorageError> {
    let (transaction, prefix) = (DATABASE.begin().await?, prefix(study));
    let mut files = Vec::new();
    for key in transaction.keys(SHEETS).await? {
        if let Some((_, name)) = key.strip_prefix(&prefix).and_then(|rest| rest.split_once('/')) {
            let bytes = Arc::new(transaction.get_bytes(SHEETS, &key).await?);
            let file = OpenedFile { name: name.into(), bytes };
            files.push((key, file));
        }
    }
    Ok(files)
}

pub async fn forget(key: &str) -> Result<(), StorageError> {
    let transaction = DATABASE.begin().await?;
    transaction.delete(SHEETS, key)?;
    transaction.commit().await
}
