//! Standard output and output files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::ser::Formatter;
use tempfile::NamedTempFile;

/// Buffered standard output. Unlike `println!`, it does not panic on a closed pipe. Flush it.
pub fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(64 << 10, io::stdout())
}

/// Writes one compact JSON line.
pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
    out.write_all(b"\n")
}

/// JSON must escape only the ASCII controls, but terminals obey others too.
struct SafeJson;

impl Formatter for SafeJson {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, c)) = text.char_indices().find(|&(_, c)| is_obeyed(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(c))?;
            text = &text[at + c.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

fn is_obeyed(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether the error only means that whoever read our output has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// One line of a user's text, with whatever a terminal would obey spelled out instead.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            c if is_obeyed(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown.into()
}

/// Writes a whole file, or leaves any existing one as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// A file that takes its place only on [`AtomicFile::commit`].
pub struct AtomicFile {
    path: PathBuf,
    sink: BufWriter<File>,
    /// Absent when the path is a device or pipe, which must be written and not replaced.
    temporary: Option<NamedTempFile>,
}

impl AtomicFile {
    /// Fails at once if the place cannot be written.
    pub fn create(path: &Path) -> Result<Self> {
        Self::beside(path).with_context(|| cannot_write(path))
    }

    fn beside(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let sink = BufWriter::new(File::create(path)?);
            return Ok(Self { path: path.into(), sink, temporary: None });
        }
        // Replace the file that a link points at, and keep the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it is not a file's name")?;
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let temporary = tempfile::Builder::new()
            .prefix(".turnlight-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        let sink = BufWriter::new(temporary.as_file().try_clone()?);
        Ok(Self { path, sink, temporary: Some(temporary) })
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Some(temporary) = self.temporary else { return Ok(()) };
        temporary.as_file().sync_all().with_context(|| cannot_write(&self.path))?;
        temporary.persist(&self.path).map(drop).with_context(|| cannot_write(&self.path))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().map_err(|error| self.named(error))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
