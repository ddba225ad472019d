use turnlight_chat::Reason;

use crate::shade::{Badge, Column, Hundredths, Shade};
use crate::{Analysis, count};

const MOST_KEY_TURNS: usize = 3;
/// A turn is a key turn from this level of shade up.
const KEY_SHADE_LEVEL: usize = 3;

/// The result of a chat or document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The chat should go to a person.
    Escalates {
        /// The turn, from 1.
        turn: usize,
        /// Why, if the model gives reasons.
        reason: Option<Reason>,
    },
    /// The whole chat was read, and it does not escalate.
    Calm,
    /// It does not escalate, but what the customer wrote after a handoff was not judged.
    CalmUntilHandoff,
    /// It has not escalated by this turn, and there are more.
    CalmUntilTurn(usize),
    /// It does not escalate, but some of it is missing or cannot be read.
    CalmInPart,
    /// The customer has not written.
    NoTurns,
    /// The customer has written, and none of it was judged.
    NotJudged,
    /// A document's likeliest class.
    Classified {
        /// The class.
        class: String,
        /// Its probability.
        probability: Hundredths,
        /// The class that the document is labelled with.
        label: Option<String>,
    },
    /// There is nothing to judge, only this many turns of weights.
    Counted(usize),
}

impl Verdict {
    /// That of an analysis that is [about](Analysis::about) a chat.
    pub fn of(analysis: &Analysis) -> Self {
        if let Some(turn) = analysis.escalate_at {
            return Self::Escalates { turn, reason: analysis.reason };
        }
        match (analysis.risk.len(), analysis.unjudged) {
            (0, 0) if !analysis.incomplete => Self::NoTurns,
            (0, _) => Self::NotJudged,
            (_, 1..) if analysis.handoff_at.is_some() => Self::CalmUntilHandoff,
            (turns, 1..) => Self::CalmUntilTurn(turns),
            _ if analysis.incomplete || !analysis.unreadable.is_empty() => Self::CalmInPart,
            _ => Self::Calm,
        }
    }

    /// Whether the chat should go to a person.
    pub fn escalates(&self) -> bool {
        matches!(self, Self::Escalates { .. })
    }

    /// Whether it might be otherwise, had all of the chat been read.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self, Self::CalmUntilHandoff | Self::CalmInPart | Self::NotJudged)
    }

    /// The result in a sentence.
    pub fn in_words(&self) -> String {
        match self {
            Self::Escalates { turn, reason: Some(reason) } => {
                format!("Escalates at turn {turn}: the customer {}.", reason.in_words())
            }
            Self::Escalates { turn, reason: None } => format!("Escalates at turn {turn}."),
            Self::Calm => "No clear cause to escalate.".into(),
            Self::CalmUntilHandoff => "No cause found before the handoff.".into(),
            Self::CalmUntilTurn(turn) => format!("No cause found up to turn {turn}."),
            Self::CalmInPart => "No cause found, but not all of this chat was read.".into(),
            Self::NoTurns => "No customer turns yet.".into(),
            Self::NotJudged => "Nothing in this chat was judged.".into(),
            Self::Classified { class, probability, label } => {
                let label = label.as_ref().map(|label| format!(" It is labelled {label}."));
                let label = label.unwrap_or_default();
                format!("Classed as {class}, with probability {probability}.{label}")
            }
            Self::Counted(turns) => count(*turns, "turn"),
        }
    }
}

/// The turns to read first, from 1 and in order: one to three if the chat escalates, else none.
///
/// They come from the cause column, or from the paper's choice where a model has no such column.
pub fn key_turns(analysis: &Analysis) -> Vec<usize> {
    let Some(escalate_at) = analysis.escalate_at else { return Vec::new() };
    let column = match Badge::of(analysis).trusted() {
        Some(trusted) if analysis.cause.is_empty() => trusted,
        _ => Column::Cause,
    };
    let values = column.values(analysis);
    let shade_of = |turn: usize| -> Shade { column.shade(values[turn - 1], values.len()) };
    let mut turns: Vec<usize> =
        (1..=values.len()).filter(|&turn| shade_of(turn).level() >= KEY_SHADE_LEVEL).collect();
    // The sort is stable, so the earlier of two equal turns stays.
    turns.sort_by(|a, b| values[b - 1].total_cmp(&values[a - 1]));
    turns.truncate(MOST_KEY_TURNS);
    turns.sort();
    if turns.is_empty() { vec![escalate_at] } else { turns }
}

/// A part of a sentence whose turns a view may make into links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Plain words.
    Words(&'static str),
    /// A turn's number.
    Turn(usize),
}

impl std::fmt::Display for Piece {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Words(words) => words.fmt(formatter),
            Self::Turn(turn) => turn.fmt(formatter),
        }
    }
}

/// "Read turns 3, 4 and 6 first.", or nothing if there are no key turns.
pub fn read_first(key_turns: &[usize]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (place, &turn) in key_turns.iter().enumerate() {
        let before = match place {
            0 if key_turns.len() == 1 => "Read turn ",
            0 => "Read turns ",
            _ if place + 1 == key_turns.len() => " and ",
            _ => ", ",
        };
        pieces.extend([Piece::Words(before), Piece::Turn(turn)]);
    }
    if !pieces.is_empty() {
        pieces.push(Piece::Words(" first."));
    }
    pieces
}
