use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The name of a choice of encoder, reduction and heads. [`Config::new`](crate::Config::new) spells it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// The paper's HAN, reading both sides, with repetition features, signals, causes and reasons.
    Default,
    /// The paper's HAN.
    Paper,
    /// No encoder; the mean.
    Ep,
    /// BiLSTM; its final states.
    Eep,
    /// BiLSTM; attention by `tanh(w.h + b)`.
    Eeap1,
    /// BiLSTM; attention by `u.tanh(Wh + b)`.
    Eeap2,
    /// BiLSTM; attention by `tanh(w.h + v.c + b)`, where `c` is the states' maximum.
    Eeap3,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 7] =
        [Self::Default, Self::Paper, Self::Ep, Self::Eep, Self::Eeap1, Self::Eeap2, Self::Eeap3];

    /// Its name on the command line and in model files.
    pub fn name(self) -> &'static str {
        ["default", "paper", "ep", "eep", "eeap1", "eeap2", "eeap3"][self as usize]
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Preset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|preset| preset.name() == name);
        known.ok_or_else(|| format!("the presets are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
