use serde::{Deserialize, Serialize};
use turnlight_mask::mask;

use crate::stored::Format;
use crate::{Item, LoadError, MAX_RATING, Row, Study, Task, Value, id, stored};

const FORMAT: Format = Format { kind: "answers", version: 1 };

/// A rater's latest word on one item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    chat: String,
    method: String,
    revision: u64,
    /// The rating, if one was given.
    pub rating: Option<u8>,
    /// The turns marked as causes, from 1, if marks were given.
    pub causes: Option<Vec<usize>>,
    /// Whether the rater has passed over the item.
    pub skipped: bool,
    /// The rater's remark.
    pub comment: String,
}

impl Answer {
    /// Whether it has a rating or marks.
    pub fn is_given(&self) -> bool {
        self.rating.is_some() || self.causes.is_some()
    }
}

/// A change to one answer. It leaves the rest of that answer as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Give or change the rating.
    Rate(u8),
    /// Give or change the marks.
    Mark(Vec<usize>),
    /// Pass over the item.
    Skip,
    /// Write the comment.
    Comment(String),
}

/// One rater's answers to one study. Copies that grew apart, as in two tabs, can be joined again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    format: String,
    version: u32,
    /// The study's id.
    pub study: String,
    /// The rater's name.
    pub rater: String,
    /// What tells this rater from another of the same name.
    pub rater_id: String,
    answers: Vec<Answer>,
}

impl Sheet {
    /// An empty sheet for a new rater, whose id is drawn from `entropy`.
    pub fn new(study: &Study, rater: &str, entropy: &str) -> Self {
        let (format, version) = (FORMAT.name(), FORMAT.version);
        let (study, rater) = (study.id().into(), rater.trim().into());
        let rater_id = id::lettered("rater", &[entropy]);
        Self { format, version, study, rater, rater_id, answers: Vec::new() }
    }

    /// Reads a sheet as [`Self::to_json`] stored it.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        stored::load(FORMAT, json)
    }

    /// The sheet as it is stored.
    pub fn to_json(&self) -> String {
        stored::to_json(self)
    }

    /// The answer to an item, if it has been touched.
    pub fn answer(&self, study: &Study, item: Item) -> Option<&Answer> {
        self.find(&study.chats[item.chat].id, item.task.key()).ok().map(|at| &self.answers[at])
    }

    /// How many items have a rating or marks.
    pub fn given(&self) -> usize {
        self.answers.iter().filter(|answer| answer.is_given()).count()
    }

    /// Makes a change at the time `now_ms`. Its revision rises even if the clock has gone back.
    pub fn edit(&mut self, study: &Study, item: Item, edit: &Edit, now_ms: u64) {
        let answer = self.entry(&study.chats[item.chat].id, item.task.key());
        answer.revision = now_ms.max(answer.revision.saturating_add(1));
        match edit {
            Edit::Rate(rating) => answer.rating = Some(MAX_RATING.min(*rating)),
            Edit::Mark(turns) => answer.causes = Some(turns.clone()),
            Edit::Skip => answer.skipped = true,
            Edit::Comment(comment) => answer.comment.clone_from(comment),
        }
    }

    /// Takes from another copy every answer that is not older than this one's.
    pub fn absorb(&mut self, other: &Self) {
        for theirs in &other.answers {
            let ours = self.entry(&theirs.chat, &theirs.method);
            let (rating, causes) = (ours.rating, ours.causes.clone());
            if theirs.revision >= ours.revision {
                ours.clone_from(theirs);
            }
            // A later comment or skip, made without knowing of an answer, does not withdraw it.
            ours.rating = ours.rating.or(rating).or(theirs.rating);
            ours.causes = ours.causes.take().or(causes).or_else(|| theirs.causes.clone());
        }
    }

    /// The rows to export. Comments are masked, since a rater may quote a chat in one.
    pub fn rows(&self) -> Vec<Row> {
        let row = |answer: &Answer| Row {
            rater: self.rater.clone(),
            rater_id: self.rater_id.clone(),
            study: self.study.clone(),
            chat: answer.chat.clone(),
            method: answer.method.clone(),
            value: match (answer.rating, &answer.causes) {
                (Some(rating), _) => Value::Rating(rating.into()),
                (None, Some(turns)) => Value::Causes(turns.clone()),
                (None, None) => Value::Missing,
            },
            comment: mask(answer.comment.trim()),
            revision: Some(answer.revision),
            place: "saved in this browser".into(),
        };
        // A comment that was typed and then removed must not come back as a skip.
        let says_something = |answer: &&Answer| {
            answer.is_given() || answer.skipped || !answer.comment.trim().is_empty()
        };
        self.answers.iter().filter(says_something).map(row).collect()
    }

    /// Rebuilds a sheet from its export, so that a rater can carry on elsewhere.
    pub fn from_rows(study: &Study, rows: &[Row]) -> Result<Self, String> {
        let first = rows.first().ok_or("the file holds no answers")?;
        let mut sheet = Self::new(study, &first.rater, "");
        sheet.rater_id.clone_from(&first.rater_id);
        let tasks = study.methods.iter().map(|&method| Task::Rate(method));
        let tasks = tasks.chain(study.mark_causes.then_some(Task::MarkCauses));
        for row in rows {
            let refuse = |cause: &str| Err(format!("{}: {cause}", row.place));
            let asked = tasks.clone().any(|task| task.key() == row.method);
            if row.study != study.id() || study.chat(&row.chat).is_none() || !asked {
                return refuse("this is not an export of this study");
            }
            if row.rater_id.is_empty() || row.rater_id != first.rater_id {
                return refuse("to carry on, the file must be one rater's own export");
            }
            if row.rating().is_some_and(|rating| rating.fract() != 0.0) {
                return refuse("the studio takes whole ratings only");
            }
            let answer = sheet.entry(&row.chat, &row.method);
            let revision = row.revision.unwrap_or_default();
            if revision >= answer.revision {
                (answer.revision, answer.comment) = (revision, row.comment.clone());
                match &row.value {
                    Value::Rating(rating) => answer.rating = Some(*rating as u8),
                    Value::Causes(turns) => answer.causes = Some(turns.clone()),
                    // A comment may have been written before an answer that is still to come.
                    Value::Missing => answer.skipped = row.comment.is_empty(),
                }
            }
        }
        Ok(sheet)
    }

    fn find(&self, chat: &str, method: &str) -> Result<usize, usize> {
        self.answers
            .binary_search_by(|answer| (&*answer.chat, &*answer.method).cmp(&(chat, method)))
    }

    fn entry(&mut self, chat: &str, method: &str) -> &mut Answer {
        let at = self.find(chat, method).unwrap_or_else(|at| {
            let blank = Answer { chat: chat.into(), method: method.into(), ..Answer::default() };
            self.answers.insert(at, blank);
            at
        });
        &mut self.answers[at]
    }
}
