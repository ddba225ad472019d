//! The buttons and headings that several screens share.

use turnlight_ui::{Notice, focus};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::state::Screen;
use crate::store;

pub fn button(label: &str, class: &'static str, onclick: impl Fn() + 'static) -> Html {
    fn render(label: &str, class: &'static str, onclick: Callback<MouseEvent>) -> Html {
        html! { <button type="button" {class} {onclick}>{ label }</button> }
    }
    render(label, class, Callback::from(move |_| onclick()))
}

pub fn go(label: &str, class: &'static str, screen: Screen) -> Html {
    button(label, class, move || store::show(screen.clone()))
}

pub fn export_button(label: &str, class: &'static str, study: &str, rater_id: &str) -> Html {
    let (study, rater_id) = (study.to_owned(), rater_id.to_owned());
    button(label, class, move || spawn_local(store::export(study.clone(), rater_id.clone())))
}

pub fn error_notice(message: Option<&str>) -> Html {
    html! { if let Some(message) = message { <Notice>{ message }</Notice> } }
}

#[derive(PartialEq, Properties)]
pub struct TitleProps {
    pub text: AttrValue,
    /// It takes the focus again whenever this changes.
    #[prop_or_default]
    pub refocus: usize,
}

/// A screen's heading. It takes the focus, since the button that led here is gone.
#[component]
pub fn Title(props: &TitleProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.refocus), |(node, _)| focus(node));
    html! { <h2 ref={node} tabindex="-1"><bdi>{ &props.text }</bdi></h2> }
}

pub fn confirm(question: &str) -> bool {
    gloo::utils::window().confirm_with_message(question) == Ok(true)
}

/// Deletes a study once the user has confirmed it.
pub fn delete_button(id: &str) -> Html {
    let id = id.to_owned();
    button("Delete the study", "tl-danger tl-push", move || {
        let question = "Delete this study, its chats and all of its ratings from this browser? \
                        Ratings that were not exported will be lost.";
        if confirm(question) {
            spawn_local(store::delete(id.clone()));
        }
    })
}
