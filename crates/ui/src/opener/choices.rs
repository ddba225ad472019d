//! The import step's menus: a column for each purpose, and a role for each name.

use turnlight_chat::Role;
use turnlight_transcript::{Column, Doubt, Options, Part, Survey, SurveyedSpeaker};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// The rest are mostly customers, and are folded away.
const SPEAKERS_SHOWN: usize = 4;
const PARTS: [Part; 4] = [
    Part::Speaks(Role::Customer),
    Part::Speaks(Role::Bot),
    Part::Speaks(Role::Agent),
    Part::NotASpeaker,
];

pub fn part_name(part: Part) -> &'static str {
    match part {
        Part::Speaks(Role::Customer) => "Customer",
        Part::Speaks(Role::Bot) => "Bot",
        Part::Speaks(Role::Agent) => "Human agent",
        Part::NotASpeaker => "Not a speaker",
    }
}

/// A column's name, and what it means to have none.
fn column_words(column: Column) -> (&'static str, &'static str) {
    match column {
        Column::Chat => ("Chat", "No column names the chat."),
        Column::Role => ("Speaker", "For a row per message."),
        Column::Text => ("Text", "A message, or a whole transcript."),
        Column::Reply => ("Reply", "For a row per exchange."),
        Column::Time => ("Time", "The rows keep their order."),
        Column::Label => ("Label", "Whether a chat escalated."),
    }
}

/// The speakers, with those who appear in the most chats first.
pub fn by_reach(survey: &Survey) -> Vec<&SurveyedSpeaker> {
    let mut speakers: Vec<_> = survey.speakers.iter().collect();
    speakers.sort_by_key(|speaker| {
        (speaker.part == Part::NotASpeaker && speaker.chats == 1, usize::MAX - speaker.chats)
    });
    speakers
}

pub struct Choices<'a> {
    pub survey: &'a Survey,
    pub options: &'a Options,
    pub onchoose: Callback<Options>,
}

