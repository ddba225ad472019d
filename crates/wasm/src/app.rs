//! The page's shell.

use yew::prelude::*;

#[component]
pub fn App() -> Html {
    html! { <main><h1>{ "Turnlight" }</h1></main> }
}
