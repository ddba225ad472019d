use turnlight_metrics::mean;

/// Krippendorff's alpha for interval data, given the values that each unit received.
///
/// Missing values are simply left out, and a unit with fewer than two counts for nothing.
/// `None` if no unit has two values, or if they are all the same: alpha is then 0 over 0.
pub fn interval_alpha(units: &[Vec<f64>]) -> Option<f64> {
    let pairable = units.iter().filter(|unit| unit.len() > 1);
    let values: Vec<f64> = pairable.clone().flatten().copied().collect();
    if values.iter().all(|&value| value == values[0]) {
        return None;
    }
    // The mean squared difference between two of some values is twice their sample variance.
    let within = pairable.filter_map(|unit| Some(unit.len() as f64 * variance(unit)?)).sum::<f64>();
    Some(1.0 - within / values.len() as f64 / variance(&values)?).filter(|alpha| alpha.is_finite())
}

/// The sample variance of two or more values.
pub(crate) fn variance(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied()).filter(|_| values.len() > 1)?;
    let squares = values.iter().map(|value| (value - centre).powi(2));
    Some(squares.sum::<f64>() / (values.len() - 1) as f64)
}
