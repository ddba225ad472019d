use serde::{Deserialize, Serialize};

/// Why a chat should go to a person. They are ordered with the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Someone may be hurt or at risk.
    Urgent,
    /// Asked for a person.
    Human,
    /// Is about to leave.
    Quit,
    /// Is angry.
    Anger,
    /// Corrected the bot.
    Wrong,
    /// Repeated the request.
    Repeat,
    /// The bot keeps failing the same need.
    Stuck,
}

impl Reason {
    /// Every reason, the gravest first.
    pub const ALL: [Self; 7] = [
        Self::Urgent,
        Self::Human,
        Self::Quit,
        Self::Anger,
        Self::Wrong,
        Self::Repeat,
        Self::Stuck,
    ];

    /// The reason in plain words, to follow "The customer".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Urgent => "may be at risk",
            Self::Human => "asked for a person",
            Self::Quit => "is about to leave",
            Self::Anger => "is angry",
            Self::Wrong => "corrected the bot",
            Self::Repeat => "repeated the request",
            Self::Stuck => "is stuck with the bot",
        }
    }

    /// The signal that shows this reason, and how many messages with it are reason enough.
    pub fn shown_by(self) -> (Signal, usize) {
        match self {
            Self::Urgent => (Signal::Urgent, 1),
            Self::Human => (Signal::Human, 1),
            Self::Quit => (Signal::Quit, 1),
            Self::Anger => (Signal::Anger, 1),
            Self::Wrong => (Signal::Wrong, 2),
            Self::Repeat => (Signal::Repeat, 2),
            Self::Stuck => (Signal::Fail, 2),
        }
    }
}

/// What one message does, whether or not its chat escalates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// First states something that the customer wants.
    Need,
    /// States an earlier need again.
    Repeat,
    /// Tells the bot that it is wrong.
    Wrong,
    /// Asks for a person.
    Human,
    /// Is angry at the bot or the company.
    Anger,
    /// Gives up, or threatens to.
    Quit,
    /// Shows that someone may be hurt or at risk.
    Urgent,
    /// Is upset, but not at the bot or the company.
    Venting,
    /// Only passes the time, as people do in a queue: "ok", "hello?", "still there?".
    Waiting,
    /// A reply that loops, misses the point or cannot help.
    Fail,
    /// A reply that hands the chat over, or asks the customer to wait for a person.
    Hold,
}

impl Signal {
    /// Every signal.
    pub const ALL: [Self; 11] = [
        Self::Need,
        Self::Repeat,
        Self::Wrong,
        Self::Human,
        Self::Anger,
        Self::Quit,
        Self::Urgent,
        Self::Venting,
        Self::Waiting,
        Self::Fail,
        Self::Hold,
    ];

    /// Whether it is a signal of the bot's replies, and not of the customer's turns.
    pub fn is_of_replies(self) -> bool {
        matches!(self, Self::Fail | Self::Hold)
    }
}
