//! Finds where a JSON value ends, without parsing it.

use crate::{MAX_NESTING, MAX_VALUES, Problem};

/// Even a tiny object takes over 600 bytes once parsed, so it counts as this many values.
const OBJECT_VALUES: usize = 5;

/// Where the scan of one value stands.
#[derive(Default)]
pub(super) struct Scan {
    depth: usize,
    values: usize,
    pub(super) in_string: bool,
    escaped: bool,
    /// The last byte outside a string that was not white space.
    pub(super) last: u8,
}

pub(super) enum Stop {
    Closed,
    LineEnd,
    Refused(Problem),
}

impl Scan {
    /// Returns how many of the bytes belong to the value, and why no more do.
    pub(super) fn advance(&mut self, bytes: &[u8]) -> (usize, Option<Stop>) {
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
                b'}' | b']' if self.depth <= 1 => return (index + 1, Some(Stop::Closed)),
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
