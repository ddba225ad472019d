//! What is kept of a message, to compare it with the others.
//!
//! Messages are compared in three ways. The IDF-weighted mean of their word vectors finds
//! paraphrases, but takes "Thai food" for "Greek food". Their IDF-weighted tokens tell those
//! apart. A two-sided network's own vector of their meaning tells two questions on one product
//! from one question asked twice.

use turnlight_chat::Signal;

use crate::embeddings::Embeddings;
use crate::message::Message;
use crate::numbers::sigmoid;
use crate::ops::{View, dot_product};

/// The most ways in which messages are compared. A one-sided network has the first two.
pub const COMPARISONS: usize = 3;
/// Tokens share this many slots by their ids, which keeps a message's wording a small dense vector.
const SLOTS: usize = 251;

/// What a two-sided network's word level made of one message.
#[derive(Clone, Copy)]
pub struct Heard<'a> {
    /// A logit for each token: whether it is part of what was meant.
    pub content: &'a [f32],
    /// A row of logits for each sentence, with a column for each signal.
    pub signals: View<'a>,
    pub meaning: &'a [f32],
}

impl Heard<'_> {
    /// The sentence that shows a signal most, and the probability that it does.
    pub fn strongest(&self, signal: Signal) -> (usize, f32) {
        let logits = self.signals.iter().map(|row| row[signal as usize]).enumerate();
        let first_highest =
            |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
        let (sentence, logit) = logits.reduce(first_highest).expect("a message has a sentence");
        (sentence, sigmoid(logit))
    }
}

#[derive(Clone, Debug)]
pub struct Sketch {
    /// A unit vector for each comparison.
    directions: Vec<Vec<f32>>,
    /// The total IDF: next to nothing for an answer such as "yes".
    pub information: f32,
    /// The probability of each signal, by the message's text alone.
    pub signals: Option<[f32; Signal::ALL.len()]>,
}

impl Sketch {
    pub fn new(embeddings: &Embeddings, message: &Message, heard: Option<Heard>) -> Self {
        let (mut mean, mut wording) = (vec![0.0; embeddings.width()], vec![0.0; SLOTS]);
        let mut information = 0.0;
        for (index, &token) in message.ids.iter().enumerate() {
            // A signature on every message must not make them alike.
            let relevance = heard.map_or(1.0, |heard| sigmoid(heard.content[index]));
            let id = token as usize;
            let weight = embeddings.idf()[id] * relevance;
            embeddings.add_to(&mut mean, token, weight);
            // Mixed signs make chance collisions cancel, rather than make long turns alike.
            wording[id % SLOTS] += if (id / SLOTS).is_multiple_of(2) { weight } else { -weight };
            information += weight;
        }
        let meaning = heard.map(|heard| heard.meaning.to_vec());
        Self {
            directions: [mean, wording].into_iter().chain(meaning).map(unit).collect(),
            information,
            signals: heard.map(|heard| Signal::ALL.map(|signal| heard.strongest(signal).1)),
        }
    }

    /// How many comparisons it allows.
    pub fn comparisons(&self) -> usize {
        self.directions.len()
    }

    /// The comparison that best tells what two messages ask for.
    pub fn best_comparison(&self) -> usize {
        if self.signals.is_some() { 2 } else { 0 }
    }

    pub fn direction(&self, comparison: usize) -> &[f32] {
        &self.directions[comparison]
    }

    /// The cosine by each comparison, and 0 for one that the network lacks.
    pub fn cosines(&self, other: &Self) -> [f32; COMPARISONS] {
        let mut cosines = [0.0; COMPARISONS];
        for (cosine, (own, other)) in
            cosines.iter_mut().zip(self.directions.iter().zip(&other.directions))
        {
            *cosine = dot_product(own, other);
        }
        cosines
    }
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let scale = 1.0 / dot_product(&vector, &vector).sqrt().max(1e-6);
    vector.iter_mut().for_each(|value| *value *= scale);
    vector
}
