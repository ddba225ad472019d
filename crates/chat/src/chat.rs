use serde::{Deserialize, Serialize};

use crate::{Reason, Signal};

/// Who spoke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person asking for help. Only these turns are scored.
    Customer,
    /// The automated assistant.
    Bot,
    /// A person on the support side.
    Agent,
}

/// One message.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Turn {
    /// Who wrote it.
    pub role: Role,
    /// The text, exactly as typed.
    pub text: String,
    /// What it is labelled as doing. An empty list means nothing; an absent one means unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signals: Option<Vec<Signal>>,
}

impl Turn {
    /// A message without labels.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), signals: None }
    }
}

/// A scored turn: what the customer wrote, and what the bot replied before the customer wrote again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exchange<'a> {
    /// The customer's message.
    pub text: &'a str,
    /// The bot's replies, in order.
    pub replies: Vec<&'a str>,
}

impl<'a> From<&'a str> for Exchange<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, replies: Vec::new() }
    }
}

/// A conversation and its labels. Labels count customer turns from 1; an absent one is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chat {
    /// Its name in results. Readers make one up where the source has none.
    #[serde(default)]
    pub id: String,
    /// Every message, in order.
    pub turns: Vec<Turn>,
    /// Whether it should have gone to a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalate: Option<bool>,
    /// The turn at which it should have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalate_at: Option<usize>,
    /// The message at which it should have, counted from 1 over both sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalate_message: Option<usize>,
    /// The last turn before it really did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff_at: Option<usize>,
    /// The turns that show why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Vec<usize>>,
    /// Why it should have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Its author or batch. Chats of one group stay on one side of a split.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its language, as the source names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
    /// When it began, in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<String>,
    /// The customer's name, where the source gives one, so that masking can hide it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub customer_name: Option<String>,
    /// Whether its source may hold only part of the conversation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
}

impl Chat {
    /// The messages before a person took over. An agent who greets the customer first has not.
    pub fn before_agent(&self) -> &[Turn] {
        let mut customer_spoke = false;
        let takeover = self.turns.iter().position(|turn| {
            customer_spoke |= turn.role == Role::Customer;
            customer_spoke && turn.role == Role::Agent
        });
        &self.turns[..takeover.unwrap_or(self.turns.len())]
    }

    /// The turn that a message is or answers, both counted from 1.
    pub fn turn_of_message(&self, number: usize) -> Option<usize> {
        Some(count_customers(self.turns.get(..number)?)).filter(|&turn| turn > 0)
    }

    /// Drops all that follows the handoff, which would give the label away, and labels that point there.
    pub fn cut_at_handoff(mut self) -> Self {
        let handoff = self.handoff();
        let end = self.bot_sessions()[0].messages.end;
        let kept = count_customers(&self.turns[..end]);
        self.turns.truncate(end);
        self.handoff_at = handoff.map(|_| kept);
        self.escalate_at = self.escalate_at.filter(|&turn| turn <= kept);
        self.escalate_message = self.escalate_message.filter(|&message| message <= end);
        if let Some(causes) = &mut self.causes {
            causes.retain(|&turn| turn <= kept);
        }
        self
    }
}

pub(crate) fn count_customers(messages: &[Turn]) -> usize {
    messages.iter().filter(|message| message.role == Role::Customer).count()
}

/// A text to classify, read sentence by sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// Its name in results.
    #[serde(default)]
    pub id: String,
    /// Its class, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The whole text.
    pub text: String,
}
