//! JSON of any layout, a value at a time.

mod parse;
mod split;

use std::io::Read;

use serde_json::Value;

pub(crate) use parse::discard;
pub(crate) use split::{Piece, Splitter};

use crate::steps::{Pace, complete};
use crate::{Problem, ReadError, time, utf8_stream};

/// Lenient views of a field. Vendors leave fields out, null them, and change their types.
pub(crate) trait Field {
    /// Its text, or nothing.
    fn text(&self) -> &str;
    /// Its items, or none.
    fn items(&self) -> &[Value];
    /// A string or number as text. Sources differ on which of the two an id is.
    fn name(&self) -> Option<String>;
    /// A time in seconds, from a number or from ISO 8601.
    fn time(&self) -> Option<f64>;
    /// Whether it is an object with this key.
    fn has(&self, key: &str) -> bool;
}

impl Field for Value {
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

    fn time(&self) -> Option<f64> {
        self.as_f64().or_else(|| time::seconds(self.as_str()?, true))
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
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
    let pieces = std::iter::from_fn(move || complete(splitter.next(&Pace::default())));
    Ok(pieces.filter_map(|piece| match piece {
        Ok(Piece::Value { value, line }) => Some(Ok((line, value))),
        Ok(Piece::ArrayStart | Piece::ArrayEnd) => None,
        Err(error) => Some(Err(error)),
    }))
}
