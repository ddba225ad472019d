//! The tab's one [`State`], and the operations that keep it and the database in step.
//!
//! It lives outside the views because a save must see the latest state, and finish after its
//! screen has gone.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use turnlight_ratings::{Edit, Item, Sheet, Study, write_rows};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use crate::shelf::{self, Change};
use crate::state::{Action, Screen, State};
use crate::{database, views};

const BOOKMARK: &str = "turnlight-studio";

thread_local! {
    static STATE: RefCell<Rc<State>> = RefCell::new(Rc::new(start()));
    static ONCHANGE: RefCell<Callback<()>> = RefCell::default();
}

fn session() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

fn start() -> State {
    let cancelable = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeunload", cancelable, |event| {
        if state().entries.iter().any(|entry| entry.unsaved.is_some() && !entry.sheets.is_empty()) {
            event.prevent_default();
        }
    })
    .forget();
    let bookmark = session().and_then(|session| session.get_item(BOOKMARK).ok()?);
    State { screen: Screen::from_bookmark(&bookmark.unwrap_or_default()), ..State::default() }
}

pub fn state() -> Rc<State> {
    STATE.with_borrow(Rc::clone)
}

/// Names the one callback to tell of each change.
pub fn subscribe(onchange: Callback<()>) {
    ONCHANGE.set(onchange);
}

fn dispatch(action: Action) {
    STATE.with_borrow_mut(|state| Rc::make_mut(state).reduce(action));
    ONCHANGE.with_borrow(Callback::clone).emit(());
}

pub fn show(screen: Screen) {
    // Without a bookmark, a reload merely opens on the list of studies.
    let _ = session().map(|session| session.set_item(BOOKMARK, &screen.bookmark()));
    dispatch(Action::Show(screen));
}

/// Picks up what other tabs have saved.
pub async fn refresh() {
    let known: Vec<_> = state().entries.iter().map(|entry| entry.study.clone()).collect();
    dispatch(Action::Loaded(shelf::load(&known).await));
}

/// Ends once the study, its sheets and the change are on disk, or the failure is in the state.
async fn save(id: &str, change: Option<Change>) {
    let Some(before) = state().entry(id).map(|entry| (**entry).clone()) else { return };
    if let Some(change) = &change {
        dispatch(Action::Changed(id.into(), change.clone()));
    }
    dispatch(Action::Saved(id.into(), shelf::save(before, change.as_ref()).await));
}

pub async fn retry(id: String) {
    save(&id, None).await;
}

/// Keeps a study and shows it.
pub async fn open(study: Study) {
    let id = study.id().to_owned();
    dispatch(Action::Opened(study));
    save(&id, None).await;
    show(Screen::Study(id));
}

/// Starts or resumes a rater's work.
pub async fn rate(sheet: Sheet) {
    // Firefox asks the user, who may never answer.
    spawn_local(async { dispatch(Action::Persistent(database::ask_to_persist().await)) });
    let (study, rater) = (sheet.study.clone(), sheet.rater_id.clone());
    dispatch(Action::Joined(sheet));
    save(&study, None).await;
    show(Screen::Rate { study, rater });
}

pub async fn edit(study: String, rater_id: String, item: Item, edit: Edit) {
    let now_ms = js_sys::Date::now() as u64;
    save(&study, Some(Change { rater_id, item, edit, now_ms })).await;
}

/// Downloads a rater's answers from every tab, or from this one if storage has failed.
pub async fn export(study: String, rater_id: String) {
    refresh().await;
    if let Some(entry) = state().entry(&study)
        && let Some(sheet) = entry.sheet(&rater_id)
    {
        let name = views::file_name(&[&entry.study.name, &sheet.rater], "csv");
        turnlight_ui::download(&name, "text/csv", write_rows(&sheet.rows()).as_bytes());
    }
}

pub async fn delete(id: String) {
    let outcome = shelf::delete(&id).await;
    dispatch(Action::Deleted(id, outcome));
}
