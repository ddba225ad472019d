use std::rc::Rc;

use turnlight_analysis::shade::{self, Column, Shade};
use turnlight_analysis::{Analysis, Trace, Word};
use turnlight_chat::{Chat, Role};
use turnlight_switches::Fired;
use yew::AttrValue;

use crate::Cell;

/// All that one row of a transcript shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Who wrote the message.
    pub role: Role,
    /// The text, exactly as typed.
    pub text: AttrValue,
    /// Its number, from 1, if it is a scored customer turn.
    pub turn: Option<usize>,
    /// The attention of its words.
    pub words: Rc<[Word]>,
    /// Its cells, in the order of [`Column::ALL`].
    pub cells: [Option<Cell>; 3],
    /// The switches that hover or focus explains.
    pub fired: Option<Fired>,
    /// The earlier turn that it restates.
    pub repeats: Option<usize>,
    /// The next turn that restates it.
    pub repeated_by: Option<usize>,
    /// Whether the model cannot read it.
    pub unreadable: bool,
    /// Whether the chat escalates here.
    pub escalates: bool,
    /// Whether it is one of the turns to read first.
    pub top_cause: bool,
}

impl Line {
    /// Whether it is neither a key turn nor above an even share of attention.
    ///
    /// Its words still share out its attention, but that is little to share.
    pub(crate) fn is_minor(&self) -> bool {
        let attention = self.cells[Column::Attention as usize];
        !self.top_cause && attention.is_some_and(|cell| cell.shade <= Shade::EVEN)
    }
}

/// The rows of a transcript.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines(pub Vec<Line>);

impl Lines {
    /// A chat with no scores.
    pub fn plain(chat: &Chat) -> Self {
        Self::new(chat, &Trace::default(), &Analysis::default())
    }

    /// A chat with its scores. Turns that the analysis has not reached get no cells.
    pub fn new(chat: &Chat, trace: &Trace, analysis: &Analysis) -> Self {
        let steps = &trace.steps()[..analysis.risk.len().min(trace.steps().len())];
        let mut repeated_by = vec![None; steps.len() + 1];
        for (index, step) in steps.iter().enumerate().rev() {
            if let Some(slot) = step.reading.repeats.and_then(|turn| repeated_by.get_mut(turn)) {
                *slot = Some(index + 1);
            }
        }
        let top_causes = shade::top_causes(analysis);
        let lines = shade::rows(chat).map(|row| {
            let reading = row.turn.and_then(|turn| steps.get(turn - 1)).map(|step| &step.reading);
            let cell = |column: Column| {
                let (value, shade) = column.cell(analysis, row.turn?)?;
                Some(Cell::new(value, shade))
            };
            Line {
                role: row.role,
                text: AttrValue::Rc(row.text.into()),
                turn: row.turn,
                words: reading.map(|reading| reading.words[..].into()).unwrap_or_default(),
                cells: Column::ALL.map(cell),
                fired: row.turn.and_then(|turn| analysis.fired.get(turn - 1).copied()),
                repeats: reading.and_then(|reading| reading.repeats),
                repeated_by: row.turn.and_then(|turn| *repeated_by.get(turn)?),
                unreadable: reading.is_some_and(|reading| reading.unreadable),
                escalates: row.turn.is_some() && row.turn == analysis.escalate_at,
                top_cause: row.turn.is_some_and(|turn| top_causes.contains(&turn)),
            }
        });
        Self(lines.collect())
    }

    /// Keeps the first `turns` customer turns and the replies to them.
    pub fn through_turn(mut self, turns: usize) -> Self {
        let end = self.0.iter().position(|line| line.turn > Some(turns));
        self.0.truncate(end.unwrap_or(self.0.len()));
        self
    }
}

/// The columns for which an analysis has numbers.
pub fn columns_of(analysis: &Analysis) -> Rc<[Column]> {
    Column::ALL.into_iter().filter(|column| !column.values(analysis).is_empty()).collect()
}
