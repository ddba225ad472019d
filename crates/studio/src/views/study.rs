//! One study: its instructions, its raters, and what it holds.

use std::rc::Rc;

use js_sys::{Date, Math};
use turnlight_ratings::{Sheet, Study, is_same_name, masking_notice, read_rows};
use turnlight_ui::{FileButton, Notice, Picked, Tone, count, download, focus};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::chat::{Look, chat};
use super::widgets::{Title, button, confirm, delete_button, error_notice, export_button, go};
use crate::file_name::file_name;
use crate::shelf::Entry;
use crate::state::Screen;
use crate::store;

/// Laying out a large study's chats all at once would freeze the page.
const CHATS_AT_ONCE: usize = 30;

#[derive(PartialEq, Properties)]
pub struct StudyProps {
    pub entry: Rc<Entry>,
}

/// What stands in the way of starting. The next attempt, of any kind, clears it.
enum Hitch {
    /// The name that was typed, and the sheet of a rater who has it already.
    Namesake(String, Sheet),
    BadExport(String),
}

#[component]
pub fn StudyScreen(StudyProps { entry }: &StudyProps) -> Html {
    let study = entry.study.clone();
    let (name, hitch) = (use_node_ref(), use_state(|| None::<Hitch>));
    let (chats_shown, raters_deleted) = (use_state(|| 0), use_state(|| 0));
    // "Show more chats" goes away with the last of them, so the first new one takes the focus.
    let first_new = use_node_ref();
    use_effect_with((first_new.clone(), *chats_shown), |(first_new, shown)| {
        if *shown > CHATS_AT_ONCE {
            focus(first_new);
        }
    });
    let start = Callback::from({
        let study = study.clone();
        move |name: String| {
            let entropy = format!("{} {}", Date::now(), Math::random());
            spawn_local(store::rate(Sheet::new(&study, &name, &entropy)));
        }
    });
    let onsubmit = {
        let (name, hitch) = (name.clone(), hitch.setter());
        let (id, start) = (study.id().to_owned(), start.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let name =
                name.cast::<HtmlInputElement>().map(|input| input.value()).unwrap_or_default();
            let (id, hitch, start) = (id.clone(), hitch.clone(), start.clone());
            spawn_local(async move {
                // The same name may just have started in another tab.
                store::refresh().await;
                let state = store::state();
                let mut sheets = state.entry(&id).into_iter().flat_map(|entry| &entry.sheets);
                match sheets.find(|sheet| is_same_name(&sheet.rater, &name)) {
                    Some(sheet) => hitch.set(Some(Hitch::Namesake(name, sheet.clone()))),
                    None => start.emit(name),
                }
            });
        }
    };
    let onexport = {
        let (study, hitch) = (study.clone(), hitch.setter());
        move |file: Picked| match file.and_then(|file| restore(&study, &file.name, &file.bytes)) {
            Ok(sheet) => spawn_local(store::rate(sheet)),
            Err(message) => hitch.set(Some(Hitch::BadExport(message))),
        }
    };
    let oninput = {
        let hitch = hitch.setter();
        move |_| hitch.set(None)
    };
    let ondelete = Callback::from({
        let (id, hitch, deleted) = (study.id().to_owned(), hitch.setter(), raters_deleted.clone());
        move |rater_id| {
            spawn_local(store::delete_rater(id.clone(), rater_id));
            hitch.set(None);
            deleted.set(*deleted + 1);
        }
    });
    let save_file = {
        let study = study.clone();
        move || {
            let name = file_name(&[&study.name], "study.json");
            download(&name, "application/json", study.to_json().as_bytes());
        }
    };
    let show_chats = |label: &str, chats: usize| {
        let chats_shown = chats_shown.setter();
        button(label, "", move || chats_shown.set(chats))
    };
    html! {
        <>
            <div>{ go("← All studies", "tl-link", Screen::Home) }</div>
            <section class="tl-panel tl-stack">
                <Title text={study.name.clone()} refocus={*raters_deleted} />
                { instructions(&study) }
                if !entry.sheets.is_empty() {
                    <ul class="tl-shelf">for sheet in &entry.sheets { { rater(&study, sheet, &ondelete) } }</ul>
                }
                <form class="tl-toolbar tl-start" {onsubmit}>
                    <label class="tl-field">
                        { "Your name" }
                        <input ref={name} required=true pattern=".*\\S.*" maxlength="80" dir="auto" autocomplete="off" {oninput} />
                    </label>
                    <button class={classes!(entry.sheets.is_empty().then_some("tl-primary"))}>{ "Start rating" }</button>
                    <FileButton label="Continue from an export" class="tl-push" onfile={onexport} />
                </form>
                { match &*hitch {
                    Some(Hitch::Namesake(name, sheet)) => same_name(name, sheet, start),
                    Some(Hitch::BadExport(message)) => error_notice(Some(message)),
                    None => Html::default(),
                } }
            </section>
            <section class="tl-panel tl-stack">
                <h3>{ "For the organiser" }</h3>
                { facts(&study) }
                <p class="tl-muted">{ masking_notice() }</p>
                <div class="tl-toolbar">
                    { button("Download the study", "", save_file) }
                    { match *chats_shown {
                        0 => show_chats("Read the chats", CHATS_AT_ONCE),
                        _ => show_chats("Hide the chats", 0),
                    } }
                    { go("Results", "", Screen::Results(Some(study.id().into()))) }
                    { delete_button(study.id()) }
                </div>
                for (index, shown) in study.chats.iter().take(*chats_shown).enumerate() {
                    <div key={index} class="tl-stack">
                        <h3 ref={if index + CHATS_AT_ONCE == *chats_shown { first_new.clone() } else { NodeRef::default() }} tabindex="-1">
                            <bdi>{ &shown.id }</bdi>
                        </h3>
                        { chat(shown, &Look::Plain) }
                    </div>
                }
                if (1..study.chats.len()).contains(&*chats_shown) {
                    <div>{ show_chats("Show more chats", *chats_shown + CHATS_AT_ONCE) }</div>
                }
            </section>
        </>
    }
}

