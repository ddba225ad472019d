//! The hierarchical attention network, its file and the live Scorer.
//!
//! To score, open a [`Model`] and give each chat a [`Scorer`]. To train, run a [`Han`] on a
//! [`Batch`] and write its [`Parts`]. Both go through the same layers and kernels.

mod batch;
mod boilerplate;
mod catch_up;
mod config;
mod context;
mod conversation;
mod embeddings;
mod error;
mod file;
mod han;
mod info;
mod level;
mod message;
mod model;
mod numbers;
mod ops;
mod parts;
mod preset;
mod projections;
mod reader;
mod scorer;
mod sentences;
mod sketch;
mod tokenizer;
mod vocabulary;
mod words;

pub use batch::{Batch, Outputs, Vectors};
pub use catch_up::Progress;
pub use config::{Config, Documents, MEANING_DIM, Reduction, SIGNALS_IN_CONTEXT, Task};
pub use embeddings::{Embeddings, Precision};
pub use error::{FORMAT_VERSION, ModelError, ScoreError};
pub use han::Han;
pub use info::Info;
pub use message::{Message, Said};
pub use model::{Model, device};
pub use numbers::{highest, sigmoid};
pub use ops::{Matrix, ranges};
pub use parts::Parts;
pub use preset::Preset;
pub use scorer::Scorer;
pub use sentences::Sentences;
pub use tokenizer::{CAPITALS, LINK, NUMBER, Tokenizer, Tokens, UNKNOWN};
pub use vocabulary::Vocabulary;
pub use words::for_each_word;
