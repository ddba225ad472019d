//! One batch through the network, to learn from it or to judge it.

use burn::grad_clipping::GradientClippingConfig;
use burn::module::Module;
use burn::optim::{AdamWConfig, GradientsAccumulator, GradientsParams, ModuleOptimizer};
use burn::tensor::Tensor;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_model::{Batch, Han, Matrix, Outputs, Parts, Vectors, Vocabulary, device};

use crate::error::TrainError;
use crate::example::Example;
use crate::loss::{Values, with_gradient};
use crate::settings::Recipe;
use crate::table::Table;
use crate::targets;

/// A batch is learned from in this many parts at once. It is fixed, so that the model does not depend on the core count.
const SHARDS: usize = 2;

/// All that training changes.
#[derive(Clone)]
pub struct Weights {
    pub han: Han,
    pub table: Option<Table>,
}

impl Weights {
    /// The model that `start` has become.
    pub fn into_parts(self, start: &Parts) -> Result<Parts, TrainError> {
        let mut vocabulary = start.vocabulary().clone();
        if let Some(table) = self.table {
            let embeddings = table.into_embeddings(vocabulary.embeddings());
            let (tokenizer, languages) =
                (vocabulary.tokenizer().clone(), vocabulary.languages().cloned());
            vocabulary =
                Vocabulary::new(tokenizer, embeddings, languages).map_err(TrainError::Shape)?;
        }
        let mut learned = Vec::new();
        self.han.map_weights(|_, weights| learned.push(weights.clone()));
        let mut learned = learned.into_iter();
        let fill =
            |_: &str, weights: &mut Matrix| *weights = learned.next().expect("the same network");
        let mut parts = Parts::new(start.config().clone(), vocabulary, &device(), fill)
            .map_err(TrainError::Shape)?;
        parts.set_thresholds(start.thresholds()).map_err(TrainError::Shape)?;
        Ok(parts)
    }
}

pub struct Learner<'a> {
    pub weights: Weights,
    /// Gives the shape and the frozen embeddings.
    start: &'a Parts,
    recipe: Recipe,
    optimiser: ModuleOptimizer,
}

struct Gradients {
    han: GradientsParams,
    table: Option<(Vec<u32>, Matrix)>,
}

impl<'a> Learner<'a> {
    pub fn new(start: &'a Parts, recipe: Recipe) -> Self {
        let clipping = Some(GradientClippingConfig::Norm(1.0));
        let optimiser = AdamWConfig::new()
            .with_epsilon(1e-7)
            .with_weight_decay(recipe.weight_decay)
            .with_grad_clipping(clipping)
            .init();
        let weights = Weights {
            han: start.han().clone(),
            table: recipe.trains_embeddings.then(|| Table::new(start.vocabulary().embeddings())),
        };
        Self { weights, start, recipe, optimiser }
    }

    /// Takes one step, at `pace` times the recipe's learning rates.
    pub fn learn(&mut self, examples: &[&Example], pace: f64, random: &mut Pcg64Mcg) {
        let shards: Vec<_> =
            balance(examples).into_iter().map(|shard| (shard, random.next_u64())).collect();
        let shards: Vec<Gradients> = (shards.into_par_iter())
            .map(|(shard, seed)| self.gradients(&shard, &mut Pcg64Mcg::seed_from_u64(seed)))
            .collect();
        let Weights { han, table } = &mut self.weights;
        let mut sum = GradientsAccumulator::new();
        for gradients in shards {
            sum.accumulate(han, gradients.han);
            if let (Some(table), Some((tokens, rows))) = (&mut *table, gradients.table) {
                table.descend(&tokens, &rows, self.recipe.embedding_rate * pace as f32);
            }
        }
        *han = self
            .optimiser
            .step(self.recipe.learning_rate * pace, han.clone().train(), sum.grads())
            .valid();
    }

    /// The network's scores, a row for each moment of each example.
    pub fn scores(&self, examples: &[&Example]) -> Matrix {
        let batch = batch_of(examples.iter().copied());
        let embedded = self.embed(&batch).into_tensor(&device());
        Matrix::from_tensor(
            self.forward(&self.weights.han, &batch, embedded, &mut |vectors, _| vectors).scores,
        )
    }

