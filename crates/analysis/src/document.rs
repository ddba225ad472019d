use std::ops::Range;

use crate::Word;

/// What a document model said about one text.
#[derive(Clone, Debug, PartialEq)]
pub struct DocumentAnalysis {
    /// The most probable class, as an index into the model's classes.
    pub class: usize,
    /// The probability of each class.
    pub probabilities: Vec<f64>,
    /// The sentences that were read, in order.
    pub sentences: Vec<Sentence>,
    /// The byte at which the model's budget ran out, if it did.
    pub unread_from: Option<usize>,
}

/// One sentence of a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Where it lies in the document.
    pub bytes: Range<usize>,
    /// Its share of the attention, if the model has any.
    pub attention: Option<f64>,
    /// Its words, with ranges counted from the sentence's start. Empty without attention.
    pub words: Vec<Word>,
}
