//! A scored file: its figures, and its chats to browse.

use std::rc::Rc;

use turnlight_chat::Chat;
use turnlight_ui::{Go, Notice, Pacer, Shared, View, count, focus, soon, use_navigation};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::figures;
use crate::filters::FilterMenu;
use crate::query::{Action, Browsing, Field};
use crate::scoring::Scored;
use crate::table::{Table, preview};

const PAGE_ROWS: usize = 20;

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub scored: Shared<Scored>,
}

#[component]
pub fn Results(ResultsProps { scored }: &ResultsProps) -> Html {
    let navigation = use_navigation();
    let browsing = use_reducer(Browsing::default);
    let query = &browsing.query;
    let dispatch =
        use_callback(browsing.dispatcher(), |action, browsing| browsing.dispatch(action));
    let selection = use_memo((scored.clone(), query.clone()), |(scored, query)| {
        query.select(&scored.summaries, &scored.info.thresholds.switches)
    });

    let opened = use_state(|| None);
    let onopen = Callback::from({
        let (scored, opened, navigation) =
            (scored.clone(), opened.setter(), navigation.dispatcher());
        move |index: usize| {
            opened.set(Some(index));
            navigation.dispatch(Go::OpenChat(Chat::clone(&scored.chats[index])));
        }
    });
    let (opened_button, list) = (use_node_ref(), use_node_ref());
    // Coming back from a chat resumes at its row; choosing a word goes to its chats.
    use_focus(&opened_button, (navigation.view == View::Explore).then(AttrValue::default));
    use_focus(&list, query.word.clone());

    // The page is drawn in two tasks, so that neither is long.
    let findings_due = use_state(|| false);
    use_effect_with(findings_due.setter(), |due| {
        let due = due.clone();
        soon(move || due.set(true));
    });

    let onstudy = {
        let (scored, selection, navigation) =
            (scored.clone(), selection.clone(), navigation.dispatcher());
        move |_| {
            let (scored, selection, navigation) =
                (scored.clone(), selection.clone(), navigation.clone());
            spawn_local(async move {
                navigation.dispatch(Go::MakeStudy(copy(&scored, selection).await))
            });
        }
    };
    let none_escalates =
        selection.iter().all(|&index| scored.summaries[index].escalation.is_none());

    let outcomes = scored.live.confusion;
    let mut fields = vec![Field::Chat, Field::Turns, Field::Risk, Field::Reason];
    fields.extend(scored.info.has_attention.then_some(Field::Uniformity));
    fields.extend((outcomes.positives() + outcomes.negatives() > 0).then_some(Field::Outcome));
    let has_menu = |&&field: &&Field| {
        !field.choices().is_empty() && (field != Field::Reason || scored.info.has_reason)
    };
    let menus = fields.iter().filter(has_menu).map(|&field| {
        let chosen = query.filters.iter().find(|(of, _)| *of == field).map(|(_, filter)| *filter);
        html! { <FilterMenu {field} {chosen} dispatch={&dispatch} /> }
    });
    let table = Table {
        scored,
        fields: &fields,
        query,
        dispatch: &dispatch,
        opened: (*opened, &opened_button),
        onopen: &onopen,
    };
    let shown = selection.chunks(PAGE_ROWS).nth(browsing.page);
    html! {
        <>
            if let Some(first) = scored.failures.first() {
                <Notice>{ format!("{} could not be scored. {first}", count(scored.failures.len(), "chat")) }</Notice>
            }
            { figures::totals(scored) }
            <div class="tl-explore-columns">
                <section class="tl-panel tl-stack" aria-label="Selection">
                    <div class="tl-explore-filters">{ for menus }</div>
                    <div class="tl-toolbar">
                        <p role="status" tabindex="-1" ref={list}>
                            <strong>{ count(selection.len(), "chat") }</strong>{ " selected" }
                            if let Some(word) = &query.word {
                                { ": false alarms on “" }<bdi>{ preview(word) }</bdi>{ "”" }
                            }
                        </p>
                        if query.is_filtered() {
                            <button type="button" class="tl-link" onclick={dispatch.reform(|_| Action::OnlyWord(None))}>
                                { "Clear filters" }
                            </button>
                        }
                        <button type="button" class="tl-push" onclick={onstudy} disabled={none_escalates}
                            title={none_escalates.then_some("A study needs chats that escalate.")}>
                            { "Make a study from these" }
                        </button>
                    </div>
                    if let Some(shown) = shown {
                        { table.view(shown) }
                    } else {
                        <p class="tl-empty">{ "No chat passes these filters." }</p>
                    }
                    { pager(browsing.page, selection.len().div_ceil(PAGE_ROWS), &dispatch) }
                </section>
                if scored.info.has_attention {
                    <div class="tl-explore-findings">
                        if *findings_due {
                            { figures::uniformity(&scored.findings) }
                            { figures::switches(&scored.findings) }
                            { figures::words(scored, query.word.as_deref(), &dispatch) }
                        }
                    </div>
                }
            </div>
        </>
    }
}

/// Focuses an element whenever `occasion` becomes a new `Some`.
#[hook]
fn use_focus(element: &NodeRef, occasion: Option<AttrValue>) {
    let element = element.clone();
    use_effect_with(occasion, move |occasion| {
        if occasion.is_some() {
            // The shell puts a view back in the document only after this effect.
            soon(move || focus(&element));
        }
    });
}

async fn copy(scored: &Scored, selection: Rc<Vec<usize>>) -> Vec<Chat> {
    let mut pacer = Pacer::start();
    let mut chats = Vec::with_capacity(selection.len());
    for &index in selection.iter() {
        chats.push(Chat::clone(&scored.chats[index]));
        pacer.breathe().await;
    }
    chats
}

fn pager(page: usize, pages: usize, dispatch: &Callback<Action>) -> Html {
    if pages < 2 {
        return html! {};
    }
    let last = pages - 1;
    // A button that is really disabled would drop the keyboard's focus at either end.
    let button = |name: &'static str, to: usize| {
        html! {
            <button type="button" aria-disabled={(to == page).then_some("true")}
                onclick={dispatch.reform(move |_| Action::Page(to))}>{ name }</button>
        }
    };
    html! {
        <nav class="tl-toolbar tl-explore-pager" aria-label="Pages">
            <span class="tl-muted" role="status">{ format!("Page {} of {pages}", page + 1) }</span>
            { button("First", 0) }
            { button("Previous", page.saturating_sub(1)) }
            { button("Next", last.min(page + 1)) }
            { button("Last", last) }
        </nav>
    }
}
