//! Which column holds what, and so what one row says.

use crate::draft::Event;
use crate::speakers::{is_note, said_by};
use crate::{Options, Problem, ReadError, Row, Table, column_key};

// Where a file has several of a list, the earliest wins.
pub(in crate::formats) const CHAT_HEADERS: &[&str] = &[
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
pub(in crate::formats) const CUSTOMER_HEADERS: &[&str] =
    &["customerid", "visitorid", "userid", "senderid"];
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
pub(in crate::formats) fn find<'a>(text: &'a str, options: &Options) -> Option<Table<'a>> {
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
pub(in crate::formats) fn find_any(text: &str) -> Option<Table<'_>> {
    let is_usual =
        |key: &String| [CHAT_HEADERS, ROLE_HEADERS, TEXT_HEADERS].concat().contains(&&**key);
    let is_word = |key: &String| key.len() <= 20 && key.starts_with(char::is_alphabetic);
    Table::find(text, &|keys| keys.len() > 1 && keys.iter().any(is_usual))
        .or_else(|| Table::find(text, &|keys| keys.len() > 1 && keys.iter().all(is_word)))
}

pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) chat: Option<usize>,
    pub(super) role: usize,
    pub(super) text: usize,
    pub(super) time: Option<usize>,
    /// The date, where it has a column apart from the time.
    pub(super) date: Option<usize>,
    pub(super) label: Option<usize>,
    /// A column that is merely called "label" may hold intents, which are none of our business.
    pub(super) label_is_sure: bool,
    pub(super) id: Option<usize>,
    pub(super) private: Option<usize>,
    pub(super) public: Option<usize>,
    pub(super) kind: Option<usize>,
}

impl Layout {
    pub(super) fn of(table: &Table<'_>, options: &Options) -> Result<Self, ReadError> {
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

    pub(super) fn event(&self, row: &Row, options: &Options) -> Result<Event, Problem> {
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
    pub(super) fn is_remark(&self, row: &Row) -> bool {
        let filled = (0..row.cells.len()).filter(|&column| !row.cell(column).is_empty());
        (row.cell(self.role).is_empty() && row.cell(self.text).is_empty())
            || (filled.eq([0]) && self.text != 0)
    }
}

pub(super) fn unknown(missing: &'static str, header: &Row) -> ReadError {
    Problem::UnknownColumn { missing, found: header.cells.clone() }.at(header.line)
}

pub(super) fn cell(row: &Row, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().trim_end_matches(".0") {
        "true" | "t" | "yes" | "y" | "1" | "x" | "escalated" | "escalate" | "handoff" | "wahr"
        | "vrai" | "verdadero" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "calm" | "resolved" | "not escalated" | "falsch"
        | "faux" | "falso" => Some(false),
        _ => None,
    }
}
