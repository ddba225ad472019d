use std::fmt;
use std::sync::{Arc, OnceLock};

use burn::tensor::Device;
use turnlight_analysis::{DocumentAnalysis, Sentence, Trace};
use turnlight_chat::{Exchange, MAX_TURN_CHARS, MAX_TURNS};
use turnlight_language::Judgement;
use turnlight_switches::softmax;

use crate::context::MomentFeatures;
use crate::conversation::Conversation;
use crate::error::{ModelError, ScoreError};
use crate::file;
use crate::info::Info;
use crate::message::Said;
use crate::numbers::highest;
use crate::ops::{Matrix, Pass};
use crate::parts::Parts;
use crate::reader::Reader;
use crate::sentences::Sentences;

static BUNDLED: &[u8] = include_bytes!("../bundled.safetensors");

/// The device that this build scores on.
pub fn device() -> Device {
    #[cfg(feature = "ndarray")]
    #[expect(deprecated, reason = "Burn deprecates its ndarray backend")]
    return Device::ndarray();
    #[cfg(not(feature = "ndarray"))]
    Device::flex()
}

/// A loaded model. Share one between threads and Scorers: it caches what it learns of each word.
pub struct Model {
    info: Info,
    pub(crate) reader: Reader,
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
        let (parts, version) = file::read(bytes, &device)?;
        Ok(Self { info: Info::new(&parts, version, bytes), reader: Reader::new(parts, device) })
    }

    /// What it is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// What its file holds, to train from.
    pub fn parts(&self) -> &Parts {
        &self.reader.parts
    }

    /// Scores a whole chat, given its turns, just as a [`Scorer`](crate::Scorer) would.
    pub fn trace<'a>(
        &self,
        turns: impl IntoIterator<Item = impl Into<Exchange<'a>>>,
    ) -> Result<Trace, ScoreError> {
        let turns: Vec<Exchange> = turns.into_iter().map(Into::into).collect();
        let mut conversation = self.conversation()?;
        check_limits(0, &turns)?;
        conversation.extend(&self.reader, &Said::in_turns(&turns, self.parts().config()));
        Ok(conversation.trace)
    }

    /// A unit vector for each message, whose cosines say how alike their needs are, in whichever
    /// language. A model that reads no replies has only the weighted mean of the word vectors.
    pub fn meanings(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        const AT_ONCE: usize = 32;
        let mut meanings = Vec::with_capacity(texts.len());
        for texts in texts.chunks(AT_ONCE) {
            let messages: Vec<Said> = texts.iter().map(|text| Said::by_customer(text)).collect();
            for read in self.reader.read(&messages) {
                meanings.push(read.sketch.direction(read.sketch.best_comparison()).to_vec());
            }
        }
        meanings
    }

    /// What a text is written in, if the model knows its [languages](Info::languages).
    pub fn language(&self, text: &str) -> Option<Judgement> {
        Some(self.parts().vocabulary().languages()?.judge(text))
    }

    /// Classifies a document.
    pub fn classify(&self, text: &str) -> Result<DocumentAnalysis, ScoreError> {
        let (parts, han) = (self.parts(), self.parts().han());
        let documents = parts.config().documents().ok_or(ScoreError::ChatModel)?;
        let Sentences { read, unread_from } =
            Sentences::read(text, parts.vocabulary().tokenizer(), documents.token_budget);
        let texts: Vec<Said> =
            read.iter().map(|(bytes, _)| Said::by_customer(&text[bytes.clone()])).collect();
        let understood = self.reader.read(&texts);

        let values: Vec<f32> = understood.iter().flat_map(|read| &read.vector).copied().collect();
        let vectors = Matrix::with_rows(texts.len(), values);
        let projected = han.turns.project(vectors.into_tensor(&self.reader.device));
        let encoded = han.turns.look_back(projected, &[texts.len()], Pass::Forward);
        let prediction =
            han.predict(encoded, MomentFeatures::default(), &[texts.len()], &mut |vectors| vectors);
        let probabilities = softmax(&Matrix::from_tensor(prediction.scores).values);
        let attention =
            prediction.attention.map(|logits| softmax(&Matrix::from_tensor(logits).values));
        let sentences = (read.into_iter().zip(understood).enumerate())
            .map(|(index, ((bytes, _), understood))| Sentence {
                bytes,
                attention: attention.as_ref().map(|weights| weights[index]),
                words: understood.words,
            })
            .collect();
        Ok(DocumentAnalysis {
            class: highest(&probabilities),
            probabilities,
            sentences,
            unread_from,
        })
    }

    pub(crate) fn conversation(&self) -> Result<Conversation, ScoreError> {
        match self.info.reads_chats {
            true => Ok(Conversation::new(self.parts().config())),
            false => Err(ScoreError::DocumentModel),
        }
    }
}

/// Checks turns that would follow `scored` others.
pub fn check_limits(scored: usize, turns: &[Exchange]) -> Result<(), ScoreError> {
    if scored + turns.len() > MAX_TURNS {
        return Err(ScoreError::TooManyTurns);
    }
    let is_too_long = |turn: &Exchange| {
        let mut texts = turn.replies.iter().chain([&turn.text]);
        texts.any(|text| text.len() > MAX_TURN_CHARS && text.chars().count() > MAX_TURN_CHARS)
    };
    match turns.iter().position(is_too_long) {
        Some(index) => Err(ScoreError::TurnTooLong(scored + index + 1)),
        None => Ok(()),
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
