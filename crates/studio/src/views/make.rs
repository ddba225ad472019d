//! The form that makes a study from files of chats, or from a selection.

use std::rc::Rc;

use turnlight_chat::Chat;
use turnlight_model::Info;
use turnlight_ratings::{Design, Method, Selection, masking_notice};
use turnlight_ui::{
    ChatFile, DropZone, FileButton, Notice, Progress, Shared, Tone, count, use_chat_file, use_model,
};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::widgets::{Title, error_notice, go};
use crate::state::Screen;
use crate::{making, store};

#[derive(PartialEq, Properties)]
pub struct MakeProps {
    pub selection: Option<Shared<Vec<Chat>>>,
}

/// The form as it stands. Numbers stay text, so that redrawing it never rewrites what is being typed.
#[derive(Clone, PartialEq)]
struct Form {
    design: Design,
    size: String,
    min_turns: String,
    seed: String,
    /// The model's own, until it is edited.
    tau_a: Option<String>,
}

impl From<Design> for Form {
    fn from(design: Design) -> Self {
        let (size, min_turns) = (design.size.to_string(), design.min_turns.to_string());
        Self { size, min_turns, seed: design.seed.to_string(), tau_a: None, design }
    }
}

impl Form {
    /// The browser submits the form only once each of its numbers is valid.
    fn design(&self) -> Design {
        let number = |text: &str| text.parse::<f64>().unwrap_or_default();
        Design {
            size: number(&self.size) as usize,
            min_turns: number(&self.min_turns) as usize,
            seed: number(&self.seed) as u32,
            tau_a: self.tau_a.as_ref().and_then(|text| text.parse().ok()),
            ..self.design.clone()
        }
    }
}

enum Stage {
    Editing,
    Scoring(f64),
    Failed(String),
}

#[component]
pub fn Make(props: &MakeProps) -> Html {
    let model = use_model();
    let info = model.info().clone();
    let source = use_state(|| None::<Rc<ChatFile>>);
    let (typed, stage) =
        (use_state(|| Form::from(Design::default())), use_state(|| Stage::Editing));
    let form = use_node_ref();
    let set_source = Callback::from({
        let source = source.setter();
        move |file| source.set(Some(file))
    });
    let opener = use_chat_file(set_source.clone());
    use_effect_with((props.selection.clone(), typed.setter()), move |(selection, typed)| {
        if let Some(chats) = selection {
            typed.set(Design::of_all(chats.len()).into());
            let chats = chats.iter().cloned().map(Rc::new).collect();
            set_source.emit(Rc::new(ChatFile {
                name: "your selection".into(),
                chats,
                documents: Vec::new(),
            }));
        }
    });

    let file = source.as_ref().cloned().unwrap_or_default();
    // A failure is about one file and one set of choices.
    use_effect_with((source.as_ref().map(Rc::as_ptr), Form::clone(&typed)), {
        let stage = stage.clone();
        move |_| {
            if matches!(*stage, Stage::Failed(_)) {
                stage.set(Stage::Editing);
            }
        }
    });
    let onsubmit = {
        let (file, typed, stage, form) =
            (file.clone(), typed.clone(), stage.setter(), form.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (model, file, design) = (model.clone(), file.clone(), typed.design());
            let (stage, form) = (stage.clone(), form.clone());
            stage.set(Stage::Scoring(0.0));
            spawn_local(async move {
                let carry_on = |done| {
                    stage.set(Stage::Scoring(done as f64 / file.chats.len() as f64));
                    form.get().is_some()
                };
                match making::make(model, &file.chats, design, &carry_on).await {
                    Ok(study) => store::open(study).await,
                    Err(cause) => stage.set(Stage::Failed(format!("No study was made: {cause}."))),
                }
            });
        }
    };
    let reads_chats = info.reads_chats;
    let disabled = matches!(*stage, Stage::Scoring(_))
        || !reads_chats
        || file.chats.is_empty()
        || typed.design.methods.as_ref().is_some_and(Vec::is_empty);
    let chats = match *source {
        Some(_) => format!("{} in {}.", count(file.chats.len(), "chat"), file.name),
        None => "Or drop one here, in any supported format.".into(),
    };
    let status = match &*stage {
        _ if !reads_chats => error_notice(Some(
            "The running model classifies documents, and a study needs a chat model.",
        )),
        Stage::Editing => Html::default(),
        Stage::Scoring(fraction) => html! { <Progress label="Scoring" fraction={*fraction} /> },
        Stage::Failed(message) => error_notice(Some(message)),
    };
    html! {
        <DropZone onfile={&opener.open} onseveral={&opener.open_several} class="tl-stack">
            <div>{ go("← All studies", "tl-link", Screen::Home) }</div>
            <form ref={form} class="tl-panel tl-stack" {onsubmit}>
                <Title text="Make a study" />
                <div class="tl-toolbar">
                    <FileButton label="Open a file of chats" onfile={&opener.open} onseveral={&opener.open_several} />
                    <span class="tl-muted" role="status">{ chats }</span>
                </div>
                { opener.status.clone() }
                if typed.design.selection == Selection::All && file.chats.len() > Design::MAX_SIZE {
                    <Notice tone={Tone::Warning}>
                        { format!("A study holds at most {} chats, so these will be sampled.", Design::MAX_SIZE) }
                    </Notice>
                }
                { fields(&typed, &info) }
                <p class="tl-muted">{ masking_notice() }</p>
                { status }
                <div><button class="tl-primary" {disabled}>{ "Make the study" }</button></div>
            </form>
        </DropZone>
    }
}

