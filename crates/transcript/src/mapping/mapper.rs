//! Reads a run of records: the first ones settle the layout, and then all are read by it.

use serde_json::Value;

use super::choose::{Chooser, Setting};
use super::field::{self, Field, Item};
use super::layout::{Body, Layout};
use super::list::{List, Nesting, nesting_of};
use super::names::{MESSAGE_LISTS, TEXT};
use super::sample::Sample;
use super::sink::{GLIMPSE, SAMPLE_RECORDS, Sink};
use crate::error::excerpt;
use crate::json::{self, Lenient};
use crate::speaker::usual_role;
use crate::{Format, Problem, ReadError, Row, Table};

const SAMPLE_BYTES: usize = 8 << 20;
/// Each field that holds JSON as text is looked at in every record.
const MOST_ENCODED: usize = 32;

struct Record {
    value: Value,
    line: usize,
    fault: Option<Problem>,
}

/// Reads the rows of a table, or JSON records that are less than a conversation each.
#[derive(Default)]
pub(crate) struct Mapper {
    table: Option<(Format, Row)>,
    sample: Vec<Record>,
    sample_bytes: usize,
    plan: Option<Plan>,
    has_failed: bool,
    /// The conversation of the last record.
    last_place: Option<usize>,
    has_text: bool,
    has_strays: bool,
}

struct Plan {
    /// The fields that hold JSON as text.
    encoded: Vec<Field>,
    reading: Reading,
}

enum Reading {
    Records(Box<Layout>),
    /// Each record has a list of messages.
    Lists(List),
}

pub(crate) fn read_table(
    table: Table<'_>,
    format: Format,
    sink: &mut Sink<'_>,
) -> Result<(), ReadError> {
    let mut header = table.header.clone();
    let mut rows = table.peekable();
    // A role word above another shows that the table has no header, and starts with a message.
    let has_role = |row: &Row, column| usual_role(row.cell(column)).is_some();
    let is_message = rows.peek().is_some_and(|next| {
        (0..next.cells.len()).any(|column| has_role(&header, column) && has_role(next, column))
    });
    let first_row = is_message.then(|| header.clone());
    if is_message {
        header.cells.fill(String::new());
    }
    let width = header.cells.len();
    sink.drafts.header.clone_from(&header.cells);
    let mut mapper = Mapper { table: Some((format, header)), ..Mapper::default() };
    for row in first_row.into_iter().chain(rows) {
        let is_too_wide = format == Format::Csv
            && (width..row.cells.len()).any(|column| !row.cell(column).is_empty());
        let fault = if row.has_open_quote {
            Some(
                Problem::Invalid("a quote that opens in this row is not closed".into())
                    .losing(row.line, row.last_line),
            )
        } else {
            is_too_wide.then(|| {
                Problem::Invalid(
                    "this row has more cells than the header; put its text in quotes".into(),
                )
            })
        };
        let trimmed = |cell: String| {
            if cell.trim().len() == cell.len() { cell } else { cell.trim().to_owned() }
        };
        let value = row.cells.into_iter().map(trimmed).collect();
        mapper.add(Record { value, line: row.line, fault }, sink)?;
    }
    mapper.finish(sink)?;
    sink.drafts.list.iter_mut().for_each(|draft| draft.is_part = draft.id.is_some());
    Ok(())
}

impl Mapper {
    pub(crate) fn push(
        &mut self,
        value: Value,
        line: usize,
        sink: &mut Sink<'_>,
    ) -> Result<(), ReadError> {
        self.add(Record { value, line, fault: None }, sink)
    }

