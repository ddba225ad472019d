//! How much each turn restates the others: in meaning, by the cosine of their IDF-weighted mean
//! embeddings, and in wording, by the cosine of their IDF-weighted tokens.
//!
//! Meaning finds paraphrases, but takes "Thai food" for "Greek food". Wording tells them apart.

use crate::embeddings::Embeddings;
use crate::ops::{Matrix, View, add_product};

/// The two highest similarities to earlier turns, of each kind, and how much the turn says.
pub const LOOK_BACK_FEATURES: usize = 5;
/// The two highest similarities to later turns, of each kind.
pub const LOOK_AHEAD_FEATURES: usize = 4;

/// Spreads a cosine, so that a few features weigh enough beside a whole turn vector.
const GAIN: f32 = 4.0;
/// Tokens share this many slots by their ids, which keeps a turn's wording a small dense vector.
const SLOTS: usize = 251;
/// A turn is shown as restating another from this cosine up.
const RESTATES: f32 = 0.6;
/// Below this total IDF a turn is an answer such as "yes", not a request.
const SAYS_SOMETHING: f32 = 5.0;

pub struct LookBack {
    pub features: [f32; LOOK_BACK_FEATURES],
    /// The earlier turn, from 1, that this one restates.
    pub repeats: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Repetition {
    meanings: Directions,
    wordings: Directions,
}

impl Repetition {
    pub fn push(&mut self, embeddings: &Embeddings, tokens: &[u32]) -> LookBack {
        let (mut meaning, mut wording) = (vec![0.0; embeddings.width()], [0.0; SLOTS]);
        let mut information = 0.0;
        for &token in tokens {
            let (id, idf) = (token as usize, embeddings.idf()[token as usize]);
            embeddings.add_to(&mut meaning, token, idf);
            // Mixed signs make chance collisions cancel, rather than make long turns alike.
            wording[id % SLOTS] += if (id / SLOTS).is_multiple_of(2) { idf } else { -idf };
            information += idf;
        }
        let (meant, worded) =
            (self.meanings.push(unit(&mut meaning)), self.wordings.push(unit(&mut wording)));
        let [a, b, c, d] = features(&meant.cosines, &worded.cosines);
        let restates = meant.cosines[0] >= RESTATES && information >= SAYS_SOMETHING;
        LookBack {
            features: [a, b, c, d, information.ln_1p() - 2.0],
            repeats: restates.then_some(meant.turn),
        }
    }

    /// Appends the features of every turn so far.
    pub fn look_ahead(&self, values: &mut Vec<f32>) {
        let turns = self.meanings.closest_later.iter().zip(&self.wordings.closest_later);
        values.extend(turns.flat_map(|(meant, worded)| features(meant, worded)));
    }

    pub fn truncate(&mut self, turns: usize) {
        for directions in [&mut self.meanings, &mut self.wordings] {
            let all = std::mem::take(directions).vectors;
            (0..turns).for_each(|turn| _ = directions.push(all.row(turn)));
        }
    }
}

fn features([a, b]: &[f32; 2], [c, d]: &[f32; 2]) -> [f32; 4] {
    [a, b, c, d].map(|cosine| cosine * GAIN)
}

fn unit(vector: &mut [f32]) -> &[f32] {
    let mut square = [0.0];
    add_product(
        &mut square,
        View { values: vector, columns: vector.len() },
        View { values: vector, columns: 1 },
    );
    let scale = 1.0 / square[0].sqrt().max(1e-6);
    vector.iter_mut().for_each(|value| *value *= scale);
    vector
}

/// A unit vector for each turn.
#[derive(Clone, Debug, Default)]
struct Directions {
    vectors: Matrix,
    closest_later: Vec<[f32; 2]>,
}

#[derive(Default)]
struct ClosestEarlier {
    cosines: [f32; 2],
    /// The closest turn, from 1; of equals, the latest.
    turn: usize,
}

impl Directions {
    fn push(&mut self, vector: &[f32]) -> ClosestEarlier {
        self.vectors.columns = vector.len();
        let mut cosines = vec![0.0; self.closest_later.len()];
        add_product(&mut cosines, self.vectors.view(), View { values: vector, columns: 1 });
        let mut closest = ClosestEarlier::default();
        for ((turn, later), cosine) in (1..).zip(&mut self.closest_later).zip(cosines) {
            if cosine >= closest.cosines[0] {
                closest.turn = turn;
            }
            keep_highest(&mut closest.cosines, cosine);
            keep_highest(later, cosine);
        }
        self.closest_later.push([0.0; 2]);
        self.vectors.values.extend_from_slice(vector);
        closest
    }
}

fn keep_highest([first, second]: &mut [f32; 2], cosine: f32) {
    if cosine > *first {
        (*first, *second) = (cosine, *first);
    } else if cosine > *second {
        *second = cosine;
    }
}
