use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SliderProps {
    pub label: AttrValue,
    #[prop_or_default]
    pub min: f64,
    pub max: f64,
    pub step: f64,
    pub value: f64,
    #[prop_or_default]
    pub disabled: bool,
    pub oninput: Callback<f64>,
}

/// The number in the field that an event came from; NaN if it holds none.
pub fn number_of(event: &Event) -> f64 {
    event.target_unchecked_into::<HtmlInputElement>().value_as_number()
}

#[component]
pub fn Slider(props: &SliderProps) -> Html {
    let node = use_node_ref();
    // The browser clamps a value to the range, so it must be set after a new range is.
    use_effect_with((props.value, props.max, node.clone()), |(value, _, node)| {
        if let Some(input) = node.cast::<HtmlInputElement>() {
            input.set_value_as_number(*value);
        }
    });
    html! {
        <input type="range" ref={node} aria-label={&props.label} disabled={props.disabled}
            min={props.min.to_string()} max={props.max.to_string()} step={props.step.to_string()}
            oninput={props.oninput.reform(|event: InputEvent| number_of(&event))} />
    }
}
