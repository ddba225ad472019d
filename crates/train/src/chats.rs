//! Training on chats.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_chat::Chat;
use turnlight_model::{Model, Parts, ScoreError, Task};

use crate::calibration::{ChatFigures, Scored, risk_threshold};
use crate::error::TrainError;
use crate::example::Example;
use crate::fit::{Lessons, Progress, fit};
use crate::holdout::{Member, divide, fingerprint};
use crate::lesson::Lesson;
use crate::queue::cut_waits;
use crate::rehearsal::Rehearsal;
use crate::settings::{Recipe, Settings, Start};
use crate::start;

const VALIDATION_SHARE: f64 = 0.15;
/// The paper tests on a fifth of its chats.
const TEST_SHARE: f64 = 0.2;
/// With fewer chats of a class than this, a held-out part could judge nothing.
const FEWEST_TO_VALIDATE: usize = 60;
/// More chats than this, without causes, are a log and not somebody's corrections.
const MOST_BARE_CORRECTIONS: usize = 200;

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

/// A trained chat model.
pub struct TrainedOnChats {
    /// Its file.
    pub bytes: Vec<u8>,
    /// The model in that file.
    pub model: Model,
    /// How many chats it was trained on.
    pub training: usize,
    /// The epoch whose weights were kept; 0 if none beat the model that was fine-tuned.
    pub epoch: usize,
    /// `None` if the chats were too few to hold any out. The thresholds are then unchanged.
    pub validated: Option<Validated>,
}

/// How training did on the chats that were held out.
pub struct Validated {
    /// How many there were.
    pub chats: usize,
    /// The model that was fine-tuned.
    pub before: Option<ChatFigures>,
    /// The new model.
    pub after: ChatFigures,
    /// Whether the threshold is higher than these chats called for, to keep ordinary requests calm.
    pub threshold_was_raised: bool,
}

