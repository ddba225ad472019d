//! A row for each message, with columns found by their headers.

use std::collections::{BTreeMap, BTreeSet};

use super::Sink;
use crate::draft::{Draft, Entry, Event};
use crate::error::excerpt;
use crate::speakers::{is_note, said_by};
use crate::steps::Pace;
use crate::{Format, Options, Problem, ReadError, Row, Table, column_key, is_rounded_number, time};

// Where a file has several of a list, the earliest wins.
pub(super) const CHAT_HEADERS: &[&str] = &[
    "conversationid",
    "chatid",
    "sessionid",
    "dialogueid",
    "dialogid",
    "threadid",
    "ticketid",
    "convid",
    "conversation",
    "session",
    "chat",
    "dialogue",
    "thread",
    "ticket",
];
const ROLE_HEADERS: &[&str] = &[
    "role",
    "senderrole",
    "sendertype",
    "authorrole",
    "authortype",
    "speakerrole",
    "speaker",
    "sender",
    "from",
    "author",
    "participant",
];
const TEXT_HEADERS: &[&str] = &["text", "messagetext", "message", "body", "content", "utterance"];
const TIME_HEADERS: &[&str] = &["timestamp", "datetime", "createdat", "sentat", "time", "date"];
const LABEL_HEADERS: &[&str] =
    &["escalate", "escalated", "handoff", "handedoff", "handover", "label"];

/// The table, if the text has a header with a role and a text column.
pub(super) fn find<'a>(text: &'a str, options: &Options) -> Option<Table<'a>> {
    let has = |keys: &[String], given: &Option<String>, usual: &[&str]| {
        let given = given.as_deref().map(column_key);
        keys.iter().any(|key| Some(key) == given.as_ref() || usual.contains(&key.as_str()))
    };
    let columns = &options.columns;
    Table::find(text, &|keys| {
        has(keys, &columns.role, ROLE_HEADERS) && has(keys, &columns.text, TEXT_HEADERS)
    })
}

/// Whatever looks like a table, so that its headers can be shown to the user.
pub(super) fn find_any(text: &str) -> Option<Table<'_>> {
    let is_usual =
        |key: &String| [CHAT_HEADERS, ROLE_HEADERS, TEXT_HEADERS].concat().contains(&&**key);
    let is_word = |key: &String| key.len() <= 20 && key.starts_with(char::is_alphabetic);
    Table::find(text, &|keys| keys.len() > 1 && keys.iter().any(is_usual))
        .or_else(|| Table::find(text, &|keys| keys.len() > 1 && keys.iter().all(is_word)))
}

struct Layout {
    width: usize,
    chat: Option<usize>,
    role: usize,
    text: usize,
    time: Option<usize>,
    /// The date, where it has a column apart from the time.
    date: Option<usize>,
    label: Option<usize>,
    /// A column that is merely called "label" may hold intents, which are none of our business.
    label_is_sure: bool,
    id: Option<usize>,
    private: Option<usize>,
    public: Option<usize>,
    kind: Option<usize>,
}

impl Layout {
    fn of(table: &Table<'_>, options: &Options) -> Result<Self, ReadError> {
        let column = |name: &'static str, given: &Option<String>, usual| match given.as_deref() {
            None => Ok(table.column(usual)),
            Some("") => Ok(None),
            Some(given) => {
                table.column(&[given]).map(Some).ok_or_else(|| unknown(name, &table.header))
            }
        };
        let required = |name, given, usual| {
            column(name, given, usual)?.ok_or_else(|| unknown(name, &table.header))
        };
        let columns = &options.columns;
        let time = column("time", &columns.time, TIME_HEADERS)?;
        let label = column("label", &columns.label, LABEL_HEADERS)?;
        Ok(Self {
            width: table.header.cells.len(),
            chat: column("chat", &columns.chat, CHAT_HEADERS)?,
            role: required("role", &columns.role, ROLE_HEADERS)?,
            text: required("text", &columns.text, TEXT_HEADERS)?,
            time,
            date: table
                .column(&["date"])
                .filter(|_| time.is_some() && time == table.column(&["time"])),
            label,
            label_is_sure: columns.label.is_some() || label != table.column(&["label"]),
            id: table.column(&["messageid"]),
            private: table.column(&["private", "isprivate", "internal", "isinternal"]),
            public: table.column(&["public", "ispublic"]),
            kind: table.column(&["messagetype", "type", "visibility", "kind"]),
        })
    }

    fn event(&self, row: &Row, options: &Options) -> Result<Event, Problem> {
        let invalid = |fault: &str| Err(Problem::Invalid(fault.into()));
        let (role, text) = (row.cell(self.role), row.cell(self.text));
        if row.has_open_quote {
            return invalid("a quote that opens in this row is not closed");
        }
        if (self.width..row.cells.len()).any(|column| !row.cell(column).is_empty()) {
            return invalid("this row has more cells than the header; put its text in quotes");
        }
        let is_private = flag(cell(row, self.private)) == Some(true)
            || flag(cell(row, self.public)) == Some(false)
            || is_note(cell(row, self.kind));
        match role {
            _ if is_private => Ok(Event::Note),
            "" if !text.is_empty() => invalid("this row does not say who wrote it"),
            role => Ok(said_by(role, text, options)),
        }
    }

    /// Whether the row is a total, a comment or a page number rather than a message.
    fn is_remark(&self, row: &Row) -> bool {
        let filled = (0..row.cells.len()).filter(|&column| !row.cell(column).is_empty());
        (row.cell(self.role).is_empty() && row.cell(self.text).is_empty())
            || (filled.eq([0]) && self.text != 0)
    }
}

fn unknown(missing: &'static str, header: &Row) -> ReadError {
    Problem::UnknownColumn { missing, found: header.cells.clone() }.at(header.line)
}

fn cell(row: &Row, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}

fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().trim_end_matches(".0") {
        "true" | "t" | "yes" | "y" | "1" | "x" | "escalated" | "escalate" | "handoff" | "wahr"
        | "vrai" | "verdadero" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "calm" | "resolved" | "not escalated" | "falsch"
        | "faux" | "falso" => Some(false),
        _ => None,
    }
}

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
