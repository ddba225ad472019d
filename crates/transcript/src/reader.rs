use std::collections::{BTreeSet, VecDeque};
use std::io::{BufRead, Cursor, Read};
use std::mem;

use serde_json::Value;

use crate::draft::{Drafts, Event};
use crate::formats::{self, Shape, Sink, native};
use crate::json::{Field, Piece, Splitter};
use crate::speakers::{Cast, has_given_bot};
use crate::text::{Stream, read_whole};
use crate::{Chat, Options, Problem, ReadError, Record, utf8_stream};

/// How much of a file may be read to tell whether it is JSON.
const HEAD_BYTES: usize = 64 << 10;

/// Yields the chats and documents of one file, in any supported format.
///
/// JSON conversations are read one at a time, in constant memory. Messages that come one to a row
/// or line may belong to any conversation, so those are gathered before any chat is yielded.
/// An empty file yields one error, so there is always at least one item.
pub struct Reader<'a> {
    state: State<'a>,
    name: String,
    options: Options,
    ready: VecDeque<Result<Record, ReadError>>,
    has_yielded: bool,
    /// The line of the last id that was made up, and how many that line has needed.
    made_up: (Option<usize>, usize),
    /// Single messages at the top level of the file.
    loose: Drafts,
    /// Single messages in the array that is open.
    listed: Drafts,
    /// Whether a line was lost, which may have been one of `loose`.
    has_hole: bool,
    list_has_hole: bool,
}

enum State<'a> {
    Unread(Box<dyn Read + Send + 'a>),
    Json(Splitter<'a>),
    Done,
}

impl<'a> Reader<'a> {
    /// Reads `input`, which may be gzipped. Records without an id get one made from `name`.
    ///
    /// Pass a `Cursor<Vec<u8>>` for a reader that owns its bytes.
    pub fn new(input: impl Read + Send + 'a, name: &str, options: &Options) -> Self {
        Self::boxed(Box::new(input), name, options)
    }

    fn boxed(input: Box<dyn Read + Send + 'a>, name: &str, options: &Options) -> Self {
        Self {
            state: State::Unread(input),
            name: name.into(),
            options: options.clone(),
            ready: VecDeque::new(),
            has_yielded: false,
            made_up: (None, 0),
            loose: Drafts::default(),
            listed: Drafts::default(),
            has_hole: false,
            list_has_hole: false,
        }
    }

    fn open(&mut self, input: Box<dyn Read + Send + 'a>) -> Result<(), ReadError> {
        let (is_json, stream) = sniff(utf8_stream(input)?)?;
        if is_json {
            self.state = State::Json(Splitter::new(stream));
            return Ok(());
        }
        let mut drafts = Drafts::default();
        let mut sink = Sink { drafts: &mut drafts, options: &self.options };
        let strays = formats::read_text(&read_whole(stream)?, &mut sink)?;
        drafts.list.iter_mut().for_each(|draft| draft.incomplete |= !strays.is_empty());
        self.ready.extend(strays.into_iter().map(Err));
        self.finish(drafts);
        Ok(())
    }

    fn advance(&mut self, mut splitter: Splitter<'a>) {
        let Some(piece) = splitter.next() else {
            let mut loose = mem::take(&mut self.loose);
            loose.list.iter_mut().for_each(|draft| draft.incomplete |= self.has_hole);
            return self.finish_gathered(loose);
        };
        match piece {
            Ok(Piece::Value { value, line }) => self.value(value, line, splitter.in_array()),
            Ok(Piece::ArrayStart) => (self.listed, self.list_has_hole) = (Drafts::default(), false),
            // Part of a broken list of messages would pass for a whole chat.
            Ok(Piece::ArrayEnd) if self.list_has_hole => {}
            Ok(Piece::ArrayEnd) => {
                let listed = mem::take(&mut self.listed);
                self.finish_gathered(listed);
            }
            Err(error) => {
                (self.has_hole, self.list_has_hole) = (true, true);
                self.ready.push_back(Err(error));
            }
        }
        if !self.loose.is_full() && !self.listed.is_full() {
            self.state = State::Json(splitter);
        }
    }

    fn value(&mut self, mut value: Value, line: usize, is_listed: bool) {
        if let Value::Array(items) = value {
            let outer = mem::take(&mut self.listed);
            items.into_iter().for_each(|item| self.value(item, line, true));
            let inner = mem::replace(&mut self.listed, outer);
            return self.finish_gathered(inner);
        }
        let id = value["id"].name();
        let outcome = formats::recognise(&value).and_then(|shape| match shape {
            Shape::Chat => native::chat(value).map(|record| self.emit(record, Some(line))),
            Shape::Document => native::document(value).map(|record| self.emit(record, Some(line))),
            Shape::List(key) => {
                self.value(value[key].take(), line, true);
                Ok(())
            }
            Shape::Conversation(read) => {
                let mut drafts = Drafts::default();
                drafts.line = line;
                read(&value, &mut Sink { drafts: &mut drafts, options: &self.options })?;
                if drafts.list.is_empty() {
                    return Err(Problem::Invalid("this conversation has no messages".into()));
                }
                self.finish(drafts);
                Ok(())
            }
            Shape::Message(read) => {
                let drafts = if is_listed { &mut self.listed } else { &mut self.loose };
                drafts.line = line;
                read(&value, &mut Sink { drafts, options: &self.options })
            }
        });
        if let Err(problem) = outcome {
            self.ready.push_back(Err(ReadError { line: Some(line), id, problem }));
        }
    }

    /// Any system's log has events. Only a message among them shows that they are a chat's.
    fn finish_gathered(&mut self, drafts: Drafts) {
        let mut entries = drafts.list.iter().flat_map(|draft| &draft.entries);
        match drafts.list.first() {
            Some(first) if entries.all(|entry| matches!(entry.event, Event::Notice)) => {
                let problem =
                    Problem::UnknownFormat("JSON events with no message among them".into());
                self.ready.push_back(Err(problem.at(first.line)));
            }
            _ => self.finish(drafts),
        }
    }

    fn finish(&mut self, drafts: Drafts) {
        let has_bot = drafts.list.iter().any(|draft| has_given_bot(draft, &self.options));
        let (mut speakers, mut seen, mut first_line) = (Vec::new(), BTreeSet::new(), None);
        let start = self.ready.len();
        for mut draft in drafts.list {
            let line = Some(draft.line).filter(|&line| line > 0);
            if let Some(fault) = draft.fault.take() {
                self.ready.push_back(Err(ReadError { id: draft.id, ..fault }));
                continue;
            }
            match Cast::of(&draft, &self.options, has_bot) {
                Ok(cast) => {
                    for transcript in draft.finish(&cast) {
                        self.emit(Record::Chat(transcript), line);
                    }
                }
                Err(names) => {
                    first_line = first_line.or(line);
                    speakers.extend(names.into_iter().filter(|name| seen.insert(name.clone())));
                }
            }
        }
        // One question for the whole file, and before its chats, so that a page can ask at once.
        if !speakers.is_empty() {
            let problem = Problem::UnknownSpeakers { speakers };
            self.ready.insert(start, Err(ReadError { line: first_line, id: None, problem }));
        }
    }

    fn emit(&mut self, mut record: Record, line: Option<usize>) {
        let (id, checked) = match &mut record {
            Record::Chat(transcript) => {
                transcript.has_own_id = !transcript.chat.id.is_empty();
                let checked = transcript.chat.validate();
                if self.options.label_from_agent {
                    label_by_takeover(&mut transcript.chat);
                }
                (&mut transcript.chat.id, checked)
            }
            Record::Document(document) => (&mut document.id, Ok(())),
        };
        if let Err(problem) = checked {
            let id = Some(mem::take(id)).filter(|id| !id.is_empty());
            return self.ready.push_back(Err(ReadError { line, id, problem }));
        }
        if id.is_empty() {
            let earlier = if self.made_up.0 == line { self.made_up.1 } else { 0 };
            self.made_up = (line, earlier + 1);
            id.push_str(&self.name);
            id.extend(line.map(|line| format!(":{line}")));
            id.extend((earlier > 0).then(|| format!("#{}", earlier + 1)));
        }
        self.ready.push_back(Ok(record));
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match mem::replace(&mut self.state, State::Done) {
                State::Unread(input) => {
                    let opened = self.open(input);
                    self.ready.extend(opened.err().map(Err));
                }
                State::Json(splitter) => self.advance(splitter),
                State::Done if self.has_yielded => return None,
                State::Done => self.ready.push_back(Err(Problem::Empty.into())),
            }
        }
        self.has_yielded = true;
        self.ready.pop_front()
    }
}

