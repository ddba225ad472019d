use serde::Deserialize;
use turnlight_chat::Turn;
use turnlight_transcript::{Options, Problem, Reader, Record, Transcript};

use crate::DeskError;

/// A turn, with the desk's id for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Stays the same when the text is edited.
    pub id: Option<String>,
    /// Who wrote what.
    pub turn: Turn,
}

impl Message {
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

/// The messages of one conversation that a desk sent at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The conversation's id.
    pub id: Option<String>,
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
        let extent = match (hints.complete, transcript.incomplete) {
            (Some(true), _) => Extent::Whole,
            (Some(false), _) | (None, true) => Extent::Part,
            (None, false) => Extent::Unknown,
        };
        let mut ids = transcript.message_ids.into_iter();
        let turns = transcript.chat.turns.into_iter();
        Ok(Self {
            id: hints.id.or(transcript.has_own_id.then_some(transcript.chat.id)),
            messages: turns.map(|turn| Message { id: ids.next().flatten(), turn }).collect(),
            removed: transcript.removed_ids,
            extent,
        })
    }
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
