use serde::Serialize;

/// How yes-or-no predictions met their labels. Collect it from `(predicted, actual)` pairs.
///
/// A rate whose denominator is zero is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// Predicted and so labelled.
    pub true_positives: usize,
    /// False alarms.
    pub false_positives: usize,
    /// Misses.
    pub false_negatives: usize,
    /// Neither predicted nor so labelled.
    pub true_negatives: usize,
}

impl Confusion {
    /// Counts `copies` items with this outcome.
    pub fn add(&mut self, predicted: bool, actual: bool, copies: usize) {
        *match (predicted, actual) {
            (true, true) => &mut self.true_positives,
            (true, false) => &mut self.false_positives,
            (false, true) => &mut self.false_negatives,
            (false, false) => &mut self.true_negatives,
        } += copies;
    }

    /// How many items are labelled positive.
    pub fn positives(&self) -> usize {
        self.true_positives + self.false_negatives
    }

    /// How many items are labelled negative.
    pub fn negatives(&self) -> usize {
        self.true_negatives + self.false_positives
    }

    /// The share of alarms that were right.
    pub fn precision(&self) -> Option<f64> {
        share(self.true_positives, self.true_positives + self.false_positives)
    }

    /// The share of positives that were caught.
    pub fn recall(&self) -> Option<f64> {
        share(self.true_positives, self.positives())
    }

    /// The harmonic mean of precision and recall; 0 if there are errors and nothing was caught.
    pub fn f1(&self) -> Option<f64> {
        let caught = 2 * self.true_positives;
        share(caught, caught + self.false_positives + self.false_negatives)
    }

    /// The share of all items that were predicted rightly.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.true_positives + self.true_negatives, self.positives() + self.negatives())
    }

    /// The share of negatives that raised an alarm.
    pub fn false_alarm_rate(&self) -> Option<f64> {
        share(self.false_positives, self.negatives())
    }
}

impl FromIterator<(bool, bool)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(outcomes: I) -> Self {
        let mut confusion = Self::default();
        outcomes.into_iter().for_each(|(predicted, actual)| confusion.add(predicted, actual, 1));
        confusion
    }
}

/// `part / whole`, unless there is no whole.
pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
