//! Makes the lessons that the bundled model learns from.
//!
//! Messages are spliced into calm chats of both classes, so that a message's source, length or place
//! says nothing about the label.

mod details;
mod failures;
mod heat;
mod kits;
mod maker;
mod noise;
mod padding;
mod plain;
mod pools;
mod presumption;
mod refusals;
mod splices;

use rand::SeedableRng;
use rayon::prelude::*;
use turnlight_train::Lesson;

use self::maker::Maker;
pub use self::pools::Pools;
use crate::random::{Random, pick_weighted};
use crate::script::Script;

type Kind = fn(&mut Maker) -> Script;

/// The kinds of lesson, each with its weight.
const MIX: [(u32, Kind); 23] = [
    (380, splices::written),
    (50, splices::real_chat),
    (750, splices::calm_message),
    (300, splices::alarm),
    (30, splices::only_its_meaning),
    (55, splices::calm_messages_in_a_chat),
    (45, splices::alarm_in_a_chat),
    (20, splices::written_after_calm_turns),
    (9, splices::long),
    (12, refusals::asks_or_declines),
    (15, splices::repeated_answers),
    (32, splices::temper),
    (6, plain::outright),
    (8, plain::one_product),
    (16, splices::queue),
    (8, splices::foreign),
    (75, failures::restated),
    (15, failures::corrected),
    (20, failures::misanswered),
    (20, failures::looping),
    (250, kits::played),
    (25, details::given),
    (35, splices::lengthy),
];

/// The same pools and seed give the same lessons.
pub fn lessons(pools: &Pools, count: usize, seed: u64) -> Vec<Lesson> {
    let real = maker::Real::sort(pools);
    let lesson = |number: usize| {
        let mut random = Random::seed_from_u64(seed << 32 | number as u64);
        let make = pick_weighted(&MIX, &mut random);
        let mut maker = Maker::new(pools, &real, random);
        let mut script = make(&mut maker);
        noise::roughen(&mut script, pools, &mut maker.random);
        script.into_lesson()
    };
    (0..count).into_par_iter().map(lesson).collect()
}
