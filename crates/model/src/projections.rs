//! Each token's contribution to the word LSTM's gates, which is most of the cost of reading it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use burn::tensor::Device;

use crate::level::Rows;
use crate::ops::Matrix;
use crate::parts::Parts;

/// 13 MB at the bundled model's sizes. Common words come first, so what comes too late is rare.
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
        let cached = |token: u32| self.slots[token as usize].get();
        // New tokens are projected together, so that they share each pass over the weights.
        let mut new: Vec<u32> =
            tokens.iter().copied().filter(|&token| cached(token).is_none()).collect();
        new.sort_unstable();
        new.dedup();
        let projected = (!new.is_empty()).then(|| self.project(&new, parts, device));

        let mut all: Option<Rows<Matrix>> = None;
        for &token in tokens {
            let (rows, row) = match (&projected, new.binary_search(&token)) {
                (Some(projected), Ok(row)) => (projected, row),
                _ => (&**cached(token).expect("a token that is not new is cached"), 0),
            };
            all.get_or_insert_with(|| rows.empty_like(tokens.len())).append_row(rows, row);
        }
        all.expect("every text has a token").map(|rows| rows.into_tensor(device))
    }

    /// Projects tokens, and caches as many as there is room for.
    fn project(&self, tokens: &[u32], parts: &Parts, device: &Device) -> Rows<Matrix> {
        let vectors = parts.vocabulary().embeddings().vectors(tokens).into_tensor(device);
        let projected = parts.han().words.project(vectors).map(Matrix::from_tensor);
        let room = CAPACITY.saturating_sub(self.filled.load(Ordering::Relaxed));
        for (row, &token) in tokens.iter().enumerate().take(room) {
            self.slots[token as usize].get_or_init(|| {
                self.filled.fetch_add(1, Ordering::Relaxed);
                let mut own = projected.empty_like(1);
                own.append_row(&projected, row);
                Box::new(own)
            });
        }
        projected
    }
}
