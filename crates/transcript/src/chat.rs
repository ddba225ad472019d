use serde::{Deserialize, Serialize};

/// The most customer turns that a chat may have.
pub const MAX_TURNS: usize = 1_000;
/// The most characters that a turn may have.
pub const MAX_TURN_CHARS: usize = 100_000;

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

/// Why a chat should go to a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Asked for a person.
    Human,
    /// Repeated the request.
    Repeat,
    /// Corrected the bot.
    Wrong,
    /// Is angry.
    Anger,
    /// Is about to leave.
    Quit,
}

impl Reason {
    /// Every reason, in the order of a model's reason outputs.
    pub const ALL: [Self; 5] = [Self::Human, Self::Repeat, Self::Wrong, Self::Anger, Self::Quit];

    /// The reason in plain words, to follow "The customer".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Human => "asked for a person",
            Self::Repeat => "repeated the request",
            Self::Wrong => "corrected the bot",
            Self::Anger => "is angry",
            Self::Quit => "is about to leave",
        }
    }
}

/// One message.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Turn {
    /// Who wrote it.
    pub role: Role,
    /// The text, exactly as typed.
    pub text: String,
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

    /// The customer turns that are scored.
    pub fn scored_texts(&self) -> impl Iterator<Item = &str> + Clone {
        let turns = self.before_agent().iter();
        turns.filter(|turn| turn.role == Role::Customer).map(|turn| turn.text.as_str())
    }

    /// Drops all that follows the handoff, which would give the label away, and labels that point there.
    pub fn cut_at_handoff(mut self) -> Self {
        let handoff = self.handoff();
        let kept = self.scored_texts().count().min(handoff.unwrap_or(usize::MAX));
        let before_agent = self.before_agent();
        let customers =
            before_agent.iter().enumerate().filter(|(_, turn)| turn.role == Role::Customer);
        let end = customers.map(|(index, _)| index).nth(kept).unwrap_or(before_agent.len());
        self.turns.truncate(end);
        self.handoff_at = handoff.map(|_| kept);
        self.escalate_at = self.escalate_at.filter(|&turn| turn <= kept);
        if let Some(causes) = &mut self.causes {
            causes.retain(|&turn| turn <= kept);
        }
        self
    }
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
