//! One reader for each format, and how each is recognised.

mod amazon_connect;
mod bot_framework;
mod chatwoot;
mod csv;
mod dialogflow;
mod intercom;
pub(crate) mod native;
mod openai;
mod pasted;
mod rasa;
mod zendesk;

use std::pin::Pin;

use serde_json::Value;

use crate::draft::Drafts;
use crate::error::quoted;
use crate::json::Field;
use crate::steps::Pace;
use crate::{Options, Problem, ReadError};

/// What a reader of a vendor's JSON works with.
pub(crate) struct Sink<'a> {
    pub(crate) drafts: &'a mut Drafts,
    pub(crate) options: &'a Options,
    pub(crate) pace: &'a Pace,
}

impl Sink<'_> {
    /// Reads a conversation's items, of which there may be too many for one step.
    async fn each(&mut self, items: &[Value], read: &ReadItem<'_>) -> Result<(), Problem> {
        for item in items {
            read(item, self)?;
            self.pace.tick().await;
        }
        Ok(())
    }
}

type ReadItem<'a> = dyn Fn(&Value, &mut Sink<'_>) -> Result<(), Problem> + Sync + 'a;
type InSteps<'a> = Pin<Box<dyn Future<Output = Result<(), Problem>> + Send + 'a>>;

/// What a JSON object turned out to be.
pub(crate) enum Shape {
    Chat,
    Document,
    /// A vendor's conversation, complete in itself.
    Conversation(for<'a> fn(&'a Value, Sink<'a>) -> InSteps<'a>),
    /// A vendor's single message, to be gathered with its neighbours.
    Message(fn(&Value, &mut Sink<'_>) -> Result<(), Problem>),
    /// A list of any of these, under this key.
    List(&'static str),
}

const VENDORS: [fn(&Value) -> Option<Shape>; 8] = [
    chatwoot::recognise,
    rasa::recognise,
    intercom::recognise,
    bot_framework::recognise,
    zendesk::recognise,
    amazon_connect::recognise,
    dialogflow::recognise,
    openai::recognise,
];

pub(crate) fn recognise(value: &Value) -> Result<Shape, Problem> {
    if value["turns"].is_array() {
        return Ok(Shape::Chat);
    }
    if let Some(shape) = VENDORS.iter().find_map(|recognise| recognise(value)) {
        return Ok(shape);
    }
    if value.has("turns") {
        return Ok(Shape::Chat);
    }
    // A text with a sender is some other system's message, and must not pass for a document.
    let has_sender = ["speaker", "sender", "user", "from", "role"].iter().any(|key| value.has(key));
    if value.has("text") && (value.has("label") || !has_sender) {
        return Ok(Shape::Document);
    }
    if let Some(key) =
        ["conversations", "chats"].into_iter().find(|key| !value[key].items().is_empty())
    {
        return Ok(Shape::List(key));
    }
    let keys: Vec<_> =
        value.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect();
    Err(Problem::UnknownFormat(match keys[..] {
        [] => "JSON without \"turns\" or any other field".into(),
        _ => format!("JSON without \"turns\", with the fields {}", quoted(&keys)),
    }))
}

/// Reads a file that is not JSON. Returns the faults of rows that belong to no conversation.
pub(crate) async fn read_text(
    text: &str,
    sink: &mut Sink<'_>,
) -> Result<Vec<ReadError>, ReadError> {
    let unknown = |what: &str| Err(Problem::UnknownFormat(what.into()).into());
    match text.trim_start().as_bytes() {
        [] => return Err(Problem::Empty.into()),
        [b'<', ..] => return unknown("HTML or XML"),
        start if start[..start.len().min(64)].contains(&0) => return Err(Problem::NotText.into()),
        _ => {}
    }
    let table = csv::find(text, sink.options);
    if let Some(table) = table {
        return csv::read(table, sink).await;
    }
    if pasted::read(text, sink).await? {
        return Ok(Vec::new());
    }
    match csv::find_any(text) {
        Some(table) => csv::read(table, sink).await,
        None => unknown("text with no header row and no speakers"),
    }
}
