//! Reads chats from logs in any supported format.
//!
//! A [`Reader`] recognises the format from the content and yields one [`Record`] at a time.
//! A record that cannot be read is a [`ReadError`], after which the reader carries on.
//!
//! ```
//! use turnlight_transcript::{Options, Reader, Record};
//!
//! let file = r#"{"turns": [{"role": "customer", "text": "puk code"}]}"#;
//! for record in Reader::new(file.as_bytes(), "chats.jsonl", &Options::default()) {
//!     if let Record::Chat(transcript) = record? {
//!         assert_eq!(transcript.chat.turns[0].text, "puk code");
//!     }
//! }
//! # Ok::<(), turnlight_transcript::ReadError>(())
//! ```
//!
//! A file passes through these modules in order. `source` cuts it into records. One of `formats`,
//! `mapping` or `pasted` turns each into the entries of a `draft`. `order` sorts those, `join`
//! unites the parts of a conversation, `cast` decides who is who, and `session` makes the chats.

mod cast;
mod draft;
mod entry;
mod error;
mod formats;
mod html;
mod join;
mod json;
mod limits;
mod mapping;
mod options;
mod order;
mod pasted;
mod reader;
mod recall;
mod record;
mod session;
mod source;
mod speaker;
mod survey;
mod table;
mod text;
mod time;
mod workbook;

pub use error::{Problem, ReadError};
pub use json::json_values;
pub use limits::{MAX_BYTES, MAX_EXPANSION, MAX_NESTING, MAX_SEPARATORS, MAX_VALUES};
pub use options::{Column, Columns, Options, Part};
pub use reader::Reader;
pub use record::{Format, Record, Skipped, Transcript};
pub use survey::{Doubt, Survey, SurveyedField, SurveyedSpeaker};
pub use table::{Row, Table, column_key, is_rounded_number};
pub use text::{decode, utf8_stream};
