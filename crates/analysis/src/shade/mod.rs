//! How numbers become shades.

mod badge;
mod column;
mod text;

use std::fmt;

pub use badge::{Badge, Uniformity};
pub use column::{Column, fired_in_words};
pub use text::{Mark, Span, marks, spans};

/// One of six depths of one blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shade(u8);

impl Shade {
    /// No shade.
    pub const NONE: Self = Self(0);
    /// The faint shade of an even share of attention.
    pub const EVEN: Self = Self(1);
    /// The deepest shade.
    pub const DEEPEST: Self = Self(5);

    /// Every shade, lightest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::DEEPEST.0).map(Self)
    }

    /// From 0 for none to 5 for the deepest.
    pub fn level(self) -> usize {
        self.0.into()
    }

    /// The theme's class that paints it, with a text colour that can be read on it.
    pub fn class(self) -> &'static str {
        ["tl-shade-0", "tl-shade-1", "tl-shade-2", "tl-shade-3", "tl-shade-4", "tl-shade-5"]
            [self.level()]
    }

    /// What it becomes in the column that the badge does not trust.
    pub fn quieter(self) -> Self {
        Self([0, 1, 1, 1, 2, 2][self.level()])
    }

    /// The shade of a switch weight or a probability.
    pub fn of_fraction(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * f64::from(Self::DEEPEST.0)).round() as u8)
    }

    /// The shade of one of `count` attention weights, by how many even shares it holds.
    ///
    /// Near-even weights all get [`Self::EVEN`], however they rank.
    pub fn of_attention(weight: f64, count: usize) -> Self {
        let shares = weight * count as f64;
        if shares.is_nan() || shares < 0.5 {
            return Self::NONE;
        }
        // A short chat has few shares to win, so its scale ends sooner.
        let full = count.clamp(3, 6) as f64;
        let steps = (shares.ln() / full.ln() * 5.0).clamp(0.0, 4.0);
        Self(Self::EVEN.0 + steps as u8)
    }

    /// The shade of one of `count` words. Only words above an even share are marked.
    pub fn of_word(weight: f64, count: usize) -> Self {
        Some(Self::of_attention(weight, count))
            .filter(|&shade| shade > Self::EVEN)
            .unwrap_or_default()
    }
}

/// A weight as it is shown. Changes too small to see leave it equal, which spares a render.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Its number.
    pub value: Hundredths,
    /// The shade behind the number.
    pub shade: Shade,
}

impl Cell {
    /// A number on a shade.
    pub fn new(value: f64, shade: Shade) -> Self {
        Self { value: value.into(), shade }
    }

    /// A probability, on the shade that it earns.
    pub fn of_fraction(fraction: f64) -> Self {
        Self::new(fraction, Shade::of_fraction(fraction))
    }
}

/// Shows a weight to two decimals, without the cost of general float formatting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hundredths(u32);

impl From<f64> for Hundredths {
    fn from(value: f64) -> Self {
        Self((value * 100.0).round() as u32)
    }
}

impl fmt::Display for Hundredths {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}
