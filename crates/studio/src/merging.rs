//! Merges ratings into results without freezing the page.

use std::rc::Rc;

use turnlight_ratings::{MergeError, Ratings, Results, Row, Study};
use turnlight_ui::Pacer;

/// Ratings, and what they add up to.
pub struct Merged {
    pub ratings: Ratings,
    pub results: Results,
}

/// Merges rows in short tasks. Between them `carry_on` may say stop, which gives `None`.
pub async fn merge(
    sources: &[Rc<Vec<Row>>],
    study: Option<&Study>,
    carry_on: &dyn Fn() -> bool,
) -> Option<Result<Merged, MergeError>> {
    let mut pacer = Pacer::start();
    pacer.pause().await;
    carry_on().then_some(())?;
    let rows = sources.iter().flat_map(|rows| rows.iter().cloned()).collect();
    pacer.breathe().await;
    let ratings = match Ratings::merge(rows, study) {
        Ok(ratings) => ratings,
        Err(error) => return carry_on().then_some(Err(error)),
    };
    pacer.breathe().await;
    let (mut results, parts) = Results::begin(&ratings);
    for part in parts {
        pacer.breathe().await;
        carry_on().then_some(())?;
        results.add(&ratings, part);
    }
    pacer.breathe().await;
    carry_on().then_some(Ok(Merged { ratings, results }))
}