/// A callback that changes the form by the input that an event came from, at each keystroke.
fn set(
    form: &UseStateHandle<Form>,
    change: impl Fn(&mut Form, &HtmlInputElement) + 'static,
) -> Callback<InputEvent> {
    let form = form.clone();
    Callback::from(move |event: InputEvent| {
        let mut changed = Form::clone(&form);
        change(&mut changed, &event.target_unchecked_into());
        form.set(changed);
    })
}

/// The methods for which a model gives weights, and the controls.
fn offered(info: &Info) -> Vec<Method> {
    let is_offered = |method: &Method| {
        method.column().is_none_or(|column| column.is_given(info.has_attention, info.has_cause))
    };
    Method::ALL.into_iter().filter(is_offered).collect()
}

fn fields(form: &UseStateHandle<Form>, info: &Info) -> Html {
    let design = &form.design;
    let number = |label: &str,
                  value: &str,
                  (min, max): (usize, usize),
                  field: fn(&mut Form) -> &mut String| {
        let oninput = set(form, move |form, input| *field(form) = input.value());
        html! {
            <label class="tl-field">
                { label }
                <input type="number" required=true min={min.to_string()} max={max.to_string()} value={value.to_owned()} {oninput} />
            </label>
        }
    };
    let choice = |kind: &'static str, label: &str, checked: bool, oninput: Callback<InputEvent>| {
        html! { <label class="tl-choice"><input type={kind} name={kind} {checked} {oninput} />{ label }</label> }
    };
    let selection = |selection: Selection, label| {
        let choose = move |form: &mut Form, _: &HtmlInputElement| {
            form.design.selection = selection;
            form.min_turns = selection.usual_min_turns().to_string();
        };
        choice("radio", label, design.selection == selection, set(form, choose))
    };
    let mut chosen = offered(info);
    chosen.retain(|method| design.methods.as_ref().is_none_or(|methods| methods.contains(method)));
    let method = |method: Method| {
        let others: Vec<_> = chosen.iter().copied().filter(|&other| other != method).collect();
        let toggle = move |form: &mut Form, input: &HtmlInputElement| {
            form.design.methods.insert(others.clone()).extend(input.checked().then_some(method));
        };
        choice("checkbox", method.title(), chosen.contains(&method), set(form, toggle))
    };
    let tau_a = form.tau_a.clone().unwrap_or_else(|| info.thresholds.switches.tau_a.to_string());
    let rename = set(form, |form, input| form.design.name = input.value());
    let set_tau_a = set(form, |form, input| form.tau_a = Some(input.value()));
    let ask_marks = set(form, |form, input| form.design.mark_causes = input.checked());
    html! {
        <>
            <div class="tl-fields">
                <label class="tl-field">
                    { "Name" }<input required=true maxlength="120" dir="auto" value={design.name.clone()} oninput={rename} />
                </label>
                { number("Chats", &form.size, (1, Design::MAX_SIZE), |form| &mut form.size) }
                { number("Fewest turns", &form.min_turns, (1, turnlight_chat::MAX_TURNS), |form| &mut form.min_turns) }
                if info.has_attention {
                    <label class="tl-field">
                        { "Uniform up to α" }
                        <input type="number" min="0" step="any" value={tau_a} oninput={set_tau_a} />
                    </label>
                }
                { number("Seed", &form.seed, (0, u32::MAX as usize), |form| &mut form.seed) }
            </div>
            <fieldset>
                <legend>{ "Sample from" }</legend>
                { selection(Selection::All, "Every chat, whether or not it escalates") }
                { selection(Selection::Escalated, "Chats that the model escalates") }
                if info.has_attention {
                    { selection(Selection::Paper, "The paper's selection: labelled as escalated, correctly classified, uniform attention") }
                }
            </fieldset>
            <fieldset>
                <legend>{ "Methods to compare" }</legend>
                { for offered(info).into_iter().map(method) }
            </fieldset>
            { choice("checkbox", "Also ask raters to mark the turns that caused each escalation", design.mark_causes, ask_marks) }
        </>
    }
}
