//! The cells of an `.xlsx` workbook, as text.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use flate2::bufread::DeflateDecoder;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use rawzip::{CompressionMethod, ZipArchive};

use crate::draft::Load;
use crate::table::MOST_COLUMNS;
use crate::text::{expansion_limit, unix_lines};
use crate::time::{DAY, SPREADSHEET_EPOCH, numbers, rfc3339};
use crate::{MAX_SEPARATORS, Problem, Row};

/// Workbooks from old Macs count their days from 1904, not 1900.
const DAYS_FROM_1900_TO_1904: f64 = 1_462.0;
/// Markup takes several times the room of the text in it.
const MAX_XML_BYTES: u64 = 4 * crate::MAX_BYTES as u64;

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The rows of each sheet, without the empty ones.
pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Problem> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let (mut parts, mut entries) = (BTreeMap::new(), archive.entries());
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let path =
            String::from_utf8_lossy(entry.file_path().as_ref()).replace('\\', "/").to_lowercase();
        parts.insert(path, (entry.wayfinder(), entry.compression_method()));
    }
    if !parts.contains_key("xl/workbook.xml") {
        return Err(Problem::UnknownFormat(
            "a zip file that is not an .xlsx workbook; unpack it first".into(),
        ));
    }

    let mut allowance = expansion_limit(bytes.len() as u64).min(MAX_XML_BYTES);
    let mut read = |path: &str, visit: &mut Visit<'_>| {
        let Some(&(wayfinder, method)) = parts.get(path) else { return Ok(()) };
        let entry = archive.get_entry(wayfinder).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match method == CompressionMethod::DEFLATE {
            true => Box::new(DeflateDecoder::new(entry.data())),
            false => Box::new(entry.data()),
        };
        let mut xml = BufReader::new(entry.verifying_reader(unpacked).take(allowance));
        let walked = walk(&mut xml, visit);
        allowance = xml.get_ref().limit();
        if allowance == 0 { Err(Problem::TooLarge) } else { walked }
    };

    let mut book = Book::default();
    read("xl/workbook.xml", &mut |node| book.read_settings(&node))?;
    read("xl/styles.xml", &mut |node| book.read_styles(&node))?;
    read("xl/sharedstrings.xml", &mut |node| book.read_strings(node))?;
    let is_sheet = |path: &&String| path.starts_with("xl/worksheets/") && path.ends_with(".xml");
    let mut paths: Vec<_> = parts.keys().filter(is_sheet).collect();
    paths.sort_by_key(|path| numbers(path).next().and_then(|number| number.parse::<u32>().ok()));
    let mut sheets = Vec::new();
    for path in paths {
        let mut sheet = Sheet::default();
        read(path, &mut |node| sheet.read(node, &mut book))?;
        sheets.push(sheet.rows);
    }
    Ok(sheets)
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::Io(format!("the workbook is damaged or cut short ({error})"))
}

enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    /// An element's name, and the text of the cell or shared string so far.
    Close(&'a str, &'a mut String),
}

type Visit<'a> = dyn FnMut(Node<'_>) -> Result<(), Problem> + 'a;

