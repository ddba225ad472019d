//! The kinds of file that commands write, and how to tell one from anything else.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use turnlight_ratings::{Study, is_causes_file, is_merged_file};
use turnlight_transcript::MAX_BYTES;

/// Enough of a file to hold a report's title or a model's metadata key.
const HEAD_BYTES: usize = 64 << 10;

/// What an output file holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Report,
    Study,
    MergedRatings,
    Causes,
    Model,
}

impl Kind {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Report => "a Turnlight report",
            Self::Study => "a Turnlight study",
            Self::MergedRatings => "a file of ratings as Turnlight merged them",
            Self::Causes => "a file of causes from a Turnlight study",
            Self::Model => "a Turnlight model",
        }
    }

    /// Whether the file is an earlier output of this kind.
    pub(super) fn is_at(self, path: &Path) -> io::Result<bool> {
        let limit = if matches!(self, Self::Report | Self::Model) { HEAD_BYTES } else { MAX_BYTES };
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
        let holds = |text: &str| bytes.windows(text.len()).any(|part| part == text.as_bytes());
        Ok(match self {
            Self::Report => bytes.starts_with(b"<!") && holds("<title>Turnlight report</title>"),
            Self::Study => Study::from_bytes(&bytes).is_ok(),
            Self::MergedRatings => is_merged_file(&bytes),
            Self::Causes => is_causes_file(&bytes),
            // A safetensors file opens with the length of its JSON header, in eight bytes.
            Self::Model => bytes.get(4..9) == Some(b"\0\0\0\0{") && holds(r#""turnlight":"#),
        })
    }
}
