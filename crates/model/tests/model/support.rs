use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use turnlight_analysis::Trace;
use turnlight_model::{Config, Han, Model, Parts, Preset, device};

pub fn random(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

/// The bundled vocabulary and embeddings under random weights, as their file rounds them.
pub fn random_model(preset: Preset, hidden_dim: usize) -> Model {
    let bundled = Model::bundled().unwrap().parts().clone();
    let config = Config { preset, hidden_dim, ..bundled.config.clone() };
    let mut random = random(hidden_dim as u64);
    let han = Han::zeros(&config, &device())
        .map_weights(|_, weights| weights.values.fill_with(|| random.random_range(-0.3..0.3)));
    Model::from_bytes(&Parts { config, han, ..bundled }.to_bytes()).unwrap()
}

pub fn random_chat(random: &mut Pcg64Mcg) -> Vec<String> {
    let words: Vec<&str> =
        "where is my bag refund please human no I said Tuesday ! ? zq7741 😤 مرحبا unbelievable"
            .split(' ')
            .collect();
    let turns = random.random_range(1..10);
    let turn = |_| {
        (0..random.random_range(0..14))
            .map(|_| *words.choose(random).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    (0..turns).map(turn).collect()
}

pub fn trace(model: &Model, chat: &[String]) -> Trace {
    model.trace(chat.iter().map(String::as_str)).unwrap()
}

#[track_caller]
pub fn assert_close(left: &[f32], right: &[f32], what: &str) {
    assert_eq!(left.len(), right.len(), "{what}");
    for (left, right) in left.iter().zip(right) {
        assert!((left - right).abs() <= 1e-4, "{what}: {left} against {right}");
    }
}

/// Every number in a trace.
pub fn numbers(trace: &Trace) -> Vec<f32> {
    let steps = trace.steps().iter();
    steps
        .flat_map(|step| {
            [
                &[step.risk][..],
                &step.logits,
                &step.cause,
                &step.reading.words.iter().map(|word| word.weight).collect::<Vec<_>>(),
            ]
            .concat()
        })
        .collect()
}
