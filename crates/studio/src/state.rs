//! The studio's state, and everything that can happen to it.

use std::rc::Rc;

use turnlight_ratings::{Sheet, Study};

use crate::database::StorageError;
use crate::shelf::{Change, Entry, Shelf};

/// Where the user is. Studies and raters are named by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Home,
    /// Making a study of a file.
    Make,
    /// Making a study of the chats that Explore handed over.
    MakeOfSelection,
    Study(String),
    Rate {
        study: String,
        rater: String,
    },
    Results(Option<String>),
}

impl Screen {
    pub fn study(&self) -> Option<&str> {
        match self {
            Self::Study(study) | Self::Rate { study, .. } => Some(study),
            Self::Results(study) => study.as_deref(),
            Self::Home | Self::Make | Self::MakeOfSelection => None,
        }
    }

    pub fn rater(&self) -> Option<&str> {
        match self {
            Self::Rate { rater, .. } => Some(rater),
            _ => None,
        }
    }

    /// What to come back to after a reload, or by the browser's Back.
    pub fn bookmark(&self) -> String {
        match self {
            Self::Home => "home".into(),
            Self::Make => "make".into(),
            Self::MakeOfSelection => "make/selection".into(),
            Self::Study(study) => format!("study/{study}"),
            Self::Rate { study, rater } => format!("rate/{study}/{rater}"),
            Self::Results(None) => "results".into(),
            Self::Results(Some(study)) => format!("results/{study}"),
        }
    }

    pub fn from_bookmark(bookmark: &str) -> Self {
        match bookmark.splitn(3, '/').collect::<Vec<_>>()[..] {
            ["make"] => Self::Make,
            ["make", "selection"] => Self::MakeOfSelection,
            ["study", study] => Self::Study(study.into()),
            ["rate", study, rater] => Self::Rate { study: study.into(), rater: rater.into() },
            ["results"] => Self::Results(None),
            ["results", study] => Self::Results(Some(study.into())),
            _ => Self::Home,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub screen: Screen,
    pub entries: Vec<Rc<Entry>>,
    pub unreadable: Vec<(String, String)>,
    /// Whether the database has answered yet, even with a refusal.
    pub loaded: bool,
    /// Why the database could not be read.
    pub problem: Option<StorageError>,
    /// Why something was not deleted. It is shown until the user moves on.
    pub not_deleted: Option<StorageError>,
    /// Whether the studio is the page's visible view.
    pub visible: bool,
    /// Whether the browser has promised not to evict the database.
    pub persistent: bool,
}

pub enum Action {
    Show(Screen),
    Loaded(Result<Shelf, StorageError>),
    Opened(Study),
    Joined(Sheet),
    Changed(String, Change),
    Saved(String, Result<Vec<Sheet>, StorageError>),
    Deleted(String, Result<(), StorageError>),
    /// A study and one of its raters.
    RaterDeleted(String, String, Result<(), StorageError>),
    Visible(bool),
    Persistent(bool),
}

impl State {
    pub fn entry(&self, id: &str) -> Option<&Rc<Entry>> {
        self.entries.iter().find(|entry| entry.study.id() == id)
    }

    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Show(screen) => (self.screen, self.not_deleted) = (screen, None),
            Action::Visible(visible) => self.visible = visible,
            Action::Loaded(shelf) => {
                (self.loaded, self.problem) = (true, shelf.as_ref().err().cloned());
                if let Ok(shelf) = shelf {
                    self.take_in(shelf);
                }
            }
            Action::Opened(study) => match self.entry_mut(study.id()) {
                // Opening it anew is a wish to keep it, even if another tab has deleted it.
                Some(entry) => (entry.was_stored, entry.stored_raters) = (false, Vec::new()),
                None => self.entries.push(Rc::new(Entry::new(study))),
            },
            Action::Joined(sheet) => {
                let Some(entry) = self.entry_mut(&sheet.study) else { return };
                entry.absorb(&sheet);
                // As with a study, to join anew is a wish to keep it.
                entry.stored_raters.retain(|rater| *rater != sheet.rater_id);
            }
            Action::Changed(id, change) => {
                self.entry_mut(&id).into_iter().for_each(|entry| entry.apply(&change));
            }
            Action::Saved(id, sheets) => {
                let at_work = self.screen.rater().map(String::from);
                let Some(entry) = self.entry_mut(&id) else { return };
                if let Ok(sheets) = &sheets {
                    entry.take_in(sheets, at_work.as_deref());
                }
                entry.was_stored |= sheets.is_ok();
                entry.unsaved = sheets.err();
            }
            Action::Deleted(id, outcome) => {
                let only_in_memory = self.entry(&id).is_some_and(|entry| !entry.was_stored);
                self.not_deleted = outcome.err().filter(|_| !only_in_memory);
                if self.not_deleted.is_none() {
                    self.entries.retain(|entry| entry.study.id() != id);
                    self.unreadable.retain(|(other, _)| *other != id);
                    self.screen = Screen::Home;
                }
            }
            Action::RaterDeleted(id, rater_id, outcome) => {
                let was_stored =
                    self.entry(&id).is_some_and(|entry| entry.stored_raters.contains(&rater_id));
                self.not_deleted = outcome.err().filter(|_| was_stored);
                if self.not_deleted.is_none()
                    && let Some(entry) = self.entry_mut(&id)
                {
                    entry.sheets.retain(|sheet| sheet.rater_id != rater_id);
                }
            }
            Action::Persistent(granted) => self.persistent = granted,
        }
    }

    fn entry_mut(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.study.id() == id).map(Rc::make_mut)
    }

    fn take_in(&mut self, shelf: Shelf) {
        // What another tab deleted goes here too, unless it is on screen or this is the only copy.
        self.entries.retain(|entry| {
            let id = entry.study.id();
            shelf.entries.iter().any(|stored| stored.study.id() == id)
                || self.screen.study() == Some(id)
                || !entry.was_stored
                || entry.unsaved.is_some()
        });
        let at_work = self.screen.rater().map(String::from);
        for stored in shelf.entries {
            match self.entry_mut(stored.study.id()) {
                Some(entry) => entry.take_in(&stored.sheets, at_work.as_deref()),
                None => self.entries.push(Rc::new(stored)),
            }
        }
        self.unreadable = shelf.unreadable;
    }
}
