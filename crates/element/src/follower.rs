//! Keeps the end of a live chat in view, unless the agent has scrolled away from it.

use std::cell::Cell;
use std::rc::Rc;

use turnlight_analysis::shade::Column;
use turnlight_analysis::sheet::Sheet;
use turnlight_analysis::{Language, Phrase};
use turnlight_ui::{Transcript, focus};
use web_sys::Element;
use yew::prelude::*;

/// Within this of the end, the last message is in view.
const NEAR_END_PX: i32 = 24;

#[derive(Default)]
struct Position {
    has_left_end: Cell<bool>,
    top: Cell<i32>,
}

impl Position {
    /// Whether the agent is following. Only a move up ends that: new rows also put the end far away.
    fn is_following(&self, scroller: &Element) -> bool {
        let top = scroller.scroll_top();
        if scroller.scroll_height() - top - scroller.client_height() <= NEAR_END_PX {
            self.has_left_end.set(false);
        } else if top < self.top.get() {
            self.has_left_end.set(true);
        }
        self.top.set(top);
        !self.has_left_end.get()
    }

    fn go_to_end(&self, scroller: &Element) {
        scroller.set_scroll_top(scroller.scroll_height());
        self.top.set(scroller.scroll_top());
        self.has_left_end.set(false);
    }
}

#[derive(PartialEq, Properties)]
pub struct FollowerProps {
    pub node: NodeRef,
    pub sheet: Rc<Sheet>,
    pub columns: Rc<[Column]>,
    pub language: Language,
}

#[component]
pub fn Follower(FollowerProps { node, sheet, columns, language }: &FollowerProps) -> Html {
    let position = use_memo((), |()| Position::default());
    let has_news = use_state_eq(|| false);
    let seen_rows = use_mut_ref(|| 0);
    let rows = sheet.rows.len();
    let ondrawn = {
        let (node, position, has_news) = (node.clone(), position.clone(), has_news.setter());
        move |()| {
            let Some(scroller) = node.cast::<Element>() else { return };
            let has_grown = seen_rows.replace(rows) < rows;
            if position.is_following(&scroller) {
                position.go_to_end(&scroller);
            } else if has_grown {
                has_news.set(true);
            }
        }
    };
    let onscroll = {
        let (position, has_news) = (position.clone(), has_news.setter());
        move |event: Event| {
            if position.is_following(&event.target_unchecked_into()) {
                has_news.set(false);
            }
        }
    };
    let catch_up = {
        let (node, has_news) = (node.clone(), has_news.setter());
        move |_| {
            // The button is about to go, and the keyboard's place must not go with it.
            focus(&node);
            node.cast::<Element>().inspect(|scroller| position.go_to_end(scroller));
            has_news.set(false);
        }
    };
    // With no turn to focus, the keyboard needs another way to scroll.
    let tabindex = if sheet.rows.iter().all(|row| row.turn().is_none()) { "0" } else { "-1" };
    html! {
        <>
            <div class="tl-scroller" ref={node} {tabindex} {onscroll}>
                if rows > 0 {
                    <Transcript {sheet} {columns} language={*language} {ondrawn} />
                }
            </div>
            <div class="tl-cue" aria-live="polite">
                if *has_news {
                    <button type="button" class="tl-primary" onclick={catch_up}>{ language.say(Phrase::NewMessages) }</button>
                }
            </div>
        </>
    }
}
