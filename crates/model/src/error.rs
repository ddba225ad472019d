use turnlight_chat::{MAX_TURN_CHARS, MAX_TURNS};

/// The version of the model file that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

/// Why a model file could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// There are no bytes at all.
    #[error("the model file is empty")]
    Empty,
    /// A server answered with a page instead of the file.
    #[error("this is an HTML page, not a model file; check the address that it came from")]
    WebPage,
    /// The container cannot be read.
    #[error("the model file is truncated, or is not a safetensors file ({0})")]
    NotSafetensors(String),
    /// The container holds some other program's tensors.
    #[error("this safetensors file is not a Turnlight model")]
    Foreign,
    /// A later release wrote it.
    #[error(
        "the model file has format version {0}, from a newer Turnlight; this one reads up to version {FORMAT_VERSION}, so upgrade it"
    )]
    Newer(u32),
    /// Its parts do not fit together.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

impl ModelError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// Why a text was not scored. The chat is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScoreError {
    /// The chat is full.
    #[error("the chat is past the limit of {MAX_TURNS} customer turns")]
    TooManyTurns,
    /// This turn, from 1, or a reply to it is too long.
    #[error("customer turn {0} is past the limit of {MAX_TURN_CHARS} characters")]
    TurnTooLong(usize),
    /// A chat was given to a document model.
    #[error("this model classifies documents, not chats")]
    DocumentModel,
    /// A document was given to a chat model.
    #[error("this model scores chats, not documents")]
    ChatModel,
}
