//! The reviewer's corrections: in this tab, and in IndexedDB.

use std::collections::BTreeMap;
use std::rc::Rc;

use turnlight_chat::Chat;
use turnlight_ratings::{Correction, Judgement};
use turnlight_storage::{Database, StorageError, ask_to_persist};
use turnlight_ui::Shared;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::export::save_chat_lines;

/// Each correction, by its chat's key.
const STORE: &str = "corrections";
const DATABASE: Database = Database { name: "turnlight-corrections", version: 1, stores: &[STORE] };

type ByKey = BTreeMap<Rc<str>, Rc<Correction>>;

#[derive(Clone, Default)]
struct State {
    by_key: ByKey,
    /// Records that are damaged or from a newer release. They stay where they are.
    unreadable: usize,
    writing: usize,
    problem: Option<String>,
}

enum Action {
    Loaded(ByKey, usize),
    Change(Change),
    Written(Change, Result<(), StorageError>),
    Problem(String),
}

#[derive(Clone)]
enum Change {
    Put(Rc<str>, Rc<Correction>),
    Delete(Rc<str>),
    DeleteAll,
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Loaded(mut stored, unreadable) => {
                stored.append(&mut state.by_key);
                (state.by_key, state.unreadable) = (stored, unreadable);
            }
            // A correction shows at once, but is shown as deleted only when it really is.
            Action::Change(change) => {
                state.writing += 1;
                if let Change::Put(key, correction) = change {
                    state.by_key.insert(key, correction);
                }
            }
            Action::Written(change, outcome) => {
                state.writing -= 1;
                state.settle(change, outcome);
            }
            Action::Problem(problem) => state.problem = Some(problem),
        }
        Rc::new(state)
    }
}

impl State {
    fn settle(&mut self, change: Change, outcome: Result<(), StorageError>) {
        match (change, outcome) {
            (Change::Put(..), Ok(())) => {}
            (Change::Delete(key), Ok(())) => drop(self.by_key.remove(&key)),
            (Change::DeleteAll, Ok(())) => {
                *self = Self { writing: self.writing, ..Self::default() }
            }
            (Change::Put(..), Err(StorageError(why))) => {
                self.problem = Some(format!(
                    "Not saved. {why} Some corrections are only in this tab, so export them before you leave."
                ));
            }
            (_, Err(StorageError(why))) => self.problem = Some(format!("Not deleted. {why}")),
        }
    }
}

/// The corrections as they stand, and the ways to change them.
#[derive(Clone, PartialEq)]
pub struct Corrections {
    state: Shared<UseReducerHandle<State>>,
}

#[hook]
pub fn use_corrections() -> Corrections {
    let state = use_reducer(State::default);
    use_effect_with(state.dispatcher(), |state| {
        let state = state.clone();
        spawn_local(async move {
            // A browser that refuses storage has nothing in it, and says so at the first save.
            if let Ok((stored, unreadable)) = load().await {
                state.dispatch(Action::Loaded(stored, unreadable));
            }
        });
    });
    Corrections { state: Shared::new(state) }
}

impl Corrections {
    pub fn count(&self) -> usize {
        self.state.by_key.len()
    }

    pub fn unreadable(&self) -> usize {
        self.state.unreadable
    }

    pub fn is_saving(&self) -> bool {
        self.state.writing > 0
    }

    pub fn problem(&self) -> Option<&str> {
        self.state.problem.as_deref()
    }

    pub fn of(&self, chat: &Chat) -> Option<Judgement> {
        Some(self.state.by_key.get(&*Correction::key(chat))?.judgement())
    }

    pub fn save(&self, chat: &Chat, judgement: &Judgement) {
        if self.count() == 0 {
            spawn_local(async { _ = ask_to_persist().await });
        }
        self.change(Change::Put(
            Correction::key(chat).into(),
            Correction::new(chat, judgement).into(),
        ));
    }

    pub fn delete(&self, chat: &Chat) {
        self.change(Change::Delete(Correction::key(chat).into()));
    }

    pub fn delete_all(&self) {
        self.change(Change::DeleteAll);
    }

    /// Saves them as chat lines, with any that another tab has stored since this one loaded.
    pub fn export(&self) {
        let state = self.state.clone();
        spawn_local(async move {
            let mut all = state.by_key.clone();
            match load().await {
                // What is stored is the latest, unless a write is failing or under way.
                Ok((mut stored, _)) if state.problem.is_none() && state.writing == 0 => {
                    all.append(&mut stored)
                }
                Ok((stored, _)) => all = stored.into_iter().chain(all).collect(),
                Err(_) if state.problem.is_some() => {}
                Err(StorageError(why)) => {
                    state.dispatch(Action::Problem(format!(
                        "{why} Only this tab's corrections were exported."
                    )));
                }
            }
            save_chat_lines("corrections.jsonl", all.values().map(|one| one.chat())).await;
        });
    }

    fn change(&self, change: Change) {
        let state = self.state.dispatcher();
        state.dispatch(Action::Change(change.clone()));
        spawn_local(async move {
            let outcome = write(&change).await;
            state.dispatch(Action::Written(change, outcome));
        });
    }
}

async fn load() -> Result<(ByKey, usize), StorageError> {
    let transaction = DATABASE.begin().await?;
    let (mut stored, mut unreadable) = (ByKey::new(), 0);
    for key in transaction.keys(STORE).await? {
        match Correction::from_json(&transaction.get(STORE, &key).await?.unwrap_or_default()) {
            Ok(correction) => drop(stored.insert(key.into(), correction.into())),
            Err(_) => unreadable += 1,
        }
    }
    Ok((stored, unreadable))
}

async fn write(change: &Change) -> Result<(), StorageError> {
    let transaction = DATABASE.begin().await?;
    match change {
        Change::Put(key, correction) => transaction.put(STORE, key, &correction.to_json())?,
        Change::Delete(key) => transaction.delete(STORE, key)?,
        Change::DeleteAll => transaction.delete_from(STORE, "")?,
    }
    transaction.commit().await
}
