//! How much each turn restates the others, by the cosine of their IDF-weighted mean embeddings.

use crate::embeddings::Embeddings;
use crate::ops::{Matrix, View, add_product};

/// The two highest similarities to earlier turns, and how much the turn says.
pub const LOOK_BACK_FEATURES: usize = 3;
/// The two highest similarities to later turns.
pub const LOOK_AHEAD_FEATURES: usize = 2;

/// Spreads a cosine, so that a few features weigh enough beside a whole turn vector.
const GAIN: f32 = 4.0;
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
    /// A unit vector per turn.
    meanings: Matrix,
    closest_later: Vec<[f32; LOOK_AHEAD_FEATURES]>,
}

impl Repetition {
    pub fn push(&mut self, embeddings: &Embeddings, tokens: &[u32]) -> LookBack {
        let mut meaning = vec![0.0; embeddings.width()];
        let mut information = 0.0;
        for &token in tokens {
            let idf = embeddings.idf()[token as usize];
            embeddings.add_to(&mut meaning, token, idf);
            information += idf;
        }
        let length = meaning.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
        meaning.iter_mut().for_each(|value| *value /= length);

        let similarities = self.push_meaning(&meaning);
        let mut closest = [0.0; 2];
        similarities.iter().for_each(|&similarity| keep_highest(&mut closest, similarity));
        let nearest = similarities.iter().rposition(|&similarity| similarity == closest[0]);
        LookBack {
            features: [closest[0] * GAIN, closest[1] * GAIN, information.ln_1p() - 2.0],
            repeats: nearest
                .filter(|_| closest[0] >= RESTATES && information >= SAYS_SOMETHING)
                .map(|index| index + 1),
        }
    }

    /// The features of every turn so far, end to end.
    pub fn look_ahead(&self) -> impl Iterator<Item = f32> {
        self.closest_later.as_flattened().iter().map(|similarity| similarity * GAIN)
    }

    pub fn truncate(&mut self, turns: usize) {
        let all = std::mem::take(self).meanings;
        (0..turns).for_each(|turn| drop(self.push_meaning(all.row(turn))));
    }

    /// Returns the new turn's similarity to each earlier one.
    fn push_meaning(&mut self, meaning: &[f32]) -> Vec<f32> {
        self.meanings.columns = meaning.len();
        let mut similarities = vec![0.0; self.closest_later.len()];
        add_product(&mut similarities, self.meanings.view(), View { values: meaning, columns: 1 });
        self.closest_later
            .iter_mut()
            .zip(&similarities)
            .for_each(|(closest, &similarity)| keep_highest(closest, similarity));
        self.closest_later.push([0.0; 2]);
        self.meanings.values.extend_from_slice(meaning);
        similarities
    }
}

fn keep_highest([first, second]: &mut [f32; 2], similarity: f32) {
    *second = second.max(similarity.min(*first));
    *first = first.max(similarity);
}
