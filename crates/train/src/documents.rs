//! Training on documents.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_chat::Document;
use turnlight_model::{Documents, Message, Model, ScoreError, Sentences, Task};

use crate::error::TrainError;
use crate::example::Example;
use crate::fit::{Lessons, Progress, fit};
use crate::holdout::{Member, divide, fingerprint};
use crate::settings::{Recipe, Settings, Start};
use crate::start;

const VALIDATION_SHARE: f64 = 0.05;
const TOKEN_BUDGET: usize = 800;

/// A trained document model.
pub struct TrainedOnDocuments {
    /// Its file.
    pub bytes: Vec<u8>,
    /// How many documents it was trained on.
    pub training: usize,
    /// How many were held out.
    pub validation: usize,
    /// Its accuracy on the validation part.
    pub accuracy: f64,
}

/// Trains a preset on the labelled ones of `documents`. Without `validation`, a part is held out.
pub fn train_on_documents(
    mut documents: Vec<Document>,
    validation: Option<Vec<Document>>,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<TrainedOnDocuments, TrainError> {
    let Start::Preset(preset, vectors) = &settings.start else {
        return Err(ScoreError::ChatModel.into());
    };
    documents.retain(|document| document.label.is_some());
    let classes = Vec::from_iter(
        documents.iter().filter_map(|document| document.label.clone()).collect::<BTreeSet<_>>(),
    );
    match &classes[..] {
        [] => return Err(TrainError::NoLabels("document")),
        [only] => return Err(TrainError::OneClass(format!("{only:?}"))),
        _ => {}
    }
    let class = |document: &Document| classes.binary_search(document.label.as_ref()?).ok();
    let random = &mut Pcg64Mcg::seed_from_u64(settings.seed);
    let (training, validation) = divide(
        documents,
        validation,
        VALIDATION_SHARE,
        |document| Member {
            class: class(document),
            group: None,
            fingerprint: fingerprint([document.text.as_str()]),
        },
        random,
    )?;

    let texts: Vec<&str> = training.iter().map(|document| document.text.as_str()).collect();
    let task = Task::Documents(Documents { classes: classes.clone(), token_budget: TOKEN_BUDGET });
    let masked = || texts.par_iter().map(|text| turnlight_mask::mask(text)).collect();
    let vocabulary = start::vocabulary(*preset, vectors.as_deref(), &texts, masked)?;
    let start = start::untrained(*preset, task, vocabulary, random)?;
    let example = |document: &Document| {
        let read =
            Sentences::read(&document.text, start.vocabulary().tokenizer(), TOKEN_BUDGET).read;
        let sentences = read.into_iter().map(|(_, tokens)| Message::whole(tokens.ids));
        Example::whole(sentences.collect(), class(document))
    };
    let examples =
        |documents: &[Document]| -> Vec<Example> { documents.par_iter().map(example).collect() };
    let lessons = Lessons {
        training: &examples(&training),
        validation: &examples(&validation),
        rehearsal: &[],
        fine_tuning: false,
    };
    let (mut parts, _) =
        fit(&start, &lessons, Recipe::DOCUMENTS.of(*preset).with(settings), random, report)?;
    parts.name.clone_from(&settings.name);

    let bytes = parts.to_bytes();
    let model = Model::from_bytes(&bytes)?;
    let is_right = |document: &Document| {
        Ok(usize::from(Some(model.classify(&document.text)?.class) == class(document)))
    };
    let right = validation.par_iter().map(is_right).sum::<Result<usize, ScoreError>>()?;
    Ok(TrainedOnDocuments {
        bytes,
        training: training.len(),
        validation: validation.len(),
        accuracy: right as f64 / validation.len() as f64,
    })
}
