//! The choice of an earlier file or period to compare with.

use turnlight_report::Day;
use turnlight_ui::{FileButton, Notice, Opener, Tone};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::query::Action;
use crate::scoring::{File, Scored};

pub struct Comparison<'a> {
    pub scored: &'a Scored,
    pub earlier: Option<&'a File>,
    pub opener: &'a Opener,
    pub onforget: Callback<MouseEvent>,
    pub since: Option<Day>,
    pub dispatch: Callback<Action>,
}

impl Comparison<'_> {
    pub fn view(self) -> Html {
        let days = self.scored.digests.iter().filter_map(|digest| digest.day);
        let span = days.clone().min().zip(days.max()).filter(|(first, last)| first < last);
        let misses_span =
            |since: Day| span.is_some_and(|(first, last)| since <= first || since > last);
        html! {
            <>
                <div class="tl-toolbar">
                    if let Some(earlier) = self.earlier {
                        <span>{ "Compared with " }<bdi>{ &earlier.name }</bdi></span>
                        <button type="button" class="tl-link" onclick={self.onforget}>{ "Stop comparing" }</button>
                    } else {
                        <FileButton label="Compare with an earlier file…" onfile={&self.opener.open} onseveral={&self.opener.open_several} />
                    }
                    if let Some(span) = span {
                        <Since {span} initial={self.since} onchange={self.dispatch.reform(Action::Since)} />
                    }
                </div>
                if let Some((first, last)) = span.filter(|_| self.since.is_some_and(misses_span)) {
                    <Notice tone={Tone::Warning}>
                        { format!("These chats run from {first} to {last}, so that day does not divide them.") }
                    </Notice>
                }
                { self.opener.status.clone() }
            </>
        }
    }
}

#[derive(PartialEq, Properties)]
struct SinceProps {
    span: (Day, Day),
    initial: Option<Day>,
    onchange: Callback<Option<Day>>,
}

/// The field keeps its own value, since writing one back would undo a date that is half typed.
#[component]
fn Since(props: &SinceProps) -> Html {
    let field = use_node_ref();
    let initial = props.initial;
    use_effect_with(field.clone(), move |field| {
        if let Some((field, day)) = field.cast::<HtmlInputElement>().zip(initial) {
            field.set_value(&day.to_string());
        }
    });
    let onchange = props.onchange.reform(|event: Event| {
        event.target_unchecked_into::<HtmlInputElement>().value().parse().ok()
    });
    let (first, last) = props.span;
    html! {
        <label class="tl-toolbar tl-push">
            <span class="tl-muted">{ "Compare before and since" }</span>
            <input type="date" ref={field} min={first.to_string()} max={last.to_string()} {onchange} />
        </label>
    }
}
