use serde::Serialize;
use turnlight_analysis::Thresholds;
use turnlight_language::LANGUAGES;

use crate::config::Task;
use crate::parts::Parts;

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
    /// A document model's classes.
    pub classes: Vec<String>,
    /// How many tokens of a document it reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_budget: Option<usize>,
    /// The width of a word vector.
    pub embedding_dim: usize,
    /// The width of one LSTM direction.
    pub hidden_dim: usize,
    /// How many numbers attention makes of each state.
    pub attention_dim: usize,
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
    /// Whether it scores chats. Otherwise it classifies documents.
    pub reads_chats: bool,
    /// Whether it reads the bot's replies, and gives signals.
    pub reads_replies: bool,
    /// The languages that it reads, as ISO 639-1 codes. Empty if its file does not say.
    pub languages: &'static [&'static str],
}

impl Info {
    pub(crate) fn new(parts: &Parts, format_version: u32, file: &[u8]) -> Self {
        let (config, vocabulary) = (parts.config(), parts.vocabulary());
        Self {
            format_version,
            name: parts.name.clone(),
            id: format!("{:08x}", crc32fast::hash(file)),
            preset: config.preset.to_string(),
            classes: config
                .documents()
                .map_or_else(Vec::new, |documents| documents.classes.clone()),
            token_budget: config.documents().map(|documents| documents.token_budget),
            embedding_dim: config.embedding_dim,
            hidden_dim: config.hidden_dim,
            attention_dim: config.attention_keys(),
            vocabulary: vocabulary.embeddings().idf().len(),
            thresholds: parts.thresholds(),
            has_attention: config.has_attention(),
            has_cause: config.cause_head,
            has_reason: !config.reasons.is_empty(),
            reads_chats: config.task == Task::Chats,
            reads_replies: config.two_sided,
            languages: if vocabulary.languages().is_some() { &LANGUAGES } else { &[] },
        }
    }
}
