//! Draws a [`Sheet`] in the terminal or in the report.

pub mod html;
mod privacy;
pub mod terminal;

pub use privacy::Privacy;
use turnlight_analysis::Language;
use turnlight_analysis::shade::{Cell, Column};
use turnlight_analysis::sheet::{Row, Sheet};

const ENGLISH: Language = Language::ENGLISH;

/// What the columns and the badge are called.
#[derive(Clone, Copy)]
pub enum Terms {
    /// As in the page.
    Plain,
    /// As in the paper, for those who bring logits of their own.
    Method,
}

/// A column of numbers. With no chart of risk beside them, these views give it a column.
#[derive(Clone, Copy)]
enum Heading {
    Risk,
    Weights(Column),
}

impl Heading {
    fn key(self) -> &'static str {
        match self {
            Self::Risk => "risk",
            Self::Weights(column) => column.key(),
        }
    }

    fn title(self, terms: Terms) -> &'static str {
        match (self, terms) {
            (Self::Risk, _) => "Risk",
            (Self::Weights(column), Terms::Plain) => ENGLISH.say(column.heading()),
            (Self::Weights(column), Terms::Method) => column.title(),
        }
    }

    /// One for each heading, or none if the row is not scored.
    fn cells(headings: &[Self], row: &Row) -> Vec<Cell> {
        let cell = |heading: &Self| match *heading {
            Self::Risk => row.risk,
            Self::Weights(column) => row.cell(column),
        };
        headings.iter().filter_map(cell).collect()
    }
}

fn headings(sheet: &Sheet) -> Vec<Heading> {
    let weights = sheet.columns.iter().copied().map(Heading::Weights);
    sheet.has_risk().then_some(Heading::Risk).into_iter().chain(weights).collect()
}

fn read_first(sheet: &Sheet) -> Option<String> {
    let turns: Vec<_> = sheet.key_turns.iter().map(usize::to_string).collect();
    Some(match turns.split_last()? {
        (only, []) => format!("Read turn {only} first."),
        (last, others) => format!("Read turns {} and {last} first.", others.join(", ")),
    })
}
