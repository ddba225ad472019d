use turnlight_chat::Reason;

use super::one_line;
use crate::shade::{Badge, Column, Hundredths, Shade};
use crate::{Analysis, FoundReason, Language, Phrase, count};

const MOST_KEY_TURNS: usize = 3;
/// A turn is a key turn from this level of shade up.
const KEY_SHADE_LEVEL: usize = 3;

/// When a chat should go to a person, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escalation {
    /// The turn, from 1.
    turn: usize,
    /// The gravest of the model's reasons by that turn.
    first: Option<Reason>,
    /// The gravest of them so far.
    gravest: Option<FoundReason>,
    /// The rule that matched at that turn.
    rule: Option<String>,
}

impl Escalation {
    fn in_language(&self, language: Language) -> String {
        let Self { turn, first, gravest, rule } = self;
        let when = match rule {
            Some(rule) => language.fill(Phrase::EscalatesByRule, &[turn, &one_line(rule)]),
            None => language.fill(Phrase::Escalates, &[turn]),
        };
        let Some(gravest) = gravest else { return when };
        let why = language.predicate(gravest.reason);
        if gravest.reason == Reason::Urgent {
            let place = format!(" ({})", language.fill(Phrase::Turn, &[&gravest.turn]));
            let why = [why, if gravest.turn == *turn { "" } else { &place }].concat();
            return format!("{} {when}", language.fill(Phrase::Urgent, &[&why]));
        }
        let later = language.fill(Phrase::ThenAtTurn, &[&gravest.turn, &why]);
        let Some(first) = first.filter(|_| rule.is_none()) else {
            return format!("{when} {later}");
        };
        let because = language.fill(Phrase::EscalatesBecause, &[turn, &language.predicate(first)]);
        if first == gravest.reason { because } else { format!("{because} {later}") }
    }
}

/// The result of a chat or document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The chat should go to a person.
    Escalates(Escalation),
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
            let rule = analysis.rules.iter().find(|hit| hit.turn == turn);
            let first = analysis.reasons.iter().find(|found| found.turn <= turn);
            return Self::Escalates(Escalation {
                turn,
                first: first.map(|found| found.reason),
                gravest: analysis.reasons.first().copied(),
                rule: rule.filter(|_| analysis.reason.is_none()).map(|hit| hit.name.clone()),
            });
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
        matches!(self, Self::Escalates(_))
    }

    /// Whether someone may be hurt or at risk.
    pub fn is_urgent(&self) -> bool {
        let Self::Escalates(Escalation { gravest: Some(found), .. }) = self else { return false };
        found.reason == Reason::Urgent
    }

    /// Whether it might be otherwise, had all of the chat been read.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self, Self::CalmUntilHandoff | Self::CalmInPart | Self::NotJudged)
    }

    /// The result in a sentence or two. Only English views show documents and bare weights.
    pub fn in_language(&self, language: Language) -> String {
        match self {
            Self::Escalates(escalation) => escalation.in_language(language),
            Self::Calm => language.say(Phrase::Calm).into(),
            Self::CalmUntilHandoff => language.say(Phrase::CalmUntilHandoff).into(),
            Self::CalmUntilTurn(turn) => language.fill(Phrase::CalmUntilTurn, &[turn]),
            Self::CalmInPart => language.say(Phrase::CalmInPart).into(),
            Self::NoTurns => language.say(Phrase::NoTurns).into(),
            Self::NotJudged => language.say(Phrase::NotJudged).into(),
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
/// They hold the turn at which it escalates, and that of its gravest reason. The others come from
/// the cause column, or from the paper's choice where a model has no such column.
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
    let gravest = analysis.reasons.first().map(|found| found.turn);
    let mut certain: Vec<usize> = gravest.into_iter().chain([escalate_at]).collect();
    certain.dedup();
    turns.retain(|turn| !certain.contains(turn));
    // The sort is stable, so the earlier of two equal turns stays.
    turns.sort_by(|a, b| values[b - 1].total_cmp(&values[a - 1]));
    turns.truncate(MOST_KEY_TURNS - certain.len());
    turns.extend(certain);
    turns.sort();
    turns
}
