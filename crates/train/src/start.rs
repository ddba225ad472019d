//! A new model, before it has learned anything.

use std::collections::{BTreeSet, HashMap, HashSet};

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use turnlight_model::{
    Config, Embeddings, Matrix, Model, Parts, Precision, Preset, Task, Tokenizer, Vocabulary,
    device, for_each_word,
};

use crate::error::TrainError;
use crate::settings::trains_embeddings;
use crate::vectors::{WordVectors, inverse_frequencies};

/// A word joins the vocabulary of trained embeddings if this many different chats or documents
/// have it. A rarer one may be somebody's name or password.
const FEWEST_USERS: usize = 10;
const MOST_NEW_WORDS: usize = 80_000;
/// The logit of a signal that no label has taught, so that it is never reported.
const UNTAUGHT: f32 = -3.0;

/// The vocabulary for a preset. `texts` are what it will read, and `masked` has the masked text of each chat or document.
pub fn vocabulary(
    preset: Preset,
    vectors: Option<&WordVectors>,
    texts: &[&str],
    masked: impl FnOnce() -> Vec<String>,
) -> Result<Vocabulary, TrainError> {
    let precision = if preset == Preset::Default { Precision::Int4 } else { Precision::Int8 };
    let vocabulary = match vectors {
        Some(vectors) => {
            let (tokenizer, embeddings) = vectors.quantise(texts, precision);
            Vocabulary::new(tokenizer, embeddings, None).map_err(TrainError::Shape)?
        }
        None => Model::bundled()?.parts().vocabulary().clone(),
    };
    match trains_embeddings(preset) {
        true => with_words(&vocabulary, &common_words(&masked(), vocabulary.tokenizer()), texts),
        false => Ok(vocabulary),
    }
}

/// A preset with random weights.
pub fn untrained(
    preset: Preset,
    task: Task,
    vocabulary: Vocabulary,
    random: &mut Pcg64Mcg,
) -> Result<Parts, TrainError> {
    // The paper has 50 cells in each direction. 48 fill whole SIMD registers, and judge as well as 60.
    let hidden_dim = if preset == Preset::Default { 48 } else { 50 };
    let mut config = Config::new(preset, task, vocabulary.embeddings().width(), hidden_dim);
    // A third of the states' width attends as well, and saves a quarter of the work on each word.
    config.attention_dim = (preset == Preset::Default).then_some(32);
    let fill = |name: &str, weights: &mut Matrix| initialise(name, weights, &config, random);
    Parts::new(config.clone(), vocabulary, &device(), fill).map_err(TrainError::Shape)
}

/// Glorot's uniform weights, forget gates that start open, and signals that start absent.
fn initialise(name: &str, weights: &mut Matrix, config: &Config, random: &mut Pcg64Mcg) {
    if name.ends_with("gates.bias") {
        weights.values[config.hidden_dim..2 * config.hidden_dim].fill(1.0);
    } else if name == "messages.signals.bias" {
        weights.values.fill(UNTAUGHT);
    } else if name == "messages.content.bias" {
        weights.values.fill(-UNTAUGHT);
    } else if name == "output.bias" && config.two_sided {
        weights.values[config.first_signal_output()..].fill(UNTAUGHT);
    } else if !name.ends_with("bias") {
        let bound = (6.0 / (weights.rows() + weights.columns) as f32).sqrt();
        weights.values.fill_with(|| random.random_range(-bound..bound));
    }
}

/// The words that many of `texts` use and `known` lacks, the commonest first.
fn common_words(texts: &[String], known: &Tokenizer) -> Vec<String> {
    let word_sets: HashSet<BTreeSet<String>> =
        texts.par_iter().map(|text| plain_words(text)).collect();
    let mut users: HashMap<&str, usize> = HashMap::new();
    for word in word_sets.iter().flatten() {
        *users.entry(word).or_default() += 1;
    }
    for entry in known.vocabulary().split('\n') {
        users.remove(entry);
    }
    let mut words: Vec<_> = users.into_iter().filter(|&(_, users)| users >= FEWEST_USERS).collect();
    words.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(b.0)));
    words.into_iter().take(MOST_NEW_WORDS).map(|(word, _)| word.to_owned()).collect()
}

/// Words with digits in them are codes, and are left out however common they are.
fn plain_words(text: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for_each_word(text, |_, word| {
        if word.len() <= 40 && !word.contains(char::is_numeric) {
            words.insert(word.to_owned());
        }
    });
    words
}

/// Adds words, each starting as the mean of its pieces. Which languages the result covers is unknown.
fn with_words(
    known: &Vocabulary,
    words: &[String],
    texts: &[&str],
) -> Result<Vocabulary, TrainError> {
    let mut entries = known.tokenizer().vocabulary().to_owned();
    let mut table = known.embeddings().table();
    for word in words {
        let pieces = known.embeddings().vectors(&known.tokenizer().tokenize(word).ids);
        let mean = |column| {
            (0..pieces.rows()).map(|row| pieces.row(row)[column]).sum::<f32>()
                / pieces.rows() as f32
        };
        table.values.extend((0..table.columns).map(mean));
        entries.extend(["\n", word]);
    }
    let tokenizer = Tokenizer::new(entries);
    let embeddings =
        Embeddings::quantise(&table, inverse_frequencies(&tokenizer, texts), Precision::Int8);
    Vocabulary::new(tokenizer, embeddings, None).map_err(TrainError::Shape)
}
