use serde::{Deserialize, Serialize};
use turnlight_chat::{Reason, Signal};

use crate::ops::WIDEST_VECTOR;
use crate::preset::Preset;

/// The width of the vector in which a two-sided network says what a message means.
pub const MEANING_DIM: usize = 96;
/// The signals that depend on what came before, which a two-sided network gives beside the risk.
pub const SIGNALS_IN_CONTEXT: [Signal; 2] = [Signal::Repeat, Signal::Fail];

/// How each level makes one vector of a sequence. All but the first run a BiLSTM over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    /// The mean of the inputs.
    Mean,
    /// The final state of each direction.
    FinalStates,
    /// Attention by `tanh(w.h + b)`.
    PlainAttention,
    /// Attention by `u.tanh(Wh + b)`.
    ContextAttention,
    /// Attention by `tanh(w.h + v.c + b)`, where `c` is the states' maximum.
    PeakAttention,
}

/// What a document model predicts, and how much it reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Documents {
    /// The class names, in the order of the outputs.
    pub classes: Vec<String>,
    /// Reading stops before the sentence that starts past this many tokens.
    pub token_budget: usize,
}

/// What a network reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Chats, to give the risk of escalation after each message.
    Chats,
    /// Documents, to give their class.
    Documents(Documents),
}

/// The shape of a network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// The name that it was chosen by. The other fields say what it is.
    pub preset: Preset,
    /// What it reads.
    pub task: Task,
    /// The width of a word vector.
    pub embedding_dim: usize,
    /// The width of one LSTM direction.
    pub hidden_dim: usize,
    /// How it reduces words to a turn, and turns to a chat.
    pub reduction: Reduction,
    /// The width of [`Reduction::ContextAttention`]'s `Wh`, where it is not that of `h`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attention_dim: Option<usize>,
    /// Whether a layer lies between the chat's vector and the outputs.
    pub hidden_layer: bool,
    /// Whether each turn comes with its similarity to the others.
    pub repetition_features: bool,
    /// Whether it says how likely each turn is to be a cause.
    pub cause_head: bool,
    /// The reasons that it tells apart, in the order of their outputs.
    pub reasons: Vec<Reason>,
    /// Whether it reads the bot's replies too. It then reads each message sentence by sentence,
    /// and gives its signals and its meaning.
    pub two_sided: bool,
}

impl Config {
    /// The network that a preset stands for.
    pub fn new(preset: Preset, task: Task, embedding_dim: usize, hidden_dim: usize) -> Self {
        let is_default = preset == Preset::Default;
        Self {
            preset,
            task,
            embedding_dim,
            hidden_dim,
            reduction: match preset {
                Preset::Ep => Reduction::Mean,
                Preset::Eep => Reduction::FinalStates,
                Preset::Eeap1 => Reduction::PlainAttention,
                Preset::Default | Preset::Paper | Preset::Eeap2 => Reduction::ContextAttention,
                Preset::Eeap3 => Reduction::PeakAttention,
            },
            attention_dim: None,
            hidden_layer: !matches!(preset, Preset::Default | Preset::Paper),
            repetition_features: is_default,
            cause_head: is_default,
            reasons: if is_default { Reason::ALL.into() } else { Vec::new() },
            two_sided: is_default,
        }
    }

    /// Its classes and budget, if it reads documents.
    pub fn documents(&self) -> Option<&Documents> {
        match &self.task {
            Task::Chats => None,
            Task::Documents(documents) => Some(documents),
        }
    }

    /// Whether its levels attend.
    pub fn has_attention(&self) -> bool {
        !matches!(self.reduction, Reduction::Mean | Reduction::FinalStates)
    }

    /// How many numbers a level makes of each state, to give it an attention logit.
    pub fn attention_keys(&self) -> usize {
        match self.reduction {
            Reduction::ContextAttention => self.attention_dim.unwrap_or(2 * self.hidden_dim),
            _ => 1,
        }
    }

    /// A score per class. For chats: the risk, then a score per reason, then any [`SIGNALS_IN_CONTEXT`].
    pub fn outputs(&self) -> usize {
        match &self.task {
            Task::Documents(documents) => documents.classes.len(),
            Task::Chats if self.two_sided => self.first_signal_output() + SIGNALS_IN_CONTEXT.len(),
            Task::Chats => self.first_signal_output(),
        }
    }

    /// The output at which [`SIGNALS_IN_CONTEXT`] begin.
    pub fn first_signal_output(&self) -> usize {
        1 + self.reasons.len()
    }

    /// Says why no network can have this shape, if none can.
    pub fn check(&self) -> Result<(), String> {
        within("the embedding width", self.embedding_dim, 1, 1024)?;
        within("the hidden width", self.hidden_dim, WIDEST_VECTOR, 512)?;
        within("the attention width", self.attention_keys(), 1, 1024)?;
        within("the number of reasons", self.reasons.len(), 0, Reason::ALL.len())?;
        if self.repetition_features && !self.has_attention() {
            return Err("repetition features need attention".into());
        }
        if self.two_sided && !self.repetition_features {
            return Err("reading replies needs repetition features".into());
        }
        let Some(documents) = self.documents() else { return Ok(()) };
        if self.repetition_features || self.cause_head || !self.reasons.is_empty() {
            return Err(format!("the preset \"{}\" reads chats, not documents", self.preset));
        }
        within("the number of classes", documents.classes.len(), 2, 10_000)?;
        within("the token budget", documents.token_budget, 1, 100_000)
    }
}

fn within(name: &str, value: usize, least: usize, most: usize) -> Result<(), String> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(format!("{name} must be between {least} and {most}, not {value}")),
    }
}
