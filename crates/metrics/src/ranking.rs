/// The chance that a positive item outscores a negative one; ties count half.
///
/// `None` unless there are both.
pub fn auc(scored: &[(f64, bool)]) -> Option<f64> {
    Ranking::new(scored.iter().copied()).auc(|_| 1)
}

/// Scored items, sorted once so that the AUC of each resample takes one pass.
pub(crate) struct Ranking(Vec<Ranked>);

struct Ranked {
    score: f64,
    item: u32,
    positive: bool,
}

impl Ranking {
    pub fn new(scored: impl Iterator<Item = (f64, bool)>) -> Self {
        let mut ranked: Vec<_> = (0..)
            .zip(scored)
            .map(|(item, (score, positive))| Ranked { score, item, positive })
            .collect();
        ranked.sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
        Self(ranked)
    }

    /// The AUC when each item is counted `copies(item)` times.
    pub fn auc(&self, copies: impl Fn(usize) -> u32) -> Option<f64> {
        let (mut positives, mut negatives, mut half_wins) = (0, 0, 0);
        for tied in self.0.chunk_by(|a, b| a.score == b.score) {
            let (mut tied_positives, mut tied_negatives) = (0, 0);
            for ranked in tied {
                let copies = u64::from(copies(ranked.item as usize));
                tied_positives += copies * u64::from(ranked.positive);
                tied_negatives += copies * u64::from(!ranked.positive);
            }
            half_wins += tied_positives * (2 * negatives + tied_negatives);
            positives += tied_positives;
            negatives += tied_negatives;
        }
        let pairs = positives * negatives;
        (pairs > 0).then(|| half_wins as f64 / (2 * pairs) as f64)
    }
}
