/// Turns logits into weights that sum to 1.
pub fn softmax<L: Copy + Into<f64>>(logits: &[L]) -> Vec<f64> {
    let logits = logits.iter().map(|&logit| logit.into());
    let highest = logits.clone().fold(f64::NEG_INFINITY, f64::max);
    let mut weights: Vec<f64> = logits.map(|logit| (logit - highest).exp()).collect();
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// `2^H` of the weights once scaled to sum to 1: how many turns they are spread over.
///
/// Equal weights, all zeros included, give exactly their count.
pub fn perplexity(weights: &[f64]) -> f64 {
    let count = weights.len() as f64;
    if weights.iter().all(|&weight| weight == weights[0]) {
        return count;
    }
    let total: f64 = weights.iter().sum();
    let shares = weights.iter().map(|weight| weight / total).filter(|&share| share > 0.0);
    let entropy: f64 = shares.map(|share| -share * share.ln()).sum();
    entropy.exp().clamp(1.0, count)
}

/// `N - perplexity`: 0 for uniform weights, and `N - 1` when one turn has them all.
pub fn alpha(weights: &[f64]) -> f64 {
    weights.len() as f64 - perplexity(weights)
}