fn restore(study: &Study, name: &str, bytes: &[u8]) -> Result<Sheet, String> {
    Sheet::from_rows(study, &read_rows(name, bytes).map_err(|error| error.to_string())?)
}

fn instructions(study: &Study) -> Html {
    html! {
        <ul class="tl-instructions">
            <li>
                { format!("There are {}. ", count(study.items(), "item")) }
                { "Each is a chat with a bot, up to the moment it should go to a person." }
            </li>
            if study.mark_causes {
                <li>{ "The first time you see a chat it is unshaded: mark the turns that caused the escalation." }</li>
            }
            <li>
                { "The stronger a turn's blue, the more it is said to have caused the escalation. " }
                <strong>{ "Rate the shading, from 0 (you disagree completely) to 10 (you agree perfectly)." }</strong>
            </li>
            <li>{ "Chats come back with other shading. Judge each one afresh." }</li>
            <li>
                { "Type the number, or " }<kbd>{ "T" }</kbd>
                { " for ten. Each answer is saved at once, and you can go back to change it. At the end, export your ratings." }
            </li>
        </ul>
    }
}

fn resume(sheet: &Sheet, class: &'static str) -> Html {
    let sheet = sheet.clone();
    button(&format!("Continue as {}", sheet.rater), class, move || {
        spawn_local(store::rate(sheet.clone()))
    })
}

fn rater(study: &Study, sheet: &Sheet, ondelete: &Callback<String>) -> Html {
    let label = format!("Delete {}'s answers", sheet.rater);
    let question = format!("{label} from this browser? Any that were not exported will be lost.");
    let (rater_id, ondelete) = (sheet.rater_id.clone(), ondelete.clone());
    let onclick = move |_| {
        if confirm(&question) {
            ondelete.emit(rater_id.clone());
        }
    };
    html! {
        <li>
            { resume(sheet, "tl-primary") }
            <span class="tl-muted">{ format!("{} of {} answered", sheet.given(), study.items()) }</span>
            { export_button("Export ratings", "tl-push", study.id(), &sheet.rater_id) }
            <button type="button" class="tl-danger" aria-label={label} {onclick}>{ "Delete" }</button>
        </li>
    }
}

/// A name typed again may be the same person or another, and only they know which.
fn same_name(name: &str, sheet: &Sheet, start: Callback<String>) -> Html {
    let name = name.to_owned();
    html! {
        <Notice tone={Tone::Info}>
            <p>{ "Someone of that name has already started in this browser." }</p>
            <div class="tl-toolbar">
                { resume(sheet, "") }
                { button("I am someone else", "", move || start.emit(name.clone())) }
            </div>
        </Notice>
    }
}

fn facts(study: &Study) -> Html {
    let counts = study.selection.iter().map(|step| format!("{} {}", step.left, step.filter));
    let methods = study.methods.iter().map(|method| method.title());
    let facts = [
        ("Study", study.id().to_owned()),
        ("Model", format!("{} ({})", study.model.name, study.model.id)),
        ("Selection", format!("{} (seed {})", counts.collect::<Vec<_>>().join(" → "), study.seed)),
        ("Methods", methods.collect::<Vec<_>>().join(", ")),
    ];
    html! { <dl class="tl-study-facts">for (term, fact) in facts { <dt>{ term }</dt><dd>{ fact }</dd> }</dl> }
}
