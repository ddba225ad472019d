use turnlight_analysis::capitalised;
use turnlight_analysis::shade::Badge;
use turnlight_chat::Reason;
use turnlight_metrics::Outcome;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::query::{Action, Field, Filter};

impl Field {
    pub fn title(self) -> &'static str {
        match self {
            Self::Chat => "Chat",
            Self::Turns => "Turns",
            Self::Risk => "Risk",
            Self::Reason => "Reason",
            Self::Uniformity => "Focus",
            Self::Outcome => "Outcome",
        }
    }

    pub fn choices(self) -> Vec<(String, Filter)> {
        let choices = match self {
            Self::Chat | Self::Turns => Vec::new(),
            Self::Risk => vec![
                ("Escalates", Filter::Escalates(true)),
                ("Does not escalate", Filter::Escalates(false)),
                ("0.9 and above", Filter::Risk(0.9, f64::INFINITY)),
                ("0.5 to 0.9", Filter::Risk(0.5, 0.9)),
                ("0.1 to 0.5", Filter::Risk(0.1, 0.5)),
                ("Below 0.1", Filter::Risk(0.0, 0.1)),
            ],
            Self::Reason => {
                let name = |reason: Reason| capitalised(reason.in_words());
                let first = Reason::ALL.map(|reason| (name(reason), Filter::Reason(reason)));
                let any = Reason::ALL.map(|reason| {
                    (name(reason) + ", at any turn", Filter::ReasonAtAnyTurn(reason))
                });
                return [first, any].concat();
            }
            Self::Uniformity => [Badge::Uniform, Badge::Distinct, Badge::TooShort]
                .map(|badge| (focus_in_words(badge), Filter::Uniformity(badge)))
                .into(),
            Self::Outcome => {
                let each = [Outcome::FalseAlarm, Outcome::Missed, Outcome::Caught, Outcome::Calm];
                let each = each.map(Some).into_iter().chain([None]);
                [("Wrong", Filter::Right(false)), ("Right", Filter::Right(true))]
                    .into_iter()
                    .chain(
                        each.map(|outcome| (outcome_in_words(outcome), Filter::Outcome(outcome))),
                    )
                    .collect()
            }
        };
        choices.into_iter().map(|(name, filter)| (name.into(), filter)).collect()
    }
}

pub fn focus_in_words(badge: Badge) -> &'static str {
    match badge {
        Badge::Uniform => "Even",
        Badge::Distinct => "Uneven",
        Badge::TooShort => "One turn",
    }
}

pub fn outcome_in_words(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::FalseAlarm) => "False alarm",
        Some(Outcome::Missed) => "Missed",
        Some(Outcome::Caught) => "Caught",
        Some(Outcome::Calm) => "Calm",
        None => "Unlabelled",
    }
}

#[derive(PartialEq, Properties)]
pub struct FilterMenuProps {
    pub field: Field,
    pub chosen: Option<Filter>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn FilterMenu(&FilterMenuProps { field, chosen, ref dispatch }: &FilterMenuProps) -> Html {
    let choices = field.choices();
    let menu = use_node_ref();
    let position = choices.iter().position(|(_, filter)| Some(*filter) == chosen);
    // Once the user has touched a menu, its options' attributes no longer move it.
    use_effect_with((menu.clone(), position), |(menu, position)| {
        if let Some(menu) = menu.cast::<HtmlSelectElement>() {
            menu.set_selected_index(position.map_or(0, |position| position as i32 + 1));
        }
    });
    let onchange = dispatch.reform(move |event: Event| {
        let position = event.target_unchecked_into::<HtmlSelectElement>().selected_index() - 1;
        let chosen = usize::try_from(position).ok().map(|position| field.choices()[position].1);
        Action::Filter(field, chosen)
    });
    html! {
        <label class="tl-field">
            <span class="tl-muted tl-small">{ field.title() }</span>
            <select ref={menu} {onchange}>
                <option>{ "Any" }</option>
                for (name, _) in choices { <option>{ name }</option> }
            </select>
        </label>
    }
}
