use std::{fmt, ops::AddAssign};

use serde::{Deserialize, Serialize};
use turnlight_chat::{Chat, Document};

/// One thing read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "nearly every record is a chat")]
pub enum Record {
    /// A conversation.
    Chat(Transcript),
    /// A text to classify.
    Document(Document),
}

impl Record {
    /// The chat's or document's id.
    pub fn id(&self) -> &str {
        match self {
            Self::Chat(transcript) => &transcript.chat.id,
            Self::Document(document) => &document.id,
        }
    }

    /// The chat, unless this is a document.
    pub fn into_chat(self) -> Option<Chat> {
        match self {
            Self::Chat(transcript) => Some(transcript.chat),
            Self::Document(_) => None,
        }
    }
}

/// A chat, with what its source said about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    /// The chat. Its limits and labels have been checked.
    pub chat: Chat,
    /// The format that it came in.
    pub format: Format,
    /// Whether the chat's id is the source's own. If not, it was made from the file's name.
    pub has_own_id: bool,
    /// The source's id for each of the chat's turns, where it has one.
    pub message_ids: Vec<Option<String>>,
    /// The ids of messages that the source says were deleted or never sent.
    pub removed_ids: Vec<String>,
    /// What did not become a turn.
    pub skipped: Skipped,
}

/// A transcript format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// Our own chat lines.
    #[default]
    Turnlight,
    /// A Rasa tracker.
    Rasa,
    /// Bot Framework activities.
    BotFramework,
    /// Chatwoot messages.
    Chatwoot,
    /// A Zendesk ticket's conversation.
    Zendesk,
    /// An Intercom conversation.
    Intercom,
    /// An Amazon Connect transcript.
    AmazonConnect,
    /// A Dialogflow CX conversation.
    DialogflowCx,
    /// OpenAI-style messages.
    OpenAi,
    /// Lines of `Name: text`.
    PlainText,
    /// A table as delimited text.
    Csv,
    /// A table in an `.xlsx` workbook.
    Workbook,
    /// JSON records of no known vendor's.
    Json,
    /// Sunshine Conversations messages.
    Sunshine,
    /// Copilot Studio's sessions or transcripts.
    CopilotStudio,
    /// Langfuse traces.
    Langfuse,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Turnlight => "Turnlight",
            Self::Rasa => "Rasa",
            Self::BotFramework => "Bot Framework",
            Self::Chatwoot => "Chatwoot",
            Self::Zendesk => "Zendesk",
            Self::Intercom => "Intercom",
            Self::AmazonConnect => "Amazon Connect",
            Self::DialogflowCx => "Dialogflow CX",
            Self::OpenAi => "OpenAI-style",
            Self::PlainText => "pasted text",
            Self::Csv => "CSV",
            Self::Workbook => "Excel",
            Self::Json => "JSON",
            Self::Sunshine => "Sunshine Conversations",
            Self::CopilotStudio => "Copilot Studio",
            Self::Langfuse => "Langfuse",
        })
    }
}

/// Counts of the entries that did not become turns. Displays as "1 private note, 2 system events".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Notes between agents.
    pub notes: usize,
    /// System notices, typing, tool calls and other events.
    pub notices: usize,
    /// Cards, attachments and button payloads.
    pub textless: usize,
    /// Messages that were deleted or never sent.
    pub removed: usize,
    /// Second copies of a message, known by its id.
    pub copies: usize,
}

impl Skipped {
    /// How many entries were skipped in all.
    pub fn total(&self) -> usize {
        self.notes + self.notices + self.textless + self.removed + self.copies
    }
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.notes += other.notes;
        self.notices += other.notices;
        self.textless += other.textless;
        self.removed += other.removed;
        self.copies += other.copies;
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.notes, "private note", "private notes"),
            (self.notices, "system event", "system events"),
            (self.textless, "message without text", "messages without text"),
            (self.removed, "deleted or unsent message", "deleted or unsent messages"),
            (self.copies, "second copy", "second copies"),
        ];
        let mut separator = "";
        for (count, one, many) in kinds.into_iter().filter(|kind| kind.0 > 0) {
            write!(f, "{separator}{count} {}", if count == 1 { one } else { many })?;
            separator = ", ";
        }
        Ok(())
    }
}
