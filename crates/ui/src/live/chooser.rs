use std::rc::Rc;

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::slider::number_of;
use super::state::Action;
use crate::{ChatFile, Go, View, use_navigation};

/// A menu of more names than this is slow to build and no use to scroll.
const MENU_LENGTH: usize = 200;

#[derive(PartialEq, Properties)]
pub struct ChooserProps {
    pub file: Rc<ChatFile>,
    pub is_demo: bool,
    pub chosen: Option<usize>,
    pub act: Callback<Action>,
}

/// Chooses among the demo chats, or among those of a file.
#[component]
pub fn Chooser(ChooserProps { file, is_demo, chosen, act }: &ChooserProps) -> Html {
    if *is_demo {
        return html! {
            <div class="tl-toolbar tl-examples" role="group" aria-label="Model-written examples">
                <span class="tl-muted" title="These chats are model-written.">{ "Examples" }</span>
                for (index, chat) in file.chats.iter().enumerate() {
                    <button type="button" aria-pressed={(*chosen == Some(index)).to_string()}
                        onclick={act.reform(move |_| Action::Choose(index))}>{ &chat.id }</button>
                }
            </div>
        };
    }
    let onchoose = act.reform(Action::Choose);
    html! {
        <div class="tl-toolbar tl-file">
            <strong dir="auto">{ &file.name }</strong>
            { pager("Chat", file.chats.len(), &|index| &file.chats[index].id, *chosen, &onchoose) }
            <button type="button" class="tl-link" onclick={act.reform(|_| Action::OpenFile(None))}>
                { "Close file" }
            </button>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct HandedChatProps {
    pub id: AttrValue,
    pub onclose: Callback<()>,
}

/// Names a chat that came from Explore, and leads back there.
#[component]
pub fn HandedChat(HandedChatProps { id, onclose }: &HandedChatProps) -> Html {
    let navigation = use_navigation().dispatcher();
    html! {
        <div class="tl-toolbar tl-file">
            <button type="button" class="tl-link" onclick={move |_| navigation.dispatch(Go::To(View::Explore))}>
                { "← All chats" }
            </button>
            <strong dir="auto">{ id }</strong>
            <button type="button" class="tl-link" onclick={onclose.reform(|_| ())}>{ "Close chat" }</button>
        </div>
    }
}

/// Moves through the `total` records of a file, by name, by number or one at a time.
pub fn pager<'a>(
    noun: &str,
    total: usize,
    name_of: &dyn Fn(usize) -> &'a str,
    chosen: Option<usize>,
    onchoose: &Callback<usize>,
) -> Html {
    if total == 1 {
        return html! {};
    }
    let first = chosen.unwrap_or(0).saturating_sub(MENU_LENGTH / 2);
    let listed = first..total.min(first + MENU_LENGTH);
    let prompt = chosen.is_none().then(|| {
        html! { <option key="none" selected=true disabled=true>{ "Choose…" }</option> }
    });
    let options = listed.map(|index| {
        let selected = chosen == Some(index);
        // The key makes the chosen option anew, since a used one ignores its `selected` attribute.
        let key = 2 * index + usize::from(selected);
        html! { <option {key} value={index.to_string()} {selected}>{ name_of(index) }</option> }
    });
    let step = |label: &'static str, to: Option<usize>| {
        let onclick = to.map(|index| onchoose.reform(move |_| index));
        // A `disabled` button would drop the focus after the last step.
        html! { <button type="button" aria-disabled={to.is_none().to_string()} {onclick}>{ label }</button> }
    };
    let by_name = onchoose.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().value().parse().unwrap_or_default()
    });
    let by_number = onchoose.reform(move |event| (number_of(&event) as usize).clamp(1, total) - 1);
    html! {
        <>
            <select aria-label={format!("{noun} to show")} onchange={by_name}>
                { for prompt.into_iter().chain(options) }
            </select>
            { step("Previous", chosen.and_then(|index| index.checked_sub(1))) }
            <span class="tl-muted">
                <input type="number" aria-label={format!("{noun} number")} min="1" max={total.to_string()}
                    value={chosen.map(|index| (index + 1).to_string()).unwrap_or_default()} onchange={by_number} />
                { format!(" of {total}") }
            </span>
            { step("Next", Some(chosen.map_or(0, |index| index + 1)).filter(|&next| next < total)) }
        </>
    }
}
