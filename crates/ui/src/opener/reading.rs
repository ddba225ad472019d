use std::io::{self, Read};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::Poll;

use turnlight_chat::{Chat, Document};
use turnlight_transcript::{Options, Problem, Reader, Record, Skipped};

use crate::{OpenedFile, Pacer};

/// More than this would bury the page; the rest are counted.
const PROBLEMS_KEPT: usize = 5;
/// A file takes several steps for each so many of its bytes.
const BYTES_A_STEP: f64 = 8_192.0;

/// All that could be read from one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChatFile {
    /// The file's name.
    pub name: String,
    /// Its chats, in order.
    pub chats: Vec<Rc<Chat>>,
    /// Its documents, in order.
    pub documents: Vec<Rc<Document>>,
}

impl ChatFile {
    /// The chats of a small file that is built in, read at once.
    pub fn built_in(lines: &str) -> Self {
        let records = Reader::new(lines.as_bytes(), "demo", &Options::default()).flatten();
        Self {
            chats: records.filter_map(Record::into_chat).map(Rc::new).collect(),
            ..Self::default()
        }
    }
}

/// What the user should know about a file besides its contents.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub read: usize,
    pub problems: Vec<String>,
    pub failed: usize,
    pub skipped: Skipped,
    pub incomplete: bool,
}

pub enum Outcome {
    Read(ChatFile, Report),
    /// Only the user can settle this.
    Ask(Problem),
    Cancelled,
}

/// Shares a file's bytes with a reader, and how far it has got with its caller.
struct Tracked {
    bytes: Arc<Vec<u8>>,
    position: Arc<AtomicUsize>,
}

impl Read for Tracked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = (&self.bytes[self.position.load(Relaxed)..]).read(buffer)?;
        self.position.fetch_add(read, Relaxed);
        Ok(read)
    }
}

/// Reads a file in slices. Between them `carry_on` hears the share read, and may cancel.
pub async fn read(file: &OpenedFile, options: &Options, carry_on: impl Fn(f64) -> bool) -> Outcome {
    let position = Arc::new(AtomicUsize::new(0));
    let input = Tracked { bytes: file.bytes.clone(), position: position.clone() };
    let mut contents = ChatFile { name: file.name.clone(), ..ChatFile::default() };
    let mut report = Report::default();
    let (mut reader, mut pacer) = (Reader::new(input, &file.name, options), Pacer::start());
    for steps in 1_u32.. {
        if pacer.breathe().await
            && !carry_on(share(position.load(Relaxed), file.bytes.len(), steps))
        {
            return Outcome::Cancelled;
        }
        let Poll::Ready(record) = reader.step() else { continue };
        let Some(record) = record else { break };
        match record {
            Ok(Record::Chat(transcript)) => {
                report.skipped += transcript.skipped;
                report.incomplete |= transcript.incomplete;
                contents.chats.push(Rc::new(transcript.chat));
            }
            Ok(Record::Document(document)) => contents.documents.push(Rc::new(document)),
            Err(error) if is_unanswered(&error.problem, options) => {
                return Outcome::Ask(error.problem);
            }
            Err(error) => {
                report.failed += 1;
                if report.problems.len() < PROBLEMS_KEPT {
                    report.problems.push(error.to_string());
                }
            }
        }
    }
    report.read = contents.chats.len() + contents.documents.len();
    Outcome::Read(contents, report)
}

/// Most of the work on some formats comes after their last byte, so the steps taken count too.
fn share(bytes_read: usize, bytes: usize, steps: u32) -> f64 {
    let (bytes, steps) = (bytes.max(1) as f64, f64::from(steps));
    bytes_read as f64 / bytes * steps / (steps + bytes / BYTES_A_STEP)
}

/// Whether a file starts with a document line, as opposed to being one plain text.
pub async fn holds_documents(file: &OpenedFile) -> bool {
    let mut reader = Reader::new(&file.bytes[..], &file.name, &Options::default());
    let mut pacer = Pacer::start();
    loop {
        if let Poll::Ready(first) = reader.step() {
            return matches!(first, Some(Ok(Record::Document(_))));
        }
        pacer.breathe().await;
    }
}

fn is_unanswered(problem: &Problem, options: &Options) -> bool {
    match problem {
        Problem::UnknownSpeakers { .. } => options.customer.is_empty(),
        Problem::UnknownColumn { .. } => true,
        _ => false,
    }
}
