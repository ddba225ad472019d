use serde::Deserialize;
use turnlight_chat::{Chat, Role, Turn};
use turnlight_transcript::{Options, Problem, Reader, Record, Transcript};

use crate::DeskError;

/// A turn, with the desk's id for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Stays the same when the text is edited.
    pub id: Option<String>,
    /// Who wrote what.
    pub turn: Turn,
    /// Whether its source says that the bot gave the chat up after this customer turn.
    pub is_last_with_bot: bool,
}

impl Message {
    pub(crate) fn is_customers(&self) -> bool {
        self.turn.role == Role::Customer
    }

    /// Whether the two could be one message: by id where both have one, otherwise by content.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(one), Some(another)) => one == another,
            _ => self.turn == other.turn,
        }
    }
}

/// How much of its conversation a window holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// The desk did not say.
    #[default]
    Unknown,
    /// All of it: whatever is not there was deleted.
    Whole,
    /// Perhaps only a part.
    Part,
}

/// What the host says about a transcript. These are the options of `setTranscript`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hints {
    /// The conversation's id, in place of the transcript's own. It also chooses among several.
    pub id: Option<String>,
    /// Whether this is the whole conversation.
    pub complete: Option<bool>,
    /// The customer's names, where speakers have names but no roles.
    pub customer: Vec<String>,
    /// The bot's names.
    pub bot: Vec<String>,
}

impl Hints {
    /// Reads them from JSON.
    pub fn parse(options: &str) -> Result<Self, DeskError> {
        serde_json::from_str(options).map_err(|error| DeskError::Options(error.to_string()))
    }

    /// The conversation that some options name, even if the rest of them are wrong.
    pub(crate) fn id_in(options: &str) -> Option<String> {
        #[derive(Deserialize)]
        struct Named {
            id: String,
        }
        serde_json::from_str(options).ok().map(|Named { id }| id)
    }
}

/// The messages of one conversation that a desk sent at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The conversation's id.
    pub id: Option<String>,
    /// The customer's name, where the source gives one.
    pub customer_name: Option<String>,
    /// Consecutive messages, oldest first.
    pub messages: Vec<Message>,
    /// The ids of messages that the desk says were deleted.
    pub removed: Vec<String>,
    /// How much of the conversation this is.
    pub extent: Extent,
}

impl Window {
    /// Reads one conversation in any supported format.
    pub fn read(text: &str, hints: Hints) -> Result<Self, DeskError> {
        let options = Options { customer: hints.customer, bot: hints.bot, ..Options::default() };
        let transcript = choose(read_all(text, &options)?, hints.id.as_deref())?;
        let extent = match (hints.complete, transcript.chat.incomplete) {
            (Some(true), _) => Extent::Whole,
            (Some(false), _) | (None, true) => Extent::Part,
            (None, false) => Extent::Unknown,
        };
        let chat = transcript.chat;
        let mut ids = transcript.message_ids.into_iter();
        let stated_handoff = stated_handoff(&chat);
        let mut messages = Vec::with_capacity(chat.turns.len());
        let mut customer_turns = 0;
        for turn in chat.turns {
            let is_customers = turn.role == Role::Customer;
            customer_turns += usize::from(is_customers);
            let is_last_with_bot = is_customers && stated_handoff == Some(customer_turns);
            messages.push(Message { id: ids.next().flatten(), turn, is_last_with_bot });
        }
        Ok(Self {
            id: hints.id.or(transcript.has_own_id.then_some(chat.id)),
            customer_name: chat.customer_name,
            messages,
            removed: transcript.removed_ids,
            extent,
        })
    }

    /// The conversation that a transcript names, even if it cannot be read.
    pub(crate) fn id_in(text: &str) -> Option<String> {
        match Self::read(text, Hints::default()) {
            Ok(window) => window.id,
            Err(DeskError::Read(error)) => error.id,
            Err(_) => None,
        }
    }
}

/// The handoff, unless it was only inferred from the messages. That is better done once they have
/// been joined to the rest of their conversation.
fn stated_handoff(chat: &Chat) -> Option<usize> {
    let inferred = || Chat { turns: chat.turns.clone(), ..Chat::default() }.handoff();
    chat.handoff_at.filter(|&turn| inferred() != Some(turn))
}

fn read_all(text: &str, options: &Options) -> Result<Vec<Transcript>, DeskError> {
    Reader::new(text.as_bytes(), "chat", options)
        .map(|record| match record {
            Ok(Record::Chat(transcript)) => Ok(transcript),
            Ok(_) => Err(DeskError::NotAChat),
            Err(error) if matches!(error.problem, Problem::UnknownSpeakers { .. }) => {
                Err(DeskError::Speakers(error.problem))
            }
            Err(error) => Err(error.into()),
        })
        .collect()
}

fn choose(mut transcripts: Vec<Transcript>, id: Option<&str>) -> Result<Transcript, DeskError> {
    let named = transcripts.iter().position(|transcript| Some(&*transcript.chat.id) == id);
    match (named, &transcripts[..]) {
        (None, []) => Err(DeskError::NotAChat),
        (None, all @ [first, _, ..]) => {
            Err(DeskError::Several { count: all.len(), first: first.chat.id.clone() })
        }
        _ => Ok(transcripts.swap_remove(named.unwrap_or_default())),
    }
}
