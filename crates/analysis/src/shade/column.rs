use turnlight_switches::Fired;

use super::{Cell, Shade};
use crate::{Analysis, Phrase};

/// A column of one weight per turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// The HAN's turn attention.
    Attention,
    /// The switch weights.
    Switch,
    /// The cause head's probabilities.
    Cause,
}

impl Column {
    /// Every column, in the order shown.
    pub const ALL: [Self; 3] = [Self::Attention, Self::Switch, Self::Cause];

    /// Its field in an analysis, and its `data-column` in a page.
    pub fn key(self) -> &'static str {
        match self {
            Self::Attention => "attention",
            Self::Switch => "switch",
            Self::Cause => "cause",
        }
    }

    /// Its name in the method.
    pub fn title(self) -> &'static str {
        match self {
            Self::Attention => "Attention",
            Self::Switch => "Switch",
            Self::Cause => "Cause",
        }
    }

    /// Its heading in everyday words.
    pub fn heading(self) -> Phrase {
        match self {
            Self::Attention => Phrase::Focus,
            Self::Switch => Phrase::Shift,
            Self::Cause => Phrase::Cause,
        }
    }

    /// Whether a model with these outputs gives it.
    pub fn is_given(self, has_attention: bool, has_cause: bool) -> bool {
        match self {
            Self::Attention | Self::Switch => has_attention,
            Self::Cause => has_cause,
        }
    }

    /// What it shows, in one sentence.
    pub fn meaning(self) -> Phrase {
        match self {
            Self::Attention => Phrase::FocusMeans,
            Self::Switch => Phrase::ShiftMeans,
            Self::Cause => Phrase::CauseMeans,
        }
    }

    /// Its numbers. Empty if the model has no such output.
    pub fn values(self, analysis: &Analysis) -> &[f64] {
        match self {
            Self::Attention => &analysis.attention,
            Self::Switch => &analysis.switch,
            Self::Cause => &analysis.cause,
        }
    }

    /// The shade of one of its values in a chat of `turns` scored turns.
    pub fn shade(self, value: f64, turns: usize) -> Shade {
        match self {
            Self::Attention => Shade::of_attention(value, turns),
            Self::Switch | Self::Cause => Shade::of_fraction(value),
        }
    }

    /// The cell of a turn, from 1, if it has one.
    pub fn cell(self, analysis: &Analysis, turn: usize) -> Option<Cell> {
        let values = self.values(analysis);
        let value = *values.get(turn.checked_sub(1)?)?;
        Some(Cell::new(value, self.shade(value, values.len())))
    }
}

/// One sentence for each switch that fired, or one to say that none did.
pub fn fired_in_words(fired: Fired) -> Vec<Phrase> {
    let sentences = [
        (fired.attention, Phrase::AttentionSwitch),
        (fired.context, Phrase::ContextSwitch),
        (fired.variation, Phrase::VariationSwitch),
        (fired == Fired::default(), Phrase::NoSwitch),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}
