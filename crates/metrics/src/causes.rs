use std::collections::BTreeSet;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use turnlight_analysis::{Analysis, Thresholds, Trace};
use turnlight_chat::{Chat, Exchange};

use crate::{Estimate, Intervals, auc};

/// Each turn that is left out costs a pass over the chat, so only this many of its causes are, and
/// this many of its other turns.
const MOST_LEFT_OUT: usize = 12;

/// A way to rank the turns of a chat as causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// The cause head.
    Cause,
    /// The turn-attention weights.
    Attention,
    /// The switch weights.
    Switch,
    /// Attention unless it is uniform, then switch weights.
    PaperRule,
    /// How far risk falls without the turn.
    LeaveOneOut,
    /// A baseline: later turns first.
    LatestTurn,
    /// A baseline: turns of more characters first.
    LongestTurn,
}

impl Column {
    /// Every column, baselines last.
    pub const ALL: [Self; 7] = [
        Self::Cause,
        Self::Attention,
        Self::Switch,
        Self::PaperRule,
        Self::LeaveOneOut,
        Self::LatestTurn,
        Self::LongestTurn,
    ];

    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cause => "Cause column",
            Self::Attention => "Attention",
            Self::Switch => "Switch weights",
            Self::PaperRule => "The paper's rule",
            Self::LeaveOneOut => "Leaving one turn out",
            Self::LatestTurn => "Baseline: latest turn",
            Self::LongestTurn => "Baseline: longest turn",
        }
    }
}

/// In the order of [`Column::ALL`]; `None` where the model has no such output.
type ColumnAucs = [Option<f64>; Column::ALL.len()];

/// How well each column ranked the causes of one chat.
#[derive(Clone, Debug, PartialEq)]
pub struct CauseAucs {
    last_turn: ColumnAucs,
    at_escalation: Option<ColumnAucs>,
    uniform_at_escalation: bool,
}

impl CauseAucs {
    /// Judges a traced chat. `None` unless it has both turns that are labelled as causes and turns
    /// that are not. `risks_without` gives the last risk of some turns without each of some indices.
    pub fn new<E>(
        chat: &Chat,
        trace: &Trace,
        thresholds: &Thresholds,
        risks_without: impl Fn(&[Exchange], &BTreeSet<usize>) -> Result<Vec<f32>, E>,
    ) -> Result<Option<Self>, E> {
        let Some(causes) = &chat.causes else { return Ok(None) };
        let texts: Vec<&str> = chat.scored_texts().collect();
        let is_cause: Vec<bool> = (1..=texts.len()).map(|turn| causes.contains(&turn)).collect();
        let can_rank = |turns| [true, false].iter().all(|kind| is_cause[..turns].contains(kind));
        if !can_rank(texts.len()) {
            return Ok(None);
        }
        let turns = chat.exchanges();
        let judge = |analysis: &Analysis| {
            let is_cause = &is_cause[..analysis.risk.len()];
            let left_out = sample(is_cause);
            let risks = risks_without(&turns[..is_cause.len()], &left_out)?;
            Ok(Column::ALL.map(|column| {
                let scored: Vec<(f64, bool)> = match scores(column, analysis, &texts) {
                    Some(scores) => scores.into_iter().zip(is_cause.iter().copied()).collect(),
                    // The risk with every turn is the same for all, so it does not affect their ranks.
                    None => (risks.iter().zip(&left_out))
                        .map(|(&risk, &turn)| (-f64::from(risk), is_cause[turn]))
                        .collect(),
                };
                auc(&scored)
            }))
        };
        let whole = trace.analysis(thresholds);
        let escalated = (whole.escalate_at.filter(|&turn| can_rank(turn)))
            .map(|turn| trace.analysis_at(turn, thresholds));
        Ok(Some(Self {
            last_turn: judge(&whole)?,
            at_escalation: escalated.as_ref().map(judge).transpose()?,
            uniform_at_escalation: escalated
                .is_some_and(|at| at.uniform && !at.attention.is_empty()),
        }))
    }
}

/// The indices of the turns to leave out: of each kind, the middle of each of some equal stretches.
fn sample(is_cause: &[bool]) -> BTreeSet<usize> {
    let mut sample = BTreeSet::new();
    for kind in [true, false] {
        let turns: Vec<usize> =
            (0..is_cause.len()).filter(|&turn| is_cause[turn] == kind).collect();
        let stretches = turns.len().min(MOST_LEFT_OUT);
        sample.extend((0..stretches).map(|at| turns[(2 * at + 1) * turns.len() / (2 * stretches)]));
    }
    sample
}

/// A column's score for each turn of an analysis, unless the chat must be scored again for that.
fn scores(column: Column, analysis: &Analysis, texts: &[&str]) -> Option<Vec<f64>> {
    let turns = analysis.risk.len();
    Some(match column {
        Column::Cause => analysis.cause.clone(),
        Column::Switch => analysis.switch.clone(),
        Column::PaperRule if analysis.uniform => analysis.switch.clone(),
        Column::Attention | Column::PaperRule => analysis.attention.clone(),
        Column::LeaveOneOut => return None,
        Column::LatestTurn => (0..turns).map(|turn| turn as f64).collect(),
        Column::LongestTurn => {
            texts[..turns].iter().map(|text| text.chars().count() as f64).collect()
        }
    })
}

/// Cause AUC at each moment that matters.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Causes {
    /// As of each chat's last turn, since causes are marked over the whole chat.
    pub last_turn: CauseScope,
    /// As of the turn at which the model escalated, over the turns until then.
    pub at_escalation: CauseScope,
    /// The same, for chats whose attention was uniform there.
    pub uniform: CauseScope,
}

/// The mean within-chat AUC of each column over some chats.
#[derive(Clone, Debug, PartialEq)]
pub struct CauseScope {
    /// How many chats.
    pub chats: usize,
    columns: [Estimate; Column::ALL.len()],
}

impl Causes {
    pub(crate) fn new(chats: &[CauseAucs], intervals: Intervals) -> Self {
        let scope = |pick: fn(&CauseAucs) -> Option<ColumnAucs>| {
            let picked: Vec<_> = chats.iter().filter_map(pick).collect();
            let mean =
                |column: usize| intervals.mean(picked.iter().filter_map(|aucs| aucs[column]));
            CauseScope { chats: picked.len(), columns: std::array::from_fn(mean) }
        };
        Self {
            last_turn: scope(|chat| Some(chat.last_turn)),
            at_escalation: scope(|chat| chat.at_escalation),
            uniform: scope(|chat| chat.at_escalation.filter(|_| chat.uniform_at_escalation)),
        }
    }
}

impl CauseScope {
    /// One column's figure.
    pub fn of(&self, column: Column) -> Estimate {
        self.columns[column as usize]
    }
}

impl Serialize for CauseScope {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("chats", &self.chats)?;
        Column::ALL.iter().try_for_each(|column| map.serialize_entry(column, &self.of(*column)))?;
        map.end()
    }
}
