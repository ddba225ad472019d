//! What each label asks of the network's outputs. A label that is absent asks nothing.

mod messages;
mod moments;

use turnlight_model::Parts;

use crate::example::Example;
use crate::loss::{Ask, Head, Loss, Values};

/// Keeps a document model from growing certain of what it has merely memorised.
const LABEL_SMOOTHING: f32 = 0.1;

/// The loss for a batch of these examples.
///
/// Some terms go by what the network now gives, such as which moment is riskiest. They hold that choice fixed.
pub fn loss(examples: &[Example], values: &Values, parts: &Parts) -> Loss {
    let mut loss = Loss::default();
    match parts.config().documents() {
        Some(documents) => ask_about_classes(examples, documents.classes.len(), &mut loss),
        None => {
            moments::ask(examples, values, parts.config(), &mut loss);
            messages::ask(examples, values, parts, &mut loss);
        }
    }
    loss
}

fn ask_about_classes(examples: &[Example], classes: usize, loss: &mut Loss) {
    for (row, example) in examples.iter().enumerate() {
        let mut shares = vec![LABEL_SMOOTHING / classes as f32; classes];
        shares[example.class.expect("documents are labelled")] += 1.0 - LABEL_SMOOTHING;
        loss.add(Head::Scores, row * classes, 1.0, Ask::Shares(shares));
    }
}
