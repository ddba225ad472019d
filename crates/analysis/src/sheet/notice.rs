use turnlight_chat::{Chat, Role};

use crate::{Analysis, Language, Phrase, count};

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

    /// The notice in English.
    pub fn in_words(self) -> String {
        self.in_language(Language::ENGLISH)
    }

    /// The notice in a sentence or two. Only English views show documents.
    pub fn in_language(self, language: Language) -> String {
        match self {
            Self::Unjudged(1) => language.say(Phrase::OneUnjudged).into(),
            Self::Unjudged(messages) => language.fill(Phrase::ManyUnjudged, &[&messages]),
            Self::NoBot => language.say(Phrase::NoBot).into(),
            Self::Unreadable(1) => language.say(Phrase::OneUnreadable).into(),
            Self::Unreadable(turns) => language.fill(Phrase::ManyUnreadable, &[&turns]),
            Self::Incomplete => language.say(Phrase::Incomplete).into(),
            Self::Unread(characters) => {
                format!(
                    "The model's budget ran out. It left {} unread.",
                    count(characters, "character")
                )
            }
        }
    }
}
