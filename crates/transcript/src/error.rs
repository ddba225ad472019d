use std::{fmt, io};

use turnlight_chat::InvalidChat;

use crate::{Column, MAX_BYTES, MAX_EXPANSION, MAX_NESTING, MAX_SEPARATORS, MAX_VALUES};

/// A record or file that could not be read, and where. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The line of the file, from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// The id of the chat or document, if the source gave one.
    pub id: Option<String>,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a record or file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// There is nothing to read.
    #[error("it is empty")]
    Empty,
    /// The bytes could not be read or unpacked.
    #[error("cannot read it: {0}")]
    Io(String),
    /// The bytes are no text, or are UTF-16 that does not declare itself.
    #[error("this is not text; save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\" or .xlsx)")]
    NotText,
    /// JSON is in another encoding than the one that its standard demands.
    #[error("this is not UTF-8, as JSON must be; save it as UTF-8")]
    NotUtf8,
    /// The JSON is malformed.
    #[error("broken JSON: {0}")]
    Syntax(String),
    /// No reader recognises the content, which is described here.
    #[error(
        "unknown format: {0}. Turnlight reads its own chat and document lines, records in CSV, \
         .xlsx or JSON, the exports of common help desks and bots, and pasted \"Name: text\" lines"
    )]
    UnknownFormat(String),
    /// The speakers have names but no roles. Read again with the customer and bot in the options.
    #[error("cannot tell the customer from the bot among the speakers {}", quoted(.speakers))]
    UnknownSpeakers {
        /// Their names, in order of appearance.
        speakers: Vec<String>,
    },
    /// Records lack a field that is needed. Read again with the column in the options.
    #[error("cannot tell which column is the {missing} among {}", quoted(.found))]
    UnknownColumn {
        /// The column to name.
        missing: Column,
        /// The headers or JSON fields that the file has.
        found: Vec<String>,
        /// The one whose values fit best.
        likely: Option<String>,
    },
    /// A broken record has cost several lines.
    #[error("{cause}; lines {first} to {last} were not read")]
    LinesLost {
        /// What is wrong with the record.
        cause: Box<Problem>,
        /// The first of the lines.
        first: usize,
        /// The last.
        last: usize,
    },
    /// A field or label has a value that it must not have.
    #[error("{0}")]
    Invalid(String),
    /// The chat is past a limit, or its labels do not fit it.
    #[error(transparent)]
    Chat(#[from] InvalidChat),
    /// More would have to be held in memory than is allowed.
    #[error(
        "it is too large to read at once (the limit is {} MiB, or {MAX_VALUES} values); \
         split it, or give one conversation a line",
        MAX_BYTES >> 20
    )]
    TooLarge,
    /// A file that is read whole has too many lines or cells.
    #[error(
        "it is too large to read at once (the limit is {MAX_VALUES} lines, or {MAX_SEPARATORS} \
         cells); split it"
    )]
    TooManyCells,
    /// The JSON is nested too deeply.
    #[error("its JSON is nested too deeply (the limit is {MAX_NESTING} levels)")]
    TooDeep,
    /// The gzip file is far more compressed than real transcripts are.
    #[error("its gzip expansion is past the limit of {MAX_EXPANSION} times; unpack it first")]
    TooCompressed,
}

impl Problem {
    /// Adds which lines it has cost, if they are more than one.
    pub(crate) fn losing(self, first: usize, last: usize) -> Self {
        if last > first { Self::LinesLost { cause: Box::new(self), first, last } } else { self }
    }

    pub(crate) fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), id: None, problem: self }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Io(error.to_string()))
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { line: None, id: None, problem }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.id.as_deref().map(excerpt)) {
            (Some(line), Some(id)) => write!(f, "line {line} ({id}): ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, Some(id)) => write!(f, "{id}: ")?,
            (None, None) => {}
        }
        self.problem.fmt(f)
    }
}

impl std::error::Error for ReadError {}

/// Enough of a text to find it by.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first few names, each in quotes.
pub(crate) fn quoted(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let mut list: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("\"{}\"", excerpt(name))).collect();
    if names.len() > SHOWN {
        list.push(format!("and {} more", names.len() - SHOWN));
    }
    list.join(", ")
}
