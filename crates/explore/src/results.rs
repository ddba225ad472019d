//! A scored file, and the screens that show it.

use turnlight_ui::{Notice, Progress, Shared, count};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::chats::Chats;
use crate::query::{Action, Browsing, Screen, search};
use crate::report::{self, ReportScreen};
use crate::scoring::Scored;
use crate::task::use_task;
use crate::teach::{Corrections, Teach};

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub scored: Shared<Scored>,
    /// The chats of an earlier file.
    pub earlier: Option<Shared<Scored>>,
    /// The controls that choose what to compare with.
    pub comparison: Html,
    pub browsing: UseReducerHandle<Browsing>,
    pub corrections: Corrections,
}

#[component]
pub fn Results(props: &ResultsProps) -> Html {
    let ResultsProps { scored, browsing, .. } = props;
    let query = &browsing.query;
    let dispatch =
        use_callback(browsing.dispatcher(), |action, browsing| browsing.dispatch(action));
    let made =
        use_task((scored.clone(), props.earlier.clone(), browsing.since), report::make).result();
    let found = use_task((scored.clone(), query.text.clone()), search).result();
    let selection = use_memo((scored.clone(), query.clone(), found), |(scored, query, found)| {
        let found = found.as_ref()?;
        Some(Shared::new(query.select(&scored.summaries, found, &scored.info.thresholds.switches)))
    });

    let tab = |screen: Screen, title: &'static str| {
        let current = (browsing.screen == screen).then_some("page");
        let onclick = dispatch.reform(move |_| Action::Show(screen));
        html! { <button type="button" aria-current={current} {onclick}>{ title }</button> }
    };
    let onsearch = dispatch.reform(|event: InputEvent| {
        Action::Search(event.target_unchecked_into::<HtmlInputElement>().value().into())
    });
    let screen = match (browsing.screen, &*selection) {
        (Screen::Report, _) => html! {
            <div class="tl-stack tl-report">
                { props.comparison.clone() }
                if let Some(made) = made {
                    <ReportScreen {made} onchoose={dispatch.reform(Action::Only)} />
                } else {
                    <div class="tl-panel"><Progress label="Finding topics" /></div>
                }
            </div>
        },
        (Screen::Teach, Some(selection)) => html! {
            <Teach scored={scored.clone()} selection={selection.clone()} corrections={props.corrections.clone()}
                onleave={dispatch.reform(|()| Action::Show(Screen::Chats))} />
        },
        (Screen::Chats | Screen::Teach, selection) => html! {
            <Chats scored={scored.clone()} selection={selection.clone()} {made} browsing={browsing.clone()} dispatch={&dispatch} />
        },
    };
    html! {
        <>
            if let Some(first) = scored.failures.first() {
                <Notice>{ format!("{} could not be scored. {first}", count(scored.failures.len(), "chat")) }</Notice>
            }
            <div class="tl-toolbar tl-explore-tabs">
                <nav class="tl-views" aria-label="Screens">
                    { tab(Screen::Report, "Report") }
                    { tab(Screen::Chats, "Chats and figures") }
                </nav>
                <input type="search" class="tl-push" aria-label="Search the chats" placeholder="Search the chats"
                    dir="auto" spellcheck="false" autocomplete="off" value={&query.text} oninput={onsearch} />
            </div>
            { screen }
        </>
    }
}
