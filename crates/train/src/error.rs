use turnlight_model::{ModelError, ScoreError};

/// Why no model was trained.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// Nothing says what to learn.
    #[error("no {0} has a label, so there is nothing to learn")]
    NoLabels(&'static str),
    /// There is nothing to tell apart.
    #[error("every label is {0}, which is one class; training needs examples of at least two")]
    OneClass(String),
    /// A validation part cannot be set aside.
    #[error(
        "too few different examples: each class needs at least two, so that one can be held out for validation"
    )]
    TooFew,
    /// The validation data that was given cannot judge a model.
    #[error(
        "the validation data needs examples of at least two classes that are not also in the training data"
    )]
    UnusableValidation,
    /// The wait for a person could not be cut off. It holds a turn that shows this.
    #[error(
        "the last turns give the label away: handed-over chats end with messages such as {0:?}, \
         which look like the wait for a person. A model that learned them would fire too late. \
         Give each such chat a \"handoff_at\": the last customer turn before its wait began"
    )]
    Queue(String),
    /// The labels undo what the model knew.
    #[error(
        "these labels would harm the model: its F1 on ordinary chats fell from {before:.2} to {after:.2}. \
         Check that they mean \"should go to a person\", or add chats of the other class"
    )]
    Harmful {
        /// The F1 of the model that was fine-tuned.
        before: f64,
        /// The new one's.
        after: f64,
    },
    /// No network has this shape.
    #[error("{0}")]
    Shape(String),
    /// A file of word vectors is broken.
    #[error("line {line}: {problem}")]
    Vectors {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// A model could not be opened.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The model and the data do not go together.
    #[error(transparent)]
    Score(#[from] ScoreError),
}
