//! Studies and sheets in the database.

use std::rc::Rc;

use turnlight_ratings::{Edit, Item, Sheet, Study};

use crate::database::{DATABASE, SHEETS, STUDIES, StorageError, Transaction};
use crate::{exports, making};

/// A study with its raters' answers, as this tab knows them.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub study: Rc<Study>,
    pub sheets: Vec<Sheet>,
    /// Whether the study has been in the database. If so and it is gone, it was deleted.
    pub was_stored: bool,
    /// Likewise, the ids of the raters whose sheets have been there.
    pub stored_raters: Vec<String>,
    /// Why the last attempt to save failed, if it did. This tab then holds the only copy.
    pub unsaved: Option<StorageError>,
}

/// One rater's edit of one answer.
#[derive(Clone, Debug)]
pub struct Change {
    pub rater_id: String,
    pub item: Item,
    pub edit: Edit,
    pub now_ms: u64,
}

impl Entry {
    pub fn new(study: Study) -> Self {
        Self {
            study: Rc::new(study),
            sheets: Vec::new(),
            was_stored: false,
            stored_raters: Vec::new(),
            unsaved: None,
        }
    }

    pub fn sheet(&self, rater_id: &str) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.rater_id == rater_id)
    }

    pub fn has_answers(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.given() > 0)
    }

    /// A rater who has items left to answer, if there is one.
    pub fn still_rating(&self) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.given() < self.study.items())
    }

    /// Takes in the stored sheets. One that another tab has deleted goes here too, unless its rater
    /// is `at_work` in this one and may yet want to export it.
    pub fn take_in(&mut self, stored: &[Sheet], at_work: Option<&str>) {
        let was_stored = &self.stored_raters;
        self.sheets.retain(|Sheet { rater_id, .. }| {
            stored.iter().any(|sheet| sheet.rater_id == *rater_id)
                || !was_stored.contains(rater_id)
                || at_work == Some(rater_id)
        });
        for sheet in stored {
            self.absorb(sheet);
            if !self.stored_raters.contains(&sheet.rater_id) {
                self.stored_raters.push(sheet.rater_id.clone());
            }
        }
    }

    /// Takes in another copy of a rater's sheet, or a new rater's.
    pub fn absorb(&mut self, other: &Sheet) {
        match self.sheets.iter_mut().find(|sheet| sheet.rater_id == other.rater_id) {
            Some(sheet) => sheet.absorb(other),
            None => self.sheets.push(other.clone()),
        }
    }

    pub fn apply(&mut self, change: &Change) {
        for sheet in self.sheets.iter_mut().filter(|sheet| sheet.rater_id == change.rater_id) {
            sheet.edit(&self.study, change.item, &change.edit, change.now_ms);
        }
    }
}

/// What the database holds.
#[derive(Debug, Default)]
pub struct Shelf {
    pub entries: Vec<Entry>,
    /// The id of each study that this release cannot read, and why. It is left as it is.
    pub unreadable: Vec<(String, String)>,
}

/// Reads everything, but for the text of studies that are among `known`.
pub async fn load(known: &[Rc<Study>]) -> Result<Shelf, StorageError> {
    let transaction = DATABASE.begin().await?;
    let mut stored = Vec::new();
    for id in transaction.keys(STUDIES).await? {
        let known = known.iter().find(|study| study.id() == id);
        let json = if known.is_none() { transaction.get(STUDIES, &id).await? } else { None };
        let sheets = stored_sheets(&transaction, &id).await;
        stored.push((id, known, json.unwrap_or_default(), sheets));
    }
    // Reading a study may pause, which would end the transaction.
    let mut shelf = Shelf::default();
    for (id, known, json, sheets) in stored {
        let study = match known {
            Some(study) => Ok(study.clone()),
            None => making::read(json.as_bytes()).await.map(Rc::new),
        };
        match (study, sheets) {
            (Ok(study), Ok(sheets)) => {
                let stored_raters = sheets.iter().map(|sheet| sheet.rater_id.clone()).collect();
                shelf.entries.push(Entry {
                    study,
                    sheets,
                    was_stored: true,
                    stored_raters,
                    unsaved: None,
                });
            }
            (Err(error), _) => shelf.unreadable.push((id, error.to_string())),
            (_, Err(StorageError(error))) => shelf.unreadable.push((id, error)),
        }
    }
    Ok(shelf)
}

/// Joins this tab's copy with the stored one, makes the change, and returns the sheets as stored.
///
/// The change is made inside the transaction, so it builds on whatever another tab has saved.
pub async fn save(
    mut entry: Entry,
    at_work: Option<&str>,
    change: Option<&Change>,
) -> Result<Vec<Sheet>, StorageError> {
    let id = entry.study.id().to_owned();
    let transaction = DATABASE.begin().await?;
    if !transaction.keys(STUDIES).await?.contains(&id) {
        if entry.was_stored {
            let deleted = "This study was deleted from this browser, perhaps in another tab.";
            return Err(StorageError(deleted.into()));
        }
        transaction.put(STUDIES, &id, &entry.study.to_json())?;
    }
    let stored = stored_sheets(&transaction, &id).await?;
    entry.take_in(&stored, None);
    if at_work.is_some_and(|rater_id| entry.sheet(rater_id).is_none()) {
        let deleted = "These answers were deleted from this browser, perhaps in another tab.";
        return Err(StorageError(deleted.into()));
    }
    change.into_iter().for_each(|change| entry.apply(change));
    for sheet in entry.sheets.iter().filter(|sheet| !stored.contains(sheet)) {
        transaction.put(SHEETS, &sheet_key(&id, &sheet.rater_id), &sheet.to_json())?;
    }
    transaction.commit().await?;
    Ok(entry.sheets)
}

/// Deletes a study, its chats, every answer to it and the exports added to its results.
pub async fn delete(id: &str) -> Result<(), StorageError> {
    let transaction = DATABASE.begin().await?;
    transaction.delete_from(STUDIES, id)?;
    transaction.delete_from(SHEETS, id)?;
    transaction.delete_from(SHEETS, &exports::prefix(Some(id)))?;
    transaction.commit().await
}

fn sheet_key(study: &str, rater_id: &str) -> String {
    format!("{study}/{rater_id}")
}

/// Deletes one rater's answers.
pub async fn delete_sheet(study: &str, rater_id: &str) -> Result<(), StorageError> {
    let transaction = DATABASE.begin().await?;
    transaction.delete(SHEETS, &sheet_key(study, rater_id))?;
    transaction.commit().await
}

async fn stored_sheets(transaction: &Transaction, id: &str) -> Result<Vec<Sheet>, StorageError> {
    let mut sheets = Vec::new();
    for key in transaction.keys(SHEETS).await?.iter().filter(|key| key.starts_with(id)) {
        let json = transaction.get(SHEETS, key).await?.unwrap_or_default();
        let unreadable = |error| StorageError(format!("Saved answers cannot be read: {error}."));
        sheets.push(Sheet::from_json(&json).map_err(unreadable)?);
    }
    Ok(sheets)
}
