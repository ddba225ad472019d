//! The page's shell: a bar of tabs above the visible view.

use turnlight_ui::{
    Go, Kept, ModelAction, ModelMenu, Models, Navigation, Notice, View, use_navigation,
};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// Shows the page in place of whatever `root` holds.
#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: web_sys::Element) {
    yew::Renderer::<App>::with_root(root).render();
}

fn route(view: View) -> Html {
    match view {
        View::Live => html! { <turnlight_ui::Live /> },
        View::Explore => html! { <turnlight_explore::Explore /> },
        View::Studio => html! { <turnlight_studio::Studio /> },
    }
}

fn fragment(view: View) -> String {
    format!("#{}", view.title().to_ascii_lowercase())
}

fn view_in_address() -> View {
    let hash = gloo::utils::window().location().hash().unwrap_or_default();
    View::ALL.into_iter().find(|&view| fragment(view) == hash).unwrap_or_default()
}

#[component]
fn App() -> Html {
    let models = use_reducer(Models::bundled);
    let navigation = use_reducer(|| Navigation { view: view_in_address(), ..Default::default() });
    // The address names the view, so that reloading, bookmarks and Back all work.
    use_effect_with(navigation.view, |&view| {
        if view != view_in_address() {
            gloo::utils::window().location().set_hash(&fragment(view)).unwrap_throw();
        }
    });
    // A model's refusal is old news in the next view, unless there is no model at all.
    use_effect_with(navigation.view, {
        let models = models.clone();
        move |_| {
            if models.error.is_some() && models.current.is_some() {
                models.dispatch(ModelAction::Dismiss);
            }
        }
    });
    use_effect_with(navigation.dispatcher(), |navigation| {
        let navigation = navigation.clone();
        let listener =
            gloo::events::EventListener::new(&gloo::utils::window(), "hashchange", move |_| {
                navigation.dispatch(Go::To(view_in_address()));
            });
        || drop(listener)
    });

    let tabs = View::ALL.map(|view| {
        let current = (view == navigation.view).then_some("page");
        let navigation = navigation.dispatcher();
        let onclick = move |_| navigation.dispatch(Go::To(view));
        html! { <button type="button" aria-current={current} {onclick}>{ view.title() }</button> }
    });
    let ondismiss = models.current.is_some().then(|| {
        let models = models.dispatcher();
        Callback::from(move |()| models.dispatch(ModelAction::Dismiss))
    });
    html! {
        <ContextProvider<UseReducerHandle<Models>> context={models.clone()}>
            <header class="tl-bar-top">
                <div>
                    <h1 class="tl-brand">
                        <svg viewBox="0 0 16 16" aria-hidden="true">
                            <rect width="16" height="4" rx="1" opacity="0.3" />
                            <rect y="6" width="16" height="4" rx="1" />
                            <rect y="12" width="16" height="4" rx="1" opacity="0.55" />
                        </svg>
                        { "Turnlight" }
                    </h1>
                    <nav class="tl-views" aria-label="Views">{ for tabs }</nav>
                    <ModelMenu />
                </div>
            </header>
            <main class="tl-main">
                if let Some(error) = &models.error { <Notice {ondismiss}>{ error }</Notice> }
                if models.current.is_some() {
                    <ContextProvider<UseReducerHandle<Navigation>> context={navigation}>
                        for view in View::ALL { <OnceVisited {view} /> }
                    </ContextProvider<UseReducerHandle<Navigation>>>
                }
            </main>
        </ContextProvider<UseReducerHandle<Models>>>
    }
}

#[derive(PartialEq, Properties)]
struct OnceVisitedProps {
    view: View,
}

/// Starts a view on its first visit, and keeps it from then on.
#[component]
fn OnceVisited(&OnceVisitedProps { view }: &OnceVisitedProps) -> Html {
    let visible = use_navigation().view == view;
    let started = use_state_eq(|| false);
    use_effect_with(visible, {
        let started = started.setter();
        move |&visible| {
            if visible {
                started.set(true);
            }
        }
    });
    html! { <Kept {visible}>if *started { { route(view) } }</Kept> }
}
