use std::collections::BTreeMap;

use turnlight_mask::mask;

use crate::name::fold;
use crate::table::write_causes;
use crate::{Row, Study, Value};

/// Each pair of methods is compared, so a file whose columns are mixed up must not get that far.
const MAX_METHODS: usize = 20;

/// Why rows cannot be merged.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// No row holds a rating or marks.
    #[error("there are no ratings to merge")]
    Empty,
    /// The rows come from more than one study.
    #[error("these are ratings of different studies, which cannot be mixed: {0} and {1}")]
    Studies(String, String),
    /// One rater gave two answers to one item, and neither is known to be later.
    #[error(
        "{item} has two answers, and neither is known to be later: {first} and {second}; \
         delete or correct one of them"
    )]
    Conflict {
        /// The rater, chat and method.
        item: String,
        /// One row's answer and place.
        first: String,
        /// The other's.
        second: String,
    },
    /// A row does not fit the study that was given.
    #[error("{0}: {1}")]
    NotInStudy(String, String),
    /// There are too many methods to compare.
    #[error("the method column holds more than {MAX_METHODS} different names")]
    TooManyMethods,
}

/// Any number of raters' rows, with one answer left per rater and item.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    /// Sorted by chat, then method, then rater.
    pub(crate) rows: Vec<Row>,
    pub(crate) study: Option<String>,
    /// Every method named, in order.
    pub(crate) methods: Vec<String>,
}

impl Ratings {
    /// Merges rows. Neither their order nor any repeats change the outcome.
    ///
    /// Given a study, every row must belong to it.
    pub fn merge(mut rows: Vec<Row>, study: Option<&Study>) -> Result<Self, MergeError> {
        if let Some(study) = study {
            let turns = study.chats.iter().map(|chat| (&*chat.id, chat.customer_turns()));
            // Inserted one by one, since collecting would link a sort into the browser's build.
            let mut turns_of = BTreeMap::new();
            turns_of.extend(turns);
            for row in &rows {
                check(row, study, turns_of.get(&*row.chat).copied())
                    .map_err(|cause| MergeError::NotInStudy(row.place.clone(), cause))?;
            }
        }
        let study = only_study(&rows)?;
        let methods = unify_methods(&mut rows)?;
        unify_raters(&mut rows);
        rows.sort_by(|a, b| key(a).cmp(&key(b)));
        let items = rows.chunk_by(|a, b| key(a) == key(b));
        let mut rows = items.map(latest).collect::<Result<Vec<Row>, _>>()?;
        // A file that was typed by hand has not been masked.
        for row in rows.iter_mut().filter(|row| !row.comment.is_empty()) {
            row.comment = mask(&row.comment);
        }
        if rows.iter().all(|row| row.value == Value::Missing) {
            return Err(MergeError::Empty);
        }
        Ok(Self { rows, study, methods })
    }

    /// One row per rater and item.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The rows of each chat.
    pub(crate) fn chats(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.chat == b.chat)
    }
}

fn key(row: &Row) -> (&str, &str, (&str, &str)) {
    (&row.chat, &row.method, row.who())
}

/// `turns` counts the customer turns of the row's chat, if the study has it.
fn check(row: &Row, study: &Study, turns: Option<usize>) -> Result<(), String> {
    if !row.study.is_empty() && row.study != study.id() {
        return Err(format!("this row is of a different study, {}, not {}", row.study, study.id()));
    }
    let turns = turns.ok_or_else(|| format!("the study has no chat {:?}", row.chat))?;
    if let Value::Causes(marked) = &row.value
        && let Some(&last) = marked.last()
        && last > turns
    {
        return Err(format!("chat {:?} has no turn {last}", row.chat));
    }
    Ok(())
}

/// Gives `Switch`, `switch.` and `switch` one spelling, so that a slip does not split a method.
fn unify_methods(rows: &mut [Row]) -> Result<Vec<String>, MergeError> {
    let mut spellings: Vec<(String, String)> = Vec::new();
    for row in rows.iter() {
        let folded = fold(&row.method);
        // Of the spellings seen, the plain one wins, and otherwise the last in sort order.
        let rank = |spelling: &str| (spelling == folded, spelling.to_owned());
        match spellings.iter_mut().find(|(other, _)| *other == folded) {
            Some((_, kept)) if rank(&row.method) > rank(kept) => kept.clone_from(&row.method),
            Some(_) => {}
            None => {
                let at = spellings.partition_point(|(other, _)| *other < folded);
                spellings.insert(at, (folded, row.method.clone()));
            }
        }
        if spellings.len() > MAX_METHODS {
            return Err(MergeError::TooManyMethods);
        }
    }
    for row in rows {
        let folded = fold(&row.method);
        let at = spellings.partition_point(|(other, _)| *other < folded);
        row.method.clone_from(&spellings[at].1);
    }
    Ok(spellings.into_iter().map(|(_, spelling)| spelling).collect())
}

/// Gives `Sam` and `sam` one spelling where the name is all that says who a rater is.
fn unify_raters(rows: &mut [Row]) {
    let mut spellings: BTreeMap<String, String> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.rater_id.is_empty()) {
        let kept = spellings.entry(fold(&row.rater)).or_insert_with(|| row.rater.clone());
        if row.rater < *kept {
            kept.clone_from(&row.rater);
        }
    }
    for row in rows.iter_mut().filter(|row| row.rater_id.is_empty()) {
        row.rater.clone_from(&spellings[&fold(&row.rater)]);
    }
}

fn only_study(rows: &[Row]) -> Result<Option<String>, MergeError> {
    let mut named = rows.iter().filter(|row| !row.study.is_empty());
    let Some(first) = named.next() else { return Ok(None) };
    let cite = |row: &Row| format!("{} ({})", row.study, row.place);
    match named.find(|row| row.study != first.study) {
        Some(other) => Err(MergeError::Studies(cite(first), cite(other))),
        None => Ok(Some(first.study.clone())),
    }
}

/// The last word among one rater's rows for one item.
fn latest(rows: &[Row]) -> Result<Row, MergeError> {
    // Answers are never withdrawn, so a blank, however late, does not contest one.
    let answered = rows.iter().any(|row| row.value != Value::Missing);
    let rows = rows.iter().filter(|row| !answered || row.value != Value::Missing);
    let chosen =
        rows.clone().max_by_key(|row| (row.revision, &row.comment, &row.rater, &row.study));
    let chosen = chosen.expect("an item has a row, and the filter keeps one");
    let mut rivals = rows.filter(|row| row.revision.is_none() || row.revision == chosen.revision);
    match rivals.find(|row| row.value != chosen.value) {
        Some(rival) => Err(MergeError::Conflict {
            item: format!(
                "rater {:?}, chat {:?}, method {:?}",
                chosen.rater, chosen.chat, chosen.method
            ),
            first: cite(rival),
            second: cite(chosen),
        }),
        None => Ok(chosen.clone()),
    }
}

fn cite(row: &Row) -> String {
    let answer = match &row.value {
        Value::Rating(rating) => rating.to_string(),
        Value::Causes(turns) => write_causes(turns),
        Value::Missing => "blank".into(),
    };
    format!("{answer} ({})", row.place)
}
