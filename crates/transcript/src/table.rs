//! Tables as spreadsheets save them.

use std::io::Cursor;

use csv::{Position, ReaderBuilder, StringRecord};

use crate::text::{DELIMITERS, count_lines};

/// How far down a file its header may be.
const HEADER_ROWS: usize = 30;
/// As many as a spreadsheet can hold.
pub(crate) const MOST_COLUMNS: usize = 16_384;
const HEADER_BYTES: usize = 256 << 10;
/// How many times over a file may be read again after its stray quotes.
const REREADINGS: usize = 16;
const BUFFER_BYTES: usize = 1 << 10;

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
    rows: Box<dyn Iterator<Item = Row> + 'a>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    /// The line on which it ends.
    pub last_line: usize,
    /// Its cells, as written.
    pub cells: Vec<String>,
    /// Whether it has a stray quote, so that its cells cannot be trusted.
    pub has_open_quote: bool,
}

impl Row {
    /// A cell without the space around it. Cells past the end of a short row are empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

impl<'a> Table<'a> {
    /// Finds the first row, under any usual delimiter, whose [`column_key`]s satisfy `is_header`.
    /// Whatever stands above it, such as a title, is passed over.
    pub fn find(text: &'a str, is_header: &dyn Fn(&[String]) -> bool) -> Option<Self> {
        Grid::Text(text).table(&|row, _| {
            is_header(&row.cells.iter().map(|cell| column_key(cell)).collect::<Vec<_>>())
        })
    }

    /// The column of the first of `names` that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let keys: Vec<_> = self.header.cells.iter().map(|cell| column_key(cell)).collect();
        names
            .iter()
            .map(|name| column_key(name))
            .find_map(|name| keys.iter().position(|key| *key == name))
    }
}

impl Iterator for Table<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        // Files joined end to end repeat the header, perhaps behind a byte-order mark.
        self.rows.find(|row| {
            let cells = row.cells.iter().map(|cell| cell.trim_start_matches('\u{feff}'));
            !cells.eq(&self.header.cells)
        })
    }
}

/// Cells among which a table may be.
#[derive(Clone, Copy)]
pub(crate) enum Grid<'a> {
    Text(&'a str),
    Sheet(&'a [Row]),
}

impl<'a> Grid<'a> {
    /// The table under the first row that satisfies `is_header`, which also sees the rows below.
    pub(crate) fn table(self, is_header: &dyn Fn(&Row, &[Row]) -> bool) -> Option<Table<'a>> {
        let find = |rows: &[Row]| {
            (0..rows.len().min(HEADER_ROWS)).find(|&at| is_header(&rows[at], &rows[at + 1..]))
        };
        let (place, mut rows): (_, Box<dyn Iterator<Item = Row>>) = match self {
            Self::Sheet(rows) => {
                (find(&rows[..rows.len().min(2 * HEADER_ROWS)])?, Box::new(rows.iter().cloned()))
            }
            Self::Text(text) => {
                let head = &text[..text.floor_char_boundary(HEADER_BYTES)];
                let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
                    let rows: Vec<_> = Rows::new(head, delimiter).take(2 * HEADER_ROWS).collect();
                    let place = find(&rows)?;
                    Some((
                        (rows[place].line, usize::MAX - rows[place].cells.len()),
                        place,
                        delimiter,
                    ))
                });
                let (_, place, delimiter) = candidates.min_by_key(|(rank, ..)| *rank)?;
                (place, Box::new(Rows::new(text, delimiter)))
            }
        };
        Some(Table { header: rows.nth(place)?, rows })
    }

    /// A table that nothing else could be mistaken for: nearly every row is as wide as its header.
    pub(crate) fn regular_table(self) -> Option<Table<'a>> {
        let table = self.table(&|header, below| {
            let is_heading =
                |cell: &str| !cell.starts_with(|c: char| c.is_ascii_digit() || "[(".contains(c));
            let has_speaker = header.filled().next().is_some_and(|cell| cell.contains(':'));
            let as_wide = below.iter().filter(|row| row.cells.len() == header.cells.len()).count();
            let is_prose = header.cells.iter().skip(1).all(|cell| cell.starts_with(' '));
            is_full(header, below)
                && header.filled().all(is_heading)
                && !has_speaker
                && !is_prose
                && as_wide > 0
                && as_wide * 10 >= below.len() * 9
        })?;
        // A table that starts under lines of a chat is part of a message.
        let is_under_a_chat = match self {
            Self::Text(text) => {
                text.lines().take(table.header.line - 1).filter(|line| line.contains(": ")).count()
                    > 2
            }
            Self::Sheet(_) => false,
        };
        (!is_under_a_chat).then_some(table)
    }

    /// Whatever looks like a table, so that its headers can be shown to the user.
    pub(crate) fn any_table(self) -> Option<Table<'a>> {
        self.table(&|header, below| {
            let is_like_it =
                |row: &Row| matches!(self, Self::Sheet(_)) || row.cells.len() == header.cells.len();
            is_full(header, below) && below.iter().any(is_like_it)
        })
    }
}

