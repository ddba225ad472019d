//! Each token's contribution to the word LSTM's gates, which is most of the cost of reading it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use burn::tensor::Device;

use crate::level::Rows;
use crate::ops::Matrix;
use crate::parts::Parts;

/// 16 MB at the bundled model's sizes. Common words come first, so what comes too late is rare.
const CAPACITY: usize = 8192;

/// Shared by every Scorer of a model, and read without a lock.
pub struct Projections {
    slots: Vec<OnceLock<Box<Rows<Matrix>>>>,
    filled: AtomicUsize,
}

impl Projections {
    pub fn new(vocabulary: usize) -> Self {
        Self {
            slots: (0..vocabulary).map(|_| OnceLock::new()).collect(),
            filled: AtomicUsize::new(0),
        }
    }

    /// A row for each of `tokens`, which must not be empty.
    pub fn of(&self, tokens: &[u32], parts: &Parts, device: &Device) -> Rows {
        let mut all: Option<Rows<Matrix>> = None;
        let mut append = |row: &Rows<Matrix>| {
            all.get_or_insert_with(|| row.empty_like(tokens.len())).append(row);
        };
        for &token in tokens {
            let project = || {
                parts
                    .han()
                    .words
                    .project(parts.vocabulary().embeddings().vectors(&[token]).into_tensor(device))
                    .map(Matrix::from_tensor)
            };
            let slot = &self.slots[token as usize];
            match slot.get() {
                Some(row) => append(row),
                None if self.filled.load(Ordering::Relaxed) >= CAPACITY => append(&project()),
                None => append(slot.get_or_init(|| {
                    self.filled.fetch_add(1, Ordering::Relaxed);
                    Box::new(project())
                })),
            }
        }
        all.expect("every text has a token").map(|rows| rows.into_tensor(device))
    }
}
