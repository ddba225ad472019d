//! Cuts a stream into values that are small enough to parse one at a time.
//!
//! JSON Lines, indented objects and one huge array all come apart the same way, and a broken
//! line costs that line alone, which a parser that stops at its first error cannot offer.

use std::io::{self, BufRead, Cursor, Read};

use serde_json::Value;

use super::parse::{is_large, parse};
use crate::steps::Pace;
use crate::text::Stream;
use crate::{MAX_BYTES, MAX_NESTING, MAX_VALUES, Problem, ReadError};

/// Even a tiny object takes over 600 bytes once parsed, so it counts as this many values.
const OBJECT_VALUES: usize = 5;

pub(crate) enum Piece {
    /// A value at the top level, or in an array at the top level.
    Value {
        value: Value,
        line: usize,
    },
    ArrayStart,
    ArrayEnd,
}

pub(crate) struct Splitter<'a> {
    input: Stream<'a>,
    line: usize,
    /// The line on which the open top-level array began.
    array_line: Option<usize>,
    /// Set once the file has shown itself to be JSON Lines.
    one_per_line: bool,
    bytes: Vec<u8>,
}

/// Where the scan of one value stands.
#[derive(Default)]
struct Scan {
    depth: usize,
    values: usize,
    in_string: bool,
    escaped: bool,
    /// The last byte outside a string that was not white space.
    last: u8,
}

enum Stop {
    Closed,
    LineEnd,
    Refused(Problem),
}

impl Scan {
    /// Returns how many of the bytes belong to the value, and why no more do.
    fn advance(&mut self, bytes: &[u8]) -> (usize, Option<Stop>) {
        for (index, &byte) in bytes.iter().enumerate() {
            if byte == b'\n' {
                return (index + 1, Some(Stop::LineEnd));
            }
            if self.in_string {
                self.in_string = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
                continue;
            }
            match byte {
                b' ' | b'\t' | b'\r' => continue,
                b'"' => self.in_string = true,
                b'{' => (self.depth, self.values) = (self.depth + 1, self.values + OBJECT_VALUES),
                b'[' => (self.depth, self.values) = (self.depth + 1, self.values + 1),
                b'}' | b']' if self.depth == 1 => return (index + 1, Some(Stop::Closed)),
                b'}' | b']' => self.depth -= 1,
                b',' => self.values += 1,
                _ => {}
            }
            self.last = byte;
            if self.depth > MAX_NESTING {
                return (index, Some(Stop::Refused(Problem::TooDeep)));
            }
            if self.values > MAX_VALUES {
                return (index, Some(Stop::Refused(Problem::TooLarge)));
            }
        }
        (bytes.len(), None)
    }
}

impl<'a> Splitter<'a> {
    pub(crate) fn new(input: Stream<'a>) -> Self {
        Self { input, line: 1, array_line: None, one_per_line: false, bytes: Vec::new() }
    }

    /// The next piece, or `None` at the end. After an error it carries on where it can.
    pub(crate) async fn next(&mut self, pace: &Pace) -> Option<Result<Piece, ReadError>> {
        self.piece(pace).await.unwrap_or_else(|error| {
            (self.input, self.array_line) = (Box::new(io::empty()), None);
            Some(Err(Problem::from(error).into()))
        })
    }

    pub(crate) fn in_array(&self) -> bool {
        self.array_line.is_some()
    }

    /// Whether the last value would take more than a step to free.
    pub(crate) fn was_large(&self) -> bool {
        is_large(self.bytes.len())
    }

