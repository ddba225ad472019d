//! JSON of any layout, a value at a time.

mod parse;
mod recover;
mod scan;
mod split;

use std::io::Read;

use serde_json::Value;

pub(crate) use split::{Piece, Splitter};

use crate::time::{Scale, Time};
use crate::{Problem, ReadError, utf8_stream};

/// Lenient views of a field. Vendors leave fields out, null them, and change their types.
pub(crate) trait Lenient {
    /// Its text, or nothing.
    fn text(&self) -> &str;
    /// Its items, or none.
    fn items(&self) -> &[Value];
    /// A string or number as text. Sources differ on which of the two an id is.
    fn name(&self) -> Option<String>;
    /// A time, from a number or from text.
    fn time(&self) -> Option<Time>;
    /// Whether it is an object with this key.
    fn has(&self, key: &str) -> bool;
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn name(&self) -> Option<String> {
        match self {
            Self::String(text) if !text.is_empty() => Some(text.clone()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn time(&self) -> Option<Time> {
        self.as_f64()
            .map(|number| Time::new(number, Scale::Number))
            .or_else(|| Time::read(self.as_str()?))
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// The object, list of objects or quoted text that a cell or string holds as JSON.
pub(crate) fn embedded(text: &str) -> Option<Value> {
    let is_json =
        text.starts_with(['{', '"']) || text.strip_prefix('[')?.trim_start().starts_with('{');
    let is_within_limits = || {
        let mut scan = scan::Scan::default();
        text.lines()
            .all(|line| !matches!(scan.advance(line.as_bytes()).1, Some(scan::Stop::Refused(_))))
    };
    let is_checked = is_json && (text.starts_with('"') || is_within_limits());
    is_checked.then(|| parse::parse(text.as_bytes(), 0).ok()).flatten()
}

/// About how many bytes of memory a value takes.
pub(crate) fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| key.len() + weight(field)).sum()
            }
            _ => 0,
        }
}

/// The objects of any JSON or JSON Lines file with their line numbers, within a [`Reader`]'s
/// limits and with its recovery from a broken line.
///
/// [`Reader`]: crate::Reader
pub fn json_values<'a>(
    input: impl Read + Send + 'a,
) -> Result<impl Iterator<Item = Result<(usize, Value), ReadError>> + 'a, Problem> {
    let mut splitter = Splitter::new(utf8_stream(input)?);
    let pieces = std::iter::from_fn(move || splitter.next());
    Ok(pieces.filter_map(|piece| match piece {
        Ok(Piece::Value { value, line }) => Some(Ok((line, value))),
        Ok(Piece::Bracket) => None,
        Err(error) => Some(Err(error)),
    }))
}
