//! One reader for each transcript format.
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

mod draft;
mod error;
mod formats;
mod html;
mod json;
mod limits;
mod options;
mod reader;
mod reading;
mod record;
mod speakers;
mod steps;
mod table;
mod text;
mod time;

pub use error::{Problem, ReadError};
pub use json::json_values;
pub use limits::{MAX_BYTES, MAX_EXPANSION, MAX_NESTING, MAX_SEPARATORS, MAX_VALUES};
pub use options::{Columns, Options};
pub use reader::Reader;
pub use record::{Format, Record, Skipped, Transcript};
pub use table::{Row, Table, column_key, is_rounded_number};
pub use text::{decode, utf8_stream};
