use serde::Serialize;

use crate::ranking::Ranking;
use crate::{Confusion, Estimate, Headline, Intervals, mean, share};

/// What evaluation needs of one classified document. Classes are indices into the model's.
#[derive(Clone, Debug, PartialEq)]
pub struct Classified {
    /// Its labelled class, if it has one.
    pub label: Option<usize>,
    /// The predicted class.
    pub class: usize,
    /// The probability of each class.
    pub probabilities: Vec<f64>,
}

/// Everything that is reported about a model on a set of documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DocumentEvaluation {
    /// The values of `overall`.
    #[serde(flatten)]
    pub headline: Headline,
    /// How many documents were classified.
    pub documents: usize,
    /// Those without a label, which are in no figure.
    pub unlabelled: usize,
    /// The model.
    pub overall: DocumentFigures,
    /// A baseline: always answering `majority_class`.
    pub majority: DocumentFigures,
    /// The commonest label among these documents.
    pub majority_class: Option<String>,
    /// Each class against the rest.
    pub classes: Vec<ClassFigures>,
}

/// A classifier's figures over all classes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DocumentFigures {
    /// The share of documents that got their label.
    pub accuracy: Estimate,
    /// The mean F1 of the classes that were labelled or predicted.
    pub f1: Estimate,
    /// The mean AUC of the classes that were labelled, each against the rest.
    pub auc: Estimate,
}

/// One class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassFigures {
    /// Its name.
    pub class: String,
    /// How many documents have this label.
    pub documents: usize,
    /// The share of its predictions that were right.
    pub precision: Estimate,
    /// The share of its documents that were found.
    pub recall: Estimate,
    /// Their harmonic mean.
    pub f1: Estimate,
    /// How well its probability ranks its documents above the rest.
    pub auc: Estimate,
}

impl DocumentEvaluation {
    /// Evaluates the output of a model that has these classes.
    pub fn new(documents: &[Classified], classes: &[String], intervals: Intervals) -> Self {
        let labelled: Vec<_> = documents.iter().filter_map(|doc| Some((doc, doc.label?))).collect();
        let sizes: Vec<usize> = (0..classes.len())
            .map(|class| labelled.iter().filter(|(_, label)| *label == class).count())
            .collect();
        let majority = (0..classes.len()).rev().max_by_key(|&class| sizes[class]).unwrap_or(0);
        let rankings: Vec<_> = (0..classes.len())
            .map(|class| {
                Ranking::new(
                    labelled.iter().map(|(doc, label)| (doc.probabilities[class], *label == class)),
                )
            })
            .collect();
        let predicted: Vec<_> = labelled.iter().map(|(doc, label)| (doc.class, *label)).collect();
        let guessed: Vec<_> = labelled.iter().map(|(_, label)| (majority, *label)).collect();

        let estimates = intervals.estimate(labelled.len(), &|copies| {
            let aucs: Vec<_> =
                rankings.iter().map(|ranking| ranking.auc(|doc| copies[doc])).collect();
            let macro_auc = mean(aucs.iter().flatten().copied());
            let model = confusions(&predicted, copies, classes.len());
            let baseline = confusions(&guessed, copies, classes.len());
            let mut figures = Vec::new();
            for (confusions, auc) in [(&model, macro_auc), (&baseline, macro_auc.map(|_| 0.5))] {
                let right = confusions.iter().map(|class| class.true_positives).sum();
                let macro_f1 = mean(confusions.iter().filter_map(Confusion::f1));
                figures.extend([share(right, labelled.len()), macro_f1, auc]);
            }
            for (class, auc) in model.iter().zip(aucs) {
                figures.extend([class.precision(), class.recall(), class.f1(), auc]);
            }
            figures
        });
        let (totals, per_class) = estimates.split_at(6);
        let [overall, baseline] = [0, 3].map(|first| DocumentFigures {
            accuracy: totals[first],
            f1: totals[first + 1],
            auc: totals[first + 2],
        });
        Self {
            headline: Headline {
                accuracy: overall.accuracy.value,
                f1: overall.f1.value,
                auc: overall.auc.value,
            },
            documents: documents.len(),
            unlabelled: documents.len() - labelled.len(),
            overall,
            majority: baseline,
            majority_class: classes.get(majority).filter(|_| !labelled.is_empty()).cloned(),
            classes: (classes.iter().zip(sizes).zip(per_class.as_chunks().0))
                .map(|((class, documents), &[precision, recall, f1, auc])| ClassFigures {
                    class: class.clone(),
                    documents,
                    precision,
                    recall,
                    f1,
                    auc,
                })
                .collect(),
        }
    }
}

/// Each class against the rest, from `(predicted, label)` pairs. True negatives, which no figure
/// here needs, are not counted.
fn confusions(outcomes: &[(usize, usize)], copies: &[u32], classes: usize) -> Vec<Confusion> {
    let mut confusions = vec![Confusion::default(); classes];
    for (&(predicted, label), &copies) in outcomes.iter().zip(copies) {
        confusions[label].add(predicted == label, true, copies as usize);
        if predicted != label {
            confusions[predicted].add(true, false, copies as usize);
        }
    }
    confusions
}
