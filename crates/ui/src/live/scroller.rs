use web_sys::Element;
use yew::prelude::*;

use super::state::SharedScorer;
use crate::soon;
use crate::transcript::turn_row;

#[derive(PartialEq, Properties)]
pub struct ScrollerProps {
    /// The chat and its length in rows. A change brings the last row into view.
    pub position: (SharedScorer, usize),
    /// The turn that such a change brings into view instead.
    pub reveal: Option<usize>,
    pub children: Html,
}

/// Scrolls from the bottom, as chats do, so it follows new rows without measuring them.
#[component]
pub fn Scroller(props: &ScrollerProps) -> Html {
    let node = use_node_ref();
    let scrolled = use_mut_ref(|| false);
    use_effect_with(props.position.clone(), {
        let (node, scrolled, reveal) = (node.clone(), scrolled.clone(), props.reveal);
        move |_| {
            let Some(scroller) = node.cast::<Element>() else { return };
            if scrolled.take() {
                scroller.set_scroll_top(0);
            }
            if let Some(turn) = reveal {
                // The shell puts a view in the document only after this effect.
                soon(move || scroll_to(scroller, turn));
            }
        }
    });
    let onscroll = move |_| *scrolled.borrow_mut() = true;
    html! { <div class="tl-scroller" ref={node} {onscroll}>{ props.children.clone() }</div> }
}

/// Scrolls the transcript once it has all its rows, and leaves the page where it was.
fn scroll_to(scroller: Element, turn: usize) {
    if let Ok(Some(_)) = scroller.query_selector("[aria-busy]") {
        return soon(move || scroll_to(scroller, turn));
    }
    let page = gloo::utils::document_element();
    let page_top = page.scroll_top();
    if let Some(row) = turn_row(&scroller, turn) {
        row.scroll_into_view();
        page.set_scroll_top(page_top);
    }
}