    fn gradients(&self, examples: &[&Example], random: &mut Pcg64Mcg) -> Gradients {
        let mut examples: Vec<Example> = examples.iter().map(|&example| example.clone()).collect();
        examples.iter_mut().for_each(|example| example.thin(self.recipe.token_dropout, random));
        let batch = batch_of(examples.iter());
        // Fresh leaves give each thread a graph of its own.
        let han = self.weights.han.clone().train();
        let embedded = self.embed(&batch).into_tensor(&device().autodiff());
        let embedded = embedded.set_require_grad(self.weights.table.is_some());
        let noisy = dropout(embedded.clone(), self.recipe.embedding_dropout, 0.0, random);
        let outputs = self.forward(&han, &batch, noisy, &mut |vectors, kind| {
            let rows = if kind == Vectors::Messages { self.recipe.message_dropout } else { 0.0 };
            dropout(vectors, self.recipe.dropout, rows, random)
        });

        let values = Values::of(&outputs);
        let (_, slopes) = targets::loss(&examples, &values, self.start).evaluate(&values);
        let mut gradients =
            (with_gradient(&outputs, slopes) / self.recipe.batch_size as f32).backward();
        let table = self.weights.table.as_ref().and_then(|_| embedded.grad_remove(&mut gradients));
        let table = table.map(|rows| (batch.distinct_tokens().to_vec(), Matrix::from_tensor(rows)));
        Gradients { han: GradientsParams::from_grads(gradients, &han), table }
    }

    fn forward(
        &self,
        han: &Han,
        batch: &Batch,
        embedded: Tensor<2>,
        dropout: &mut dyn FnMut(Tensor<2>, Vectors) -> Tensor<2>,
    ) -> Outputs {
        batch.forward(han, embedded, self.start.vocabulary().embeddings(), dropout)
    }

    fn embed(&self, batch: &Batch) -> Matrix {
        match &self.weights.table {
            Some(table) => table.vectors(batch.distinct_tokens()),
            None => self.start.vocabulary().embeddings().vectors(batch.distinct_tokens()),
        }
    }
}

fn batch_of<'a>(examples: impl Iterator<Item = &'a Example>) -> Batch<'a> {
    let mut batch = Batch::default();
    examples.for_each(|example| batch.push(&example.messages, &example.moments));
    batch
}

/// Deals the examples into shards of nearly equal cost, none of them empty.
fn balance<'a>(examples: &[&'a Example]) -> Vec<Vec<&'a Example>> {
    let mut by_cost: Vec<_> = examples.iter().map(|&example| (example.rows(), example)).collect();
    by_cost.sort_by_key(|(rows, _)| std::cmp::Reverse(*rows));
    let mut shards = vec![(0, Vec::new()); SHARDS.min(examples.len())];
    for (rows, example) in by_cost {
        let (total, lightest) =
            shards.iter_mut().min_by_key(|(total, _)| *total).expect("there is a shard");
        *total += rows;
        lightest.push(example);
    }
    shards.into_iter().map(|(_, shard)| shard).collect()
}

/// Zeroes a share of the numbers, and a share of whole rows.
///
/// Burn's own dropout draws from a generator that threads share, which no seed could reproduce.
fn dropout(vectors: Tensor<2>, rate: f32, row_rate: f64, random: &mut Pcg64Mcg) -> Tensor<2> {
    let [rows, columns] = vectors.dims();
    let mut draws = vec![0; rows * columns];
    random.fill_bytes(&mut draws);
    for row in draws.chunks_exact_mut(columns) {
        if row_rate > 0.0 && random.random_bool(row_rate) {
            row.fill(0);
        }
    }
    let dropped = (rate * 256.0) as u8;
    let gain = 256.0 / (256.0 - f32::from(dropped));
    let values = draws.into_iter().map(|draw| if draw < dropped { 0.0 } else { gain }).collect();
    let mask = Matrix { values, columns }.into_tensor(&vectors.device());
    vectors * mask
}
