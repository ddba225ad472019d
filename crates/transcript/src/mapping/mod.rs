//! Reads records, in a table or in JSON, by mapping their fields to chat, speaker, text, reply,
//! time and label.

mod choose;
mod field;
mod history;
mod layout;
mod list;
mod mapper;
mod names;
mod sample;
mod sink;

pub(crate) use list::{Nesting, nesting};
pub(crate) use mapper::{Mapper, read_table};
pub(crate) use sink::Sink;

use crate::speaker::is_among;
use crate::table::Grid;
use crate::{Column, Options, Table, column_key};

/// The table whose header names a log's columns, by their usual names or by those in the options.
pub(crate) fn named_table<'a>(grid: Grid<'a>, options: &Options) -> Option<Table<'a>> {
    grid.table(&|header, below| {
        let keys: Vec<_> = header.cells.iter().map(|cell| column_key(cell)).collect();
        let has = |column, usual: &str| {
            let given = options.columns.get(column).filter(|name| !name.is_empty()).map(column_key);
            keys.iter().any(|key| Some(key) == given.as_ref() || is_among(key, usual))
        };
        // A pasted chat may have the title "Transcript", but its lines are not cells of many lines.
        let has_cells = keys.iter().filter(|key| !key.is_empty()).count() > 1;
        let has_long_cells = below.iter().any(|row| row.cell(0).contains('\n'));
        let has_transcripts = keys.iter().any(|key| is_among(key, names::TRANSCRIPT));
        let is_header_like = header.cells.iter().all(|cell| !cell.contains(": ")) || keys.len() > 2;
        (has_cells && has(Column::Role, names::ROLE) && has(Column::Text, names::TEXT))
            || (has_cells
                && is_header_like
                && has(Column::Reply, names::REPLY)
                && has(Column::Text, names::QUESTION))
            || (has_transcripts
                && (has_long_cells || (has_cells && has(Column::Chat, names::CHAT))))
            || (has_cells && has(Column::Chat, names::CHAT) && has(Column::Text, names::TEXT))
    })
}