fn label_by_takeover(chat: &mut Chat) {
    let took_over = chat.handoff_at.is_some() || chat.before_agent().len() < chat.turns.len();
    chat.escalate = Some(took_over);
    if !took_over {
        (chat.escalate_at, chat.causes, chat.reason) = (None, None, None);
    }
}

/// Says whether the stream is JSON, and hands it back whole. It reads no more than it must,
/// since the rest of a pipe may not have been written yet.
fn sniff(mut stream: Stream<'_>) -> Result<(bool, Stream<'_>), Problem> {
    let mut head = Vec::new();
    let is_json = loop {
        let mut marks = head.iter().filter(|byte: &&u8| !byte.is_ascii_whitespace());
        match (marks.next(), marks.next()) {
            // A pasted line may start with a time in square brackets.
            (Some(b'{'), _) | (Some(b'['), Some(b'{' | b'[' | b']' | b'"')) => break true,
            (None, _) if head.len() >= HEAD_BYTES => break true,
            _ => {}
        }
        let more = stream.fill_buf()?;
        if more.is_empty() || head.len() >= HEAD_BYTES {
            // JSON Lines whose first line is damaged.
            let lines =
                head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
            let objects = lines.clone().filter(|line| line.starts_with(b"{\"")).count();
            break objects > 0 && objects * 2 >= lines.count();
        }
        head.extend_from_slice(more);
        let read = more.len();
        stream.consume(read);
    };
    Ok((is_json, Box::new(Cursor::new(head).chain(stream))))
}
