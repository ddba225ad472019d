use turnlight_chat::{Chat, Role};

use crate::{Analysis, count};

/// Why a whole result may mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// This many of the customer's messages came after a handoff.
    Unjudged(usize),
    /// They went unjudged because an agent spoke, and that agent may be the bot.
    NoBot,
    /// This many turns are mostly unknown to the model.
    Unreadable(usize),
    /// Messages may be missing.
    Incomplete,
    /// This many characters of a document lie past the model's budget.
    Unread(usize),
}

impl Notice {
    /// Those that apply to a chat, given an analysis that is [about](Analysis::about) it.
    pub fn about(chat: &Chat, analysis: &Analysis) -> Vec<Self> {
        let speaks = |role| chat.turns.iter().any(|turn| turn.role == role);
        let stops_at_handoff = analysis.handoff_at.is_some() && analysis.unjudged > 0;
        let candidates = [
            // Once a chat escalates, what followed could not have changed that.
            (stops_at_handoff && !analysis.escalate, Self::Unjudged(analysis.unjudged)),
            (stops_at_handoff && speaks(Role::Agent) && !speaks(Role::Bot), Self::NoBot),
            (!analysis.unreadable.is_empty(), Self::Unreadable(analysis.unreadable.len())),
            (analysis.incomplete, Self::Incomplete),
        ];
        candidates.into_iter().filter_map(|(applies, notice)| applies.then_some(notice)).collect()
    }

    /// The notice in a sentence or two.
    pub fn in_words(self) -> String {
        match self {
            Self::Unjudged(1) => "1 customer message after the handoff was not judged.".into(),
            Self::Unjudged(messages) => {
                format!("{messages} customer messages after the handoff were not judged.")
            }
            Self::NoBot => {
                "No bot speaks in this chat. If the agent is your bot, name it as the bot.".into()
            }
            Self::Unreadable(turns) => {
                format!("The model cannot read {}, so this may be wrong.", count(turns, "turn"))
            }
            Self::Incomplete => "The history may be incomplete.".into(),
            Self::Unread(characters) => {
                format!(
                    "The model's budget ran out. It left {} unread.",
                    count(characters, "character")
                )
            }
        }
    }
}
