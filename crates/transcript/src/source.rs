//! Cuts one file into records, and hands each to the reader for its shape.

use std::io::{BufRead, Cursor, Read};
use std::mem;

use serde_json::Value;

use crate::draft::Drafts;
use crate::entry::Event;
use crate::formats::{self, Shape, native, sunshine};
use crate::json::{Lenient, Piece, Splitter};
use crate::mapping::{self, Mapper, Nesting, Sink};
use crate::table::Grid;
use crate::text::{Stream, read_bytes, to_text};
use crate::{Format, Options, Problem, ReadError, Record, Survey, pasted, utf8_stream, workbook};

/// How much of a file may be read to tell whether it is JSON.
const HEAD_BYTES: usize = 64 << 10;

pub(crate) enum Found {
    /// One of our own lines, with its number.
    Record(Box<Record>, usize),
    Drafts(Drafts),
    Error(ReadError),
}

/// What reading needs, and what it has found.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) options: Options,
    pub(crate) survey: Survey,
    pub(crate) found: Vec<Found>,
}

pub(crate) struct Source<'a> {
    unopened: Option<Box<dyn Read + Send + 'a>>,
    splitter: Option<Splitter<'a>>,
    /// Single records at the top level of the file, and in the array that is open.
    loose: Gathered,
    listed: Gathered,
    has_found: bool,
}

/// JSON records that are less than a conversation each.
#[derive(Default)]
struct Gathered {
    drafts: Drafts,
    mapper: Mapper,
    has_hole: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn new(input: Box<dyn Read + Send + 'a>) -> Self {
        let (loose, listed) = Default::default();
        Self { unopened: Some(input), splitter: None, loose, listed, has_found: false }
    }

    /// Reads a JSON value, or all of any other file. Returns whether there is more.
    pub(crate) fn advance(&mut self, findings: &mut Findings) -> bool {
        if let Some(input) = self.unopened.take() {
            if let Err(error) = self.open(input, findings) {
                findings.fail(error);
            }
        } else if let Some(mut splitter) = self.splitter.take() {
            self.splitter = self.next_value(&mut splitter, findings).then_some(splitter);
        }
        self.has_found |= !findings.found.is_empty();
        if self.splitter.is_none() && !self.has_found {
            findings.fail(Problem::Empty.into());
        }
        self.splitter.is_some()
    }

    fn open(
        &mut self,
        input: Box<dyn Read + Send + 'a>,
        findings: &mut Findings,
    ) -> Result<(), ReadError> {
        let (is_json, stream) = sniff(utf8_stream(input)?)?;
        if is_json {
            self.splitter = Some(Splitter::new(stream));
            return Ok(());
        }
        let bytes = read_bytes(stream)?;
        if workbook::is_zip(&bytes) {
            findings.workbook(&bytes)
        } else {
            findings.text(&to_text(bytes)?)
        }
    }

    fn next_value(&mut self, splitter: &mut Splitter<'_>, findings: &mut Findings) -> bool {
        let was_in_array = splitter.in_array();
        match splitter.next() {
            Some(Ok(Piece::Value { value, line })) => {
                findings.value(
                    value,
                    line,
                    if was_in_array { &mut self.listed } else { &mut self.loose },
                );
            }
            Some(Ok(Piece::Bracket)) => {}
            Some(Err(error)) => {
                (if was_in_array { &mut self.listed } else { &mut self.loose }).has_hole = true;
                findings.fail(error);
            }
            None => {
                findings.finish(mem::take(&mut self.loose));
                return false;
            }
        }
        if self.loose.drafts.load.is_too_much() || self.listed.drafts.load.is_too_much() {
            return false;
        }
        if was_in_array && !splitter.in_array() {
            findings.finish(mem::take(&mut self.listed));
        }
        true
    }
}

impl Findings {
    fn fail(&mut self, error: ReadError) {
        self.found.push(Found::Error(error));
    }

