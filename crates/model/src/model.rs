use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use burn::tensor::{Device, Tensor};
use serde::Serialize;
use turnlight_analysis::{DocumentAnalysis, Sentence, Thresholds, Trace, Word};
use turnlight_chat::Exchange;
use turnlight_switches::softmax;

use crate::conversation::{Conversation, ScoreError};
use crate::file::{FORMAT_VERSION, ModelError, Parts};
use crate::ops::{Matrix, Pass, ranges};
use crate::projections::Projections;
use crate::sentences::Sentences;
use crate::tokenizer::Tokens;

static BUNDLED: &[u8] = include_bytes!("../bundled.safetensors");

/// The device that this build scores on.
pub fn device() -> Device {
    #[cfg(feature = "ndarray")]
    #[expect(deprecated, reason = "Burn deprecates its ndarray backend")]
    return Device::ndarray();
    #[cfg(not(feature = "ndarray"))]
    Device::flex()
}

/// What a model is, for people and for `turnlight info`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Info {
    /// The version of its file format.
    pub format_version: u32,
    /// Its name.
    pub name: String,
    /// A checksum of its file, to tell two models of one name apart.
    pub id: String,
    /// The preset that it was trained with.
    pub preset: String,
    /// A document model's classes; empty for a chat model.
    pub classes: Vec<String>,
    /// How many tokens of a document it reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_budget: Option<usize>,
    /// The width of a word vector.
    pub embedding_dim: usize,
    /// The width of one LSTM direction.
    pub hidden_dim: usize,
    /// The number of tokens that it knows.
    pub vocabulary: usize,
    /// Its calibrated thresholds.
    pub thresholds: Thresholds,
    /// Whether it gives attention, and so switch weights.
    pub has_attention: bool,
    /// Whether it gives causes.
    pub has_cause: bool,
    /// Whether it gives reasons.
    pub has_reason: bool,
}

/// A loaded model. Share one between threads and Scorers: it caches what it learns of each word.
pub struct Model {
    info: Info,
    parts: Parts,
    projections: Projections,
    pub(crate) device: Device,
}

impl Model {
    /// The model that ships inside every build.
    pub fn bundled() -> Result<Arc<Self>, ModelError> {
        static LOADED: OnceLock<Result<Arc<Model>, ModelError>> = OnceLock::new();
        LOADED.get_or_init(|| Self::from_bytes(BUNDLED).map(Arc::new)).clone()
    }

    /// Opens a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        Self::from_bytes_on(bytes, device())
    }

    /// Opens a model file on a given backend.
    pub fn from_bytes_on(bytes: &[u8], device: Device) -> Result<Self, ModelError> {
        let parts = Parts::from_bytes(bytes, &device)?;
        let config = &parts.config;
        let info = Info {
            format_version: FORMAT_VERSION,
            name: parts.name.clone(),
            id: format!("{:08x}", crc32fast::hash(bytes)),
            preset: config.preset.to_string(),
            classes: config
                .documents
                .as_ref()
                .map_or_else(Vec::new, |documents| documents.classes.clone()),
            token_budget: config.documents.as_ref().map(|documents| documents.token_budget),
            embedding_dim: config.embedding_dim,
            hidden_dim: config.hidden_dim,
            vocabulary: parts.embeddings.scales.len(),
            thresholds: parts.thresholds,
            has_attention: config.preset.scoring().is_some(),
            has_cause: config.preset.has_additions(),
            has_reason: config.preset.has_additions(),
        };
        Ok(Self { projections: Projections::new(info.vocabulary), info, parts, device })
    }

    /// What it is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// What its file holds, to train from.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Scores a whole chat, given its turns, just as a [`Scorer`](crate::Scorer) would.
    pub fn trace<'a>(
        &self,
        turns: impl IntoIterator<Item = impl Into<Exchange<'a>>>,
    ) -> Result<Trace, ScoreError> {
        let mut conversation = Conversation::new(self)?;
        conversation
            .extend(self, &Vec::from_iter(turns.into_iter().map(|turn| turn.into().text)))?;
        Ok(conversation.trace)
    }

    /// Classifies a document.
    pub fn classify(&self, text: &str) -> Result<DocumentAnalysis, ScoreError> {
        let Parts { config, tokenizer, han, .. } = &self.parts;
        let documents = config.documents.as_ref().ok_or(ScoreError::ChatModel)?;
        let Sentences { read, unread_from } =
            Sentences::read(text, tokenizer, documents.token_budget);
        let (places, tokens): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        let (vectors, words) = self.encode(&tokens);

        let no_features = || unreachable!("document presets have no repetition features");
        let encoded = han.encode_turns(vectors, no_features, &[tokens.len()], Pass::Forward);
        let prediction = han.predict(encoded, no_features, &[tokens.len()], &mut |vectors| vectors);
        let probabilities = softmax(&Matrix::from_tensor(prediction.scores).values);
        let attention =
            prediction.attention.map(|logits| softmax(&Matrix::from_tensor(logits).values));
        let sentences = (places.into_iter().zip(words).enumerate())
            .map(|(index, (bytes, words))| Sentence {
                bytes,
                attention: attention.as_ref().map(|weights| weights[index]),
                words,
            })
            .collect();
        Ok(DocumentAnalysis {
            class: highest(&probabilities),
            probabilities,
            sentences,
            unread_from,
        })
    }

    /// A vector for each text, and the attention on each of its words.
    pub(crate) fn encode(&self, texts: &[Tokens]) -> (Tensor<2>, Vec<Vec<Word>>) {
        let ids: Vec<u32> = texts.iter().flat_map(|text| &text.ids).copied().collect();
        let lengths: Vec<usize> = texts.iter().map(|text| text.ids.len()).collect();
        let encoded = self
            .parts
            .han
            .encode_words(self.projections.of(&ids, &self.parts, &self.device), &lengths);
        let logits = encoded.logits.map(Matrix::from_tensor);
        let words = texts.iter().zip(ranges(&lengths)).map(|(text, tokens)| {
            let Some(logits) = &logits else { return Vec::new() };
            let weights = softmax(&logits.values[tokens]);
            let word = |(bytes, pieces): &(Range<usize>, Range<usize>)| Word {
                bytes: bytes.clone(),
                weight: weights[pieces.clone()].iter().sum::<f64>() as f32,
            };
            text.words.iter().map(word).collect()
        });
        (encoded.vectors, words.collect())
    }
}

/// Models are equal when their files are.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.info == other.info
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.info.fmt(formatter)
    }
}

/// The place of the highest score.
pub fn highest<T: PartialOrd>(scores: &[T]) -> usize {
    (1..scores.len()).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}