/// Trains a model on `chats`, each cut where its wait for a person began.
///
/// Without `validation`, a part is held out, unless the chats are a few corrections to a trained model.
pub fn train_on_chats(
    chats: Vec<Chat>,
    validation: Option<Vec<Chat>>,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<TrainedOnChats, TrainError> {
    let random = &mut Pcg64Mcg::seed_from_u64(settings.seed);
    let (chats, validation) = (usable(chats), validation.map(usable));
    let base = match &settings.start {
        Start::Model(model) if !model.info().reads_chats => {
            return Err(ScoreError::DocumentModel.into());
        }
        Start::Model(model) => Some(&**model),
        Start::Preset(..) => None,
    };
    let are_corrections = base.is_some()
        && validation.is_none()
        && settings.false_alarms.is_none()
        && look_like_corrections(&chats);
    let (mut training, mut validation) = match are_corrections {
        true => (chats, Vec::new()),
        false => divide(with_two_classes(chats)?, validation, VALIDATION_SHARE, member, random)?,
    };

    // A promise about false alarms is about calm chats as agents see them, last replies and all.
    let mut judged: Vec<Chat> =
        validation.iter().filter(|chat| chat.escalate == Some(false)).cloned().collect();
    cut_waits(training.iter_mut().chain(&mut validation))?;
    judged.extend(validation.iter().filter(|chat| chat.escalate == Some(true)).cloned());

    let start = starting_parts(&training, settings, random)?;
    let recipe = match (&settings.start, are_corrections) {
        (Start::Model(_), true) => Recipe::CORRECTIONS,
        (Start::Model(_), false) => Recipe::FINE_TUNING,
        (Start::Preset(preset, _), _) => Recipe::CHATS.of(*preset),
    };
    let live = recipe.learns_each_moment;
    let rehearsal = base.map_or_else(Rehearsal::default, |base| {
        Rehearsal::new(&settings.rehearsal, training.iter().chain(&validation), base)
    });
    let example = |lesson: &Lesson| Example::from_lesson(lesson, &start, live);
    let examples = |chats: Vec<Chat>| -> Vec<Example> {
        chats.into_par_iter().map(|chat| example(&chat.into())).collect()
    };
    let lessons = Lessons {
        training: &examples(training),
        validation: &examples(validation),
        rehearsal: &rehearsal.lessons.par_iter().map(example).collect::<Vec<_>>(),
        fine_tuning: base.is_some(),
    };

    let (mut parts, epoch) = fit(&start, &lessons, recipe.with(settings), random, report)?;
    parts.name.clone_from(&settings.name);

    let mut validated = None;
    if !are_corrections {
        // A promise about false alarms is about the chats that agents will see, and those are scored live.
        let live = live || settings.false_alarms.is_some();
        let judge = Judge { chats: &judged, live, rehearsal: &rehearsal, base };
        validated = Some(judge.calibrate(&mut parts, settings.false_alarms, epoch > 0)?);
    }
    let bytes = parts.to_bytes();
    let model = Model::from_bytes(&bytes)?;
    if let (Some(base), true) = (base, are_corrections) {
        rehearsal.check(base, &model)?;
    }
    Ok(TrainedOnChats { bytes, model, training: lessons.training.len(), epoch, validated })
}

/// The paper's evaluation: trains on four fifths and tests at chat level on the rest, for each of `splits` splits.
pub fn cross_validate(
    chats: Vec<Chat>,
    splits: u64,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<Vec<ChatFigures>, TrainError> {
    let chats = with_two_classes(usable(chats))?;
    let test = |split| {
        let settings = Settings { seed: settings.seed.wrapping_add(split), ..settings.clone() };
        let random = &mut Pcg64Mcg::seed_from_u64(!settings.seed);
        let (training, mut test) = divide(chats.clone(), None, TEST_SHARE, member, random)?;
        cut_waits(&mut test)?;
        let model = train_on_chats(training, None, &settings, report)?.model;
        Ok(Scored::new(&model, &test, false)?.figures(model.info().thresholds.risk))
    };
    (1..=splits).map(test).collect()
}

fn usable(chats: Vec<Chat>) -> Vec<Chat> {
    let teaches = |chat: &Chat| {
        chat.scored_texts().next().is_some() && (chat.escalate.is_some() || chat.causes.is_some())
    };
    chats.into_iter().map(Chat::cut_at_handoff).filter(teaches).collect()
}

fn look_like_corrections(chats: &[Chat]) -> bool {
    let LabelCounts { escalated, calm, .. } = LabelCounts::of(chats);
    let are_reviewed =
        chats.len() <= MOST_BARE_CORRECTIONS || chats.iter().all(|chat| chat.causes.is_some());
    !chats.is_empty() && escalated.min(calm) < FEWEST_TO_VALIDATE && are_reviewed
}

fn with_two_classes(chats: Vec<Chat>) -> Result<Vec<Chat>, TrainError> {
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

fn starting_parts(
    training: &[Chat],
    settings: &Settings,
    random: &mut Pcg64Mcg,
) -> Result<Parts, TrainError> {
    let (preset, vectors) = match &settings.start {
        Start::Model(model) => return Ok(model.parts().clone()),
        Start::Preset(preset, vectors) => (*preset, vectors.as_deref()),
    };
    let texts: Vec<&str> = training.iter().flat_map(Chat::scored_texts).collect();
    let masked =
        |chat: &Chat| Vec::from_iter(turnlight_mask::mask_chat(chat).scored_texts()).join("\n");
    let vocabulary =
        start::vocabulary(preset, vectors, &texts, || training.par_iter().map(masked).collect())?;
    start::untrained(preset, Task::Chats, vocabulary, random)
}

/// The chats that were held out, and what else bears on the thresholds.
struct Judge<'a> {
    chats: &'a [Chat],
    live: bool,
    rehearsal: &'a Rehearsal,
    base: Option<&'a Model>,
}

impl Judge<'_> {
    /// Sets the thresholds on the weights as the file rounds them.
    fn calibrate(
        &self,
        parts: &mut Parts,
        false_alarms: Option<f64>,
        has_learned: bool,
    ) -> Result<Validated, TrainError> {
        let model = Model::from_bytes(&parts.to_bytes())?;
        let scored = Scored::new(&model, self.chats, self.live)?;
        let before = self.base.map(|base| {
            Scored::new(base, self.chats, self.live)
                .map(|scored| scored.figures(base.info().thresholds.risk))
        });
        let before = before.transpose()?;
        let mut risk = parts.thresholds().risk;
        let is_better =
            has_learned && before.is_none_or(|before| scored.figures(risk).auc > before.auc);
        let mut threshold_was_raised = false;
        // Labels that taught nothing say nothing about where the threshold belongs.
        if is_better || false_alarms.is_some() {
            let wanted = risk_threshold(&scored.risks, false_alarms);
            risk = wanted.max(self.rehearsal.lowest_threshold(&model)?);
            threshold_was_raised = risk > wanted;
        }
        scored.calibrate(parts, risk)?;
        Ok(Validated {
            chats: self.chats.len(),
            before,
            after: scored.figures(risk),
            threshold_was_raised,
        })
    }
}