    fn add(&mut self, record: Record, sink: &mut Sink<'_>) -> Result<(), ReadError> {
        if self.plan.is_some() {
            return self.read(record, sink);
        }
        if self.has_failed {
            return Ok(());
        }
        self.sample_bytes += json::weight(&record.value);
        self.sample.push(record);
        if self.sample.len() >= SAMPLE_RECORDS || self.sample_bytes >= SAMPLE_BYTES {
            self.settle(sink)?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, sink: &mut Sink<'_>) -> Result<(), ReadError> {
        if self.plan.is_none() && (self.table.is_some() || !self.sample.is_empty()) {
            self.settle(sink)?;
        }
        if let (Some((_, header)), Some(Plan { reading: Reading::Records(layout), .. }), false) =
            (&self.table, &self.plan, self.has_text)
        {
            let name = layout.body.text().map_or("", |field| &field.name);
            let fault =
                format!("there are no messages: the text column \"{}\" is empty", excerpt(name));
            return Err(Problem::Invalid(fault).at(header.line));
        }
        sink.drafts.list.iter_mut().for_each(|draft| draft.has_hole |= self.has_strays);
        Ok(())
    }

    fn settle(&mut self, sink: &mut Sink<'_>) -> Result<(), ReadError> {
        let mut sample = std::mem::take(&mut self.sample);
        let line = self
            .table
            .as_ref()
            .map(|(_, header)| header.line)
            .or(sample.first().map(|record| record.line));
        self.has_failed = true;
        self.plan = Some(self.plan(&mut sample, sink).map_err(|problem| ReadError {
            line,
            id: None,
            problem,
        })?);
        sample.into_iter().try_for_each(|record| self.read(record, sink))
    }

    fn fields(&self, items: &[Item<'_>]) -> Vec<Field> {
        match &self.table {
            Some((_, header)) => field::with_nested(field::columns(&header.cells), items),
            None => field::of_json("", items),
        }
    }

    fn plan(&self, sample: &mut [Record], sink: &mut Sink<'_>) -> Result<Plan, Problem> {
        let mut encoded = self.fields(&items(sample));
        encoded.retain(|field| field.depth() == 1 && is_encoded(field, sample));
        encoded.truncate(MOST_ENCODED);
        sample.iter_mut().for_each(|record| decode(&encoded, &mut record.value));

        let mut items = items(sample);
        items.retain(|&item| !self.is_remark(item.own) || sample.len() == 1);
        let fields = self.fields(&items);
        let list = items.iter().take(GLIMPSE).find_map(|item| {
            match nesting_of(&fields, item.own, sink.options) {
                Nesting::Conversation(list) if !encoded.is_empty() => Some(list),
                _ => None,
            }
        });
        let setting =
            self.table.as_ref().map_or(Setting::Log, |(format, _)| Setting::Table(*format));
        let records = Sample { fields: &fields, items: &items };
        let is_python = |field: &&Field| {
            items.iter().take(GLIMPSE).any(|&item| field.value(item).text().starts_with("[{'"))
        };
        let mut lists = records.named(MESSAGE_LISTS).chain(records.named(TEXT));
        if let Some(field) = lists.find(is_python).filter(|_| list.is_none())
            && !Chooser::new(records, setting, sink.options).reads_as_talk()
        {
            return Err(Problem::Invalid(format!(
                "\"{}\" is not JSON but a list as Python prints it, in single quotes; write it with json.dumps",
                excerpt(&field.name)
            )));
        }
        let reading = match list {
            Some(list) => Reading::Lists(list),
            None => Reading::Records(Box::new(sink.choose(&fields, &items, setting)?)),
        };
        Ok(Plan { encoded, reading })
    }

    /// Whether a row has its first cell alone, as a total or a page number does.
    fn is_remark(&self, record: &Value) -> bool {
        let is_wide = self.table.as_ref().is_some_and(|(_, header)| header.cells.len() > 1);
        is_wide && record.items().iter().skip(1).all(|cell| cell == "")
    }

    fn read(
        &mut self,
        Record { mut value, line, fault }: Record,
        sink: &mut Sink<'_>,
    ) -> Result<(), ReadError> {
        let Some(plan) = &self.plan else { return Ok(()) };
        decode(&plan.encoded, &mut value);
        sink.drafts.line = line;
        let layout = match &plan.reading {
            Reading::Records(layout) => layout,
            Reading::Lists(list) => {
                let read = match fault {
                    Some(fault) => Err(fault.at(line)),
                    None if self.is_remark(&value)
                        && list.field.value((&value).into()).is_null() =>
                    {
                        Ok(())
                    }
                    None => list.read(&value, line, sink),
                };
                return match read {
                    Err(error) if error.problem != Problem::TooLarge => {
                        sink.strays.push(error);
                        Ok(())
                    }
                    read => read,
                };
            }
        };

        let item = Item::from(&value);
        let has_text = layout
            .body
            .text()
            .is_some_and(|text| !text.value(item).is_null() && text.value(item) != "");
        let is_remark = layout.body.is_empty(item) || (self.is_remark(&value) && !has_text);
        if layout.is_table && is_remark && fault.is_none() {
            return Ok(());
        }
        self.has_text |= has_text;
        let is_whole = layout.is_whole();
        let place = match (&*layout.chat_of(item), self.last_place) {
            ("", _) if is_whole => sink.drafts.place_apart(layout.format),
            ("", Some(above)) if layout.has_merged_cells => above,
            ("", _) if layout.has_merged_cells || layout.chat.first().is_none() => {
                sink.drafts.place(layout.format, None)
            }
            // A trace outside any session is a conversation of its own.
            ("", _)
                if !layout.is_table
                    && !is_remark
                    && matches!(layout.body, Body::Exchanges { .. }) =>
            {
                sink.drafts.place_apart(layout.format)
            }
            ("", _) => {
                let unplaced = || {
                    Problem::Invalid(
                        "this row does not say which conversation it belongs to".into(),
                    )
                };
                sink.strays.push(fault.unwrap_or_else(unplaced).at(line));
                self.has_strays = true;
                return Ok(());
            }
            (id, _) => sink.drafts.place(layout.format, Some(id)),
        };
        self.last_place = Some(place);
        sink.read(layout, item, place, fault)
    }
}

fn items(records: &[Record]) -> Vec<Item<'_>> {
    records
        .iter()
        .filter(|record| record.fault.is_none())
        .map(|record| Item::from(&record.value))
        .collect()
}

/// Whether at least half of a field's values are JSON in a string.
fn is_encoded(field: &Field, sample: &[Record]) -> bool {
    let texts = sample.iter().map(|record| field.value((&record.value).into()).text());
    let texts: Vec<_> = texts.filter(|text| !text.is_empty()).take(GLIMPSE).collect();
    let encoded = texts.iter().filter(|text| json::embedded(text).is_some()).count();
    encoded > 0 && encoded * 2 >= texts.len()
}

fn decode(encoded: &[Field], record: &mut Value) {
    for field in encoded {
        if let Some(value) = field.value_mut(record)
            && let Some(decoded) = json::embedded(value.text())
        {
            *value = decoded;
        }
    }
}
