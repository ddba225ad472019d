//! One batch through the network, to learn from it or to judge it.

use burn::grad_clipping::GradientClippingConfig;
use burn::module::Module;
use burn::optim::{AdamWConfig, GradientsAccumulator, GradientsParams, ModuleOptimizer};
use burn::tensor::Tensor;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_model::{Batch, Han, Matrix, Parts, device};

use crate::example::Example;
use crate::loss::{loss, word_attention_loss};
use crate::settings::Recipe;
use crate::table::Table;

/// A batch is learned from in this many parts at once. It is fixed, so that the model does not depend on the core count.
const SHARDS: usize = 2;

/// All that training changes.
#[derive(Clone)]
pub struct Weights {
    pub han: Han,
    pub table: Option<Table>,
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
    pub fn new(start: &'a Parts, recipe: Recipe, train_embeddings: bool) -> Self {
        let clipping = Some(GradientClippingConfig::Norm(1.0));
        let optimiser = AdamWConfig::new()
            .with_epsilon(1e-7)
            .with_weight_decay(recipe.weight_decay)
            .with_grad_clipping(clipping)
            .init();
        let weights = Weights {
            han: start.han.clone(),
            table: train_embeddings.then(|| Table::new(&start.embeddings)),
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

    /// The network's scores, a row for each prefix of each example.
    pub fn scores(&self, examples: &[&Example]) -> Matrix {
        let mut batch = self.empty_batch();
        examples.iter().for_each(|example| batch.push(&example.turns, &example.prefixes));
        let embedded = self.embed(&batch).into_tensor(&device());
        Matrix::from_tensor(
            self.weights.han.forward(&batch, embedded, &mut |vectors| vectors).scores,
        )
    }

    fn gradients(&self, examples: &[&Example], random: &mut Pcg64Mcg) -> Gradients {
        let mut batch = self.empty_batch();
        let thinned = |example: &&Example| {
            Vec::from_iter(
                example.turns.iter().map(|tokens| thin(tokens, self.recipe.token_dropout, random)),
            )
        };
        let chats: Vec<_> = examples.iter().map(thinned).collect();
        chats
            .iter()
            .zip(examples)
            .for_each(|(turns, example)| batch.push(turns, &example.prefixes));
        // Fresh leaves give each thread a graph of its own.
        let han = self.weights.han.clone().train();
        let embedded = self
            .embed(&batch)
            .into_tensor(&device().autodiff())
            .set_require_grad(self.weights.table.is_some());
        let noisy = dropout(embedded.clone(), self.recipe.embedding_dropout, random);
        let prediction = han
            .forward(&batch, noisy, &mut |vectors| dropout(vectors, self.recipe.dropout, random));
        let guided =
            prediction.word_attention.clone().filter(|_| self.start.config.preset.has_additions());
        let mut total = loss(prediction, examples, &self.start.config);
        if let Some(logits) = guided {
            total = total + word_attention_loss(logits, &chats, self.start.embeddings.idf());
        }
        let mut gradients = (total / self.recipe.batch_size as f32).backward();
        let table = self.weights.table.as_ref().and_then(|_| embedded.grad_remove(&mut gradients));
        let table = table.map(|rows| (batch.distinct_tokens().to_vec(), Matrix::from_tensor(rows)));
        Gradients { han: GradientsParams::from_grads(gradients, &han), table }
    }

    fn empty_batch(&self) -> Batch<'a> {
        Batch::new(self.start.config.preset.has_additions().then_some(&self.start.embeddings))
    }

    fn embed(&self, batch: &Batch) -> Matrix {
        match &self.weights.table {
            Some(table) => table.vectors(batch.distinct_tokens()),
            None => self.start.embeddings.vectors(batch.distinct_tokens()),
        }
    }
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

/// Leaves out some tokens, but never all.
fn thin(tokens: &[u32], rate: f64, random: &mut Pcg64Mcg) -> Vec<u32> {
    let kept: Vec<u32> = tokens.iter().copied().filter(|_| !random.random_bool(rate)).collect();
    if kept.is_empty() { tokens.to_vec() } else { kept }
}

/// Burn's own dropout draws from a generator that threads share, which no seed could reproduce.
fn dropout(vectors: Tensor<2>, rate: f32, random: &mut Pcg64Mcg) -> Tensor<2> {
    let [rows, columns] = vectors.dims();
    let mut draws = vec![0; rows * columns];
    random.fill_bytes(&mut draws);
    let dropped = (rate * 256.0) as u8;
    let gain = 256.0 / (256.0 - f32::from(dropped));
    let values = draws.into_iter().map(|draw| if draw < dropped { 0.0 } else { gain }).collect();
    let mask = Matrix { values, columns }.into_tensor(&vectors.device());
    vectors * mask
}
