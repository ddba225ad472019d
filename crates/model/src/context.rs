//! The features that place a turn in its chat: above all, how much it restates the other turns.

use turnlight_chat::Signal;

use crate::config::Config;
use crate::sketch::{COMPARISONS, Sketch};

/// Spreads a cosine or a probability, so that a few features weigh enough beside a whole turn vector.
const GAIN: f32 = 4.0;
/// What a two-sided network is told of each message: its two highest cosines with earlier messages
/// of its side, how much it says, its cosines with the message before, its signals, and one number more.
const MESSAGE_FEATURES: usize = 2 * COMPARISONS + 1 + COMPARISONS + Signal::ALL.len() + 1;

/// The number of features that no later turn changes.
pub fn look_back_features(config: &Config) -> usize {
    match (config.two_sided, config.repetition_features) {
        (true, _) => 2 * MESSAGE_FEATURES,
        (false, true) => look_ahead_features(config) + 1,
        (false, false) => 0,
    }
}

/// The number of features that later turns change: the two highest cosines with them, by each comparison.
pub fn look_ahead_features(config: &Config) -> usize {
    2 * if config.two_sided { COMPARISONS } else { COMPARISONS - 1 }
}

/// The features of some moments that go straight to the turn level's later stages.
#[derive(Default)]
pub struct MomentFeatures {
    /// For each turn of each moment.
    pub look_ahead: Vec<f32>,
    /// The look-back features of each moment's last turn.
    pub latest: Vec<f32>,
}

/// The two highest cosines by each comparison.
#[derive(Clone, Copy, Debug, Default)]
struct Closest([[f32; 2]; COMPARISONS]);

impl Closest {
    fn consider(&mut self, cosines: [f32; COMPARISONS]) {
        for ([first, second], cosine) in self.0.iter_mut().zip(cosines) {
            if cosine > *first {
                (*first, *second) = (cosine, *first);
            } else if cosine > *second {
                *second = cosine;
            }
        }
    }

    fn write(&self, comparisons: usize, features: &mut Vec<f32>) {
        features.extend(self.0[..comparisons].as_flattened().iter().map(|cosine| cosine * GAIN));
    }
}

#[derive(Clone, Debug)]
struct Turn {
    customer: Sketch,
    reply: Option<Sketch>,
    closest_earlier: Closest,
    closest_later: Closest,
    /// The earlier turn, from 1, that is most like it, and their cosine. Of equals, the latest.
    likest: Option<(usize, f32)>,
}

/// The messages of a chat so far.
#[derive(Clone, Debug, Default)]
pub struct Context {
    turns: Vec<Turn>,
}

impl Context {
    /// Adds a customer's turn, or sets the reply to the last one.
    pub fn push(&mut self, sketch: Sketch, is_reply: bool) {
        match self.turns.last_mut() {
            Some(last) if is_reply => last.reply = Some(sketch),
            _ => self.push_turn(sketch, None),
        }
    }

    fn push_turn(&mut self, customer: Sketch, reply: Option<Sketch>) {
        let mut closest_earlier = Closest::default();
        let mut likest = None;
        for (number, earlier) in (1..).zip(&mut self.turns) {
            let cosines = customer.cosines(&earlier.customer);
            closest_earlier.consider(cosines);
            earlier.closest_later.consider(cosines);
            let cosine = cosines[customer.best_comparison()];
            if likest.is_none_or(|(_, highest)| cosine >= highest) {
                likest = Some((number, cosine));
            }
        }
        let closest_later = Closest::default();
        self.turns.push(Turn { customer, reply, closest_earlier, closest_later, likest });
    }

    pub fn truncate(&mut self, turns: usize) {
        for turn in std::mem::take(&mut self.turns).into_iter().take(turns) {
            self.push_turn(turn.customer, turn.reply);
        }
    }

    /// What is kept of the customer's message at `index`.
    pub fn customer(&self, index: usize) -> &Sketch {
        &self.turns[index].customer
    }

    /// The earlier turn, from 1, that is most like the one at `index`, if that could restate it.
    pub fn restated_by(&self, index: usize) -> Option<usize> {
        /// Below this cosine two turns are about different things.
        const ALIKE: f32 = 0.6;
        /// Below this total IDF a turn is an answer such as "yes", not a request.
        const SAYS_SOMETHING: f32 = 5.0;
        let turn = self.turns.get(index)?;
        let (earlier, cosine) = turn.likest?;
        (cosine >= ALIKE && turn.customer.information >= SAYS_SOMETHING).then_some(earlier)
    }

    /// Appends the look-back features of the last turn, as it stands.
    pub fn write_look_back(&self, features: &mut Vec<f32>) {
        let Some((last, earlier)) = self.turns.split_last() else { return };
        let before = earlier.last().map(|turn| turn.reply.as_ref().unwrap_or(&turn.customer));
        write_message(&last.customer, &last.closest_earlier, before, features);
        if last.customer.signals.is_none() {
            return;
        }
        features.push((self.turns.len() as f32).ln());
        let Some(reply) = &last.reply else {
            return features.resize(features.len() + MESSAGE_FEATURES, 0.0);
        };
        let mut closest = Closest::default();
        for earlier_reply in earlier.iter().filter_map(|turn| turn.reply.as_ref()) {
            closest.consider(reply.cosines(earlier_reply));
        }
        write_message(reply, &closest, Some(&last.customer), features);
        // Says that there is a reply.
        features.push(1.0);
    }

    /// Appends the features of this moment, given what [`Self::write_look_back`] wrote for it.
    pub fn write_moment(&self, look_back: &[f32], features: &mut MomentFeatures) {
        features.latest.extend(look_back);
        for turn in &self.turns {
            turn.closest_later.write(turn.customer.comparisons(), &mut features.look_ahead);
        }
    }
}

fn write_message(
    sketch: &Sketch,
    closest: &Closest,
    before: Option<&Sketch>,
    features: &mut Vec<f32>,
) {
    closest.write(sketch.comparisons(), features);
    features.push(sketch.information.ln_1p() - 2.0);
    if let Some(signals) = sketch.signals {
        let cosines = before.map_or([0.0; COMPARISONS], |before| sketch.cosines(before));
        features.extend(cosines.into_iter().chain(signals).map(|value| value * GAIN));
    }
}
