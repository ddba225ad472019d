//! The work behind a [`Reader`](crate::Reader): from a file's bytes to its records.

use std::collections::BTreeSet;
use std::io::{BufRead, Cursor, Read};
use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;
use turnlight_chat::Chat;

use crate::draft::{Drafts, Event};
use crate::formats::{self, Shape, Sink, native};
use crate::json::{self, Field, Piece, Splitter};
use crate::speakers::{Cast, has_given_bot};
use crate::steps::{Pace, Pause, Task};
use crate::text::{Stream, read_whole};
use crate::{Options, Problem, ReadError, Record, utf8_stream};

/// How much of a file may be read to tell whether it is JSON.
const HEAD_BYTES: usize = 64 << 10;

type Item = Result<Record, ReadError>;

/// Where a step leaves the item that it has finished.
#[derive(Clone, Default)]
pub(crate) struct Outbox(Arc<Mutex<Option<Item>>>);

impl Outbox {
    pub(crate) fn replace(&self, item: Option<Item>) -> Option<Item> {
        mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), item)
    }
}

#[derive(Default)]
pub(crate) struct Reading {
    name: String,
    options: Options,
    pace: Pace,
    outbox: Outbox,
    has_given: bool,
    /// The line of the last id that was made up, and how many that line has needed.
    made_up: (Option<usize>, usize),
    /// Whether the JSON value in hand must be freed in steps.
    is_large: bool,
}

