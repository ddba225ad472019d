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
mod lesson;
mod loss;
mod pretraining;
mod queue;
mod rehearsal;
mod settings;
mod start;
mod step;
mod table;
mod targets;
mod vectors;

pub use calibration::ChatFigures;
pub use chats::{LabelCounts, TrainedOnChats, Validated, cross_validate, train_on_chats};
pub use documents::{TrainedOnDocuments, train_on_documents};
pub use error::TrainError;
pub use fit::Progress;
pub use holdout::fingerprint;
pub use lesson::{Lesson, Notes};
pub use pretraining::{Pretraining, pretrain};
pub use settings::{Settings, Start};
pub use vectors::WordVectors;
