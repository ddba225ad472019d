/// What a file does not say about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The customer's names, where speakers have names but no roles. Case is ignored.
    pub customer: Vec<String>,
    /// The bot's names. With both lists given, any other speaker is a human agent.
    pub bot: Vec<String>,
    /// Labels each chat by whether a person took over, in place of any label that it has.
    pub label_from_agent: bool,
    /// The CSV columns whose headers are not the usual ones.
    pub columns: Columns,
}

/// The headers of a CSV file's columns. Case and spacing are ignored.
///
/// An empty header says that the file has no such column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// The conversation that a message belongs to.
    pub chat: Option<String>,
    /// Who wrote it.
    pub role: Option<String>,
    /// Its text.
    pub text: Option<String>,
    /// When it was sent.
    pub time: Option<String>,
    /// Whether the conversation escalated.
    pub label: Option<String>,
}

impl Columns {
    /// Whether a file can be read without the column that this field names.
    pub fn is_optional(field: &str) -> bool {
        !matches!(field, "role" | "text")
    }
}
