//! Trains the table that tells the model's languages from others, on random phrases of each.

use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use turnlight_language::{BUCKETS, CLASSES, Detector, LANGUAGES, WEIGHT_SCALE, for_each_feature};
use turnlight_switches::softmax;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::frequencies;
use crate::random::{Random, pick};
use crate::sources::{Part, Phrases};

/// The languages in Latin letters that wordfreq lists, by the class that they share. The last class is for the rest.
const FAMILIES: [&[&str]; CLASSES - LANGUAGES.len()] = [
    &["sv", "da", "nb", "is"],
    &["pl", "cs", "sk"],
    &["sh", "sl"],
    &["fi", "lt", "lv"],
    &["hu", "tr"],
    &["ro"],
    &["ca"],
    &["id", "fil", "vi"],
    &[],
];
const PHRASES: usize = 4_000_000;
const LEARNING_RATE: f32 = 0.02;

/// What phrases of one class are drawn from.
#[derive(Default)]
struct Class<'a> {
    /// For each language, its words, the common ones many times over.
    word_lists: Vec<Vec<String>>,
    messages: Vec<&'a str>,
}

pub fn train(wordfreq: &Path, texts: &[(&str, &str)], phrases: &Phrases) -> Result<Detector> {
    let classes = classes(wordfreq, texts, phrases)?;
    let random = &mut Random::seed_from_u64(1);
    let mut weights = vec![[0.0_f32; CLASSES]; BUCKETS];
    let mut buckets = Vec::new();
    for step in 0..PHRASES {
        // Most messages are in a language that the model reads, and most of those in English.
        let class = match random.random_range(0..10) {
            0 => 0,
            1..6 => random.random_range(0..LANGUAGES.len()),
            _ => random.random_range(LANGUAGES.len()..CLASSES),
        };
        let class =
            if classes[class].word_lists.is_empty() && random.random_bool(0.8) { 0 } else { class };
        buckets.clear();
        for_each_feature(&phrase(&classes[class], &classes[0], random), |bucket| {
            buckets.push(bucket)
        });
        let mut scores = [0.0; CLASSES];
        for &bucket in &buckets {
            scores.iter_mut().zip(weights[bucket]).for_each(|(score, weight)| *score += weight);
        }
        let mut slopes: Vec<f32> = softmax(&scores).into_iter().map(|share| share as f32).collect();
        slopes[class] -= 1.0;
        let rate = LEARNING_RATE * (1.0 - step as f32 / PHRASES as f32);
        for &bucket in &buckets {
            weights[bucket]
                .iter_mut()
                .zip(&slopes)
                .for_each(|(weight, slope)| *weight -= rate * slope);
        }
    }
    // Even values alone are as accurate, and pack better.
    let stored = |weight: &f32| ((weight * WEIGHT_SCALE / 2.0).round() * 2.0) as i8 as u8;
    Detector::from_bytes(&Vec::from_iter(weights.as_flattened().iter().map(stored)))
        .context("the table has the wrong size")
}

fn classes<'a>(
    wordfreq: &Path,
    texts: &[(&str, &'a str)],
    phrases: &'a Phrases,
) -> Result<Vec<Class<'a>>> {
    let mut classes = Vec::new();
    for family in LANGUAGES.iter().map(std::slice::from_ref).chain(FAMILIES) {
        let mut class = Class::default();
        for language in family {
            let copies = |frequency: f64| (frequency * 1e6).powf(0.8).round() as usize;
            let words = frequencies::read(wordfreq, language)?.into_iter();
            class
                .word_lists
                .push(words.flat_map(|(word, frequency)| vec![word; copies(frequency)]).collect());
        }
        class
            .messages
            .extend(texts.iter().filter(|(lang, _)| family.contains(lang)).map(|&(_, text)| text));
        classes.push(class);
    }
    for foreign in phrases.foreign.iter().filter(|foreign| foreign.part() == Part::Train) {
        let listed_as = match foreign.lang.as_str() {
            "hr" => "sh",
            "tl" => "fil",
            other => other,
        };
        let family = FAMILIES.iter().position(|family| family.contains(&listed_as));
        classes[family.map_or(CLASSES - 1, |family| LANGUAGES.len() + family)]
            .messages
            .push(&foreign.text);
    }
    Ok(classes)
}

/// One to six words, as they might be typed: without accents, or with an English word among them.
fn phrase(class: &Class, english: &Class, random: &mut Random) -> String {
    let length = random.random_range(1..=6);
    let from_messages = if class.messages.len() > 1000 { 0.5 } else { 0.05 };
    let mut words: Vec<&str> = match class.word_lists.choose(random) {
        Some(list) if !random.random_bool(from_messages) => {
            (0..length).map(|_| pick(list, random).as_str()).collect()
        }
        _ => {
            let words: Vec<&str> = pick(&class.messages, random).split_whitespace().collect();
            let start = random.random_range(0..=words.len().saturating_sub(length));
            words[start..].iter().copied().take(length).collect()
        }
    };
    if length > 2 && random.random_bool(0.15) {
        words.push(pick::<String>(&english.word_lists[0], random));
    }
    let phrase = words.join(" ");
    match random.random_bool(0.25) {
        true => phrase.nfd().filter(|&letter| !is_combining_mark(letter)).collect(),
        false => phrase,
    }
}
