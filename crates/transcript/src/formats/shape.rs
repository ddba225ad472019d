use serde_json::Value;

use crate::Problem;
use crate::draft::Drafts;

type Read = fn(&Value, &mut Drafts) -> Result<(), Problem>;

/// What a JSON object turned out to be.
pub(crate) enum Shape {
    Chat,
    Document,
    /// A vendor's conversation, or a page of one.
    Conversation(Read),
    /// A vendor's single message, to be gathered with its neighbours.
    Message(Read),
}
