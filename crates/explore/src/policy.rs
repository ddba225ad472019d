//! The choice of a team's own threshold and rules.

use turnlight_analysis::Policy;
use turnlight_ui::{FileButton, Notice, Picked};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// What was chosen.
#[derive(Clone, Default, PartialEq)]
pub struct Chosen {
    pub policy: Policy,
    /// The name of the file that the rules came from.
    rules_from: Option<String>,
}

impl Chosen {
    fn with_threshold(&self, text: &str) -> Result<Self, String> {
        // Some keyboards for numbers have only a comma.
        let text = text.replace(',', ".");
        let threshold = (!text.trim().is_empty()).then(|| Policy::parse_threshold(&text));
        let threshold = threshold.transpose().map_err(|error| format!("Not changed: {error}."))?;
        Ok(Self { policy: self.policy.clone().with_threshold(threshold), ..self.clone() })
    }

    fn with_rules(&self, picked: Picked) -> Result<Self, String> {
        let file = picked?;
        let refusal = |error: &dyn std::error::Error| format!("{}: {error}", file.name);
        let rules = turnlight_transcript::decode(&file.bytes).map_err(|error| refusal(&error))?;
        let policy = Policy::new(self.policy.threshold(), Some(&rules));
        Ok(Self { policy: policy.map_err(|error| refusal(&error))?, rules_from: Some(file.name) })
    }

    fn without_rules(&self) -> Self {
        Self { policy: Policy::default().with_threshold(self.policy.threshold()), rules_from: None }
    }
}

#[derive(PartialEq, Properties)]
pub struct PolicyControlsProps {
    pub chosen: UseStateHandle<Chosen>,
    /// The model's own threshold.
    pub own: f64,
}

#[component]
pub fn PolicyControls(PolicyControlsProps { chosen, own }: &PolicyControlsProps) -> Html {
    let refusal = use_state_eq(|| None);
    let choose = Callback::from({
        let (chosen, refusal) = (chosen.setter(), refusal.setter());
        move |choice: Result<Chosen, String>| {
            refusal.set(choice.map(|choice| chosen.set(choice)).err());
        }
    });
    // The field keeps its own value, since writing one back would undo a number that is half typed.
    let (field, threshold) = (use_node_ref(), chosen.policy.threshold());
    use_effect_with(field.clone(), move |field| {
        if let Some((field, threshold)) = field.cast::<HtmlInputElement>().zip(threshold) {
            field.set_value(&threshold.to_string());
        }
    });
    let now = chosen.clone();
    let onchange = choose.reform(move |event: Event| {
        now.with_threshold(&event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let now = chosen.clone();
    let onfile = choose.reform(move |picked| now.with_rules(picked));
    let now = chosen.clone();
    let onremove = choose.reform(move |_| Ok(now.without_rules()));
    html! {
        <>
            <div class="tl-toolbar tl-explore-policy">
                <label class="tl-toolbar">
                    <span class="tl-muted">{ "Flag from a risk of" }</span>
                    <input type="text" inputmode="decimal" ref={field} placeholder={format!("{own:.2}")}
                        autocomplete="off" {onchange} />
                </label>
                <FileButton label="Open rules…" {onfile} />
                if let Some(name) = &chosen.rules_from {
                    <span role="status">{ "Rules from " }<bdi>{ name }</bdi></span>
                    <button type="button" class="tl-link" onclick={onremove}>{ "Remove the rules" }</button>
                }
            </div>
            if let Some(refusal) = &*refusal { <Notice>{ refusal }</Notice> }
        </>
    }
}
