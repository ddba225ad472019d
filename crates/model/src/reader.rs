//! The word level when scoring: from texts to their vectors, marks and signals.

use std::ops::Range;

use burn::tensor::Device;
use turnlight_analysis::{Evidence, Word};
use turnlight_chat::Signal;
use turnlight_switches::softmax;

use crate::han::Read;
use crate::message::{Message, Said};
use crate::numbers::sigmoid;
use crate::ops::{Matrix, ranges};
use crate::parts::Parts;
use crate::projections::Projections;
use crate::sketch::{Heard, Sketch};
use crate::tokenizer::Tokens;

/// All that the word level makes of one message.
pub struct Understood {
    pub vector: Vec<f32>,
    pub sketch: Sketch,
    /// The attention on each word. Empty for a reply, whose words are not marked.
    pub words: Vec<Word>,
    /// The bytes of each sentence.
    pub sentences: Vec<Range<usize>>,
    /// Each signal of the message's side, by its text alone.
    pub evidence: Vec<Evidence>,
}

impl Understood {
    /// Moves its places along, for a text that began this many bytes into its message.
    pub fn shift(&mut self, bytes: usize) {
        let words = self.words.iter_mut().map(|word| &mut word.bytes);
        let evidence = self.evidence.iter_mut().map(|found| &mut found.sentence);
        for place in words.chain(evidence).chain(&mut self.sentences) {
            *place = place.start + bytes..place.end + bytes;
        }
    }
}

/// A model's parts on a device, with what it has cached of each token.
pub struct Reader {
    pub parts: Parts,
    pub device: Device,
    projections: Projections,
}

impl Reader {
    pub fn new(parts: Parts, device: Device) -> Self {
        let projections = Projections::new(parts.vocabulary().embeddings().idf().len());
        Self { parts, device, projections }
    }

    /// Each word of a customer's text, with the probability that it is part of what was meant.
    /// Empty unless the network is two-sided.
    pub fn relevance(&self, text: &str) -> Vec<(Range<usize>, f32)> {
        let (mut tokens, _, read) = self.encode(&[Said::by_customer(text)]);
        let Some(logits) = read.content else { return Vec::new() };
        let words = tokens.swap_remove(0).words.into_iter();
        words.map(|(bytes, pieces)| (bytes, sigmoid(logits.values[pieces.start]))).collect()
    }

    fn encode(&self, texts: &[Said]) -> (Vec<Tokens>, Vec<Message>, Read<Matrix>) {
        let tokenizer = self.parts.vocabulary().tokenizer();
        let tokens: Vec<Tokens> = texts.iter().map(|said| tokenizer.tokenize(&said.text)).collect();
        let message = |(said, tokens)| Message::new(said, tokens, self.parts.config());
        let messages: Vec<Message> = texts.iter().zip(&tokens).map(message).collect();
        let ids: Vec<u32> = tokens.iter().flat_map(|tokens| &tokens.ids).copied().collect();
        let projected = self.projections.of(&ids, &self.parts, &self.device);
        let read = self.parts.han().read(projected, &Vec::from_iter(&messages));
        (tokens, messages, read.into_values())
    }

    /// Reads one message or more.
    pub fn read(&self, texts: &[Said]) -> Vec<Understood> {
        let (tokens, messages, read) = self.encode(texts);
        let messages = Vec::from_iter(&messages);
        let mut understood = Vec::with_capacity(texts.len());
        let mut first_token = 0;
        for (row, heard) in read.heard(&messages).into_iter().enumerate() {
            let (message, tokens) = (messages[row], &tokens[row]);
            let words = match &read.word_logits {
                Some(logits) if !message.is_reply => {
                    weigh_words(tokens, &logits.values[first_token..][..tokens.ids.len()])
                }
                _ => Vec::new(),
            };
            first_token += tokens.ids.len();
            let sentences = sentence_bytes(tokens, &message.sentences);
            understood.push(Understood {
                vector: read.vectors.row(row).to_vec(),
                sketch: Sketch::new(self.parts.vocabulary().embeddings(), message, heard),
                words,
                evidence: heard.map_or_else(Vec::new, |heard| evidence(heard, message, &sentences)),
                sentences,
            });
        }
        understood
    }
}

fn weigh_words(tokens: &Tokens, logits: &[f32]) -> Vec<Word> {
    let weights = softmax(logits);
    let word = |(bytes, pieces): &(Range<usize>, Range<usize>)| Word {
        bytes: bytes.clone(),
        weight: weights[pieces.clone()].iter().sum::<f64>() as f32,
    };
    tokens.words.iter().map(word).collect()
}

fn sentence_bytes(tokens: &Tokens, lengths: &[usize]) -> Vec<Range<usize>> {
    let word_at = |token: usize| {
        let index = tokens.words.partition_point(|(_, pieces)| pieces.end <= token);
        // Only a text without words has a token outside them.
        tokens.words.get(index).map_or(0..0, |(bytes, _)| bytes.clone())
    };
    ranges(lengths)
        .map(|sentence| word_at(sentence.start).start..word_at(sentence.end - 1).end)
        .collect()
}

fn evidence(heard: Heard, message: &Message, sentences: &[Range<usize>]) -> Vec<Evidence> {
    let of_this_side = |signal: &Signal| signal.is_of_replies() == message.is_reply;
    let evidence = |signal| {
        let (sentence, probability) = heard.strongest(signal);
        Evidence { signal, probability, sentence: sentences[sentence].clone() }
    };
    Signal::ALL.into_iter().filter(of_this_side).map(evidence).collect()
}
