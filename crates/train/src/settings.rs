use std::sync::Arc;

use turnlight_chat::Chat;
use turnlight_model::{Model, Preset};

use crate::vectors::WordVectors;

/// What training starts from.
#[derive(Clone)]
pub enum Start {
    /// A trained model, whose vocabulary and embeddings stay as they are.
    Model(Arc<Model>),
    /// Random weights, over these vectors or else the bundled model's.
    Preset(Preset, Option<Arc<WordVectors>>),
}

/// The choices that are the user's to make.
#[derive(Clone)]
pub struct Settings {
    /// What to start from.
    pub start: Start,
    /// The new model's name.
    pub name: String,
    /// Decides the split, the order, the first weights and the noise.
    pub seed: u64,
    /// The most passes over the data, in place of the recipe's.
    pub epochs: Option<usize>,
    /// The share of calm chats that may escalate. Without it the threshold maximises F1.
    pub false_alarms: Option<f64>,
    /// Labelled chats that a trained model already knows, to mix into fine-tuning so that it does not forget.
    pub rehearsal: Arc<[Chat]>,
}

/// Whether training a preset from the start changes its word vectors.
pub fn trains_embeddings(preset: Preset) -> bool {
    !matches!(preset, Preset::Default | Preset::Paper)
}

/// The choices that are not.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Whether word vectors are trained too.
    pub trains_embeddings: bool,
    /// Whether a chat is learned from after each message, or only as a whole.
    pub learns_each_moment: bool,
    pub epochs: usize,
    pub batch_size: usize,
    pub learning_rate: f64,
    pub weight_decay: f32,
    /// Adagrad's rate for the embeddings, where they are trained.
    pub embedding_rate: f32,
    /// The share of tokens left out.
    pub token_dropout: f64,
    /// The share of components zeroed in word vectors.
    pub embedding_dropout: f32,
    /// The share of components zeroed in turn and chat vectors.
    pub dropout: f32,
    /// The share of messages that the turn level knows by their signals and similarities alone.
    /// It keeps the risk from resting on quirks of the training chats' words.
    pub message_dropout: f64,
}

impl Recipe {
    pub const CHATS: Self = Self {
        trains_embeddings: false,
        learns_each_moment: true,
        epochs: 10,
        batch_size: 64,
        learning_rate: 4e-3,
        weight_decay: 0.05,
        embedding_rate: 0.05,
        token_dropout: 0.03,
        embedding_dropout: 0.15,
        dropout: 0.2,
        message_dropout: 0.0,
    };
    pub const FINE_TUNING: Self =
        Self { batch_size: 32, learning_rate: 2e-3, weight_decay: 0.0, ..Self::CHATS };
    pub const CORRECTIONS: Self = Self { epochs: 4, learning_rate: 8e-4, ..Self::FINE_TUNING };
    pub const PRETRAINING: Self = Self {
        trains_embeddings: true,
        epochs: 1,
        batch_size: 64,
        weight_decay: 0.08,
        embedding_rate: 0.1,
        token_dropout: 0.02,
        embedding_dropout: 0.14,
        dropout: 0.2,
        message_dropout: 0.2,
        ..Self::CHATS
    };
    pub const DOCUMENTS: Self = Self {
        trains_embeddings: false,
        learns_each_moment: false,
        epochs: 10,
        batch_size: 32,
        learning_rate: 3e-3,
        weight_decay: 0.05,
        embedding_rate: 0.3,
        token_dropout: 0.5,
        embedding_dropout: 0.3,
        dropout: 0.3,
        message_dropout: 0.0,
    };

    /// The same, as a preset is trained from random weights.
    pub fn of(self, preset: Preset) -> Self {
        let learns_each_moment = self.learns_each_moment && preset != Preset::Paper;
        Self { trains_embeddings: trains_embeddings(preset), learns_each_moment, ..self }
    }

    pub fn with(self, settings: &Settings) -> Self {
        Self { epochs: settings.epochs.unwrap_or(self.epochs), ..self }
    }
}
