//! Makes the browser's Back and Forward move among Explore's screens.

use turnlight_ui::{History, View};
use yew::prelude::*;

use crate::query::{Action, Browsing, Screen};

const HISTORY: History = History(View::Explore);

fn bookmark(screen: Screen) -> &'static str {
    match screen {
        Screen::Report => "report",
        Screen::Chats => "chats",
        Screen::Teach => "teach",
    }
}

fn screen_of(name: &str) -> Screen {
    let screens = [Screen::Report, Screen::Chats, Screen::Teach];
    screens.into_iter().find(|&screen| bookmark(screen) == name).unwrap_or_default()
}

#[hook]
pub fn use_back_button(browsing: &UseReducerHandle<Browsing>) {
    // The file does not survive a reload, so nor does the screen that the entry names.
    use_effect_with((), |()| HISTORY.replace(bookmark(Screen::default())));
    use_effect_with((browsing.screen, browsing.dispatcher()), |(screen, browsing)| {
        let (shown, browsing) = (*screen, browsing.clone());
        if HISTORY.current().is_some_and(|name| screen_of(&name) != shown) {
            HISTORY.push(bookmark(shown));
        }
        let listener = HISTORY.listen(move |name| match name.as_deref().map(screen_of) {
            Some(screen) if screen != shown => browsing.dispatch(Action::Show(screen)),
            _ => HISTORY.replace(bookmark(shown)),
        });
        || drop(listener)
    });
}
