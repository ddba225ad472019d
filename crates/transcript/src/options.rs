use std::fmt;

use serde::{Deserialize, Serialize};
use turnlight_chat::Role;

/// What a file does not say about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The customer's names. Case is ignored, here and in the other lists.
    pub customer: Vec<String>,
    /// The bot's names.
    pub bot: Vec<String>,
    /// The names of human agents.
    pub agent: Vec<String>,
    /// Names that only look like a speaker's, such as "Postcode" or "Audit log".
    pub not_speaker: Vec<String>,
    /// Labels each chat by whether a person took over, in place of any label that it has.
    pub label_from_agent: bool,
    /// The columns or JSON fields whose names are not the usual ones.
    pub columns: Columns,
    /// Takes the likeliest column or role where the reader would refuse, and notes a
    /// [`Doubt`](crate::Doubt). It is for a caller that shows the result to be confirmed.
    pub guesses: bool,
}

/// What a name in a log stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// Someone whose messages are turns.
    Speaks(Role),
    /// No one: its rows are skipped, and in pasted text its line belongs to the message before.
    NotASpeaker,
}

impl Options {
    /// The part that has been given to a name.
    pub fn part_of(&self, name: &str) -> Option<Part> {
        let lists = [
            (&self.customer, Part::Speaks(Role::Customer)),
            (&self.bot, Part::Speaks(Role::Bot)),
            (&self.agent, Part::Speaks(Role::Agent)),
            (&self.not_speaker, Part::NotASpeaker),
        ];
        let has_name = |names: &[String]| names.iter().any(|given| is_same_name(given, name));
        lists.into_iter().find(|(names, _)| has_name(names)).map(|(_, part)| part)
    }

    /// Gives a name its part, in place of any that it had.
    pub fn assign(&mut self, name: &str, part: Part) {
        for names in [&mut self.customer, &mut self.bot, &mut self.agent, &mut self.not_speaker] {
            names.retain(|given| !is_same_name(given, name));
        }
        let names = match part {
            Part::Speaks(Role::Customer) => &mut self.customer,
            Part::Speaks(Role::Bot) => &mut self.bot,
            Part::Speaks(Role::Agent) => &mut self.agent,
            Part::NotASpeaker => &mut self.not_speaker,
        };
        names.push(name.into());
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    name_key(one) == name_key(other)
}

/// A name without its case and its kinds of space, which copying from a page changes.
pub(crate) fn name_key(name: &str) -> String {
    name.trim_start_matches('~').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// What a column or JSON field may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    /// The conversation that a record belongs to.
    Chat,
    /// Who wrote a message.
    Role,
    /// A message, the customer's half of an exchange, or a whole transcript.
    Text,
    /// The bot's half of an exchange.
    Reply,
    /// When it was sent.
    Time,
    /// Whether the conversation escalated.
    Label,
}

impl Column {
    /// All of them, in the order in which they are shown.
    pub const ALL: [Self; 6] =
        [Self::Chat, Self::Role, Self::Text, Self::Reply, Self::Time, Self::Label];
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chat => "chat",
            Self::Role => "role",
            Self::Text => "text",
            Self::Reply => "reply",
            Self::Time => "time",
            Self::Label => "label",
        })
    }
}

/// The header or JSON field for each [`Column`]. Case and spacing are ignored, a nested field is
/// written `author.role`, and an empty name says that there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Columns {
    /// See [`Column::Chat`].
    pub chat: Option<String>,
    /// See [`Column::Role`].
    pub role: Option<String>,
    /// See [`Column::Text`].
    pub text: Option<String>,
    /// See [`Column::Reply`].
    pub reply: Option<String>,
    /// See [`Column::Time`].
    pub time: Option<String>,
    /// See [`Column::Label`].
    pub label: Option<String>,
}

impl Columns {
    /// The name for a column, if there is one.
    pub fn get(&self, column: Column) -> Option<&str> {
        let names = [&self.chat, &self.role, &self.text, &self.reply, &self.time, &self.label];
        names[column as usize].as_deref()
    }

    /// Names a column, or with `None` leaves it to be found.
    pub fn set(&mut self, column: Column, name: Option<String>) {
        let Self { chat, role, text, reply, time, label } = self;
        *[chat, role, text, reply, time, label][column as usize] = name;
    }
}
