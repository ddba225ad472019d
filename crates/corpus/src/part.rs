use crate::random::lot;

/// What a chat may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// Learned from.
    Train,
    /// Its errors are read, and it steers the recipe.
    Tune,
    /// Only reported.
    Test,
}

impl Part {
    /// Puts about `train` percent of keys in training and `tune` percent in tuning.
    pub fn of(key: &str, train: u32, tune: u32) -> Self {
        match lot(key) {
            lot if lot < train => Self::Train,
            lot if lot < train + tune => Self::Tune,
            _ => Self::Test,
        }
    }
}
