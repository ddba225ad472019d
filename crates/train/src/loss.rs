//! What each label asks of the network's outputs. A label that is absent asks nothing.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_sigmoid, log_softmax};
use turnlight_model::{Config, Matrix, Prediction, highest};
use turnlight_transcript::Reason;

use crate::example::Example;

const REASON_WEIGHT: f32 = 0.5;
const CAUSE_WEIGHT: f32 = 2.0;
/// Keeps a document model from growing certain of what it has merely memorised.
const LABEL_SMOOTHING: f32 = 0.1;

/// The summed loss of these examples.
pub fn loss(prediction: Prediction, examples: &[&Example], config: &Config) -> Tensor<1> {
    if config.documents.is_some() {
        let classes = config.outputs();
        let mut targets = Matrix {
            values: vec![LABEL_SMOOTHING / classes as f32; examples.len() * classes],
            columns: classes,
        };
        for (row, example) in examples.iter().enumerate() {
            targets.row_mut(row)[example.class.expect("documents are labelled")] +=
                1.0 - LABEL_SMOOTHING;
        }
        return cross_entropy(prediction.scores, targets);
    }

    let risks = prediction.scores.clone().narrow(1, 0, 1);
    let risk_values = Matrix::from_tensor(risks.clone()).values;
    let (mut risk, mut cause) = (YesOrNo::default(), YesOrNo::default());
    let mut reasons = Matrix::zeros(risk_values.len(), Reason::ALL.len());
    for example in examples {
        let first_row = risk.yes.len();
        let logits = &risk_values[first_row..][..example.prefixes.len()];
        let labelled =
            example.escalate_at.and_then(|turn| example.prefixes.binary_search(&turn).ok());
        risk.ask_about_risk(example.class, labelled, logits);
        cause.ask_about_causes(example, labelled);
        if let Some(reason) = example.reason {
            // A model that fires a turn late should still give this reason.
            let at = labelled.unwrap_or_else(|| highest(logits));
            for (prefix, share) in (at..logits.len()).zip([1.0, 0.3]) {
                reasons.row_mut(first_row + prefix)[reason as usize] = REASON_WEIGHT * share;
            }
        }
    }
    let Some(causes) = prediction.cause else { return risk.loss(risks) };
    risk.loss(risks)
        + cause.loss(causes)
        + cross_entropy(prediction.scores.narrow(1, 1, Reason::ALL.len()), reasons)
}

fn cross_entropy(logits: Tensor<2>, targets: Matrix) -> Tensor<1> {
    let targets = targets.into_tensor(&logits.device());
    -(log_softmax(logits, 1) * targets).sum()
}

/// How hard each logit is pushed up, and how hard down.
#[derive(Default)]
struct YesOrNo {
    yes: Vec<f32>,
    no: Vec<f32>,
}

impl YesOrNo {
    fn push(&mut self, answer: bool, weight: f32) {
        self.yes.push(if answer { weight } else { 0.0 });
        self.no.push(if answer { 0.0 } else { weight });
    }

    /// A chat escalates if any prefix does, so the riskiest prefix that should not weighs most.
    fn ask_about_risk(&mut self, class: Option<usize>, labelled: Option<usize>, logits: &[f32]) {
        let calm = match (class, labelled) {
            (_, Some(prefix)) => prefix,
            (Some(0), None) => logits.len(),
            (escalates, None) => {
                let riskiest = escalates.map(|_| highest(logits));
                return (0..logits.len())
                    .for_each(|prefix| self.push(true, f32::from(Some(prefix) == riskiest)));
            }
        };
        // Firing early is a smaller fault than firing on a calm chat.
        let (riskiest, gravity) =
            (highest(&logits[..calm]), if labelled.is_some() { 0.25 } else { 0.5 });
        (0..calm).for_each(|prefix| {
            self.push(false, gravity * (f32::from(prefix == riskiest) + 1.0 / calm as f32))
        });
        let rest = logits.len() - calm;
        (0..rest)
            .for_each(|after| self.push(true, 0.5 * (f32::from(after == 0) + 1.0 / rest as f32)));
    }

    /// Causes are marked with hindsight, so they count from the escalation on, or else on the whole chat.
    fn ask_about_causes(&mut self, example: &Example, labelled: Option<usize>) {
        let last = example.prefixes.len() - 1;
        let first = if example.class == Some(0) { 0 } else { labelled.unwrap_or(last) };
        for (prefix, &turns) in example.prefixes.iter().enumerate() {
            let share = 0.5
                * (f32::from(prefix == last)
                    + f32::from(prefix >= first) / (last + 1 - first) as f32);
            for turn in 1..=turns {
                match &example.causes {
                    Some(causes) => {
                        self.push(causes.contains(&turn), CAUSE_WEIGHT * share / turns as f32)
                    }
                    None => self.push(false, 0.0),
                }
            }
        }
    }

    fn loss(self, logits: Tensor<2>) -> Tensor<1> {
        let [yes, no] = [self.yes, self.no]
            .map(|values| Matrix { values, columns: 1 }.into_tensor(&logits.device()));
        -(log_sigmoid(logits.clone()) * yes + log_sigmoid(-logits) * no).sum()
    }
}
