//! What each label asks of the network's outputs. A label that is absent asks nothing.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_sigmoid, log_softmax};
use turnlight_model::{Config, Matrix, Prediction, REASON_OUTPUTS, highest};
use turnlight_switches::softmax;

use crate::example::Example;

const REASON_WEIGHT: f32 = 0.5;
const CAUSE_WEIGHT: f32 = 2.0;
const ATTENTION_WEIGHT: f32 = 0.2;
const WORD_ATTENTION_WEIGHT: f32 = 0.05;
/// The attention that a turn should get, for each share that a cause gets.
const BYSTANDER_SHARE: f64 = 0.05;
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
    let additions = prediction.attention.zip(prediction.cause);
    let attention_values =
        additions.as_ref().map(|(logits, _)| Matrix::from_tensor(logits.clone()).values);
    let mut attention_slopes = Vec::new();
    let (mut risk, mut cause) = (YesOrNo::default(), YesOrNo::default());
    let mut reasons = Matrix::zeros(risk_values.len(), REASON_OUTPUTS.len());
    for example in examples {
        let first_row = risk.yes.len();
        let logits = &risk_values[first_row..][..example.prefixes.len()];
        let labelled =
            example.escalate_at.and_then(|turn| example.prefixes.binary_search(&turn).ok());
        risk.ask_about_risk(example.class, labelled, logits);
        let Some(attention_values) = &attention_values else { continue };
        for (&turns, share) in example.prefixes.iter().zip(cause_shares(example, labelled)) {
            let causes = example.causes.as_deref().unwrap_or_default();
            let logits = &attention_values[cause.yes.len()..][..turns];
            attention_slopes.extend(
                attention_slope(logits, causes).map(|slope| ATTENTION_WEIGHT * share * slope),
            );
            cause.ask_about_causes(causes, turns, CAUSE_WEIGHT * share);
        }
        if let Some(reason) =
            REASON_OUTPUTS.iter().position(|&reason| Some(reason) == example.reason)
        {
            // A model that fires early or late should still give this reason.
            let at = labelled.unwrap_or_else(|| highest(logits));
            for prefix in 0..logits.len().min(at + 2) {
                let nearness = 0.3_f32.powi(prefix.abs_diff(at) as i32);
                reasons.row_mut(first_row + prefix)[reason] = REASON_WEIGHT * nearness;
            }
        }
    }
    let Some((attention, causes)) = additions else { return risk.loss(risks) };
    risk.loss(risks)
        + cause.loss(causes)
        + with_gradient(attention, attention_slopes)
        + cross_entropy(prediction.scores.narrow(1, 1, REASON_OUTPUTS.len()), reasons)
}

/// How much the causes count at each prefix. They are marked with hindsight, so in a chat that
/// escalates they count from then on, or on the whole chat if that turn is unknown.
fn cause_shares(example: &Example, labelled: Option<usize>) -> impl Iterator<Item = f32> {
    let last = example.prefixes.len() - 1;
    let first = if example.class == Some(0) { 0 } else { labelled.unwrap_or(last) };
    let half = if example.causes.is_some() { 0.5 } else { 0.0 };
    (0..=last).map(move |prefix| {
        half * (f32::from(prefix == last) + f32::from(prefix >= first) / (last + 1 - first) as f32)
    })
}

/// Left alone, attention settles on whichever state sums the chat up. This draws it toward an even
/// share for each cause, or for each turn if there is none.
fn attention_slope(logits: &[f32], causes: &[usize]) -> impl Iterator<Item = f32> {
    slope_toward(
        logits,
        (1..=logits.len())
            .map(|turn| if causes.contains(&turn) { 1.0 } else { BYSTANDER_SHARE })
            .collect(),
    )
}

/// Where no word decides anything, attention settles on the first. This draws it, weakly, toward the rarer ones.
pub fn word_attention_loss(logits: Tensor<2>, chats: &[Vec<Vec<u32>>], idf: &[f32]) -> Tensor<1> {
    let values = Matrix::from_tensor(logits.clone()).values;
    let mut slopes = Vec::with_capacity(values.len());
    for turns in chats {
        for tokens in turns {
            let rarities =
                tokens.iter().map(|&token| f64::from(idf[token as usize]).powi(2) + 0.1).collect();
            let slope = slope_toward(&values[slopes.len()..][..tokens.len()], rarities);
            slopes.extend(slope.map(|slope| WORD_ATTENTION_WEIGHT / turns.len() as f32 * slope));
        }
    }
    with_gradient(logits, slopes)
}

/// The gradient of the cross-entropy between the logits' softmax and `targets`, scaled to sum to 1.
fn slope_toward(logits: &[f32], targets: Vec<f64>) -> impl Iterator<Item = f32> + use<> {
    let total: f64 = targets.iter().sum();
    softmax(logits)
        .into_iter()
        .zip(targets)
        .map(move |(weight, target)| (weight - target / total) as f32)
}

/// A loss whose gradient for a column of logits is `slopes`.
fn with_gradient(logits: Tensor<2>, slopes: Vec<f32>) -> Tensor<1> {
    let slopes = Matrix { values: slopes, columns: 1 }.into_tensor(&logits.device());
    (logits * slopes).sum()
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
            // A smooth maximum, since a hard one can settle on a prefix that holds no evidence. Half
            // goes to the whole chat, which ends where it was handed over.
            (Some(_), None) => {
                for (turn, share) in (1..).zip(softmax(logits)) {
                    self.push(true, 0.5 * (share as f32 + f32::from(turn == logits.len())));
                }
                return;
            }
            (None, None) => return logits.iter().for_each(|_| self.push(true, 0.0)),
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

    fn ask_about_causes(&mut self, causes: &[usize], turns: usize, weight: f32) {
        (1..=turns).for_each(|turn| self.push(causes.contains(&turn), weight / turns as f32));
    }

    fn loss(self, logits: Tensor<2>) -> Tensor<1> {
        let [yes, no] = [self.yes, self.no]
            .map(|values| Matrix { values, columns: 1 }.into_tensor(&logits.device()));
        -(log_sigmoid(logits.clone()) * yes + log_sigmoid(-logits) * no).sum()
    }
}