    /// Runs a reader that adds to `drafts`, and reports the records that it could not place.
    fn with_sink<T>(&mut self, drafts: &mut Drafts, read: impl FnOnce(&mut Sink<'_>) -> T) -> T {
        let mut sink =
            Sink { drafts, options: &self.options, survey: &mut self.survey, strays: Vec::new() };
        let result = read(&mut sink);
        self.found.extend(sink.strays.into_iter().map(Found::Error));
        result
    }

    fn text(&mut self, text: &str) -> Result<(), ReadError> {
        let unknown = |what: &str| Err(Problem::UnknownFormat(what.into()).into());
        match text.trim_start().as_bytes() {
            [] => return Err(Problem::Empty.into()),
            [b'<', ..] => return unknown("HTML or XML"),
            _ => {}
        }
        let grid = Grid::Text(text);
        if let Some(table) =
            mapping::named_table(grid, &self.options).or_else(|| grid.regular_table())
        {
            return self.table(table, Format::Csv);
        }
        if let Some(entries) = pasted::read(text, &self.options, &mut self.survey) {
            let mut drafts = Drafts::default();
            let place = drafts.place_apart(Format::PlainText);
            pasted::add(entries, &mut drafts, place)?;
            self.found.push(Found::Drafts(drafts));
            return Ok(());
        }
        match grid.any_table() {
            Some(table) => self.table(table, Format::Csv),
            None => unknown("text with no header row and no speakers"),
        }
    }

    /// Reads each sheet with the headers of a log, or else the largest, in order to ask about it.
    fn workbook(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let sheets = workbook::sheets(bytes)?;
        let named = |rows| mapping::named_table(Grid::Sheet(rows), &self.options);
        let mut tables: Vec<_> = sheets.iter().filter_map(|rows| named(rows)).collect();
        if tables.is_empty() {
            let largest = sheets.iter().max_by_key(|rows| rows.len());
            let table = largest.and_then(|rows| Grid::Sheet(rows).any_table());
            tables.push(
                table.ok_or(Problem::UnknownFormat("a workbook with no table in it".into()))?,
            );
        }
        for table in tables {
            if let Err(error) = self.table(table, Format::Workbook) {
                self.fail(error);
            }
        }
        Ok(())
    }

    fn table(&mut self, table: crate::Table<'_>, format: Format) -> Result<(), ReadError> {
        let mut drafts = Drafts::default();
        self.with_sink(&mut drafts, |sink| mapping::read_table(table, format, sink))?;
        self.found.push(Found::Drafts(drafts));
        Ok(())
    }

    fn list(&mut self, items: Vec<Value>, line: usize) {
        let mut gathered = Gathered::default();
        for item in items {
            self.value(item, line, &mut gathered);
            if gathered.drafts.load.is_too_much() {
                return;
            }
        }
        self.finish(gathered);
    }

    fn value(&mut self, value: Value, line: usize, gathered: &mut Gathered) {
        if let Value::Array(items) = value {
            return self.list(items, line);
        }
        if let Some(messages) = sunshine::webhook_messages(&value) {
            return messages.into_iter().for_each(|message| self.value(message, line, gathered));
        }
        let id = value["id"].name();
        match self.object(value, line, gathered) {
            Ok(()) => {}
            Err(error) if error.line.is_some() => self.fail(error),
            Err(error) => self.fail(ReadError { line: Some(line), id, ..error }),
        }
    }

    fn object(
        &mut self,
        mut value: Value,
        line: usize,
        gathered: &mut Gathered,
    ) -> Result<(), ReadError> {
        gathered.drafts.line = line;
        let mut own = Drafts::default();
        own.line = line;
        let columns = &self.options.columns;
        let is_mapped =
            [&columns.role, &columns.reply].into_iter().flatten().any(|name| value.has(name));
        match formats::recognise(&value) {
            Some(Shape::Chat) => {
                let chat = native::chat(&mut value, &self.options, &mut self.survey)?;
                self.found.push(Found::Record(chat.into(), line));
            }
            Some(Shape::Document) if !is_mapped => {
                self.found.push(Found::Record(native::document(&mut value)?.into(), line));
            }
            Some(Shape::Conversation(read)) => {
                read(&value, &mut own)?;
                if own.list.is_empty() {
                    return Err(Problem::Invalid("this conversation has no messages".into()).into());
                }
                self.found.push(Found::Drafts(own));
            }
            Some(Shape::Message(read)) => read(&value, &mut gathered.drafts)?,
            Some(Shape::Document) | None => match mapping::nesting(&value, &self.options)? {
                Nesting::Conversation(list) => {
                    self.with_sink(&mut own, |sink| list.read(&value, line, sink))?;
                    self.found.push(Found::Drafts(own));
                }
                Nesting::Collection(list) => self.list(list.take(&mut value), line),
                Nesting::None => {
                    let Gathered { drafts, mapper, .. } = gathered;
                    self.with_sink(drafts, |sink| mapper.push(value, line, sink))?;
                }
            },
        }
        Ok(())
    }

    fn finish(&mut self, Gathered { mut drafts, mapper, has_hole }: Gathered) {
        if let Err(error) = self.with_sink(&mut drafts, |sink| mapper.finish(sink)) {
            self.fail(error);
        }
        for draft in &mut drafts.list {
            draft.has_hole |= has_hole;
            draft.is_part |= draft.id.is_some();
        }
        // Any system's log has events. Only a message among them shows that they are a chat's.
        let is_chat = drafts.list.iter().any(|draft| {
            draft.fault.is_some()
                || draft.entries.iter().any(|entry| !matches!(entry.event, Event::Notice))
        });
        match drafts.list.first() {
            None => {}
            Some(_) if is_chat => self.found.push(Found::Drafts(drafts)),
            Some(first) => {
                let problem =
                    Problem::UnknownFormat("JSON events with no message among them".into());
                self.fail(problem.at(first.line));
            }
        }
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
