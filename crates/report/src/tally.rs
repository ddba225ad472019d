use std::iter::Sum;

/// How many of some chats were flagged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub flagged: usize,
    pub chats: usize,
}

impl Tally {
    /// 0 if there are no chats.
    pub fn rate(self) -> f64 {
        self.flagged as f64 / self.chats.max(1) as f64
    }

    /// How far apart two rates are, in standard errors. Neither may be of no chats.
    pub fn standard_errors_from(self, other: Self) -> f64 {
        let pooled = [self, other].into_iter().sum::<Self>().rate();
        let scarcity = 1.0 / self.chats as f64 + 1.0 / other.chats as f64;
        let error = (pooled * (1.0 - pooled) * scarcity).sqrt();
        (self.rate() - other.rate()).abs() / error.max(f64::MIN_POSITIVE)
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, next| Self {
            flagged: sum.flagged + next.flagged,
            chats: sum.chats + next.chats,
        })
    }
}
