//! A row for each message, with columns found by their headers.

mod layout;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use layout::{CHAT_HEADERS, CUSTOMER_HEADERS, find, find_any};
use layout::{Layout, cell, flag, unknown};
use turnlight_chat::Role;

use super::Sink;
use crate::draft::{Draft, Entry};
use crate::error::excerpt;
use crate::speakers::{given_role, usual_role};
use crate::steps::Pace;
use crate::{Format, Options, Problem, ReadError, Row, Table, column_key, is_rounded_number, time};

/// Returns the faults of rows that belong to no conversation.
pub(super) async fn read(
    mut table: Table<'_>,
    sink: &mut Sink<'_>,
) -> Result<Vec<ReadError>, ReadError> {
    let (options, pace) = (sink.options, sink.pace);
    let mut layout = Layout::of(&table, options)?;
    let mut rows = Vec::new();
    if let Err(error) = gather(&mut table, &mut layout, &mut rows, sink).await {
        pace.discard(rows).await;
        return Err(error);
    }
    let (chats, strays) = by_chat(rows, layout.chat, pace).await;
    for (id, rows) in chats {
        sink.drafts.line = rows[0].line;
        let draft = sink.drafts.of(Format::Csv, Some(&*id).filter(|id| !id.is_empty()));
        draft.fault = fill(draft, &rows, &layout, options, pace).await.err();
        pace.discard(rows).await;
    }
    Ok(strays)
}

/// Reads the rows, and settles what only they can show about the layout.
async fn gather(
    table: &mut Table<'_>,
    layout: &mut Layout,
    rows: &mut Vec<Row>,
    sink: &Sink<'_>,
) -> Result<(), ReadError> {
    let (mut has_text, mut has_labels) = (false, layout.label_is_sure);
    while let Some(row) = table.step() {
        let bytes = row.iter().flat_map(|row| &row.cells).map(String::len).sum();
        sink.pace.spend(bytes).await;
        let Some(row) = row.filter(|row| !layout.is_remark(row)) else { continue };
        has_text |= !row.cell(layout.text).is_empty();
        has_labels = has_labels || flag(cell(&row, layout.label)).is_some();
        rows.push(row);
    }
    if !has_text {
        let fault = format!(
            "there are no messages: the text column \"{}\" is empty",
            excerpt(table.header.cell(layout.text))
        );
        return Err(Problem::Invalid(fault).at(table.header.line));
    }
    layout.label = layout.label.filter(|_| has_labels);
    if layout.chat.is_some() || sink.options.columns.chat.is_some() {
        return Ok(());
    }
    for column in 0..layout.width {
        if divides_chats(column, rows, layout, &table.header, sink.pace).await {
            layout.chat = table.column(&["id"]).filter(|&id| id == column);
            return layout.chat.map(drop).ok_or_else(|| unknown("chat", &table.header));
        }
    }
    let (column, mut first) = (table.column(CUSTOMER_HEADERS), None);
    for row in rows.iter().filter(|row| !cell(row, column).is_empty()) {
        let (role, id) = (row.cell(layout.role), cell(row, column));
        let role = given_role(role, sink.options).or_else(|| usual_role(role));
        if role == Some(Role::Customer) && *first.get_or_insert(id) != id {
            return Err(unknown("chat", &table.header));
        }
        sink.pace.tick().await;
    }
    Ok(())
}

/// Whether a column with an unusual header looks as if it tells conversations apart.
async fn divides_chats(
    column: usize,
    rows: &[Row],
    layout: &Layout,
    header: &Row,
    pace: &Pace,
) -> bool {
    let used = [
        Some(layout.role),
        Some(layout.text),
        layout.time,
        layout.date,
        layout.label,
        layout.id,
        layout.private,
        layout.public,
        layout.kind,
    ];
    if used.contains(&Some(column)) {
        return false;
    }
    let mut first_roles = BTreeMap::new();
    let (mut has_dialogue, mut runs, mut previous) = (false, 0, "");
    for row in rows {
        let (value, role) = (row.cell(column), row.cell(layout.role));
        if value.is_empty() {
            return false;
        }
        has_dialogue |= *first_roles.entry(value).or_insert(role) != role;
        runs += usize::from(value != previous);
        previous = value;
        pace.tick().await;
    }
    let is_id = column_key(header.cell(column)).ends_with("id");
    first_roles.len() > 1 && has_dialogue && (runs == first_roles.len() || is_id)
}

/// Merged cells name each conversation once, on its first row. Elsewhere a blank is a fault.
async fn is_merged(rows: &[Row], column: Option<usize>, pace: &Pace) -> bool {
    let mut seen = BTreeSet::new();
    for row in rows {
        let id = cell(row, column);
        if !id.is_empty() && !seen.insert(id) {
            return false;
        }
        pace.tick().await;
    }
    true
}

type Chats = Vec<(String, Vec<Row>)>;

async fn by_chat(rows: Vec<Row>, column: Option<usize>, pace: &Pace) -> (Chats, Vec<ReadError>) {
    let is_merged = is_merged(&rows, column, pace).await;
    let (mut chats, mut strays, mut places) = (Chats::new(), Vec::new(), BTreeMap::new());
    let mut current = String::new();
    for row in rows {
        pace.tick().await;
        match cell(&row, column) {
            "" if is_merged => {}
            "" => {
                let fault = "this row does not say which conversation it belongs to";
                strays.push(Problem::Invalid(fault.into()).at(row.line));
                continue;
            }
            id => id.clone_into(&mut current),
        }
        let place = *places.entry(current.clone()).or_insert(chats.len());
        if place == chats.len() {
            chats.push((current.clone(), Vec::new()));
        }
        chats[place].1.push(row);
    }
    (chats, strays)
}

async fn fill(
    draft: &mut Draft,
    rows: &[Row],
    layout: &Layout,
    options: &Options,
    pace: &Pace,
) -> Result<(), ReadError> {
    if let Some(id) = draft.id.as_deref().filter(|id| is_rounded_number(id)) {
        let fault = format!(
            "a spreadsheet has rounded the id {id}, which may now stand for several conversations; save that column as text"
        );
        return Err(Problem::Invalid(fault).at(draft.line));
    }
    let (mut stamps, mut events) = (Vec::new(), Vec::new());
    for row in rows {
        let stamp = format!("{} {}", cell(row, layout.date), cell(row, layout.time));
        stamps.push(stamp.trim().to_owned());
        events.push(layout.event(row, options).map_err(|fault| fault.at(row.line))?);
        pace.spend(row.cell(layout.text).len()).await;
    }
    let times = time::of_chat(&stamps, pace).await.map_err(|index| {
        let fault = format!("cannot read the time \"{}\"; write it as 2025-03-14 09:14:00, or leave the column out to keep the rows' order", excerpt(&stamps[index]));
        Problem::Invalid(fault).at(rows[index].line)
    })?;
    for ((row, time), event) in rows.iter().zip(times).zip(events) {
        let label = cell(row, layout.label);
        if flag(label).is_none()
            && !["", "na", "nan", "null", "none"].contains(&&*column_key(label))
        {
            let fault = format!("the label must be true or false, not \"{}\"", excerpt(label));
            return Err(Problem::Invalid(fault).at(row.line));
        }
        // A label may stand on every row, or only on the one at which the chat escalated.
        draft.escalate = draft.escalate.max(flag(label));
        let id = Some(cell(row, layout.id)).filter(|id| !id.is_empty() && !is_rounded_number(id));
        draft.entries.push(Entry { id: id.map(str::to_owned), time, event });
        pace.tick().await;
    }
    pace.discard(stamps).await;
    Ok(())
}
