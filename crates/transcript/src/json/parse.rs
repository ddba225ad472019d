//! Parses and frees one JSON value without a long step.
//!
//! serde_json cannot pause. So in a large value it reads each text and number, and only the
//! brackets and commas between them are followed here.

use serde_json::{Deserializer, Value};

use crate::steps::{Pace, STEP_BYTES};
use crate::text::count_lines;
use crate::{Problem, ReadError};

const CUT_SHORT: &str = "it is cut short";

/// Whether a value of this many bytes takes more than one step.
pub(super) fn is_large(bytes: usize) -> bool {
    bytes > STEP_BYTES
}

/// Parses the value that starts on `line`.
pub(super) async fn parse(bytes: &[u8], line: usize, pace: &Pace) -> Result<Value, ReadError> {
    let bytes = bytes.trim_ascii_end();
    let line_at = |offset: usize| line + count_lines(&bytes[..offset]);
    let text =
        str::from_utf8(bytes).map_err(|error| Problem::NotText.at(line_at(error.valid_up_to())))?;
    let mut parser = Parser { rest: text };
    let value = if is_large(text.len()) { parser.in_steps(pace).await } else { parser.at_once() };
    value.map_err(|(cause, lines_on)| {
        Problem::Syntax(cause).at(line_at(text.len() - parser.rest.len()) + lines_on)
    })
}

/// Drops a large value.
pub(crate) async fn discard(value: Value, pace: &Pace) {
    let mut lists = vec![vec![value]];
    while let Some(list) = lists.last_mut() {
        match list.pop() {
            Some(Value::Array(items)) => lists.push(items),
            Some(Value::Object(fields)) => lists.push(fields.into_values().collect()),
            Some(_) => {}
            None => drop(lists.pop()),
        }
        pace.tick().await;
    }
}

/// What is wrong, and how many lines further on than the parser has come.
type Fault = (String, usize);

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    async fn in_steps(&mut self, pace: &Pace) -> Result<Value, Fault> {
        // Each array or object that is open, with its key in the one before.
        let mut open: Vec<(String, Value)> = Vec::new();
        loop {
            let before = self.rest.len();
            let key = match open.last() {
                Some((_, Value::Object(_))) => self.key()?,
                _ => String::new(),
            };
            let (value, is_open) = if self.takes('[') {
                (Value::Array(Vec::new()), !self.takes(']'))
            } else if self.takes('{') {
                (Value::Object(Default::default()), !self.takes('}'))
            } else {
                (self.at_once()?, false)
            };
            if is_open {
                open.push((key, value));
            } else if let Some(whole) = self.close((key, value), &mut open)? {
                return Ok(whole);
            }
            pace.spend(before - self.rest.len()).await;
        }
    }

    /// Adds a finished value to the open one, and closes all that end there.
    fn close(
        &mut self,
        (mut key, mut value): (String, Value),
        open: &mut Vec<(String, Value)>,
    ) -> Result<Option<Value>, Fault> {
        while let Some(mut outer) = open.pop() {
            let end = if outer.1.is_array() { ']' } else { '}' };
            match &mut outer.1 {
                Value::Array(items) => items.push(value),
                object => object[key] = value,
            }
            if self.takes(',') {
                open.push(outer);
                return Ok(None);
            }
            if !self.takes(end) {
                return Err(self.fault(&format!("expected `,` or `{end}`")));
            }
            (key, value) = outer;
        }
        Ok(Some(value))
    }

    fn key(&mut self) -> Result<String, Fault> {
        self.skip_space();
        match self.rest.starts_with('"').then(|| self.at_once()).transpose()? {
            Some(Value::String(key)) if self.takes(':') => Ok(key),
            Some(_) => Err(self.fault("expected `:`")),
            None => Err(self.fault("key must be a string")),
        }
    }

    fn at_once(&mut self) -> Result<Value, Fault> {
        let mut values = Deserializer::from_str(self.rest).into_iter();
        let value = values.next().ok_or_else(|| self.fault(CUT_SHORT))?.map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let line =
                self.rest.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
            let found = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
            let cause = match cause {
                _ if error.is_eof() => CUT_SHORT,
                // Python writes these unless it is told not to.
                _ if found.starts_with("NaN") || found.starts_with("Infinity") => {
                    "JSON has no NaN or Infinity; write null for a missing value"
                }
                // JavaScript writes these where it has cut a text short inside an emoji.
                _ if cause.ends_with("hex escape") => "a \\u escape holds only half of a character",
                cause => cause,
            };
            (cause.into(), error.line().saturating_sub(1))
        })?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value)
    }

    fn takes(&mut self, mark: char) -> bool {
        self.skip_space();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    fn fault(&self, cause: &str) -> Fault {
        (if self.rest.is_empty() { CUT_SHORT } else { cause }.into(), 0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::steps::complete;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn steps_accept_and_build_just_what_serde_json_does(
            at in 0..70_usize,
            removed in 0..3_usize,
            added in r#"[\[\]{},:"1 \n\\]{0,2}"#,
        ) {
            let mut text =
                r#"{"a": [1, -2.5e3, [], {}, [null, true]], "b\n": {"c": "]", "c": [{}]}, "": 0}"#.to_owned();
            text.replace_range(at..at + removed, &added);
            let in_steps = complete(Parser { rest: &text }.in_steps(&Pace::default()));
            prop_assert_eq!(in_steps.ok(), Parser { rest: &text }.at_once().ok());
        }
    }
}
