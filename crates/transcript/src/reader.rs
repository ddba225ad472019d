use std::collections::{BTreeSet, VecDeque};
use std::io::Read;
use std::mem;
use std::sync::Arc;

use turnlight_chat::Chat;

use crate::cast::Casting;
use crate::draft::Draft;
use crate::join::{Joiner, Waiting};
use crate::source::{Findings, Found, Source};
use crate::{Options, Problem, ReadError, Record, Survey, session};

type Item = Result<Record, ReadError>;

/// Yields the chats and documents of one file or several, in any supported format.
///
/// Whole conversations in JSON are read one at a time, in constant memory. Rows, single messages
/// and pages may belong to any conversation, so those are gathered before any chat is yielded.
/// An empty file yields one error, so there is always at least one item.
#[derive(Default)]
pub struct Reader<'a> {
    findings: Findings,
    /// The file being read.
    source: Option<(Arc<str>, Source<'a>)>,
    joiner: Joiner,
    /// What the file of the last conversation has shown about its speakers.
    casting: (Arc<str>, Casting),
    ready: VecDeque<(Arc<str>, Item)>,
    last_file: Arc<str>,
    /// The file and line of the last id that was made up, and how many that line has needed.
    made_up: (Arc<str>, Option<usize>, usize),
}

impl<'a> Reader<'a> {
    /// Reads `input`, which may be gzipped. Records without an id get one made from `name`.
    pub fn new(input: impl Read + Send + 'a, name: &str, options: &Options) -> Self {
        let mut reader = Self::without_files(options);
        reader.open(input, name);
        reader
    }

    /// A reader for several files, which joins the conversations that run across them.
    ///
    /// [`open`](Self::open) each file once [`next_in_file`](Self::next_in_file) has run dry.
    /// After the last, iterate for the conversations that were held back.
    pub fn without_files(options: &Options) -> Self {
        let findings = Findings { options: options.clone(), ..Findings::default() };
        Self { findings, ..Self::default() }
    }

    /// Starts on the next file.
    pub fn open(&mut self, input: impl Read + Send + 'a, name: &str) {
        self.source = Some((name.into(), Source::new(Box::new(input))));
    }

    /// The next item that no later file could add to, or `None` at the end of this file.
    pub fn next_in_file(&mut self) -> Option<Item> {
        while self.ready.is_empty() {
            let (file, mut source) = self.source.take()?;
            let has_more = source.advance(&mut self.findings);
            for found in mem::take(&mut self.findings.found) {
                match found {
                    Found::Record(record, line) => self.joiner.add_record(&file, record, line),
                    Found::Drafts(drafts) => self.joiner.add_drafts(&file, drafts),
                    Found::Error(error) => self.ready.push_back((file.clone(), Err(error))),
                }
                if !self.joiner.is_waiting() {
                    self.release();
                }
            }
            self.source = has_more.then_some((file, source));
        }
        let (file, item) = self.ready.pop_front()?;
        self.last_file = file;
        Some(item)
    }

    /// The name of the file that the last item came from.
    pub fn last_file(&self) -> &str {
        &self.last_file
    }

    /// How the files have been understood so far.
    pub fn survey(&self) -> &Survey {
        &self.findings.survey
    }

    /// Makes ready all that was held back. The conversations of one file are cast together.
    fn release(&mut self) {
        let mut held = self.joiner.release().peekable();
        let mut drafts = Vec::new();
        while let Some((file, waiting)) = held.next() {
            match waiting {
                Waiting::Record(record, line) => self.emit(&file, *record, Some(line)),
                Waiting::Conversation(draft) => drafts.push(*draft),
            }
            let continues =
                matches!(held.peek(), Some((next, Waiting::Conversation(_))) if *next == file);
            if !continues && !drafts.is_empty() {
                self.finish(&file, mem::take(&mut drafts));
            }
        }
    }

    fn finish(&mut self, file: &Arc<str>, drafts: Vec<Draft>) {
        if self.casting.0 != *file {
            self.casting = (file.clone(), Casting::default());
        }
        let Findings { options, survey, .. } = &mut self.findings;
        let casts = self.casting.1.cast(&drafts, options, survey);

        // The conversations whose speakers are unclear make one question, before the chats.
        let (mut speakers, mut seen, mut first_line) = (Vec::new(), BTreeSet::new(), None);
        for (draft, cast) in drafts.iter().zip(&casts) {
            if let (Err(names), None) = (cast, &draft.fault) {
                first_line = first_line.or(draft.known_line());
                speakers.extend(names.iter().filter(|&name| seen.insert(name)).cloned());
            }
        }
        if !speakers.is_empty() {
            let problem = Problem::UnknownSpeakers { speakers };
            self.fail(file, ReadError { line: first_line, id: None, problem });
        }

        for (mut draft, cast) in drafts.into_iter().zip(casts) {
            let line = draft.known_line();
            if let Some(fault) = draft.fault.take() {
                self.fail(file, ReadError { id: draft.id, ..fault });
            } else if let Ok(cast) = cast {
                for transcript in session::transcripts(draft, &cast) {
                    self.emit(file, Record::Chat(transcript), line);
                }
            }
        }
    }

    fn fail(&mut self, file: &Arc<str>, error: ReadError) {
        self.ready.push_back((file.clone(), Err(error)));
    }

    fn emit(&mut self, file: &Arc<str>, mut record: Record, line: Option<usize>) {
        let (id, checked) = match &mut record {
            Record::Chat(transcript) => {
                self.findings.survey.format.get_or_insert(transcript.format);
                transcript.has_own_id = !transcript.chat.id.is_empty();
                let checked = transcript.chat.validate().map_err(Problem::from);
                if self.findings.options.label_from_agent {
                    label_by_takeover(&mut transcript.chat);
                }
                (&mut transcript.chat.id, checked)
            }
            Record::Document(document) => (&mut document.id, Ok(())),
        };
        if let Err(problem) = checked {
            let id = Some(mem::take(id)).filter(|id| !id.is_empty());
            return self.fail(file, ReadError { line, id, problem });
        }
        if id.is_empty() {
            *id = self.make_up_id(file, line);
        }
        self.ready.push_back((file.clone(), Ok(record)));
    }

    fn make_up_id(&mut self, file: &Arc<str>, line: Option<usize>) -> String {
        let (last_file, last_line, count) = &self.made_up;
        let number = if last_file == file && *last_line == line { count + 1 } else { 1 };
        self.made_up = (file.clone(), line, number);
        let mut id = file.to_string();
        id.extend(line.map(|line| format!(":{line}")));
        id.extend((number > 1).then(|| format!("#{number}")));
        id
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.next_in_file().or_else(|| {
            self.release();
            self.next_in_file()
        })
    }
}

fn label_by_takeover(chat: &mut Chat) {
    let took_over = chat.handoff_at.is_some() || chat.before_agent().len() < chat.turns.len();
    chat.escalate = Some(took_over);
    if !took_over {
        (chat.escalate_at, chat.escalate_message) = (None, None);
        (chat.causes, chat.reason) = (None, None);
    }
}
