use nalgebra::DMatrix;

/// Each column, as its coordinates on the `width` directions in which the columns vary most.
pub fn principal_components(mut vectors: DMatrix<f32>, width: usize) -> DMatrix<f32> {
    let mean = vectors.column_mean();
    vectors.column_iter_mut().for_each(|mut column| column -= &mean);
    let eigen = (&vectors * vectors.transpose()).symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    eigen.eigenvectors.select_columns(&order[..width]).transpose() * vectors
}
