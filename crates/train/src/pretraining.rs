//! Trains the default network from the start, on lessons that say more than a log can.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_chat::Chat;
use turnlight_model::{Model, Parts, Preset, Task, Vocabulary};

use crate::calibration::{Scored, risk_threshold};
use crate::error::TrainError;
use crate::example::Example;
use crate::fit::{Lessons, Progress, fit};
use crate::lesson::Lesson;
use crate::settings::Recipe;
use crate::start::untrained;
use crate::step::Weights;

/// What a model is built from.
pub struct Pretraining<'a> {
    /// Its tokens and their vectors.
    pub vocabulary: Vocabulary,
    /// Each is seen once.
    pub lessons: Vec<Lesson>,
    /// The labelled chats that the thresholds are set on.
    pub validation: &'a [Chat],
    /// The share of their calm ones that may escalate.
    pub false_alarms: f64,
    /// Decides the order, the first weights and the noise.
    pub seed: u64,
}

/// Trains and calibrates a model.
pub fn pretrain(plan: Pretraining, report: &mut dyn FnMut(Progress)) -> Result<Parts, TrainError> {
    if plan.validation.is_empty() {
        return Err(TrainError::UnusableValidation);
    }
    if plan.lessons.is_empty()
        || plan.lessons.iter().any(|lesson| lesson.chat.customer_turns() == 0)
    {
        return Err(TrainError::NoLabels("chat with a customer turn"));
    }
    let random = &mut Pcg64Mcg::seed_from_u64(plan.seed);
    let start = untrained(Preset::Default, Task::Chats, plan.vocabulary, random)?;
    let example = |lesson: Lesson| Example::from_lesson(&lesson, &start, true);
    let training: Vec<Example> = plan.lessons.into_par_iter().map(example).collect();
    let lessons =
        Lessons { training: &training, validation: &[], rehearsal: &[], fine_tuning: false };
    let (parts, _) = fit(&start, &lessons, Recipe::PRETRAINING, random, report)?;

    let mut parts = coarsened(&parts)?;
    let scored = Scored::new(&Model::from_bytes(&parts.to_bytes())?, plan.validation, true)?;
    let risk = risk_threshold(&scored.risks, Some(plan.false_alarms));
    scored.calibrate(&mut parts, risk)?;
    Ok(parts)
}

/// Rounds each weight to six significant bits. The lower ones change next to no verdict, and gzip
/// cannot pack them, so they would add 200 kB to every visitor's download.
fn coarsened(parts: &Parts) -> Result<Parts, TrainError> {
    const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 6;
    let round = |weight: &mut f32| {
        let half_up = weight.to_bits() + (1 << (DROPPED_BITS - 1));
        *weight = f32::from_bits(half_up >> DROPPED_BITS << DROPPED_BITS);
    };
    let han =
        parts.han().clone().map_weights(|_, weights| weights.values.iter_mut().for_each(round));
    Weights { han, table: None }.into_parts(parts)
}
