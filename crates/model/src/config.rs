use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use turnlight_chat::Reason;

/// The reasons that a network tells apart, in the order of its outputs.
pub const REASON_OUTPUTS: [Reason; 5] =
    [Reason::Human, Reason::Repeat, Reason::Wrong, Reason::Anger, Reason::Quit];

/// A named choice of encoder, reduction and heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// The paper's HAN with repetition features, a cause head and reasons.
    Default,
    /// The paper's HAN.
    Paper,
    /// No encoder; the mean.
    Ep,
    /// BiLSTM; its final states.
    Eep,
    /// BiLSTM; attention by `tanh(w.h + b)`.
    Eeap1,
    /// BiLSTM; attention by `u.tanh(Wh + b)`.
    Eeap2,
    /// BiLSTM; attention by `tanh(w.h + v.c + b)`, where `c` is the states' maximum.
    Eeap3,
}

/// How a level scores the rows that it pools.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoring {
    Plain,
    LearnedContext,
    PeakContext,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 7] =
        [Self::Default, Self::Paper, Self::Ep, Self::Eep, Self::Eeap1, Self::Eeap2, Self::Eeap3];

    /// Its name on the command line and in model files.
    pub fn name(self) -> &'static str {
        ["default", "paper", "ep", "eep", "eeap1", "eeap2", "eeap3"][self as usize]
    }

    /// Whether it has repetition features, a cause head and reasons.
    pub fn has_additions(self) -> bool {
        self == Self::Default
    }

    /// Whether training changes its embeddings.
    pub fn trains_embeddings(self) -> bool {
        !matches!(self, Self::Default | Self::Paper)
    }

    pub(crate) fn scoring(self) -> Option<Scoring> {
        match self {
            Self::Ep | Self::Eep => None,
            Self::Eeap1 => Some(Scoring::Plain),
            Self::Default | Self::Paper | Self::Eeap2 => Some(Scoring::LearnedContext),
            Self::Eeap3 => Some(Scoring::PeakContext),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Preset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|preset| preset.name() == name);
        known.ok_or_else(|| format!("the presets are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// What a document model predicts, and how much it reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Documents {
    /// The class names, in the order of the outputs.
    pub classes: Vec<String>,
    /// Reading stops before the sentence that starts past this many tokens.
    pub token_budget: usize,
}

/// The shape of a network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// Its parts.
    pub preset: Preset,
    /// The width of a word vector.
    pub embedding_dim: usize,
    /// The width of one LSTM direction.
    pub hidden_dim: usize,
    /// Present for a model of documents; absent for a model of chats.
    pub documents: Option<Documents>,
}

impl Config {
    /// A score per class; or the risk, followed by a score per reason if there are any.
    pub fn outputs(&self) -> usize {
        match &self.documents {
            Some(documents) => documents.classes.len(),
            None if self.preset.has_additions() => 1 + REASON_OUTPUTS.len(),
            None => 1,
        }
    }

    /// Says why no network can have this shape, if none can.
    pub fn check(&self) -> Result<(), String> {
        let within = |name: &str, value: usize, least: usize, most: usize| match (least..=most)
            .contains(&value)
        {
            true => Ok(()),
            false => Err(format!("{name} must be between {least} and {most}, not {value}")),
        };
        within("the embedding width", self.embedding_dim, 1, 1024)?;
        within("the hidden width", self.hidden_dim, crate::ops::WIDEST_VECTOR, 512)?;
        let Some(documents) = &self.documents else { return Ok(()) };
        if self.preset.has_additions() {
            return Err(format!("the preset \"{}\" reads chats, not documents", self.preset));
        }
        within("the number of classes", documents.classes.len(), 2, 10_000)?;
        within("the token budget", documents.token_budget, 1, 100_000)
    }
}
