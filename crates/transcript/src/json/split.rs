//! Cuts a stream into values that are small enough to parse one at a time.
//!
//! JSON Lines, indented objects and one huge array all come apart the same way, and a broken
//! record costs that record alone, which a parser that stops at its first error cannot offer.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use serde_json::Value;

use super::parse::parse;
use super::recover::{Likeness, Resume, leading_id, opening, wrapped_list};
use super::scan::{Scan, Stop};
use crate::text::{Stream, count_lines};
use crate::{MAX_BYTES, Problem, ReadError};

/// How many times over a file may be read again after its broken records.
const REREADINGS: usize = 16;
/// How much of a long line is searched at a time for the record after a broken one.
const SEARCH_BYTES: u64 = 1 << 20;

pub(crate) enum Piece {
    /// A value at the top level, or in an array at the top level.
    Value { value: Value, line: usize },
    /// The start or end of such an array.
    Bracket,
}

/// A stream that can take back what was read from it.
struct Input<'a> {
    returned: VecDeque<u8>,
    stream: Stream<'a>,
    /// How many more bytes may be taken back. It keeps the time linear.
    allowance: usize,
}

impl Input<'_> {
    fn give_back(&mut self, bytes: &[u8]) {
        self.allowance = self.allowance.saturating_sub(bytes.len());
        self.returned.extend(bytes);
        self.returned.rotate_right(bytes.len());
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.fill_buf()?.first().copied())
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Input<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.returned.is_empty() { self.stream.fill_buf() } else { self.returned.fill_buf() }
    }

    fn consume(&mut self, bytes: usize) {
        if self.returned.is_empty() {
            self.allowance = self.allowance.saturating_add(bytes.saturating_mul(REREADINGS));
            self.stream.consume(bytes);
        } else {
            self.returned.consume(bytes);
        }
    }
}

/// The top-level array that is open.
struct Array {
    line: usize,
    /// Whether it is inside an object, whose end is of no interest.
    is_wrapped: bool,
    /// The start of its last sound record.
    last_opening: Vec<u8>,
}

pub(crate) struct Splitter<'a> {
    input: Input<'a>,
    line: usize,
    /// How far in the next byte is, if only space comes before it on its line.
    indent: Option<usize>,
    array: Option<Array>,
    /// Set once the file has shown itself to be JSON Lines.
    one_per_line: bool,
    bytes: Vec<u8>,
}

impl<'a> Splitter<'a> {
    pub(crate) fn new(stream: Stream<'a>) -> Self {
        let input = Input { returned: VecDeque::new(), stream, allowance: 1 << 20 };
        Self {
            input,
            line: 1,
            indent: Some(0),
            array: None,
            one_per_line: false,
            bytes: Vec::new(),
        }
    }

    /// The next piece, or `None` at the end. After an error it carries on where it can.
    pub(crate) fn next(&mut self) -> Option<Result<Piece, ReadError>> {
        self.piece().unwrap_or_else(|error| {
            *self = Self::new(Box::new(io::empty()));
            Some(Err(Problem::from(error).into()))
        })
    }

    pub(crate) fn in_array(&self) -> bool {
        self.array.is_some()
    }

    fn piece(&mut self) -> io::Result<Option<Result<Piece, ReadError>>> {
        loop {
            let Some(byte) = self.input.peek()? else {
                let unclosed = || Problem::Syntax("the list that starts here never ends".into());
                return Ok(self.array.take().map(|array| Err(unclosed().at(array.line))));
            };
            match byte {
                b'\n' => (self.line, self.indent) = (self.line + 1, Some(0)),
                // The last three are the byte-order mark of a file that was joined on.
                b' ' | b'\t' | b'\r' | 0xef | 0xbb | 0xbf => {
                    self.indent = self.indent.map(|indent| indent + 1)
                }
                b',' => self.indent = None,
                b'[' if !self.in_array() => {
                    self.input.consume(1);
                    self.open_array(false);
                    return Ok(Some(Ok(Piece::Bracket)));
                }
                b']' if self.in_array() => {
                    self.input.consume(1);
                    if self.array.take().is_some_and(|array| array.is_wrapped) {
                        self.skip_line()?;
                        self.skip_to_top_level()?;
                    }
                    return Ok(Some(Ok(Piece::Bracket)));
                }
                _ => return self.value(byte).map(Some),
            }
            self.input.consume(1);
        }
    }

    fn open_array(&mut self, is_wrapped: bool) {
        self.array = Some(Array { line: self.line, is_wrapped, last_opening: Vec::new() });
        self.indent = None;
    }

