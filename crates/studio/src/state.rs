//! The studio's state, and everything that can happen to it.

use std::rc::Rc;

use turnlight_chat::Chat;
use turnlight_ratings::{Sheet, Study};
use turnlight_ui::Shared;

use crate::database::StorageError;
use crate::shelf::{Change, Entry, Shelf};

/// Where the user is. Studies and raters are named by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Home,
    /// Making a study, of these chats or else of files.
    Make(Option<Shared<Vec<Chat>>>),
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
            Self::Home | Self::Make(_) => None,
        }
    }

    /// What to come back to after a reload.
    pub fn bookmark(&self) -> String {
        match self {
            Self::Rate { study, rater } => format!("{study}/{rater}"),
            other => other.study().unwrap_or_default().into(),
        }
    }

    pub fn from_bookmark(bookmark: &str) -> Self {
        match bookmark.split_once('/') {
            Some((study, rater)) => Self::Rate { study: study.into(), rater: rater.into() },
            None if bookmark.is_empty() => Self::Home,
            None => Self::Study(bookmark.into()),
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
    /// Why the database could not be read, or a study not deleted from it.
    pub problem: Option<StorageError>,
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
    Persistent(bool),
}

impl State {
    pub fn entry(&self, id: &str) -> Option<&Rc<Entry>> {
        self.entries.iter().find(|entry| entry.study.id() == id)
    }

    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Show(screen) => self.screen = screen,
            Action::Loaded(shelf) => {
                (self.loaded, self.problem) = (true, shelf.as_ref().err().cloned());
                if let Ok(shelf) = shelf {
                    self.take_in(shelf);
                }
            }
            Action::Opened(study) => match self.entry_mut(study.id()) {
                // Opening it anew is a wish to keep it, even if another tab has deleted it.
                Some(entry) => entry.was_stored = false,
                None => self.entries.push(Rc::new(Entry::new(study))),
            },
            Action::Joined(sheet) => {
                self.entry_mut(&sheet.study).into_iter().for_each(|entry| entry.absorb(&sheet));
            }
            Action::Changed(id, change) => {
                self.entry_mut(&id).into_iter().for_each(|entry| entry.apply(&change));
            }
            Action::Saved(id, sheets) => {
                let Some(entry) = self.entry_mut(&id) else { return };
                sheets.iter().flatten().for_each(|sheet| entry.absorb(sheet));
                entry.was_stored |= sheets.is_ok();
                entry.unsaved = sheets.err();
            }
            Action::Deleted(id, outcome) => {
                let only_in_memory = self.entry(&id).is_some_and(|entry| !entry.was_stored);
                self.problem = outcome.err().filter(|_| !only_in_memory);
                if self.problem.is_none() {
                    self.entries.retain(|entry| entry.study.id() != id);
                    self.unreadable.retain(|(other, _)| *other != id);
                    self.screen = Screen::Home;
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
        for stored in shelf.entries {
            match self.entry_mut(stored.study.id()) {
                Some(entry) => stored.sheets.iter().for_each(|sheet| entry.absorb(sheet)),
                None => self.entries.push(Rc::new(stored)),
            }
        }
        self.unreadable = shelf.unreadable;
    }
}
