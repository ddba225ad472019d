use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

/// How many times the items are drawn again.
pub(crate) const RESAMPLES: usize = 1_000;

/// A 95% percentile-bootstrap interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
}

impl Interval {
    pub(crate) fn of_resamples(values: &[f64]) -> Option<Self> {
        Some(Self { low: percentile(values, 2.5)?, high: percentile(values, 97.5)? })
    }
}

/// The arithmetic mean, unless there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, n), value| (sum + value, n + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The value that `percent` (0 to 100) of `values` lie below, interpolated linearly.
///
/// The values may be in any order. `None` if there are none.
pub fn percentile(values: &[f64], percent: f64) -> Option<f64> {
    let position = values.len().checked_sub(1)? as f64 * (percent / 100.0).clamp(0.0, 1.0);
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(if below == above { below } else { below + (above - below) * position.fract() })
}

/// The interval of `statistic` over 1,000 resamples of `items`, drawn with replacement.
///
/// Resamples on which it is undefined are left out. `None` for fewer than two items, which say
/// nothing about spread. A seed gives the same interval on every platform.
pub fn bootstrap<T>(
    items: &[T],
    seed: u64,
    mut statistic: impl FnMut(&[&T]) -> Option<f64>,
) -> Option<Interval> {
    let (mut drawn, mut values) = (Vec::new(), Vec::new());
    resample(items.len(), seed, &mut |copies| {
        drawn.clear();
        for (item, &copies) in items.iter().zip(copies) {
            drawn.extend(std::iter::repeat_n(item, copies as usize));
        }
        values.extend(statistic(&drawn));
    });
    Interval::of_resamples(&values)
}

/// The [`bootstrap`] interval of a mean.
pub fn bootstrap_mean(values: &[f64], seed: u64) -> Option<Interval> {
    bootstrap(values, seed, |drawn| mean(drawn.iter().map(|&&value| value)))
}

/// Shows `visit` each resample, as how many times it drew each item.
pub(crate) fn resample(items: usize, seed: u64, visit: &mut dyn FnMut(&[u32])) {
    if items < 2 {
        return;
    }
    let mut random = Pcg32::seed_from_u64(seed);
    let mut copies = vec![0; items];
    for _ in 0..RESAMPLES {
        copies.fill(0);
        for _ in 0..items {
            copies[random.random_range(0..items as u32) as usize] += 1;
        }
        visit(&copies);
    }
}

/// The spread of these values themselves, or `None` for no values.
pub fn standard_deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied())?;
    mean(values.iter().map(|value| (value - centre).powi(2))).map(f64::sqrt)
}