    fn value(&mut self, first_byte: u8) -> io::Result<Result<Piece, ReadError>> {
        let (line, indent) = (self.line, self.indent.take());
        self.bytes.clear();
        let stop = if matches!(first_byte, b'{' | b'[') {
            self.scan()?
        } else {
            self.input.by_ref().take(MAX_BYTES as u64).read_until(b'\n', &mut self.bytes)?;
            self.line += count_lines(&self.bytes);
            Stop::Refused(Problem::Syntax("expected an object in { }".into()))
        };
        let is_closed = matches!(stop, Stop::Closed);
        let parsed = match stop {
            Stop::Refused(problem) => Err(problem.at(line)),
            _ => parse(&self.bytes, line),
        };
        if is_closed && !self.in_array() {
            self.one_per_line |= self.line == line && parsed.is_ok();
        }
        let mut error = match parsed {
            Ok(value) => {
                if let Some(array) = &mut self.array {
                    array.last_opening.clear();
                    array.last_opening.extend(opening(&self.bytes));
                }
                return Ok(Ok(Piece::Value { value, line }));
            }
            Err(error) => error,
        };

        error.id = leading_id(&self.bytes);
        if self.in_array() {
            self.resume_in_array(indent, is_closed)?;
        } else if let Some(start) = wrapped_list(&self.bytes).filter(|_| !self.one_per_line) {
            self.give_back(start);
            self.open_array(true);
            return Ok(Ok(Piece::Bracket));
        } else if !is_closed {
            self.resume_at_top_level(line, &mut error)?;
        }
        let last_line = if self.indent.is_some() { self.line - 1 } else { self.line };
        // A record that was cut short is found out only in the next.
        error.line = error.line.min(Some(last_line.max(line)));
        Ok(Err(ReadError { problem: error.problem.losing(line, last_line), ..error }))
    }

    /// Gathers one value's bytes, up to its end or to the point where it is clearly broken.
    fn scan(&mut self) -> io::Result<Stop> {
        let mut scan = Scan::default();
        loop {
            let available = self.input.fill_buf()?;
            if available.is_empty() {
                return Ok(Stop::LineEnd);
            }
            let (used, stop) = scan.advance(available);
            if self.bytes.len() + used > MAX_BYTES {
                return Ok(Stop::Refused(Problem::TooLarge));
            }
            self.bytes.extend_from_slice(&available[..used]);
            self.input.consume(used);
            match stop {
                None => {}
                Some(Stop::LineEnd) => {
                    self.line += 1;
                    let expects_value = !self.one_per_line && b"[,:".contains(&scan.last);
                    let is_cut = match self.input.peek()? {
                        Some(b'{') => !expects_value,
                        Some(b' ' | b'\t' | b'\r' | b'\n' | b'"' | b',' | b']' | b'}') => false,
                        _ => self.one_per_line,
                    };
                    if scan.in_string || is_cut {
                        return Ok(Stop::LineEnd);
                    }
                }
                Some(stop) => return Ok(stop),
            }
        }
    }

    /// Returns the gathered bytes from `start` on to the input.
    fn give_back(&mut self, start: usize) {
        self.line -= count_lines(&self.bytes[start..]);
        self.input.give_back(&self.bytes[start..]);
        self.bytes.truncate(start);
        self.indent = self.bytes.ends_with(b"\n").then_some(0);
    }

    fn resume_at_top_level(&mut self, line: usize, error: &mut ReadError) -> io::Result<()> {
        let second_line = self.bytes.iter().position(|&byte| byte == b'\n').map(|end| end + 1);
        if let Some(start) = second_line.filter(|&start| self.bytes.get(start) == Some(&b'{')) {
            // A first line that was cut short has swallowed the lines after it.
            self.give_back(start);
            self.one_per_line = true;
            error.problem =
                parse(&self.bytes, line).err().map_or(error.problem.clone(), |error| error.problem);
            return Ok(());
        }
        let spans_lines = self.bytes.trim_ascii_end().contains(&b'\n');
        self.finish_line()?;
        if spans_lines { self.skip_to_top_level() } else { Ok(()) }
    }

    fn resume_in_array(&mut self, indent: Option<usize>, is_closed: bool) -> io::Result<()> {
        let sound = self.array.as_ref().map_or(&[][..], |array| &array.last_opening);
        let likeness = Likeness::new(&self.bytes, sound, indent);
        loop {
            let may_reread = self.input.allowance > self.bytes.len();
            if let Some((start, resume)) = may_reread.then(|| likeness.find(&self.bytes)).flatten()
            {
                self.give_back(start);
                self.array.take_if(|_| resume == Resume::AfterArray);
                return Ok(());
            }
            if is_closed {
                return Ok(());
            }
            // The last byte stays, since it shows whether the next ones start a line.
            self.bytes.drain(..self.bytes.len().saturating_sub(1));
            let kept = self.bytes.len();
            if self.input.by_ref().take(SEARCH_BYTES).read_until(b'\n', &mut self.bytes)? == 0 {
                (self.array, self.indent) = (None, self.bytes.ends_with(b"\n").then_some(0));
                return Ok(());
            }
            self.line += count_lines(&self.bytes[kept..]);
        }
    }

    /// Moves to the start of the next line, unless the gathered bytes end there.
    fn finish_line(&mut self) -> io::Result<()> {
        self.indent = Some(0);
        if self.bytes.ends_with(b"\n") { Ok(()) } else { self.skip_line() }
    }

    fn skip_line(&mut self) -> io::Result<()> {
        (self.line, self.indent) = (self.line + 1, Some(0));
        self.input.skip_until(b'\n').map(drop)
    }

    fn skip_to_top_level(&mut self) -> io::Result<()> {
        while !matches!(self.input.peek()?, None | Some(b'{' | b'[')) {
            self.skip_line()?;
        }
        Ok(())
    }
}
