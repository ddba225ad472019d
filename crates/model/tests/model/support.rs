use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use turnlight_analysis::Trace;
use turnlight_chat::Exchange;
use turnlight_model::{Config, Matrix, Model, Parts, Preset, Task, device};

/// In a test chat, a text that begins with this is a reply.
pub const REPLY: &str = "> ";

pub fn random(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

pub fn config(preset: Preset, hidden_dim: usize) -> Config {
    Config::new(preset, Task::Chats, Model::bundled().unwrap().info().embedding_dim, hidden_dim)
}

/// The bundled vocabulary and embeddings under random weights, as their file rounds them.
pub fn random_model(config: Config) -> Model {
    let vocabulary = Model::bundled().unwrap().parts().vocabulary().clone();
    let mut random = random(config.hidden_dim as u64);
    let fill = |_: &str, weights: &mut Matrix| {
        weights.values.fill_with(|| random.random_range(-0.25..0.25))
    };
    Model::from_bytes(&Parts::new(config, vocabulary, &device(), fill).unwrap().to_bytes()).unwrap()
}

pub fn random_chat(random: &mut Pcg64Mcg) -> Vec<String> {
    let words: Vec<&str> =
        "where is my bag refund please HUMAN no I said Tuesday ! ? . \n zq7741 😤 مرحبا unbelievable"
            .split(' ')
            .collect();
    let messages = random.random_range(1..12);
    let message = |index| {
        let start = if index > 0 && random.random_bool(0.4) { REPLY } else { "" };
        let words =
            Vec::from_iter((0..random.random_range(0..14)).map(|_| *words.choose(random).unwrap()));
        // No two begin or end alike, which would be taken for a signature.
        let code = random.random_range(10..100);
        format!("{start}{index} {} {code}", words.join(" "))
    };
    (0..messages).map(message).collect()
}

pub fn exchanges(chat: &[impl AsRef<str>]) -> Vec<Exchange<'_>> {
    let mut turns: Vec<Exchange> = Vec::new();
    for text in chat.iter().map(AsRef::as_ref) {
        match (text.strip_prefix(REPLY), turns.last_mut()) {
            (Some(reply), Some(last)) => last.replies.push(reply),
            (Some(_), None) => {}
            (None, _) => turns.push(text.into()),
        }
    }
    turns
}

pub fn trace(model: &Model, chat: &[impl AsRef<str>]) -> Trace {
    model.trace(exchanges(chat)).unwrap()
}

#[track_caller]
pub fn assert_close(left: &[f32], right: &[f32], what: &str) {
    assert_eq!(left.len(), right.len(), "{what}: {left:?}");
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
                &step.evidence.iter().map(|found| found.probability).collect::<Vec<_>>(),
                &step.reading.words.iter().map(|word| word.weight).collect::<Vec<_>>(),
            ]
            .concat()
        })
        .collect()
}
