use std::str::FromStr;

use serde::{Deserialize, Serialize};
use turnlight_analysis::shade::{Column, Shade};

/// A way to weigh a chat's turns, which raters judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The paper's switch weights.
    Switch,
    /// The HAN's turn attention.
    Attention,
    /// The cause head.
    Cause,
    /// A control that shades the escalation turn alone.
    Latest,
    /// A control that shades at random.
    Random,
}

impl Method {
    /// Every method, in the order of results.
    pub const ALL: [Self; 5] =
        [Self::Switch, Self::Attention, Self::Cause, Self::Latest, Self::Random];

    /// Its name in files and on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Switch => "switch",
            Self::Attention => "attention",
            Self::Cause => "cause",
            Self::Latest => "latest",
            Self::Random => "random",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Switch => "Switch weights",
            Self::Attention => "Attention",
            Self::Cause => "Cause",
            Self::Latest => "Latest turn (control)",
            Self::Random => "Random (control)",
        }
    }

    /// The column of an analysis that it shows. Controls have none.
    pub fn column(self) -> Option<Column> {
        Column::ALL.into_iter().find(|column| column.key() == self.key())
    }

    /// The shade of one of its weights, by the same rule as in the live view.
    pub fn shade(self, weight: f64, turns: usize) -> Shade {
        self.column().map_or(Shade::of_fraction(weight), |column| column.shade(weight, turns))
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(key: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|method| method.key() == key);
        known.ok_or_else(|| format!("the methods are {}", Self::ALL.map(Self::key).join(", ")))
    }
}
