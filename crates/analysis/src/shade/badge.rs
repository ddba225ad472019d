use super::{Column, Hundredths};
use crate::{Analysis, Phrase};

/// Whether attention tells the turns apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    /// Alpha is at most `tau_a`.
    Uniform,
    /// Alpha is above `tau_a`.
    Distinct,
    /// There are fewer than two turns to compare.
    TooShort,
}

impl Badge {
    /// The badge of an analysis.
    pub fn of(analysis: &Analysis) -> Self {
        match (analysis.attention.len(), analysis.uniform) {
            (0 | 1, _) => Self::TooShort,
            (_, true) => Self::Uniform,
            (_, false) => Self::Distinct,
        }
    }

    /// Its `data-uniformity` in a page.
    pub fn key(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Distinct => "distinct",
            Self::TooShort => "too-short",
        }
    }

    /// Its name in the method.
    pub fn label(self) -> &'static str {
        match self {
            Self::Uniform => "Uniform",
            Self::Distinct => "Distinct",
            Self::TooShort => "Too short",
        }
    }

    /// Which of its two columns the paper would trust.
    pub fn trusted(self) -> Option<Column> {
        match self {
            Self::Uniform => Some(Column::Switch),
            Self::Distinct => Some(Column::Attention),
            Self::TooShort => None,
        }
    }

    /// The other of the two, which is drawn quieter.
    pub fn untrusted(self) -> Option<Column> {
        let is_attention = self.trusted()? == Column::Attention;
        Some(if is_attention { Column::Switch } else { Column::Attention })
    }

    /// Its text and what that means, in everyday words.
    pub fn in_plain_words(self) -> (Phrase, Phrase) {
        match self {
            Self::Uniform => (Phrase::Uniform, Phrase::UniformMeans),
            Self::Distinct => (Phrase::Distinct, Phrase::DistinctMeans),
            Self::TooShort => (Phrase::TooShort, Phrase::TooShortMeans),
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Uniform => "Attention is spread evenly, so the switch weights say more.",
            Self::Distinct => "Attention is uneven, so it says more than the switch weights.",
            Self::TooShort => "It takes two customer turns to compare attention.",
        }
    }
}

/// The badge, with the numbers behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uniformity {
    /// The badge.
    pub badge: Badge,
    alpha: f64,
    tau_a: f64,
}

impl Uniformity {
    /// That of an analysis made with this `tau_a`.
    pub fn of(analysis: &Analysis, tau_a: f64) -> Self {
        Self { badge: Badge::of(analysis), alpha: analysis.alpha, tau_a }
    }

    /// "Distinct: α 0.71 > 0.18", unless there is nothing to compare.
    pub fn comparison(self) -> Option<String> {
        let Self { badge, alpha, tau_a } = self;
        let sign = match badge {
            Badge::Uniform => '≤',
            Badge::Distinct => '>',
            Badge::TooShort => return None,
        };
        // Two decimals must not show "0.18 > 0.18".
        let digits = if sign == '>' && Hundredths::from(alpha) == tau_a.into() { 4 } else { 2 };
        Some(format!("{}: α {alpha:.digits$} {sign} {tau_a:.digits$}", badge.label()))
    }

    /// The numbers and the advice, in the method's terms.
    pub fn in_words(self) -> String {
        let Self { badge, alpha, tau_a } = self;
        match badge {
            Badge::TooShort => badge.advice().into(),
            _ => format!("Alpha {alpha:.3}, threshold {tau_a}. {}", badge.advice()),
        }
    }
}
