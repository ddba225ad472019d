//! Training, fine-tuning and calibration.
//!
//! The same data, settings and seed give the same model file on the same kind of processor.

mod calibration;
mod chats;
mod documents;
mod error;
mod example;
mod fit;
mod holdout;
mod loss;
mod settings;
mod start;
mod step;
mod table;
mod vectors;
mod written;

pub use chats::{ChatFigures, LabelCounts, TrainedOnChats, cross_validate, train_on_chats};
pub use documents::{TrainedOnDocuments, train_on_documents};
pub use error::TrainError;
pub use fit::Progress;
pub use settings::{Settings, Start};
pub use vectors::WordVectors;
pub use written::{HELD_OUT_GROUP, written_chats};
