use turnlight_chat::InvalidChat;
use turnlight_transcript::{Problem, ReadError};

use crate::MAX_MESSAGES;

/// Why an update from a desk was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeskError {
    /// The options are not those of [`Hints`](crate::Hints).
    #[error("The options are wrong: {0}")]
    Options(String),
    /// The call could not be put into text.
    #[error("The update could not be read: {0}")]
    Unusable(String),
    /// The transcript could not be read.
    #[error("The transcript could not be read: {0}")]
    Read(#[from] ReadError),
    /// The speakers have names but no roles.
    #[error("The transcript could not be read: {0}. Name them in the options `customer` and `bot`")]
    Speakers(Problem),
    /// It is a text to classify.
    #[error("The transcript has no `turns`, so it is not a chat")]
    NotAChat,
    /// It holds several conversations, and the host named none of them.
    #[error(
        "The transcript holds {count} conversations. Choose one with the option `id`, such as {first:?}"
    )]
    Several {
        /// How many.
        count: usize,
        /// The first one's id.
        first: String,
    },
    /// The chat would pass one of its limits.
    #[error("The chat was refused: {0}")]
    Limit(#[from] InvalidChat),
    /// The chat would pass [`MAX_MESSAGES`].
    #[error("The chat was refused: the limit is {MAX_MESSAGES} messages")]
    TooManyMessages,
}
