use turnlight_model::{Embeddings, Matrix};

/// Embeddings in training. A batch touches few rows, so each row keeps its own Adagrad state.
#[derive(Clone)]
pub struct Table {
    vectors: Matrix,
    squared_gradients: Vec<f32>,
}

impl Table {
    pub fn new(embeddings: &Embeddings) -> Self {
        Self { vectors: embeddings.table(), squared_gradients: vec![1e-10; embeddings.idf().len()] }
    }

    pub fn vectors(&self, tokens: &[u32]) -> Matrix {
        let mut values = Vec::with_capacity(tokens.len() * self.vectors.columns);
        tokens.iter().for_each(|&token| values.extend_from_slice(self.vectors.row(token as usize)));
        Matrix { values, columns: self.vectors.columns }
    }

    pub fn descend(&mut self, tokens: &[u32], gradients: &Matrix, rate: f32) {
        for (row, &token) in tokens.iter().enumerate() {
            let (gradient, squares) =
                (gradients.row(row), &mut self.squared_gradients[token as usize]);
            *squares +=
                gradient.iter().map(|slope| slope * slope).sum::<f32>() / gradient.len() as f32;
            let step = rate / squares.sqrt();
            self.vectors
                .row_mut(token as usize)
                .iter_mut()
                .zip(gradient)
                .for_each(|(value, slope)| *value -= step * slope);
        }
    }

    pub fn into_embeddings(self, start: &Embeddings) -> Embeddings {
        Embeddings::quantise(&self.vectors, start.idf().to_vec(), start.precision())
    }
}
