//! The training loop.

use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_metrics::{auc, share};
use turnlight_model::{Parts, highest};

use crate::error::TrainError;
use crate::example::Example;
use crate::settings::Recipe;
use crate::step::Learner;

/// Epochs in a row that may be worse than the best before training stops.
const PATIENCE: usize = 3;
/// A smaller fall on validation is noise, and the later, calmer weights are kept.
const NOISE: f64 = 0.003;
/// Bounds a batch's memory when chats are very long.
const MOST_ROWS: usize = 40_000;
/// Small data sets are passed over several times an epoch, so that each epoch has this many steps.
const FEWEST_STEPS: usize = 16;
const REHEARSED_PER_EXAMPLE: usize = 2;

/// What training is doing.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// It has learned from a batch.
    Step {
        /// The share of all planned steps that is done.
        done: f64,
        /// The batch's tokens.
        tokens: usize,
    },
    /// It has finished an epoch.
    Epoch {
        /// The epoch, from 1.
        epoch: usize,
        /// Accuracy for documents, or AUC for chats, on the validation part if there is one.
        validation: Option<f64>,
    },
}

pub struct Lessons<'a> {
    pub training: &'a [Example],
    /// Chooses the epoch. Without any, the last is kept.
    pub validation: &'a [Example],
    /// Mixed into every batch, so that what the new labels do not cover is not forgotten.
    pub rehearsal: &'a [Example],
    /// Whether the starting weights are trained ones, to be kept unless validation improves.
    pub fine_tuning: bool,
}

/// Trains from `start`, and returns the best epoch's model and that epoch.
pub fn fit(
    start: &Parts,
    lessons: &Lessons,
    recipe: Recipe,
    random: &mut Pcg64Mcg,
    report: &mut dyn FnMut(Progress),
) -> Result<(Parts, usize), TrainError> {
    let documents = start.config().documents().is_some();

    let mut learner = Learner::new(start, recipe);
    let before = lessons.fine_tuning.then(|| judge(&learner, lessons.validation, documents));
    let mut best = before.flatten().unwrap_or(f64::MIN);
    // Validation judges escalation alone, so marked causes are worth keeping as long as that is no worse.
    let teaches_causes = lessons.training.iter().any(|example| example.causes.is_some());
    let to_beat = if teaches_causes { f64::MIN } else { best };
    let mut kept = (0, learner.weights.clone());
    let passes =
        (FEWEST_STEPS * recipe.batch_size).div_ceil(lessons.training.len()).min(FEWEST_STEPS);
    let mut order: Vec<&Example> = (0..passes).flat_map(|_| lessons.training).collect();
    for epoch in 1..=recipe.epochs {
        order.shuffle(random);
        let batches = batches(&order, recipe.batch_size);
        for (index, batch) in batches.iter().enumerate() {
            let done = ((epoch - 1) * batches.len() + index + 1) as f64
                / (recipe.epochs * batches.len()) as f64;
            let rehearsed = lessons.rehearsal.sample(random, REHEARSED_PER_EXAMPLE * batch.len());
            let examples: Vec<&Example> = batch.iter().copied().chain(rehearsed).collect();
            learner.learn(&examples, pace(done), random);
            report(Progress::Step {
                done,
                tokens: batch.iter().map(|example| example.tokens()).sum(),
            });
        }
        let validation = judge(&learner, lessons.validation, documents);
        report(Progress::Epoch { epoch, validation });
        best = best.max(validation.unwrap_or(best));
        if validation.is_none_or(|validation| validation >= best - NOISE && validation > to_beat) {
            kept = (epoch, learner.weights.clone());
        } else if epoch - kept.0 >= PATIENCE && 2 * epoch >= recipe.epochs {
            break;
        }
    }
    let (epoch, weights) = kept;
    Ok((weights.into_parts(start)?, epoch))
}

/// A short warm-up, then a straight fall to nearly nothing.
fn pace(done: f64) -> f64 {
    (done / 0.03).min(1.02 - done)
}

fn batches<'a, 'b>(mut examples: &'a [&'b Example], size: usize) -> Vec<&'a [&'b Example]> {
    let mut batches = Vec::new();
    while !examples.is_empty() {
        let mut rows = 0;
        let fitting = examples.iter().take(size).take_while(|example| {
            rows += example.rows();
            rows <= MOST_ROWS
        });
        let (batch, rest) = examples.split_at(fitting.count().max(1));
        batches.push(batch);
        examples = rest;
    }
    batches
}

fn judge(learner: &Learner, examples: &[Example], documents: bool) -> Option<f64> {
    let examples: Vec<&Example> = examples.iter().collect();
    let outcomes = batches(&examples, 64).into_par_iter().flat_map_iter(|batch| {
        let scores = learner.scores(batch);
        let mut rows = scores.values.chunks_exact(scores.columns);
        let outcome = |example: &&Example| {
            let riskiest =
                rows.by_ref().take(example.moments.len()).max_by(|a, b| a[0].total_cmp(&b[0]));
            let riskiest = riskiest.expect("every example has a moment");
            (
                f64::from(riskiest[0]),
                example.class == Some(if documents { highest(riskiest) } else { 1 }),
            )
        };
        batch.iter().map(outcome).collect::<Vec<_>>()
    });
    let outcomes: Vec<(f64, bool)> = outcomes.collect();
    match documents {
        true => share(outcomes.iter().filter(|(_, right)| *right).count(), outcomes.len()),
        false => auc(&outcomes),
    }
}
