use std::borrow::Cow;

use serde_json::Value;

use crate::text::count_lines;
use crate::{Problem, ReadError};

/// Parses the value that starts on `line`.
pub(super) fn parse(bytes: &[u8], line: usize) -> Result<Value, ReadError> {
    let text = str::from_utf8(bytes.trim_ascii_end())
        .map_err(|error| Problem::NotUtf8.at(line + count_lines(&bytes[..error.valid_up_to()])))?;
    let text = without_half_characters(text);
    serde_json::from_str(&text).map_err(|error| {
        Problem::Syntax(cause(&text, &error)).at(line + error.line().saturating_sub(1))
    })
}

fn cause(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let found = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    if error.is_eof() {
        "it is cut short".into()
    } else if found.starts_with("NaN") || found.starts_with("Infinity") {
        // Python writes these unless it is told not to.
        "JSON has no NaN or Infinity; write null for a missing value".into()
    } else {
        error.to_string().split(" at line ").next().unwrap_or_default().into()
    }
}

/// Puts U+FFFD for each escape that holds half of a character. JavaScript writes one where it has
/// cut a text short inside an emoji, and serde_json refuses it.
fn without_half_characters(text: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\u0000".len();
    let unit =
        |at: usize| u16::from_str_radix(text.get(at..at + ESCAPE)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (Cow::Borrowed(text), 0);
    while let Some(offset) =
        text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
        at += offset;
        at += match (unit(at), unit(at + ESCAPE)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (Some(0xd800..0xe000), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE, r"\ufffd");
                ESCAPE
            }
            _ => 2,
        };
    }
    mended
}
