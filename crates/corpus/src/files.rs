use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use turnlight_chat::Chat;

/// A file's bytes, unpacked if its name ends in `.gz`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if path.extension().is_none_or(|extension| extension != "gz") {
        return Ok(bytes);
    }
    let mut unpacked = Vec::new();
    GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked)?;
    Ok(unpacked)
}

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = read(path)?;
    let lines = serde_json::Deserializer::from_slice(&bytes).into_iter();
    lines.collect::<Result<_, _>>().with_context(|| path.display().to_string())
}

/// The lines of every file in a folder, in the order of their names.
pub fn read_folder<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.sort();
    let mut lines = Vec::new();
    for path in paths {
        lines.extend(read_lines(&path)?);
    }
    Ok(lines)
}

pub fn write_chats<'a>(path: &Path, chats: impl IntoIterator<Item = &'a Chat>) -> Result<()> {
    let mut file = BufWriter::new(
        File::create(path).with_context(|| format!("cannot write {}", path.display()))?,
    );
    for chat in chats {
        serde_json::to_writer(&mut file, chat)?;
        writeln!(file)?;
    }
    Ok(file.flush()?)
}
