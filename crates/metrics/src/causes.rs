use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use turnlight_analysis::{Analysis, Thresholds, Trace};
use turnlight_chat::{Chat, Exchange};

use crate::{Estimate, Intervals, auc};

/// Leaving each turn out scores a chat once for every turn, so longer chats go without.
const MOST_TURNS_TO_LEAVE_OUT: usize = 100;
const MOST_BYTES_TO_LEAVE_OUT: usize = 50_000;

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
    /// Judges a traced chat. `None`, with no call to `rescore`, unless it has both turns that are
    /// labelled as causes and turns that are not. `rescore` traces the chat less one turn.
    pub fn new<E>(
        chat: &Chat,
        trace: &Trace,
        thresholds: &Thresholds,
        mut rescore: impl FnMut(&[Exchange]) -> Result<Trace, E>,
    ) -> Result<Option<Self>, E> {
        let Some(causes) = &chat.causes else { return Ok(None) };
        let texts: Vec<&str> = chat.scored_texts().collect();
        let is_cause: Vec<bool> = (1..=texts.len()).map(|turn| causes.contains(&turn)).collect();
        let can_rank = |turns| [true, false].iter().all(|kind| is_cause[..turns].contains(kind));
        if !can_rank(texts.len()) {
            return Ok(None);
        }
        let mut risks_without = Vec::new();
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        if texts.len() <= MOST_TURNS_TO_LEAVE_OUT && bytes <= MOST_BYTES_TO_LEAVE_OUT {
            let turns = chat.exchanges();
            for turn in 0..turns.len() {
                let shorter = rescore(&[&turns[..turn], &turns[turn + 1..]].concat())?;
                risks_without.push(shorter.steps().iter().map(|step| step.risk.into()).collect());
            }
        }
        let judge = |analysis: &Analysis| {
            Column::ALL.map(|column| {
                let scores = scores(column, analysis, &texts, &risks_without);
                auc(&scores.into_iter().zip(is_cause.iter().copied()).collect::<Vec<_>>())
            })
        };
        let whole = trace.analysis(thresholds);
        let escalated = (whole.escalate_at.filter(|&turn| can_rank(turn)))
            .map(|turn| trace.analysis_at(turn, thresholds));
        Ok(Some(Self {
            last_turn: judge(&whole),
            at_escalation: escalated.as_ref().map(judge),
            uniform_at_escalation: escalated
                .is_some_and(|at| at.uniform && !at.attention.is_empty()),
        }))
    }
}

/// A column's score for each turn of an analysis of two turns or more.
fn scores(
    column: Column,
    analysis: &Analysis,
    texts: &[&str],
    risks_without: &[Vec<f64>],
) -> Vec<f64> {
    let turns = analysis.risk.len();
    match column {
        Column::Cause => analysis.cause.clone(),
        Column::Switch => analysis.switch.clone(),
        Column::PaperRule if analysis.uniform => analysis.switch.clone(),
        Column::Attention | Column::PaperRule => analysis.attention.clone(),
        // The risk with every turn is the same for all, so it does not affect their ranks.
        Column::LeaveOneOut => {
            risks_without.iter().take(turns).map(|risk| -risk[turns - 2]).collect()
        }
        Column::LatestTurn => (0..turns).map(|turn| turn as f64).collect(),
        Column::LongestTurn => {
            texts[..turns].iter().map(|text| text.chars().count() as f64).collect()
        }
    }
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
