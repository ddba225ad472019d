//! The reading itself, and what a worker that does it sends back.

use std::io::{self, Read};
use std::mem;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use turnlight_chat::{Chat, Document};
use turnlight_transcript::{Options, Reader, Record, Skipped, Survey};

use crate::OpenedFile;

/// More than this would bury the page; the rest are counted.
const PROBLEMS_KEPT: usize = 5;
/// The page takes in about this much text in a millisecond or two.
const BATCH_BYTES: usize = 128 << 10;
/// A message costs about as much as this much text, however short it is.
const MESSAGE_BYTES: usize = 64;
/// The page's own thread can read this much without a pause being felt.
pub const GLANCE_BYTES: usize = 64 << 10;

/// All that could be read from one file, or from several that were opened together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub read: usize,
    pub problems: Vec<String>,
    pub failed: usize,
    pub skipped: Skipped,
    pub incomplete: bool,
    pub survey: Survey,
}

/// What the page asks of a worker, besides the files' bytes.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub names: Vec<String>,
    pub options: Options,
}

/// What a worker tells the page.
#[derive(Serialize, Deserialize)]
pub enum News {
    /// The share of the bytes that it has read.
    Progress(f64),
    Records(ChatFile),
    Done(Box<Report>),
}

/// A worker's whole task: reads the files, and posts the results in pieces that the page can take
/// in without a pause. `job` and each posted message are JSON.
pub fn read_for_page(job: &str, files: &[&[u8]], post: fn(&str)) -> Result<(), serde_json::Error> {
    let send = move |news: News| post(&serde_json::to_string(&news).expect("plain data is JSON"));
    send(News::Progress(0.0));
    read(&serde_json::from_str(job)?, files, &|share| send(News::Progress(share)), &mut { send });
    Ok(())
}

/// Reads the files. `post` hears the records and then the report.
pub fn read(
    job: &Job,
    files: &[&[u8]],
    onprogress: &(dyn Fn(f64) + Sync),
    post: &mut dyn FnMut(News),
) {
    let total = files.iter().map(|bytes| bytes.len()).sum();
    let mut outbox =
        Outbox { post, batch: ChatFile::default(), batch_bytes: 0, report: Report::default() };
    let mut reader = Reader::without_files(&job.options);
    let (mut waiting, mut position) = (job.names.iter().zip(files), 0);
    loop {
        let item = match reader.next_in_file() {
            Some(item) => item,
            None if let Some((name, bytes)) = waiting.next() => {
                reader.open(Tracked { bytes, position, total, onprogress }, name);
                position += bytes.len();
                continue;
            }
            None if let Some(item) = reader.next() => item,
            None => break,
        };
        match item {
            Ok(record) => outbox.add(record),
            Err(error) if files.len() > 1 => {
                outbox.fail(format!("{}: {error}", reader.last_file()))
            }
            Err(error) => outbox.fail(error.to_string()),
        }
    }
    outbox.flush();
    (outbox.post)(News::Done(Box::new(Report {
        survey: reader.survey().clone(),
        ..outbox.report
    })));
}

struct Outbox<'a> {
    post: &'a mut dyn FnMut(News),
    batch: ChatFile,
    batch_bytes: usize,
    report: Report,
}

impl Outbox<'_> {
    fn add(&mut self, record: Record) {
        self.report.read += 1;
        self.batch_bytes += MESSAGE_BYTES;
        match record {
            Record::Chat(transcript) => {
                self.report.skipped += transcript.skipped;
                self.report.incomplete |= transcript.chat.incomplete;
                let turns = transcript.chat.turns.iter();
                self.batch_bytes +=
                    turns.map(|turn| MESSAGE_BYTES + turn.text.len()).sum::<usize>();
                self.batch.chats.push(Rc::new(transcript.chat));
            }
            Record::Document(document) => {
                self.batch_bytes += document.text.len();
                self.batch.documents.push(Rc::new(document));
            }
        }
        if self.batch_bytes >= BATCH_BYTES {
            self.flush();
        }
    }

    fn fail(&mut self, problem: String) {
        self.report.failed += 1;
        if self.report.problems.len() < PROBLEMS_KEPT {
            self.report.problems.push(problem);
        }
    }

    fn flush(&mut self) {
        self.batch_bytes = 0;
        (self.post)(News::Records(mem::take(&mut self.batch)));
    }
}

/// Reports the progress at each hundredth of the bytes.
struct Tracked<'a> {
    bytes: &'a [u8],
    position: usize,
    total: usize,
    onprogress: &'a (dyn Fn(f64) + Sync),
}

impl Read for Tracked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let hundredth = self.total / 100 + 1;
        let before = self.position / hundredth;
        let most = buffer.len().min(hundredth.max(BATCH_BYTES));
        let read = self.bytes.read(&mut buffer[..most])?;
        self.position += read;
        if self.position / hundredth > before {
            (self.onprogress)(self.position as f64 / self.total as f64);
        }
        Ok(read)
    }
}

/// Whether a file holds document lines, as opposed to being one plain text.
pub fn holds_documents(file: &OpenedFile) -> bool {
    let head = &file.bytes[..file.bytes.len().min(GLANCE_BYTES)];
    let mut first_records = Reader::new(head, &file.name, &Options::default()).take(PROBLEMS_KEPT);
    let starts_with_long_record = head.len() < file.bytes.len() && head.starts_with(b"{\"");
    starts_with_long_record || first_records.any(|record| matches!(record, Ok(Record::Document(_))))
}
