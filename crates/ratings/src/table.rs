//! The ratings file: CSV that survives being opened and saved in a spreadsheet.

use turnlight_transcript::{ReadError, Table, decode, is_rounded_number};

use crate::cell::{guard_name, unguard};
use crate::{MAX_RATING, Row, Value};

const COLUMNS: [&str; 10] = [
    "rater", "chat", "method", "rating", "causes", "comment", "rater_id", "study", "revision",
    "format",
];
/// A file needs only the first so many of [`COLUMNS`].
const REQUIRED: usize = 4;
/// A last column that tells a merged file from an export, which looks the same otherwise.
const MERGED_COLUMN: [&str; 2] = ["merged", "yes"];
const FORMAT_PREFIX: &str = "turnlight-ratings-v";
const FORMAT_VERSION: u32 = 1;
/// Bare, a revision is long enough for a spreadsheet to round it.
const REVISION_PREFIX: &str = "rev-";
const NO_CAUSES: &str = "none";
/// Forty raters on the largest study.
const MAX_ROWS: usize = 500_000;
/// The most characters of a bad cell that a message quotes.
const QUOTED_CHARS: usize = 40;

/// Why a ratings file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// It is not text.
    #[error("{0}: {1}")]
    Unreadable(String, ReadError),
    /// It has no rows.
    #[error("{0}: the file holds no ratings")]
    Empty(String),
    /// It has no header with the four columns.
    #[error("{0}: this is not a ratings file: no header row has rater, chat, method and rating")]
    NoHeader(String),
    /// It has more rows than can be held.
    #[error("{0}: it is too large (the limit is {MAX_ROWS} rows)")]
    TooLarge(String),
    /// One row is wrong.
    #[error("{place}: {cause}")]
    Row {
        /// The file and line.
        place: String,
        /// What is wrong.
        cause: String,
    },
}

/// A rater's export.
pub fn write_rows(rows: &[Row]) -> String {
    write(rows, None)
}

/// A file of merged ratings.
pub fn write_merged(rows: &[Row]) -> String {
    write(rows, Some(MERGED_COLUMN))
}

/// Whether a file holds merged ratings as they were written, and so nothing that is only there.
pub fn is_merged_file(bytes: &[u8]) -> bool {
    let Ok(rows) = read_rows("", bytes) else { return false };
    // An export has one rater, so a file of several needs no column to say what it is.
    let has_several = rows.iter().any(|row| row.who() != rows[0].who());
    write_merged(&rows).as_bytes() == bytes
        || (has_several && write_rows(&rows).as_bytes() == bytes)
}

/// It starts with a byte-order mark, without which Excel garbles accents.
fn write(rows: &[Row], extra_column: Option<[&str; 2]>) -> String {
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let records = rows.iter().map(|row| {
        let (rating, causes) = match &row.value {
            Value::Rating(rating) => (rating.to_string(), String::new()),
            Value::Causes(turns) => (String::new(), write_causes(turns)),
            Value::Missing => Default::default(),
        };
        let revision = row.revision.map(|revision| format!("{REVISION_PREFIX}{revision}"));
        [
            guard_name(&row.rater),
            guard_name(&row.chat),
            guard_name(&row.method),
            rating,
            causes,
            guard_name(&row.comment),
            guard_name(&row.rater_id),
            guard_name(&row.study),
            revision.unwrap_or_default(),
            format!("{FORMAT_PREFIX}{FORMAT_VERSION}"),
        ]
    });
    let (header, cell) = extra_column.map(<(_, _)>::from).unzip();
    let header = (COLUMNS.map(String::from), header);
    for (record, extra) in [header].into_iter().chain(records.map(|record| (record, cell))) {
        let cells = record.iter().map(String::as_str).chain(extra);
        writer.write_record(cells).expect("records of one length fit in memory");
    }
    let bytes = writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok());
    bytes.expect("text written to memory is text")
}

