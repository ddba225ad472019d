//! Training on chats.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_chat::Chat;
use turnlight_metrics::{Confusion, auc};
use turnlight_model::{Model, Parts, Preset, ScoreError};

use crate::calibration::{Moves, risk_threshold};
use crate::example::Example;
use crate::fit::{Lessons, fit};
use crate::holdout::{Member, divide, fingerprint};
use crate::settings::Recipe;
use crate::{HELD_OUT_GROUP, Progress, Settings, Start, TrainError, start, written_chats};

const VALIDATION_SHARE: f64 = 0.15;
/// The paper tests on a fifth of its chats.
const TEST_SHARE: f64 = 0.2;

/// How many chats carry each label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LabelCounts {
    /// Labelled true.
    pub escalated: usize,
    /// Labelled false.
    pub calm: usize,
    /// Not labelled.
    pub unlabelled: usize,
}

impl LabelCounts {
    /// Counts them.
    pub fn of(chats: &[Chat]) -> Self {
        let count = |wanted| chats.iter().filter(|chat| chat.escalate == wanted).count();
        Self { escalated: count(Some(true)), calm: count(Some(false)), unlabelled: count(None) }
    }
}

/// How a model does on some labelled chats, by its own threshold.
#[derive(Clone, Copy, Debug)]
pub struct ChatFigures {
    /// The area under the ROC curve.
    pub auc: f64,
    /// Its hits and misses.
    pub confusion: Confusion,
}

impl ChatFigures {
    fn at(threshold: f64, risks: &[(f64, bool)]) -> Self {
        let confusion = risks.iter().map(|&(risk, label)| (risk >= threshold, label)).collect();
        Self { auc: auc(risks).expect("held-out chats have both classes"), confusion }
    }
}

/// A trained chat model.
pub struct TrainedOnChats {
    /// Its file.
    pub bytes: Vec<u8>,
    /// The model in that file.
    pub model: Model,
    /// How many chats it was trained on.
    pub training: usize,
    /// How many were held out.
    pub validation: usize,
    /// The epoch whose weights were kept; 0 if none beat the model that was fine-tuned.
    pub epoch: usize,
    /// That model on the validation part.
    pub before: Option<ChatFigures>,
    /// The new model on the validation part.
    pub after: ChatFigures,
}