/// Visits each element, gathering the text of values. A phonetic reading is not part of a value.
fn walk(xml: &mut dyn BufRead, visit: &mut Visit<'_>) -> Result<(), Problem> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut text) = (Vec::new(), String::new());
    let (mut depth, mut in_value, mut in_reading) = (0, false, false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => {
                let name = element.local_name().into_inner();
                in_reading |= name == "rPh";
                in_value = !in_reading && (name == "t" || name == "v");
                depth += 1;
                visit(Node::Open(name, &element))?;
            }
            Event::End(element) => {
                let name = element.local_name().into_inner();
                (in_value, in_reading) = (false, in_reading && name != "rPh");
                depth -= 1;
                visit(Node::Close(name, &mut text))?;
            }
            Event::Text(part) if in_value => text.push_str(&part.xml10_content()),
            Event::CData(part) if in_value => text.push_str(&part.xml10_content()),
            Event::GeneralRef(reference) if in_value => match reference.resolve_char_ref() {
                Ok(Some(character)) => text.push(character),
                _ => text.push_str(resolve_predefined_entity(&reference).unwrap_or("\u{fffd}")),
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
        if depth > crate::MAX_NESTING || text.len() > crate::MAX_BYTES {
            return Err(Problem::TooLarge);
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let found = element.try_get_attribute(name).ok().flatten();
    found.map(|attribute| attribute.value.into_owned()).unwrap_or_default()
}

/// What the sheets of a workbook share.
#[derive(Default)]
struct Book {
    counts_from_1904: bool,
    /// Whether each of the workbook's own number formats shows a date, by its id.
    date_formats: BTreeMap<String, bool>,
    in_cell_styles: bool,
    /// Whether each cell style does.
    date_styles: Vec<bool>,
    strings: Vec<String>,
    load: Load,
    cells: usize,
}

impl Book {
    fn read_settings(&mut self, node: &Node<'_>) -> Result<(), Problem> {
        if let Node::Open("workbookPr", element) = node {
            self.counts_from_1904 = matches!(&*attribute(element, "date1904"), "1" | "true");
        }
        Ok(())
    }

    fn read_styles(&mut self, node: &Node<'_>) -> Result<(), Problem> {
        match node {
            Node::Open("numFmt", element) => {
                let code = attribute(element, "formatCode").to_lowercase();
                let is_date =
                    ["yy", "dd", "h:m", "m:s", "d/m", "m/d"].iter().any(|mark| code.contains(mark));
                self.date_formats.insert(attribute(element, "numFmtId"), is_date);
            }
            Node::Open("cellXfs", _) => self.in_cell_styles = true,
            Node::Close("cellXfs", _) => self.in_cell_styles = false,
            Node::Open("xf", element) if self.in_cell_styles => {
                let id = attribute(element, "numFmtId");
                let is_built_in = matches!(id.parse(), Ok(14..=22 | 45..=47_u16));
                self.date_styles.push(self.date_formats.get(&id).copied().unwrap_or(is_built_in));
            }
            _ => return Ok(()),
        }
        self.hold(0, 1, 0)
    }

    fn read_strings(&mut self, node: Node<'_>) -> Result<(), Problem> {
        if let Node::Close("si", text) = node {
            self.hold(0, 1, 0)?;
            self.strings.push(std::mem::take(text));
        }
        Ok(())
    }

    /// Counts what is kept against the limits that a CSV file has.
    fn hold(&mut self, rows: usize, cells: usize, bytes: usize) -> Result<(), Problem> {
        self.load.add(Load { values: rows, bytes });
        self.cells += cells;
        match self.load.is_too_much() {
            true => Err(Problem::TooLarge),
            false if self.cells > MAX_SEPARATORS => Err(Problem::TooManyCells),
            false => Ok(()),
        }
    }

    fn cell_text(&self, cell: &Cell, value: String) -> String {
        let is_date = cell.style.and_then(|style| self.date_styles.get(style)) == Some(&true);
        let text = match &*cell.kind {
            "s" => value
                .trim()
                .parse()
                .ok()
                .and_then(|index: usize| self.strings.get(index))
                .cloned()
                .unwrap_or_default(),
            "b" => (value == "1").to_string(),
            "" | "n" if is_date => {
                value.parse().ok().and_then(|days| self.date(days)).unwrap_or(value)
            }
            _ => value,
        };
        // This is how Excel writes a carriage return.
        unix_lines(text.replace("_x000D_", "\r"))
    }

    /// A count of days as a date, or as a clock time if it is less than one.
    fn date(&self, days: f64) -> Option<String> {
        if days < 1.0 {
            return Some(rfc3339((days * DAY).round())?["1970-01-01T".len()..].replace('Z', ""));
        }
        let days = days + if self.counts_from_1904 { DAYS_FROM_1900_TO_1904 } else { 0.0 };
        rfc3339(((days - SPREADSHEET_EPOCH) * DAY).round())
    }
}

#[derive(Default)]
struct Cell {
    column: usize,
    kind: String,
    style: Option<usize>,
}

#[derive(Default)]
struct Sheet {
    rows: Vec<Row>,
    line: usize,
    cells: Vec<String>,
    cell: Cell,
    next_column: usize,
}

impl Sheet {
    fn read(&mut self, node: Node<'_>, book: &mut Book) -> Result<(), Problem> {
        match node {
            Node::Open("row", element) => {
                self.line = attribute(element, "r").parse().unwrap_or(self.line.saturating_add(1));
                self.next_column = 0;
            }
            Node::Open("c", element) => {
                let column = column_number(&attribute(element, "r")).unwrap_or(self.next_column);
                self.cell = Cell {
                    column,
                    kind: attribute(element, "t"),
                    style: attribute(element, "s").parse().ok(),
                };
                self.next_column = column + 1;
            }
            Node::Close("c", value) => {
                let text = book.cell_text(&self.cell, std::mem::take(value));
                let column = self.cell.column;
                if !text.trim().is_empty() && (self.cells.len()..MOST_COLUMNS).contains(&column) {
                    book.hold(0, column + 1 - self.cells.len(), text.len())?;
                    self.cells.resize(column, String::new());
                    self.cells.push(text);
                }
            }
            Node::Close("row", _) if !self.cells.is_empty() => {
                book.hold(1, 0, 0)?;
                let cells = std::mem::take(&mut self.cells);
                self.rows.push(Row {
                    line: self.line,
                    last_line: self.line,
                    cells,
                    has_open_quote: false,
                });
            }
            _ => {}
        }
        Ok(())
    }
}

/// The column of a reference such as `AB12`, from 0.
fn column_number(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(4);
    letters
        .fold(0, |number: usize, letter| number * 26 + usize::from(letter - b'A') + 1)
        .checked_sub(1)
}
