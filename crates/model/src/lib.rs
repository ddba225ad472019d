//! The hierarchical attention network, its file and the live Scorer.
//!
//! To score, open a [`Model`] and give each chat a [`Scorer`]. To train, run a [`Han`] on a
//! [`Batch`] and write its [`Parts`]. Both go through the same layers and kernels.

mod batch;
mod catch_up;
mod config;
mod conversation;
mod embeddings;
mod file;
mod han;
mod level;
mod model;
mod ops;
mod projections;
mod repetition;
mod scorer;
mod sentences;
mod tokenizer;
mod words;

pub use batch::Batch;
pub use catch_up::Progress;
pub use config::{Config, Documents, Preset, REASON_OUTPUTS};
pub use conversation::{ScoreError, sigmoid};
pub use embeddings::{Embeddings, Precision};
pub use file::{FORMAT_VERSION, ModelError, Parts};
pub use han::{Han, Prediction};
pub use model::{Info, Model, device, highest};
pub use ops::Matrix;
pub use scorer::Scorer;
pub use sentences::Sentences;
pub use tokenizer::{Tokenizer, Tokens, UNKNOWN};
pub use words::for_each_word;
