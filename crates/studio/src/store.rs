//! The tab's one [`State`], and the operations that keep it and the database in step.
//!
//! It lives outside the views because a save must see the latest state, and finish after its
//! screen has gone.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use turnlight_ratings::{Edit, Item, Sheet, Study, write_rows};
use turnlight_ui::{History, View};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use crate::draft::Draft;
use crate::file_name::file_name;
use crate::shelf::{self, Change};
use crate::state::{Action, Screen, State};
use crate::{database, session};

/// The key of the screen that this tab showed last, for when it was reloaded on another view.
const LAST_SCREEN: &str = "turnlight-studio";
const HISTORY: History = History(View::Studio);

thread_local! {
    static STATE: RefCell<Rc<State>> = RefCell::new(Rc::new(start()));
    static ONCHANGE: RefCell<Callback<()>> = RefCell::default();
}

fn start() -> State {
    let cancelable = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeunload", cancelable, |event| {
        if state().entries.iter().any(|entry| entry.unsaved.is_some() && !entry.sheets.is_empty()) {
            event.prevent_default();
        }
    })
    .forget();
    let listener = HISTORY.listen(|bookmark| match bookmark {
        Some(bookmark) => display(Screen::from_bookmark(&bookmark)),
        // The entry is new to the studio, which is as it was left.
        None => HISTORY.replace(&state().screen.bookmark()),
    });
    listener.forget();
    let bookmark = HISTORY.current().or_else(|| session::get(LAST_SCREEN));
    let screen = Screen::from_bookmark(&bookmark.unwrap_or_default());
    HISTORY.replace(&screen.bookmark());
    State { screen, ..State::default() }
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

pub fn set_visible(visible: bool) {
    dispatch(Action::Visible(visible));
}

/// Moves to a screen, from which the browser's Back returns.
pub fn show(screen: Screen) {
    // Work may end after the user has gone to another view, whose Back must not be used up.
    if !state().visible || state().screen == screen {
        return arrive_at(screen);
    }
    HISTORY.push(&screen.bookmark());
    display(screen);
}

/// Shows a screen without a step in the browser's history.
pub fn arrive_at(screen: Screen) {
    HISTORY.replace(&screen.bookmark());
    display(screen);
}

fn display(screen: Screen) {
    session::set(LAST_SCREEN, &screen.bookmark());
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
    let screen = state().screen.clone();
    let at_work = screen.rater().filter(|_| screen.study() == Some(id));
    dispatch(Action::Saved(id.into(), shelf::save(before, at_work, change.as_ref()).await));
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
        let name = file_name(&[&entry.study.name, &sheet.rater], "csv");
        turnlight_ui::download(&name, "text/csv", write_rows(&sheet.rows()).as_bytes());
    }
}

pub async fn delete(id: String) {
    for sheet in state().entry(&id).into_iter().flat_map(|entry| &entry.sheets) {
        Draft::delete(&sheet.rater_id);
    }
    let outcome = shelf::delete(&id).await;
    dispatch(Action::Deleted(id, outcome));
}

/// Deletes one rater's answers, such as an organiser's trial.
pub async fn delete_rater(study: String, rater_id: String) {
    Draft::delete(&rater_id);
    let outcome = shelf::delete_sheet(&study, &rater_id).await;
    dispatch(Action::RaterDeleted(study, rater_id, outcome));
}
