use turnlight_language::{Detector, Judgement};

use crate::embeddings::Embeddings;
use crate::tokenizer::Tokenizer;

/// A message is unread once this share of its bytes lies in sentences of another language.
const UNREAD_SHARE: f64 = 0.15;

/// The tokens that a model knows, a vector for each, and the languages that they cover.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    tokenizer: Tokenizer,
    embeddings: Embeddings,
    languages: Option<Detector>,
}

impl Vocabulary {
    /// Without `languages`, a text counts as unread when most of its words are unknown.
    pub fn new(
        tokenizer: Tokenizer,
        embeddings: Embeddings,
        languages: Option<Detector>,
    ) -> Result<Self, String> {
        let (entries, vectors) = (tokenizer.size(), embeddings.idf().len());
        if entries != vectors || embeddings.scales.len() != vectors {
            return Err(format!("the vocabulary has {entries} entries and {vectors} vectors"));
        }
        Ok(Self { tokenizer, embeddings, languages })
    }

    /// Its tokens.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// Their vectors.
    pub fn embeddings(&self) -> &Embeddings {
        &self.embeddings
    }

    /// What tells its languages from others.
    pub fn languages(&self) -> Option<&Detector> {
        self.languages.as_ref()
    }

    /// Whether it cannot read a text. Sentences are judged apart, so that a long English footer
    /// does not hide a request in Polish.
    pub(crate) fn cannot_read<'a>(
        &self,
        text: &str,
        sentences: impl Iterator<Item = &'a str>,
    ) -> bool {
        let Some(detector) = &self.languages else { return self.tokenizer.is_mostly_unknown(text) };
        let (mut read, mut foreign) = (0, 0);
        for sentence in sentences {
            read += sentence.len();
            if detector.judge(sentence) == Judgement::Other {
                foreign += sentence.len();
            }
        }
        foreign as f64 > UNREAD_SHARE * read as f64
    }
}
