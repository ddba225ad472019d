use std::ops::Range;
use std::slice::ChunksExact;

/// A row-major matrix outside Burn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    /// The rows, end to end.
    pub values: Vec<f32>,
    /// The length of a row.
    pub columns: usize,
}

/// A borrowed row-major matrix.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub columns: usize,
}

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], columns }
    }

    /// These values, as that many rows.
    pub fn with_rows(rows: usize, values: Vec<f32>) -> Self {
        Self { columns: values.len() / rows, values }
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { values: &self.values, columns: self.columns }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.view().rows()
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        self.view().row(row)
    }

    /// One row, to change.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }
}

impl<'a> View<'a> {
    pub fn rows(self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn iter(self) -> ChunksExact<'a, f32> {
        self.values.chunks_exact(self.columns)
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.columns..rows.end * self.columns], ..self }
    }

    #[cfg(feature = "autodiff")]
    pub fn transposed(self) -> Matrix {
        let mut values = Vec::with_capacity(self.values.len());
        for column in 0..self.columns {
            values.extend(self.iter().map(|row| row[column]));
        }
        Matrix { values, columns: self.rows() }
    }
}