/// Whether a row has about as many cells filled as those below it, which a title has not.
fn is_full(row: &Row, below: &[Row]) -> bool {
    let filled = row.filled().count();
    // An index column has no header.
    let fuller = below.iter().filter(|other| other.filled().count() > filled + 1).count();
    filled > 1 && fuller * 2 <= below.len()
}

/// The rows of delimited text that are not empty.
struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    reader: csv::Reader<Cursor<&'a [u8]>>,
    /// How many more bytes may be read a second time. It keeps the time linear.
    allowance: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = builder(delimiter).from_reader(Cursor::new(text.as_bytes()));
        Self { text, delimiter, reader, allowance: REREADINGS * text.len().max(HEADER_BYTES) }
    }
}

fn builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(BUFFER_BYTES);
    builder
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut record = StringRecord::new();
        while record.iter().all(|cell| cell.trim().is_empty()) {
            // Reading valid text from memory, with rows of any length, has no way to fail.
            self.reader.read_record(&mut record).ok().filter(|&has_more| has_more)?;
        }
        let (position, end) = (record.position()?.clone(), self.reader.position().byte() as usize);
        // A record's position is that of any blank lines before it.
        let written = self.text.get(position.byte() as usize..end)?.trim_start_matches('\n');
        let start = end - written.len();
        let line = position.line() as usize + (start - position.byte() as usize);
        let mut last_line = line + count_lines(written.trim_end().as_bytes());
        let has_open_quote = record.as_slice().contains('\n')
            && (is_misquoted(written.as_bytes(), self.delimiter)
                || holds_rows(written, record.len(), self.delimiter));

        // A stray quote costs its own line. Those that it drew in are read again as rows.
        if has_open_quote
            && let Some((first_line, _)) = written.split_once('\n')
            && let Some(allowance) = self.allowance.checked_sub(written.len() + BUFFER_BYTES)
        {
            let mut next = Position::new();
            next.set_byte((start + first_line.len() + 1) as u64).set_line(line as u64 + 1);
            self.reader.seek(next).ok()?;
            builder(self.delimiter)
                .from_reader(first_line.as_bytes())
                .read_record(&mut record)
                .ok()?;
            (self.allowance, last_line) = (allowance, line);
        }
        let cells = record.iter().take(MOST_COLUMNS).map(str::to_owned).collect();
        Some(Row { line, last_line, cells, has_open_quote })
    }
}

/// Whether two stray quotes have made one cell of several rows. Each line is then as wide as the
/// record, and the lines have cells in common, as rows do.
fn holds_rows(written: &str, width: usize, delimiter: u8) -> bool {
    let mut lines =
        written.lines().map(|line| line.split(char::from(delimiter)).collect::<Vec<_>>());
    let first = lines.next().unwrap_or_default();
    let mut has_cell_in_common = false;
    let all_are_wide = lines.all(|cells| {
        has_cell_in_common |=
            first.iter().zip(&cells).any(|(one, other)| one == other && !one.trim().is_empty());
        cells.len() >= width
    });
    width > 1 && first.len() >= width && all_are_wide && has_cell_in_common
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
