/// The top of the scale, which starts at 0.
pub const MAX_RATING: u8 = 10;

/// What a rater said about one item.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Nothing: the item was skipped.
    #[default]
    Missing,
    /// How well the shading showed the causes, from 0 to [`MAX_RATING`].
    Rating(f64),
    /// The turns marked as causes, from 1 and in order. There may be none.
    Causes(Vec<usize>),
}

/// One row of a ratings file. Text that the file does not give is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The rater's name.
    pub rater: String,
    /// What tells two raters of one name apart.
    pub rater_id: String,
    /// The study's id.
    pub study: String,
    /// The chat's id.
    pub chat: String,
    /// The method rated.
    pub method: String,
    /// The answer.
    pub value: Value,
    /// The rater's remark.
    pub comment: String,
    /// Of two rows for one rater and item, the one with the higher revision is later.
    pub revision: Option<u64>,
    /// The file and line that it was read from, for messages.
    pub place: String,
}

impl Row {
    /// Who the rater is: the id where there is one, otherwise the name.
    pub(crate) fn who(&self) -> (&str, &str) {
        (&self.rater_id, if self.rater_id.is_empty() { &self.rater } else { "" })
    }

    pub(crate) fn rating(&self) -> Option<f64> {
        match self.value {
            Value::Rating(rating) => Some(rating),
            _ => None,
        }
    }
}
