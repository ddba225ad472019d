//! Delimited text as spreadsheets save it.

use csv::{ReaderBuilder, StringRecordsIntoIter};

use crate::text::count_lines;

pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down a file its header may be.
const HEADER_ROWS: usize = 30;
/// As many as a spreadsheet can hold.
const MOST_COLUMNS: usize = 16_384;
const HEADER_BYTES: usize = 64 << 10;

/// A header in the form in which headers are compared: `Chat ID` and `chat_id` are both `chatid`.
pub fn column_key(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether an id reads like `1.23457E+14`. A spreadsheet may have made that of many long ids.
pub fn is_rounded_number(id: &str) -> bool {
    id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// The rows under a header, without empty rows and repeats of the header.
pub struct Table<'a> {
    /// The header row.
    pub header: Row,
    /// The character between cells.
    pub delimiter: u8,
    rows: Rows<'a>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    /// Its cells, as written.
    pub cells: Vec<String>,
    /// Whether a stray quote has drawn the following lines into one of its cells.
    pub has_open_quote: bool,
}

impl Row {
    /// A cell without the space around it. Cells past the end of a short row are empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}

impl<'a> Table<'a> {
    /// Finds the first row, under any usual delimiter, whose [`column_key`]s satisfy `is_header`.
    /// Whatever stands above it, such as a title, is passed over.
    pub fn find(text: &'a str, is_header: &dyn Fn(&[String]) -> bool) -> Option<Self> {
        let head = &text[..text.floor_char_boundary(HEADER_BYTES)];
        let mut found: Option<(u8, usize, Row)> = None;
        for delimiter in DELIMITERS {
            let header = Rows::new(head, delimiter).flatten().take(HEADER_ROWS).enumerate().find(
                |(_, row)| {
                    is_header(&row.cells.iter().map(|cell| column_key(cell)).collect::<Vec<_>>())
                },
            );
            if let Some((index, row)) = header
                && found.as_ref().is_none_or(|(_, _, best)| {
                    (row.line, best.cells.len()) < (best.line, row.cells.len())
                })
            {
                found = Some((delimiter, index, row));
            }
        }
        let (delimiter, index, _) = found?;
        let mut rows = Rows::new(text, delimiter);
        Some(Self { header: rows.by_ref().flatten().nth(index)?, delimiter, rows })
    }

    /// The column of the first of `names` that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let keys: Vec<_> = self.header.cells.iter().map(|cell| column_key(cell)).collect();
        names
            .iter()
            .map(|name| column_key(name))
            .find_map(|name| keys.iter().position(|key| *key == name))
    }

    /// Reads one row, which is `Some(None)` if it is passed over. Sheets can end in a million such.
    pub(crate) fn step(&mut self) -> Option<Option<Row>> {
        // Files joined end to end repeat the header, perhaps behind a byte-order mark.
        let repeats_header = |row: &Row| {
            let cells = row.cells.iter().map(|cell| cell.trim_start_matches('\u{feff}'));
            cells.eq(&self.header.cells)
        };
        Some(self.rows.next()?.filter(|row| !repeats_header(row)))
    }
}

impl Iterator for Table<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        std::iter::from_fn(|| self.step()).flatten().next()
    }
}

/// Every row, with `None` for an empty one.
struct Rows<'a> {
    text: &'a [u8],
    delimiter: u8,
    records: StringRecordsIntoIter<&'a [u8]>,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let text = text.as_bytes();
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { text, delimiter, records: builder.from_reader(text).into_records() }
    }
}

impl Iterator for Rows<'_> {
    type Item = Option<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        // Reading valid text from memory, with rows of any length, has no way to fail.
        let record = self.records.next()?.ok()?;
        if record.iter().all(|cell| cell.trim().is_empty()) {
            return Some(None);
        }
        let position = record.position()?;
        // A record's position is that of any blank lines before it.
        let rest = &self.text[position.byte() as usize..];
        let blank = rest.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let line = position.line() as usize + count_lines(&rest[..blank]);
        let written = &rest[..(self.records.reader().position().byte() - position.byte()) as usize];
        let has_open_quote =
            record.as_slice().contains('\n') && is_misquoted(written, self.delimiter);
        let cells = record.iter().take(MOST_COLUMNS).map(str::to_owned).collect();
        Some(Some(Row { line, cells, has_open_quote }))
    }
}

/// Whether a quote that opens a cell is never closed, or is closed in the middle of one.
/// The csv crate accepts both.
fn is_misquoted(row: &[u8], delimiter: u8) -> bool {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| [delimiter, b'\n'].contains(byte));
    let (mut is_open, mut at) = (false, 0);
    while let Some(offset) = row[at..].iter().position(|&byte| byte == b'"') {
        let (before, after) = (&row[..at + offset], &row[at + offset + 1..]);
        at += offset + 1;
        match is_open {
            false => is_open = is_edge(before.last()),
            true if after.starts_with(b"\"") => at += 1,
            true if is_edge(after.iter().find(|&&byte| byte != b' ')) => is_open = false,
            true => break,
        }
    }
    is_open
}
