use serde::Serialize;

use crate::bootstrap::resample;
use crate::{Interval, share};

/// Whether figures come with intervals, which take a thousand times as long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intervals {
    /// Values only.
    Skip,
    /// Bootstrap them.
    Bootstrap {
        /// Fixes the resamples.
        seed: u64,
    },
}

/// A figure and its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// `None` where the data cannot define it.
    pub value: Option<f64>,
    /// `None` also for a single item, or under [`Intervals::Skip`].
    pub interval: Option<Interval>,
}

/// The three figures that lead every evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headline {
    /// The share of labelled items that were predicted rightly.
    pub accuracy: Option<f64>,
    /// F1; for documents, its mean over classes.
    pub f1: Option<f64>,
    /// AUC; for documents, its mean over classes.
    pub auc: Option<f64>,
}

/// Computes some figures, given how many times to count each item.
type Figures<'a> = &'a dyn Fn(&[u32]) -> Vec<Option<f64>>;

impl Intervals {
    /// Estimates several figures of the same items from one set of resamples.
    pub(crate) fn estimate(self, items: usize, figures: Figures) -> Vec<Estimate> {
        let values = figures(&vec![1; items]);
        let mut resampled = vec![Vec::new(); values.len()];
        if let Self::Bootstrap { seed } = self {
            resample(items, seed, &mut |copies| {
                resampled
                    .iter_mut()
                    .zip(figures(copies))
                    .for_each(|(all, value)| all.extend(value));
            });
        }
        (values.into_iter().zip(resampled))
            .map(|(value, all)| Estimate { value, interval: Interval::of_resamples(&all) })
            .collect()
    }

    pub(crate) fn mean(self, values: impl IntoIterator<Item = f64>) -> Estimate {
        let values: Vec<f64> = values.into_iter().collect();
        self.estimate(values.len(), &|copies| {
            let sum: f64 = values.iter().zip(copies).map(|(value, &n)| value * f64::from(n)).sum();
            vec![(!values.is_empty()).then(|| sum / values.len() as f64)]
        })[0]
    }

    pub(crate) fn share(self, part: usize, whole: usize) -> Estimate {
        self.estimate(whole, &|copies| {
            vec![share(copies[..part].iter().sum::<u32>() as usize, whole)]
        })[0]
    }
}
