//! How a file was understood, for a user to check.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::excerpt;
use crate::{Column, Columns, Format, Part};

/// The bot and the agents show in the first few chats. Any later names are customers'.
const MOST_SPEAKERS: usize = 200;

/// The choices that a [`Reader`](crate::Reader) has made so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The format of the first chat.
    pub format: Option<Format>,
    /// The columns or JSON fields to choose from. A format with fixed fields has none.
    pub fields: Vec<SurveyedField>,
    /// Those that were used.
    pub columns: Columns,
    /// The first speakers, in order of appearance.
    pub speakers: Vec<SurveyedSpeaker>,
    /// What may have been misunderstood.
    pub doubts: Vec<Doubt>,
}

/// A column or JSON field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SurveyedField {
    /// Its name, as [`Columns`] takes it.
    pub name: String,
    /// The start of its first few different values.
    pub samples: Vec<String>,
}

/// A name or role word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SurveyedSpeaker {
    /// The name, as [`Options`](crate::Options) takes it.
    pub name: String,
    /// What it was taken for.
    pub part: Part,
    /// How many chats it appears in.
    pub chats: usize,
    /// The start of its first message.
    pub sample: String,
}

/// A choice that the file did not settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    /// This column was chosen by its values alone.
    Guessed(Column, String),
    /// The options name this field, and the JSON does not have it.
    NoSuchField(Column, String),
    /// No column names the chat, and there are many rows.
    OneChat,
    /// This column is named like a label, but holds other values.
    NotALabel(String),
    /// The speakers' roles were guessed.
    Speakers,
    /// A chat has several people with names alone, of whom one was taken for the customer.
    SeveralPeople,
    /// The log has no bot, so this word was taken for it.
    BotCalled(String),
    /// A line that starts with this name was taken for part of a message.
    NotASpeaker(String),
    /// This name comes once, and was taken for a speaker.
    MaybeLabel(String),
    /// This line comes before any speaker, so it was left out.
    NoSpeaker(String),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guessed(column, name) => {
                write!(f, "\"{}\" was taken for the {column} column", excerpt(name))
            }
            Self::NoSuchField(_, name) => write!(f, "there is no field \"{}\"", excerpt(name)),
            Self::OneChat => f.write_str("no column names the chat, so it was all read as one"),
            Self::NotALabel(name) => {
                write!(f, "\"{}\" does not hold yes or no, so it is not the label", excerpt(name))
            }
            Self::Speakers => f.write_str("the speakers have names but no roles"),
            Self::SeveralPeople => f.write_str(
                "one name in each chat was taken for the customer, and any others for human agents",
            ),
            Self::BotCalled(name) => {
                write!(f, "no bot speaks, so \"{}\" was taken for the bot", excerpt(name))
            }
            Self::NoSpeaker(line) => write!(f, "\"{line}\" has no speaker, so it was left out"),
            Self::MaybeLabel(name) => {
                write!(f, "\"{}:\" was read as a speaker, not as part of a message", excerpt(name))
            }
            Self::NotASpeaker(name) => {
                write!(f, "\"{}:\" was read as part of a message, not as a speaker", excerpt(name))
            }
        }
    }
}

impl Survey {
    /// Notes a doubt, unless one of its kind is noted.
    pub(crate) fn doubt(&mut self, doubt: Doubt) {
        let is_alike = |noted: &Doubt| match (noted, &doubt) {
            (Doubt::Guessed(one, _), Doubt::Guessed(other, _)) => one == other,
            _ => std::mem::discriminant(noted) == std::mem::discriminant(&doubt),
        };
        if !self.doubts.iter().any(is_alike) {
            self.doubts.push(doubt);
        }
    }

    /// Counts one chat in which this name appears.
    pub(crate) fn meet(&mut self, name: &str, part: Part, text: &str) {
        if let Some(known) = self.speakers.iter_mut().find(|known| known.name == name) {
            known.chats += 1;
        } else if self.speakers.len() < MOST_SPEAKERS {
            let (name, sample) = (name.into(), excerpt(text));
            self.speakers.push(SurveyedSpeaker { name, part, chats: 1, sample });
        }
    }
}
