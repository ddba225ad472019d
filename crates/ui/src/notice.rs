use yew::prelude::*;

/// How much a [`Notice`] matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Something failed. Screen readers announce it at once.
    #[default]
    Error,
    /// What is shown may mislead.
    Warning,
    /// Worth knowing.
    Info,
}

#[derive(PartialEq, Properties)]
pub struct NoticeProps {
    #[prop_or_default]
    pub tone: Tone,
    /// Adds a button that dismisses the notice.
    #[prop_or_default]
    pub ondismiss: Option<Callback<()>>,
    pub children: Html,
}

/// A message in a tinted box; an error unless `tone` says otherwise.
#[component]
pub fn Notice(props: &NoticeProps) -> Html {
    let (class, role) = match props.tone {
        Tone::Error => ("tl-notice tl-error", "alert"),
        Tone::Warning => ("tl-notice tl-warning", "status"),
        Tone::Info => ("tl-notice", "status"),
    };
    html! {
        <div {class} {role}>
            <div>{ props.children.clone() }</div>
            if let Some(ondismiss) = &props.ondismiss {
                <button type="button" class="tl-link" onclick={ondismiss.reform(|_| ())}>{ "Dismiss" }</button>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct ProgressProps {
    /// What is being done.
    pub label: AttrValue,
    /// The share that is done, from 0 to 1, if it is known.
    #[prop_or_default]
    pub fraction: Option<f64>,
}

/// A labelled progress bar.
#[component]
pub fn Progress(props: &ProgressProps) -> Html {
    let value = props.fraction.map(|fraction| ((fraction * 1000.0) as u32).to_string());
    html! {
        <label class="tl-progress">
            <span>{ &props.label }</span>
            if let Some(value) = value {
                // Yew sets `value` as a property on inputs only, so this is the attribute.
                <progress max="1000" {value} />
            } else {
                <progress />
            }
        </label>
    }
}