impl Reading {
    pub(crate) fn start<'a>(
        input: Box<dyn Read + Send + 'a>,
        name: &str,
        options: &Options,
        outbox: Outbox,
    ) -> Task<'a> {
        let mut reading =
            Self { name: name.into(), options: options.clone(), outbox, ..Self::default() };
        Box::pin(async move {
            match reading.file(input).await {
                Ok(()) if reading.has_given => {}
                Ok(()) => reading.give(Err(Problem::Empty.into())).await,
                Err(error) => reading.give(Err(error)).await,
            }
        })
    }

    /// Ends the step with this item.
    fn give(&mut self, item: Item) -> Pause {
        self.has_given = true;
        self.outbox.replace(Some(item));
        Pause::NOW
    }

    fn sink<'a>(&'a self, drafts: &'a mut Drafts) -> Sink<'a> {
        Sink { drafts, options: &self.options, pace: &self.pace }
    }

    async fn file(&mut self, input: Box<dyn Read + Send + '_>) -> Result<(), ReadError> {
        let (is_json, stream) = sniff(utf8_stream(input)?)?;
        if is_json {
            self.json(Splitter::new(stream)).await;
            return Ok(());
        }
        let mut drafts = Drafts::default();
        let text = read_whole(stream, &self.pace).await?;
        let strays = formats::read_text(&text, &mut self.sink(&mut drafts)).await?;
        drop(text);
        drafts.list.iter_mut().for_each(|draft| draft.incomplete |= !strays.is_empty());
        for stray in strays {
            self.give(Err(stray)).await;
        }
        self.finish(drafts).await;
        Ok(())
    }

    async fn json(&mut self, mut splitter: Splitter<'_>) {
        // Single messages at the top level of the file, and in the array that is open.
        let (mut loose, mut listed) = (Drafts::default(), Drafts::default());
        // Whether a line was lost, which may have been one of them.
        let (mut has_hole, mut list_has_hole) = (false, false);
        while let Some(piece) = splitter.next(&self.pace).await {
            match piece {
                Ok(Piece::Value { value, line }) => {
                    self.is_large = splitter.was_large();
                    let gathered = if splitter.in_array() { &mut listed } else { &mut loose };
                    self.value(value, line, gathered).await;
                }
                Ok(Piece::ArrayStart) => (listed, list_has_hole) = (Drafts::default(), false),
                // Part of a broken list of messages would pass for a whole chat.
                Ok(Piece::ArrayEnd) if list_has_hole => {}
                Ok(Piece::ArrayEnd) => self.finish_gathered(mem::take(&mut listed)).await,
                Err(error) => {
                    (has_hole, list_has_hole) = (true, true);
                    self.give(Err(error)).await;
                }
            }
            if loose.is_full() || listed.is_full() {
                return;
            }
        }
        loose.list.iter_mut().for_each(|draft| draft.incomplete |= has_hole);
        self.finish_gathered(loose).await;
    }

    /// Boxed, since lists may hold lists.
    fn list(&mut self, items: Vec<Value>, line: usize) -> Task<'_> {
        Box::pin(async move {
            let mut gathered = Drafts::default();
            for item in items {
                self.value(item, line, &mut gathered).await;
                self.pace.tick().await;
            }
            self.finish_gathered(gathered).await;
        })
    }

    async fn value(&mut self, mut value: Value, line: usize, gathered: &mut Drafts) {
        if let Value::Array(items) = value {
            return self.list(items, line).await;
        }
        if let Err(problem) = self.object(&mut value, line, gathered).await {
            self.give(Err(ReadError { line: Some(line), id: value["id"].name(), problem })).await;
        }
        if self.is_large {
            json::discard(value, &self.pace).await;
        }
    }

    async fn object(
        &mut self,
        value: &mut Value,
        line: usize,
        gathered: &mut Drafts,
    ) -> Result<(), Problem> {
        match formats::recognise(value)? {
            Shape::Chat => {
                let chat = native::chat(value, &self.pace).await?;
                self.emit(chat, Some(line)).await;
            }
            Shape::Document => self.emit(native::document(value)?, Some(line)).await,
            Shape::List(key) => {
                let items = value[key].as_array_mut().map(mem::take).unwrap_or_default();
                self.list(items, line).await;
            }
            Shape::Conversation(read) => {
                let mut drafts = Drafts::default();
                drafts.line = line;
                read(value, self.sink(&mut drafts)).await?;
                if drafts.list.is_empty() {
                    return Err(Problem::Invalid("this conversation has no messages".into()));
                }
                self.finish(drafts).await;
            }
            Shape::Message(read) => {
                gathered.line = line;
                read(value, &mut self.sink(gathered))?;
            }
        }
        Ok(())
    }

    /// Any system's log has events. Only a message among them shows that they are a chat's.
    async fn finish_gathered(&mut self, drafts: Drafts) {
        let has_message = (drafts.list.iter().flat_map(|draft| &draft.entries))
            .any(|entry| !matches!(entry.event, Event::Notice));
        match drafts.list.first() {
            Some(first) if !has_message => {
                let problem =
                    Problem::UnknownFormat("JSON events with no message among them".into());
                self.give(Err(problem.at(first.line))).await;
            }
            _ => self.finish(drafts).await,
        }
    }

    async fn finish(&mut self, drafts: Drafts) {
        let casts = self.cast(&drafts).await;
        for (mut draft, cast) in drafts.list.into_iter().zip(casts) {
            let line = draft.known_line();
            if let Some(fault) = draft.fault.take() {
                self.give(Err(ReadError { id: draft.id, ..fault })).await;
            } else if let Some(cast) = cast {
                for transcript in draft.finish(&cast, &self.pace).await {
                    self.emit(Record::Chat(transcript), line).await;
                }
            }
            self.pace.tick().await;
        }
    }

    /// Each draft's cast, where it is clear. The others make one question for the whole file,
    /// which comes before its chats, so that a page can ask at once.
    async fn cast(&mut self, drafts: &Drafts) -> Vec<Option<Cast>> {
        let has_bot = has_given_bot(&drafts.list, &self.options, &self.pace).await;
        let (mut speakers, mut seen, mut first_line) = (Vec::new(), BTreeSet::new(), None);
        let mut casts = Vec::with_capacity(drafts.list.len());
        for draft in &drafts.list {
            let cast = Cast::of(draft, &self.options, has_bot, &self.pace).await;
            if let (Err(names), None) = (&cast, &draft.fault) {
                first_line = first_line.or(draft.known_line());
                speakers.extend(names.iter().filter(|&name| seen.insert(name.clone())).cloned());
            }
            casts.push(cast.ok());
            self.pace.tick().await;
        }
        if !speakers.is_empty() {
            let problem = Problem::UnknownSpeakers { speakers };
            self.give(Err(ReadError { line: first_line, id: None, problem })).await;
        }
        casts
    }

    async fn emit(&mut self, mut record: Record, line: Option<usize>) {
        let (id, checked) = match &mut record {
            Record::Chat(transcript) => {
                transcript.has_own_id = !transcript.chat.id.is_empty();
                let checked = transcript.chat.validate().map_err(Problem::from);
                if self.options.label_from_agent {
                    label_by_takeover(&mut transcript.chat);
                }
                (&mut transcript.chat.id, checked)
            }
            Record::Document(document) => (&mut document.id, Ok(())),
        };
        if let Err(problem) = checked {
            let id = Some(mem::take(id)).filter(|id| !id.is_empty());
            return self.give(Err(ReadError { line, id, problem })).await;
        }
        if id.is_empty() {
            let earlier = if self.made_up.0 == line { self.made_up.1 } else { 0 };
            self.made_up = (line, earlier + 1);
            id.push_str(&self.name);
            id.extend(line.map(|line| format!(":{line}")));
            id.extend((earlier > 0).then(|| format!("#{}", earlier + 1)));
        }
        self.give(Ok(record)).await;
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
            // Indented JSON under a comment or a code fence.
            let opens =
                lines.clone().nth(1).is_some_and(|line| matches!(line.trim_ascii(), b"{" | b"["));
            let is_wrapped =
                opens && [&b"```"[..], b"//", b"#"].iter().any(|mark| head.starts_with(mark));
            break is_wrapped || (objects > 0 && objects * 2 >= lines.count());
        }
        head.extend_from_slice(more);
        let read = more.len();
        stream.consume(read);
    };
    Ok((is_json, Box::new(Cursor::new(head).chain(stream))))
}