impl Choices<'_> {
    pub fn columns(&self) -> Html {
        let fields = &self.survey.fields;
        if fields.is_empty() {
            return html! {};
        }
        html! {
            <fieldset>
                <legend>{ "Columns" }</legend>
                <div class="tl-import-columns">{ for Column::ALL.map(|column| self.column(column)) }</div>
                <details open={self.survey.columns.text.is_none()}>
                    <summary>{ "All columns and their values" }</summary>
                    <dl class="tl-import-fields tl-small">
                        for field in fields {
                            <dt dir="auto">{ &field.name }</dt>
                            <dd class="tl-muted" dir="auto">{ field.samples.join(" · ") }</dd>
                        }
                    </dl>
                </details>
            </fieldset>
        }
    }

    /// A format with fixed fields has no columns to choose, but its chats can still be labelled.
    pub fn lone_label(&self) -> Html {
        html! {
            if self.survey.fields.is_empty() {
                <div class="tl-import-columns">{ self.column(Column::Label) }</div>
            }
        }
    }

    fn column(&self, column: Column) -> Html {
        let (label, without) = column_words(column);
        let fields = &self.survey.fields;
        let is_label = column == Column::Label;
        let mut entries = vec![if fields.is_empty() { "As the log has it" } else { "None" }];
        entries.extend(is_label.then_some("A person took over"));
        let first_field = entries.len();
        entries.extend(fields.iter().map(|field| &*field.name));

        let name = self.options.columns.get(column).or(self.survey.columns.get(column));
        let field = fields.iter().position(|field| Some(&*field.name) == name);
        let (chosen, samples) = match field {
            _ if is_label && self.options.label_from_agent => {
                (1, "Escalated if a human agent joined.".into())
            }
            Some(field) => (first_field + field, fields[field].samples.join(" · ")),
            None => (0, without.into()),
        };

        let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
        let options = self.options.clone();
        let onchoose = self.onchoose.reform(move |entry: usize| {
            let name = entry.checked_sub(first_field).and_then(|field| names.get(field)).cloned();
            let mut options = with_column(&options, column, name.unwrap_or_default());
            if is_label {
                options.label_from_agent = entry == 1;
            }
            options
        });
        let is_guess = self
            .survey
            .doubts
            .iter()
            .any(|doubt| matches!(doubt, Doubt::Guessed(guessed, _) if *guessed == column));
        html! {
            <div class="tl-field">
                <span>{ label }if is_guess { <span class="tl-import-guess tl-small">{ "a guess" }</span> }</span>
                <Menu {label} entries={owned(&entries)} {chosen} {onchoose} />
                <span class="tl-muted tl-small tl-import-sample" dir="auto" title={samples.clone()}>{ samples }</span>
            </div>
        }
    }

    pub fn speakers(&self) -> Html {
        let speakers = by_reach(self.survey);
        if speakers.is_empty() {
            return html! {};
        }
        let (shown, folded) = speakers.split_at(if speakers.len() > SPEAKERS_SHOWN + 2 {
            SPEAKERS_SHOWN
        } else {
            speakers.len()
        });
        html! {
            <fieldset>
                <legend>{ "Speakers" }</legend>
                <div>{ for shown.iter().map(|speaker| self.speaker(speaker)) }</div>
                if !folded.is_empty() {
                    <details>
                        <summary>{ format!("{} more", folded.len()) }</summary>
                        <div>{ for folded.iter().map(|speaker| self.speaker(speaker)) }</div>
                    </details>
                }
            </fieldset>
        }
    }

    fn speaker(&self, speaker: &SurveyedSpeaker) -> Html {
        let name = &speaker.name;
        let part = self.options.part_of(name).unwrap_or(speaker.part);
        let chosen = PARTS.iter().position(|&known| known == part).unwrap_or_default();
        let onchoose = self.onchoose.reform({
            let (options, name) = (self.options.clone(), name.clone());
            move |entry: usize| {
                let mut options = options.clone();
                options.assign(&name, PARTS[entry]);
                options
            }
        });
        let label = if name.is_empty() { "(no name)" } else { name };
        html! {
            <div class="tl-import-speaker" key={name.clone()}>
                <div>
                    <bdi>{ label }</bdi>
                    <span class="tl-muted tl-small tl-import-sample" dir="auto">{ &speaker.sample }</span>
                </div>
                <Menu label={label.to_owned()} entries={owned(&PARTS.map(part_name))} {chosen} {onchoose} />
            </div>
        }
    }
}

/// A row is a message with a speaker or an exchange with a reply, so either choice ends the other.
fn with_column(options: &Options, column: Column, name: String) -> Options {
    let mut options = options.clone();
    match column {
        Column::Role => {
            // The names that were given roles came from the old column.
            options = Options {
                columns: options.columns,
                label_from_agent: options.label_from_agent,
                guesses: true,
                ..Options::default()
            };
            options.columns.reply = None;
        }
        Column::Reply => options.columns.role = (!name.is_empty()).then(String::new),
        _ => {}
    }
    options.columns.set(column, Some(name));
    options
}

fn owned(entries: &[&str]) -> Vec<String> {
    entries.iter().map(|&entry| entry.into()).collect()
}

#[derive(PartialEq, Properties)]
struct MenuProps {
    label: AttrValue,
    entries: Vec<String>,
    chosen: usize,
    onchoose: Callback<usize>,
}

#[component]
fn Menu(props: &MenuProps) -> Html {
    let node = use_node_ref();
    // A menu that has been used ignores its options' `selected` attribute.
    use_effect({
        let (node, chosen) = (node.clone(), props.chosen);
        move || {
            drop(
                node.cast::<HtmlSelectElement>()
                    .inspect(|menu| menu.set_selected_index(chosen as i32)),
            )
        }
    });
    let onchange = props.onchoose.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    html! {
        <select ref={node} aria-label={&props.label} {onchange}>
            for entry in &props.entries { <option>{ entry }</option> }
        </select>
    }
}