/// The rows of the ratings file called `name`. One bad row refuses the file.
pub fn read_rows(name: &str, bytes: &[u8]) -> Result<Vec<Row>, TableError> {
    let text = decode(bytes).map_err(|error| TableError::Unreadable(name.into(), error))?;
    if text.trim().is_empty() {
        return Err(TableError::Empty(name.into()));
    }
    let is_header = |keys: &[String]| {
        COLUMNS[..REQUIRED].iter().all(|column| keys.iter().any(|key| key == column))
    };
    let table = Table::find(&text, &is_header).ok_or_else(|| TableError::NoHeader(name.into()))?;
    let columns = COLUMNS.map(|column| table.column(&[column]));
    let width =
        table.header.cells.iter().rposition(|cell| !cell.trim().is_empty()).unwrap_or(0) + 1;
    let mut rows = Vec::new();
    for record in table {
        if rows.len() == MAX_ROWS {
            return Err(TableError::TooLarge(name.into()));
        }
        let place = format!("{name}, row {}", record.line);
        let cells = columns.map(|column| column.map_or("", |column| record.cell(column)));
        let row = if (width..record.cells.len()).all(|column| record.cell(column).is_empty()) {
            read_row(cells)
        } else {
            Err("the row has more cells than the header; put quotes around a decimal comma".into())
        };
        match row {
            Ok(row) => rows.push(Row { place, ..row }),
            Err(cause) => return Err(TableError::Row { place, cause }),
        }
    }
    if rows.is_empty() { Err(TableError::Empty(name.into())) } else { Ok(rows) }
}

fn read_row(cells: [&str; COLUMNS.len()]) -> Result<Row, String> {
    let [rater, chat, method, rating, causes, comment, rater_id, study, revision, format] = cells;
    if let Some(version) = format.strip_prefix(FORMAT_PREFIX)
        && version.parse() != Ok(FORMAT_VERSION)
    {
        return Err(format!(
            "the format is {}, and this Turnlight reads only version {FORMAT_VERSION}; \
             a newer Turnlight is needed",
            quoted(format)
        ));
    }
    if let Some((column, _)) = COLUMNS.iter().zip([rater, chat, method]).find(|(_, c)| c.is_empty())
    {
        return Err(format!("the {column} is missing"));
    }
    if is_rounded_number(chat) {
        return Err(format!(
            "the chat id {} has lost digits in a spreadsheet; format that column as text",
            quoted(chat)
        ));
    }
    let value = match (read_rating(rating)?, causes) {
        (None, "") => Value::Missing,
        (Some(rating), "") => Value::Rating(rating),
        (None, causes) => Value::Causes(read_causes(causes)?),
        (Some(_), _) => return Err("a row may have a rating or causes, but not both".into()),
    };
    Ok(Row {
        rater: unguard(rater),
        rater_id: unguard(rater_id),
        study: unguard(study),
        chat: unguard(chat),
        method: unguard(method),
        value,
        comment: unguard(comment),
        revision: read_revision(revision)?,
        place: String::new(),
    })
}

fn decimal(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}

fn read_rating(cell: &str) -> Result<Option<f64>, String> {
    if ["", "NA", "N/A"].iter().any(|blank| cell.eq_ignore_ascii_case(blank)) {
        return Ok(None);
    }
    match decimal(cell) {
        Some(rating) if (0.0..=f64::from(MAX_RATING)).contains(&rating) => Ok(Some(rating.abs())),
        _ => Err(format!("the rating {} is not a number from 0 to {MAX_RATING}", quoted(cell))),
    }
}

fn read_revision(cell: &str) -> Result<Option<u64>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let revision = cell.strip_prefix(REVISION_PREFIX).unwrap_or(cell).parse().map(Some);
    revision.map_err(|_| format!("the revision {} is not a whole number", quoted(cell)))
}

/// Turns are written as `T1 T3`, since `1 3`, `1,3` and `1-3` all become numbers or dates.
pub(crate) fn write_causes(turns: &[usize]) -> String {
    let turns: Vec<String> = turns.iter().map(|turn| format!("T{turn}")).collect();
    if turns.is_empty() { NO_CAUSES.into() } else { turns.join(" ") }
}

fn read_causes(cell: &str) -> Result<Vec<usize>, String> {
    if cell.eq_ignore_ascii_case(NO_CAUSES) {
        return Ok(Vec::new());
    }
    let turn = |word: &str| word.strip_prefix(['T', 't'])?.parse().ok().filter(|&turn| turn > 0);
    let turns: Option<Vec<usize>> = cell.split_whitespace().map(turn).collect();
    let mut turns = turns
        .ok_or_else(|| format!("the causes {} are not like \"T1 T3\" or \"none\"", quoted(cell)))?;
    turns.sort_unstable();
    turns.dedup();
    Ok(turns)
}

fn quoted(cell: &str) -> String {
    format!("{:?}", cell.chars().take(QUOTED_CHARS).collect::<String>())
}
