use turnlight_chat::Stage;

use crate::{Analysis, Language, Phrase, Step};

/// How much a remark should stand out, the loudest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// It is why the chat is being read.
    Alarm,
    /// The row may mislead.
    Warning,
    /// It is worth knowing.
    Plain,
}

/// Something to say of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// The chat escalates here.
    Escalates,
    /// It is one of the turns to read first.
    KeyTurn,
    /// It restates this earlier turn.
    Repeats(usize),
    /// This later turn restates it.
    RepeatedBy(usize),
    /// The model cannot read it.
    Unreadable,
    /// The model can read it, but not the reply to it.
    UnreadableReply,
    /// The customer wrote it when the bot did not have the chat.
    NotScored(Stage),
}

impl Remark {
    /// Those of each scored turn.
    pub(super) fn of_turns(
        steps: &[Step],
        analysis: &Analysis,
        key_turns: &[usize],
    ) -> Vec<Vec<Self>> {
        let mut repeated_by = vec![None; steps.len() + 1];
        for (index, step) in steps.iter().enumerate().rev() {
            if let Some(slot) = step.reading.repeats.and_then(|turn| repeated_by.get_mut(turn)) {
                *slot = Some(index + 1);
            }
        }
        let of_turn = |(turn, step): (usize, &Step)| {
            let remarks = [
                (analysis.escalate_at == Some(turn)).then_some(Self::Escalates),
                key_turns.contains(&turn).then_some(Self::KeyTurn),
                step.reading.repeats.map(Self::Repeats),
                repeated_by[turn].map(Self::RepeatedBy),
                (step.reading.unreadable.then_some(Self::Unreadable))
                    .or(step.unreadable_reply.then_some(Self::UnreadableReply)),
            ];
            remarks.into_iter().flatten().collect()
        };
        (1..).zip(steps).map(of_turn).collect()
    }

    /// The remark in a few words.
    pub fn in_language(self, language: Language) -> String {
        let phrase = match self {
            Self::Escalates => Phrase::EscalatesHere,
            Self::KeyTurn => Phrase::KeyTurn,
            Self::Repeats(turn) => return language.fill(Phrase::Repeats, &[&turn]),
            Self::RepeatedBy(turn) => return language.fill(Phrase::RepeatedBy, &[&turn]),
            Self::Unreadable => Phrase::Unreadable,
            Self::UnreadableReply => Phrase::UnreadableReply,
            Self::NotScored(Stage::Queue) => Phrase::InQueue,
            Self::NotScored(_) => Phrase::WithPerson,
        };
        language.say(phrase).into()
    }

    /// How much it should stand out.
    pub fn tone(self) -> Tone {
        match self {
            Self::Escalates => Tone::Alarm,
            Self::Unreadable | Self::UnreadableReply => Tone::Warning,
            _ => Tone::Plain,
        }
    }

    /// The turn that it points to.
    pub fn link(self) -> Option<usize> {
        match self {
            Self::Repeats(turn) | Self::RepeatedBy(turn) => Some(turn),
            _ => None,
        }
    }
}
