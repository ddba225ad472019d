//! The chats to browse, beside the figures about the model.

use turnlight_chat::Chat;
use turnlight_ui::{Go, Navigation, Pacer, Shared, View, count, focus, soon, use_navigation};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::filters::FilterMenu;
use crate::query::{Action, Browsing, Field, Screen};
use crate::report::Made;
use crate::scoring::Scored;
use crate::table::{Table, preview};
use crate::{export, figures};

const PAGE_ROWS: usize = 20;

#[derive(PartialEq, Properties)]
pub struct ChatsProps {
    pub scored: Shared<Scored>,
    /// `None` while a search is running.
    pub selection: Option<Shared<Vec<usize>>>,
    /// `None` until the topics are found.
    pub made: Option<Shared<Made>>,
    pub browsing: UseReducerHandle<Browsing>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Chats(props: &ChatsProps) -> Html {
    let ChatsProps { scored, browsing, dispatch, .. } = props;
    let navigation = use_navigation();
    let query = &browsing.query;
    let (selection, is_searching) =
        (props.selection.clone().unwrap_or_default(), props.selection.is_none());

    let opened = use_state(|| None);
    let onopen = Callback::from({
        let (scored, opened, navigation) =
            (scored.clone(), opened.setter(), navigation.dispatcher());
        move |index: usize| {
            opened.set(Some(index));
            navigation.dispatch(Go::OpenChat(Chat::clone(&scored.chats[index])));
        }
    });
    let (opened_button, list, teach_button) = (use_node_ref(), use_node_ref(), use_node_ref());
    // Coming back from a chat resumes at its row; choosing a word goes to its chats.
    use_focus(&opened_button, (navigation.view == View::Explore).then(AttrValue::default));
    // The link that led here is gone, but whoever is typing a search keeps the focus.
    let has_taught = *use_memo((), |()| browsing.previous == Screen::Teach);
    let arrival =
        use_memo((), |()| (!has_taught && query.text.is_empty()).then(AttrValue::default));
    use_focus(&teach_button, has_taught.then(AttrValue::default));
    use_focus(&list, query.word.clone().or_else(|| Option::clone(&arrival)));

    // The page is drawn in two tasks, so that neither is long.
    let findings_due = use_state(|| false);
    use_effect_with(findings_due.setter(), |due| {
        let due = due.clone();
        soon(move || due.set(true));
    });

    let outcomes = scored.live.confusion;
    let mut fields = vec![Field::Chat, Field::Turns, Field::Risk, Field::Reason];
    fields.extend(scored.info.has_attention.then_some(Field::Uniformity));
    fields.extend((outcomes.positives() + outcomes.negatives() > 0).then_some(Field::Outcome));
    let has_menu = |&&field: &&Field| {
        !field.choices().is_empty() && (field != Field::Reason || scored.info.has_reason)
    };
    let menus = fields.iter().filter(has_menu).map(|&field| {
        let chosen = query.filters.iter().find(|(of, _)| *of == field).map(|(_, filter)| *filter);
        html! { <FilterMenu {field} {chosen} {dispatch} /> }
    });
    let table = Table {
        scored,
        fields: &fields,
        query,
        dispatch,
        opened: (*opened, &opened_button),
        onopen: &onopen,
    };
    let among = query.among.as_ref().filter(|among| among.chats.len() < scored.chats.len());
    let pages = selection.len().div_ceil(PAGE_ROWS);
    // Under another model, the same filters may leave fewer pages.
    let page = browsing.page.min(pages.saturating_sub(1));
    let shown = selection.chunks(PAGE_ROWS).nth(page);
    html! {
        <>
            { figures::totals(scored) }
            <div class="tl-explore-columns">
                <section class="tl-panel tl-stack" aria-label="Selection">
                    <div class="tl-explore-filters">{ for menus }</div>
                    <div class="tl-toolbar">
                        <p role="status" tabindex="-1" ref={list}>
                            if is_searching {
                                { "Searching" }
                            } else {
                                <strong>{ count(selection.len(), "chat") }</strong>{ " selected" }
                            }
                            if let Some(among) = among { { ": " }<bdi>{ &among.label }</bdi> }
                            if let Some(word) = &query.word {
                                { ": false alarms on “" }<bdi>{ preview(word) }</bdi>{ "”" }
                            }
                        </p>
                        if query.is_filtered() {
                            <button type="button" class="tl-link" onclick={dispatch.reform(|_| Action::OnlyWord(None))}>
                                { "Clear filters" }
                            </button>
                        }
                    </div>
                    { actions(props, &selection, navigation.dispatcher(), &teach_button) }
                    if let Some(shown) = shown {
                        { table.view(shown) }
                    } else if !is_searching {
                        <p class="tl-empty">{ "No chat passes these filters." }</p>
                    }
                    { pager(page, pages, dispatch) }
                </section>
                if scored.info.has_attention {
                    <div class="tl-explore-findings">
                        if *findings_due {
                            { figures::uniformity(&scored.findings) }
                            { figures::switches(&scored.findings) }
                            { figures::words(scored, query.word.as_deref(), dispatch) }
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

/// What can be done with the selection.
fn actions(
    props: &ChatsProps,
    selection: &Shared<Vec<usize>>,
    navigation: UseReducerDispatcher<Navigation>,
    teach_button: &NodeRef,
) -> Html {
    let subject = (props.scored.clone(), selection.clone());
    let onstudy = {
        let subject = subject.clone();
        move |_| {
            let ((scored, selection), navigation) = (subject.clone(), navigation.clone());
            spawn_local(async move {
                navigation.dispatch(Go::MakeStudy(copy(&scored, &selection).await))
            });
        }
    };
    let onlines = {
        let subject = subject.clone();
        move |_| {
            let (scored, selection) = subject.clone();
            spawn_local(async move {
                let chats = selection.iter().map(|&index| &*scored.chats[index]);
                export::save_chat_lines("selection.jsonl", chats).await;
            });
        }
    };
    let oncsv = props.made.clone().map(|made| {
        Callback::from(move |_| {
            let ((scored, selection), made) = (subject.clone(), made.clone());
            spawn_local(async move { export::save_csv(&scored, &selection, &made).await });
        })
    });
    let disabled = selection.is_empty();
    let unmasked = "The chats as they were typed, with nothing masked";
    html! {
        <div class="tl-toolbar">
            <button type="button" ref={teach_button} {disabled} onclick={props.dispatch.reform(|_| Action::Show(Screen::Teach))}>{ "Teach the model" }</button>
            <button type="button" {disabled} onclick={onstudy}>{ "Make a study from these" }</button>
            <button type="button" class="tl-push" title={unmasked} {disabled} onclick={onlines}>{ "Export chat lines" }</button>
            <button type="button" title={unmasked} disabled={disabled || oncsv.is_none()} onclick={oncsv}>{ "Export CSV" }</button>
        </div>
    }
}

async fn copy(scored: &Scored, selection: &[usize]) -> Vec<Chat> {
    let mut pacer = Pacer::start();
    let mut chats = Vec::with_capacity(selection.len());
    for &index in selection {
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
