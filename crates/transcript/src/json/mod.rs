//! JSON of any layout, a value at a time.

mod split;

use serde_json::Value;

pub(crate) use split::{Piece, Splitter};

/// A string or number as text. Sources differ on which of the two an id is.
pub(crate) fn name(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
