//! Output files, which appear whole or not at all, and replace only their own kind.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

use super::Kind;

/// A file that takes its place only on [`Output::commit`].
///
/// Until then its text is in a file without a name, which goes with the process however that ends.
pub struct Output {
    path: PathBuf,
    kind: Kind,
    sink: BufWriter<File>,
    /// Absent when the path is a device or pipe, which must be written and not replaced.
    folder: Option<PathBuf>,
}

impl Output {
    /// Fails at once if the place cannot be written, or holds a file that must not be replaced.
    pub fn create(path: &Path, kind: Kind) -> Result<Self> {
        Self::open(path, kind).with_context(|| cannot_write(path))
    }

    fn open(path: &Path, kind: Kind) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let sink = BufWriter::new(File::create(path)?);
            return Ok(Self { path: path.into(), kind, sink, folder: None });
        }
        // Replace the file that a link points at, and keep the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it is not a file's name")?.to_owned();
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        ensure_replaceable(&path, kind)?;
        let sink = BufWriter::new(tempfile::tempfile_in(&folder)?);
        Ok(Self { path, kind, sink, folder: Some(folder) })
    }

    /// Writes the whole file and puts it in place.
    pub fn finish(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.commit()
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Some(folder) = &self.folder else { return Ok(()) };
        uninterrupted(|| self.replace_in(folder)).with_context(|| cannot_write(&self.path))
    }

    fn replace_in(&self, folder: &Path) -> Result<()> {
        // Another file may have taken the name since the command began.
        ensure_replaceable(&self.path, self.kind)?;
        let mut named = tempfile::Builder::new()
            .prefix(".turnlight-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&self.path) {
            named.as_file().set_permissions(existing.permissions())?;
        }
        let mut written = self.sink.get_ref();
        written.rewind()?;
        io::copy(&mut written, named.as_file_mut())?;
        named.as_file().sync_all()?;
        named.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().map_err(|error| self.named(error))
    }
}

/// With its name forgotten, as in `--html logs/*.jsonl`, an output is given the first input's.
fn ensure_replaceable(path: &Path, kind: Kind) -> Result<()> {
    let Ok(existing) = fs::metadata(path) else { return Ok(()) };
    ensure!(
        existing.len() == 0 || kind.is_at(path)?,
        "it exists and is not {}; give the output a name of its own, or delete the file first",
        kind.in_words()
    );
    ensure!(!existing.permissions().readonly(), "it is read-only");
    Ok(())
}

/// Holds Ctrl-C and its like back until `work` is done, so that no temporary file is left behind.
fn uninterrupted(work: impl FnOnce() -> Result<()>) -> Result<()> {
    // Handlers cannot be taken off again, so those of an earlier output must see the same flag.
    static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    let caught = Arc::new(AtomicUsize::new(0));
    IS_IDLE.store(false, SeqCst);
    for &signal in TERM_SIGNALS {
        flag::register_usize(signal, caught.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IS_IDLE.clone())?;
    }
    let outcome = work();
    IS_IDLE.store(true, SeqCst);
    match caught.load(SeqCst) {
        0 => {}
        signal => low_level::emulate_default_handler(signal as i32)?,
    }
    outcome
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
