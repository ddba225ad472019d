use serde::{Deserialize, Serialize};

use crate::ops::Matrix;

/// How finely each component of a word vector is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Four bits, for models that every visitor downloads.
    Int4,
    /// Eight bits.
    Int8,
}

/// A quantised vector and an inverse document frequency for each token.
#[derive(Clone, Debug, PartialEq)]
pub struct Embeddings {
    pub(crate) precision: Precision,
    pub(crate) width: usize,
    pub(crate) codes: Vec<i8>,
    pub(crate) scales: Vec<f32>,
    pub(crate) idf: Vec<f32>,
}

impl Embeddings {
    /// Quantises a table, with a scale for each row.
    pub fn quantise(table: &Matrix, idf: Vec<f32>, precision: Precision) -> Self {
        // With so few levels, clipping the rare extremes loses less than spreading the levels over them.
        let (levels, most_deviations) = match precision {
            Precision::Int4 => (7.0, 2.5),
            Precision::Int8 => (127.0, f32::MAX),
        };
        let mut codes = Vec::with_capacity(table.values.len());
        let mut scales = Vec::new();
        for row in table.view().iter() {
            let deviation =
                (row.iter().map(|value| value * value).sum::<f32>() / row.len() as f32).sqrt();
            let extreme = row.iter().fold(0.0, |extreme, value| value.abs().max(extreme));
            let scale = extreme.min(most_deviations * deviation) / levels;
            codes.extend(
                row.iter().map(|value| (value / scale).round().clamp(-levels, levels) as i8),
            );
            scales.push(scale);
        }
        Self { precision, width: table.columns, codes, scales, idf }
    }

    /// How finely it is stored.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The width of a vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The vectors of these tokens.
    pub fn vectors(&self, tokens: &[u32]) -> Matrix {
        let mut vectors = Matrix::zeros(tokens.len(), self.width);
        for (row, &token) in tokens.iter().enumerate() {
            self.add_to(vectors.row_mut(row), token, 1.0);
        }
        vectors
    }

    /// The vectors of all tokens.
    pub fn table(&self) -> Matrix {
        self.vectors(&(0..).take(self.scales.len()).collect::<Vec<_>>())
    }

    /// The inverse document frequency of each token.
    pub fn idf(&self) -> &[f32] {
        &self.idf
    }

    pub(crate) fn add_to(&self, sum: &mut [f32], token: u32, weight: f32) {
        let scale = weight * self.scales[token as usize];
        let codes = &self.codes[token as usize * self.width..][..self.width];
        sum.iter_mut().zip(codes).for_each(|(sum, &code)| *sum += scale * f32::from(code));
    }
}