    async fn piece(&mut self, pace: &Pace) -> io::Result<Option<Result<Piece, ReadError>>> {
        loop {
            pace.tick().await;
            let Some(byte) = self.peek()? else {
                let unclosed = || Problem::Syntax("the list that starts here never ends".into());
                return Ok(self.array_line.take().map(|line| Err(unclosed().at(line))));
            };
            let piece = match byte {
                b'[' if !self.in_array() => {
                    self.array_line = Some(self.line);
                    Some(Piece::ArrayStart)
                }
                b'{' | b'[' => return self.value(pace).await.map(Some),
                b']' if self.in_array() => {
                    self.array_line = None;
                    Some(Piece::ArrayEnd)
                }
                b'\n' => {
                    self.line += 1;
                    None
                }
                // The last three are the byte-order mark of a file that was joined on.
                b' ' | b'\t' | b'\r' | b',' | 0xef | 0xbb | 0xbf => None,
                _ => {
                    let line = self.line;
                    self.skip_line()?;
                    self.recover(self.array_line.is_some_and(|start| start < line), pace).await?;
                    let problem = Problem::Syntax("expected an object in { }".into());
                    return Ok(Some(Err(problem.at(line))));
                }
            };
            self.input.consume(1);
            if let Some(piece) = piece {
                return Ok(Some(Ok(piece)));
            }
        }
    }

    async fn value(&mut self, pace: &Pace) -> io::Result<Result<Piece, ReadError>> {
        let line = self.line;
        let stop = self.scan(pace).await?;
        let spans_lines = self.line > line + usize::from(matches!(stop, Stop::LineEnd));
        let refused = match stop {
            Stop::Closed => {
                self.one_per_line |= !spans_lines && !self.in_array();
                return Ok(self.parse(line, pace).await);
            }
            Stop::LineEnd => None,
            Stop::Refused(problem) => Some(problem),
        };
        let second_line = self.bytes.iter().position(|&byte| byte == b'\n').map(|end| end + 1);
        if let Some(start) = second_line
            && self.bytes.get(start) == Some(&b'{')
            && !self.in_array()
        {
            // A first line that was cut short has swallowed the lines after it. Give them back.
            let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
            self.input = Box::new(Cursor::new(self.bytes.split_off(start)).chain(rest));
            (self.line, self.one_per_line) = (line + 1, true);
            return Ok(self.parse(line, pace).await);
        }
        if refused.is_some() {
            self.skip_line()?;
        }
        self.recover(spans_lines || self.array_line.is_some_and(|start| start < line), pace)
            .await?;
        Ok(match refused {
            Some(problem) => Err(problem.at(line)),
            None => self.parse(line, pace).await,
        })
    }

    /// Gathers one value's bytes, up to its end or to the point where it is clearly broken.
    async fn scan(&mut self, pace: &Pace) -> io::Result<Stop> {
        let mut scan = Scan::default();
        self.bytes.clear();
        loop {
            let available = self.input.fill_buf()?;
            if available.is_empty() {
                self.line += usize::from(self.bytes.last() != Some(&b'\n'));
                return Ok(Stop::LineEnd);
            }
            let (used, stop) = scan.advance(available);
            if self.bytes.len() + used > MAX_BYTES {
                return Ok(Stop::Refused(Problem::TooLarge));
            }
            self.bytes.extend_from_slice(&available[..used]);
            self.input.consume(used);
            pace.spend(used).await;
            match stop {
                None => {}
                Some(Stop::LineEnd) => {
                    self.line += 1;
                    let expects_value = !self.one_per_line && b"[,:".contains(&scan.last);
                    let is_cut = match self.peek()? {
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

    async fn parse(&mut self, line: usize, pace: &Pace) -> Result<Piece, ReadError> {
        Ok(Piece::Value { value: parse(&self.bytes, line, pace).await?, line })
    }

    /// Gives up on the open array, and on the rest of a value that is spread over lines.
    async fn recover(&mut self, spans_lines: bool, pace: &Pace) -> io::Result<()> {
        self.array_line = None;
        while spans_lines && !matches!(self.peek()?, None | Some(b'{' | b'[')) {
            self.skip_line()?;
            pace.tick().await;
        }
        Ok(())
    }

    fn skip_line(&mut self) -> io::Result<()> {
        self.line += 1;
        self.input.skip_until(b'\n').map(drop)
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.input.fill_buf()?.first().copied())
    }
}
