//! What the notes on a message ask: its signals, its meaning, and where attention lies in it.

use turnlight_chat::Signal;
use turnlight_model::{MEANING_DIM, Message, Parts, ranges};
use turnlight_switches::softmax;

use crate::example::Example;
use crate::lesson::Notes;
use crate::loss::{Ask, Head, Loss, Values};

const SIGNAL_WEIGHT: f32 = 0.9;
const MEANING_WEIGHT: f32 = 4.0;
const ATTENTION_WEIGHT: f32 = 0.3;
const CONTENT_WEIGHT: f32 = 1.5;
/// Padding is rare in training, and missing it does more harm than doubting a word that was meant.
const PADDING_GRAVITY: f32 = 4.0;
/// Where no word decides anything, attention settles on the first. This much of it is drawn to the rarer ones.
const RARITY_SHARE: f32 = 0.15;
/// The signals whose sentence should hold a message's attention, the first that applies.
const DECIDING: [Signal; 7] = [
    Signal::Urgent,
    Signal::Human,
    Signal::Quit,
    Signal::Anger,
    Signal::Wrong,
    Signal::Need,
    Signal::Venting,
];

/// Where a message's numbers begin in each head.
#[derive(Default)]
struct Place {
    message: usize,
    sentence: usize,
    token: usize,
}

impl Place {
    fn signal_cell(&self, sentence: usize, signal: Signal) -> usize {
        (self.sentence + sentence) * Signal::ALL.len() + signal as usize
    }

    /// How a signal is spread over the message's sentences, by what the network now gives.
    fn spread(&self, signal: Signal, message: &Message, values: &Values) -> Vec<f32> {
        let logit = |sentence| values[Head::Signals][self.signal_cell(sentence, signal)];
        shares(&Vec::from_iter((0..message.sentences.len()).map(logit)))
    }
}

pub fn ask(examples: &[Example], values: &Values, parts: &Parts, loss: &mut Loss) {
    if !parts.config().two_sided {
        return;
    }
    let idf = parts.vocabulary().embeddings().idf();
    let mut place = Place::default();
    for example in examples {
        let weight = 1.0 / (example.messages.len() as f32).sqrt();
        for ((message, notes), padding) in
            example.messages.iter().zip(&example.notes).zip(&example.padding)
        {
            ask_about_signals(message, notes, &place, values, SIGNAL_WEIGHT * weight, loss);
            if let Some(meaning) = &notes.meaning {
                let first = place.message * MEANING_DIM;
                loss.add(
                    Head::Meanings,
                    first,
                    MEANING_WEIGHT * weight,
                    Ask::Direction(meaning.clone()),
                );
            }
            if !message.is_reply {
                let tokens = message.ids.len();
                for (token, is_padding) in padding.iter().take(tokens).enumerate() {
                    let is_content = !is_padding;
                    let gravity = if is_content { 1.0 } else { PADDING_GRAVITY };
                    let each = CONTENT_WEIGHT * gravity * weight / tokens as f32;
                    loss.add(
                        Head::Content,
                        place.token + token,
                        each,
                        Ask::Probability(is_content.into()),
                    );
                }
                let wanted =
                    off_padding(wanted_attention(message, notes, &place, values, idf), padding);
                let gravity = if padding.contains(&true) { PADDING_GRAVITY } else { 1.0 };
                loss.add(
                    Head::WordAttention,
                    place.token,
                    ATTENTION_WEIGHT * gravity * weight,
                    Ask::Shares(wanted),
                );
            }
            place.message += 1;
            place.sentence += message.sentences.len();
            place.token += message.ids.len();
        }
    }
}

/// A message has a signal if any of its sentences does, so the likeliest sentences are pushed hardest.
fn ask_about_signals(
    message: &Message,
    notes: &Notes,
    place: &Place,
    values: &Values,
    weight: f32,
    loss: &mut Loss,
) {
    for signal in
        Signal::ALL.into_iter().filter(|signal| signal.is_of_replies() == message.is_reply)
    {
        let Some(present) = has(notes, signal) else { continue };
        for (sentence, share) in place.spread(signal, message, values).into_iter().enumerate() {
            let cell = place.signal_cell(sentence, signal);
            loss.add(Head::Signals, cell, weight * share, Ask::Probability(present.into()));
        }
    }
}

/// A sentence alone cannot show whether it is the first to state its need.
fn has(notes: &Notes, signal: Signal) -> Option<bool> {
    match (signal, notes.has(Signal::Repeat)) {
        (Signal::Need, Some(true)) => Some(true),
        _ => notes.has(signal),
    }
}

/// The attention that each token should get: in the sentence that decides, and else much as it now lies.
fn wanted_attention(
    message: &Message,
    notes: &Notes,
    place: &Place,
    values: &Values,
    idf: &[f32],
) -> Vec<f32> {
    let logits = &values[Head::WordAttention][place.token..][..message.ids.len()];
    let sentence_shares =
        match DECIDING.into_iter().find(|&signal| has(notes, signal) == Some(true)) {
            Some(signal) => place.spread(signal, message, values),
            None => {
                let attention = shares(logits);
                ranges(&message.sentences).map(|tokens| attention[tokens].iter().sum()).collect()
            }
        };
    let mut wanted = Vec::with_capacity(logits.len());
    for (tokens, sentence_share) in ranges(&message.sentences).zip(sentence_shares) {
        let rarity = |&token: &u32| idf[token as usize].powi(2) + 0.1;
        let ids = &message.ids[tokens.clone()];
        let total_rarity: f32 = ids.iter().map(rarity).sum();
        for (token, own_share) in ids.iter().zip(shares(&logits[tokens])) {
            let share =
                (1.0 - RARITY_SHARE) * own_share + RARITY_SHARE * rarity(token) / total_rarity;
            wanted.push(sentence_share * share);
        }
    }
    wanted
}

/// Moves the shares of the padding to the other tokens.
fn off_padding(mut wanted: Vec<f32>, padding: &[bool]) -> Vec<f32> {
    for (share, &is_padding) in wanted.iter_mut().zip(padding) {
        // The floor lets content that has no share yet get one.
        *share = if is_padding { 1e-9 } else { share.max(1e-4) };
    }
    let total: f32 = wanted.iter().sum();
    wanted.iter_mut().for_each(|share| *share /= total);
    wanted
}

fn shares(logits: &[f32]) -> Vec<f32> {
    softmax(logits).into_iter().map(|share| share as f32).collect()
}
