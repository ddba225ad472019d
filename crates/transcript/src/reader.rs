use std::io::Read;

use crate::formats::native;
use crate::json::{Piece, Splitter};
use crate::{Options, Problem, ReadError, Record, utf8_stream};

/// Yields the chats and documents of one file, in any supported format.
///
/// An empty file yields one error, so there is always at least one item.
pub struct Reader<'a> {
    json: Option<Splitter<'a>>,
    name: String,
    pending: Option<Problem>,
}

impl<'a> Reader<'a> {
    /// Reads `input`, which may be gzipped. Records without an id get one made from `name`.
    ///
    /// Pass a `Cursor<Vec<u8>>` for a reader that owns its bytes.
    pub fn new(input: impl Read + Send + 'a, name: &str, _options: &Options) -> Self {
        let (json, pending) = match utf8_stream(input) {
            Ok(stream) => (Some(Splitter::new(stream, 1)), Problem::Empty),
            Err(problem) => (None, problem),
        };
        Self { json, name: name.into(), pending: Some(pending) }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(piece) = self.json.as_mut().and_then(Splitter::next) {
            self.pending = None;
            let (value, line) = match piece {
                Ok(Piece::Value { value, line, bytes: _bytes }) => (value, line),
                Ok(_) => continue,
                Err(error) => return Some(Err(error)),
            };
            let is_chat = value.get("turns").is_some();
            let record = if is_chat { native::chat(value) } else { native::document(value) };
            let record = record.and_then(|mut record| {
                if let Record::Chat(transcript) = &mut record {
                    transcript.chat.validate()?;
                    transcript.has_own_id = !transcript.chat.id.is_empty();
                    if !transcript.has_own_id {
                        transcript.chat.id = format!("{}:{line}", self.name);
                    }
                }
                Ok(record)
            });
            return Some(record.map_err(|problem| problem.at(line)));
        }
        self.pending.take().map(|problem| Err(problem.into()))
    }
}