/// Trains a model on `chats`, each cut at its handoff. Without `validation`, a part is held out.
pub fn train_on_chats(
    chats: Vec<Chat>,
    validation: Option<Vec<Chat>>,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<TrainedOnChats, TrainError> {
    let random = &mut Pcg64Mcg::seed_from_u64(settings.seed);
    let (training, validation) =
        divide(learnable(chats)?, validation.map(usable), VALIDATION_SHARE, member, random)?;
    let (mut parts, base) = match &settings.start {
        Start::Model(model) if model.parts().config.documents.is_some() => {
            return Err(ScoreError::DocumentModel.into());
        }
        Start::Model(model) => (model.parts().clone(), Some(model)),
        Start::Preset(preset, vectors) => {
            let texts: Vec<&str> = training.iter().flat_map(Chat::scored_texts).collect();
            (start::untrained(*preset, vectors.as_deref(), None, &texts, random)?, None)
        }
    };
    parts.name.clone_from(&settings.name);

    let live = parts.config.preset != Preset::Paper;
    let rehearsal = match base.is_some() && parts.config.preset.has_additions() {
        true => rehearsal(&validation),
        false => Vec::new(),
    };
    let examples = |chats: &[Chat]| -> Vec<Example> {
        chats.par_iter().map(|chat| Example::from_chat(chat, &parts.tokenizer, live)).collect()
    };
    let lessons = Lessons {
        training: &examples(&training),
        validation: &examples(&validation),
        rehearsal: &examples(&rehearsal),
        fine_tuning: base.is_some(),
    };
    drop(training);
    let recipe = if base.is_some() { Recipe::FINE_TUNING } else { Recipe::CHATS };
    let epoch = fit(&mut parts, &lessons, recipe.with(settings), random, report);

    // A promise about false alarms is about the chats that agents will see, and those are scored live.
    let live = live || settings.false_alarms.is_some();
    let after = calibrate(&mut parts, &validation, live, settings.false_alarms)?;
    let bytes = parts.to_bytes();
    let model = Model::from_bytes(&bytes)?;
    Ok(TrainedOnChats {
        before: base.map(|base| figures(base, &validation, live)).transpose()?,
        after,
        training: lessons.training.len(),
        validation: validation.len(),
        bytes,
        model,
        epoch,
    })
}

/// The paper's evaluation: trains on four fifths and tests at chat level on the rest, for each of `splits` splits.
pub fn cross_validate(
    chats: Vec<Chat>,
    splits: u64,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<Vec<ChatFigures>, TrainError> {
    let chats = learnable(chats)?;
    let test = |split| {
        let settings = Settings { seed: settings.seed.wrapping_add(split), ..settings.clone() };
        let (training, test) = divide(
            chats.clone(),
            None,
            TEST_SHARE,
            member,
            &mut Pcg64Mcg::seed_from_u64(!settings.seed),
        )?;
        figures(&train_on_chats(training, None, &settings, report)?.model, &test, false)
    };
    (1..=splits).map(test).collect()
}

fn usable(chats: Vec<Chat>) -> Vec<Chat> {
    let teaches = |chat: &Chat| {
        chat.scored_texts().next().is_some() && (chat.escalate.is_some() || chat.causes.is_some())
    };
    chats.into_iter().map(Chat::cut_at_handoff).filter(teaches).collect()
}

fn learnable(chats: Vec<Chat>) -> Result<Vec<Chat>, TrainError> {
    let chats = usable(chats);
    match LabelCounts::of(&chats) {
        LabelCounts { escalated: 0, calm: 0, .. } => {
            Err(TrainError::NoLabels("chat with a customer turn"))
        }
        LabelCounts { escalated: 0, .. } => Err(TrainError::OneClass("escalate: false".into())),
        LabelCounts { calm: 0, .. } => Err(TrainError::OneClass("escalate: true".into())),
        _ => Ok(chats),
    }
}

fn member(chat: &Chat) -> Member<'_> {
    Member {
        class: chat.escalate.map(usize::from),
        group: chat.group.as_deref(),
        fingerprint: fingerprint(chat.scored_texts()),
    }
}

/// The written chats, whose causes and reasons the new labels may lack, less any that are being validated on.
fn rehearsal(validation: &[Chat]) -> Vec<Chat> {
    let held: std::collections::HashSet<u64> =
        validation.iter().map(|chat| member(chat).fingerprint).collect();
    written_chats()
        .filter(|chat| {
            chat.group.as_deref() != Some(HELD_OUT_GROUP)
                && !held.contains(&member(chat).fingerprint)
        })
        .collect()
}

/// Sets the thresholds on the weights as the file rounds them, and says how the model then does.
fn calibrate(
    parts: &mut Parts,
    chats: &[Chat],
    live: bool,
    false_alarms: Option<f64>,
) -> Result<ChatFigures, TrainError> {
    let (risks, moves) = score(&Model::from_bytes(&parts.to_bytes())?, chats, live)?;
    parts.thresholds.risk = risk_threshold(risks.clone(), false_alarms);
    parts.thresholds.switches = Moves::thresholds(moves.iter(), parts.thresholds.switches);
    Ok(ChatFigures::at(parts.thresholds.risk, &risks))
}

fn figures(model: &Model, chats: &[Chat], live: bool) -> Result<ChatFigures, TrainError> {
    let (risks, _) = score(model, chats, live)?;
    Ok(ChatFigures::at(model.info().thresholds.risk, &risks))
}

type LabelledRisks = Vec<(f64, bool)>;

fn score(
    model: &Model,
    chats: &[Chat],
    live: bool,
) -> Result<(LabelledRisks, Vec<Moves>), ScoreError> {
    let score = |chat: &Chat| {
        let trace = model.trace(chat.exchanges())?;
        let last = trace.steps().last().map_or(0.0, |step| step.risk.into());
        Ok((
            (if live { trace.peak_risk() } else { last }, chat.escalate == Some(true)),
            Moves::of(&trace),
        ))
    };
    chats.par_iter().map(score).collect()
}
