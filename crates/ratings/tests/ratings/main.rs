//! Studies, ratings files and results, through the public API.

mod corrections;
mod formats;
mod fuzz;
mod merging;
mod sheets;
mod statistics;
mod studies;

use turnlight_analysis::{Step, Thresholds, Trace};
use turnlight_chat::{Chat, Role, Turn};
use turnlight_ratings::{
    Design, MergeError, ModelIdentity, Ratings, Results, SampleError, Sampler, Study, read_rows,
};

const STUDY_V1: &str = include_str!("../fixtures/study-v1.json");
const STUDY_V2: &str = include_str!("../fixtures/study-v2.json");
const RATINGS_V1: &str = include_str!("../fixtures/ratings-v1.csv");
const ANSWERS_V1: &str = include_str!("../fixtures/answers-v1.json");

const THRESHOLDS: Thresholds =
    Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER };

fn fixture() -> Study {
    Study::from_bytes(STUDY_V1.as_bytes()).unwrap()
}

/// A chat in which the bot answers every turn.
fn chat(id: &str, texts: &[&str]) -> Chat {
    let exchange = |text: &&str| {
        [(Role::Customer, *text), (Role::Bot, "Sorry?")].map(|(role, text)| Turn::new(role, text))
    };
    Chat { id: id.into(), turns: texts.iter().flat_map(exchange).collect(), ..Chat::default() }
}

/// A stand-in model: "human" escalates, and a turn with "!" draws attention.
fn trace(chat: &Chat) -> Trace {
    let (mut trace, mut logits) = (Trace::default(), Vec::new());
    for text in chat.scored_texts() {
        logits.push(if text.contains('!') { 3.0 } else { 0.0 });
        let risk = if text.contains("human") { 0.9 } else { 0.1 };
        let cause = vec![0.1 * logits.len() as f32; logits.len()];
        trace.push(Step { risk, logits: logits.clone(), cause, ..Step::default() }).unwrap();
    }
    trace
}

fn sample(chats: &[Chat], design: Design) -> Result<Study, SampleError> {
    let mut sampler = Sampler::new(design, THRESHOLDS);
    chats.iter().for_each(|chat| sampler.offer(chat, &trace(chat)));
    sampler.finish(ModelIdentity { name: "stand-in".into(), id: "none".into() })
}

fn merge(files: &[&str]) -> Result<Ratings, MergeError> {
    let read = |(number, text): (u8, &&str)| read_rows(&format!("{number}.csv"), text.as_bytes());
    Ratings::merge((1..).zip(files).flat_map(|file| read(file).unwrap()).collect(), None)
}

fn results(files: &[&str]) -> Results {
    Results::of(&merge(files).unwrap())
}
