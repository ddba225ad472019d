//! The envelope of the JSON formats: a `format` name and a `version`, checked before the rest.

use serde::{Deserialize, Serialize};
use turnlight_transcript::{MAX_BYTES, ReadError};

/// A stored format: its name, and the version that this release writes. It reads all before it too.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub kind: &'static str,
    pub version: u32,
}

impl Format {
    /// What its files have as their `format`.
    pub fn name(self) -> String {
        format!("turnlight-{}", self.kind)
    }
}

/// Why a study, or a rater's saved answers, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// It holds nothing.
    #[error("the file is empty")]
    Empty,
    /// It is not text.
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// It could be written, but not read again.
    #[error("it would be larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// It is some other kind of file.
    #[error("this is not a Turnlight {0} file")]
    OtherFormat(&'static str),
    /// A later release wrote it.
    #[error("this {0} file has format version {1}; a newer Turnlight is needed")]
    Newer(&'static str, u32),
    /// It is the right kind of file, but broken.
    #[error("this {0} file is damaged or cut short: {1}")]
    Damaged(&'static str, String),
}

/// The fields that every version of every format has.
#[derive(Deserialize)]
struct Envelope {
    format: String,
    version: u32,
}

pub(crate) fn load<'a, T: Deserialize<'a>>(
    expected: Format,
    json: &'a str,
) -> Result<T, LoadError> {
    let (kind, format) = (expected.kind, expected.name());
    let damaged = |error: serde_json::Error| LoadError::Damaged(kind, error.to_string());
    if json.trim().is_empty() {
        return Err(LoadError::Empty);
    }
    match serde_json::from_str::<Envelope>(json) {
        Ok(found) if found.format != format => Err(LoadError::OtherFormat(kind)),
        Ok(found) if found.version > expected.version => Err(LoadError::Newer(kind, found.version)),
        Ok(_) => serde_json::from_str(json).map_err(damaged),
        Err(error) if json.contains(&format!("\"{format}\"")) => Err(damaged(error)),
        Err(_) => Err(LoadError::OtherFormat(kind)),
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data with text keys always serialises")
}
