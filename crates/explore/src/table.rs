//! One page of chats.

use turnlight_analysis::capitalised;
use turnlight_analysis::shade::Cell;
use turnlight_metrics::Outcome;
use turnlight_ui::cell;
use yew::prelude::*;

use crate::filters::{focus_in_words, outcome_in_words};
use crate::query::{Action, Field, Query, badge};
use crate::scoring::Scored;

pub const NOT_FULLY_JUDGED: &str = "Not fully judged";

/// More than the widest cell can show.
const PREVIEW_CHARS: usize = 200;

pub struct Table<'a> {
    pub scored: &'a Scored,
    pub fields: &'a [Field],
    pub query: &'a Query,
    pub dispatch: &'a Callback<Action>,
    /// The chat that was opened last, and a reference for its button.
    pub opened: (Option<usize>, &'a NodeRef),
    pub onopen: &'a Callback<usize>,
}

fn class(field: Field) -> &'static str {
    match field {
        Field::Chat => "tl-explore-chat",
        Field::Turns => "tl-explore-turns tl-number",
        Field::Risk => "tl-explore-risk",
        Field::Reason => "tl-explore-reason",
        Field::Uniformity | Field::Outcome => "tl-explore-state",
    }
}

pub fn preview(text: &str) -> String {
    text.chars().take(PREVIEW_CHARS).collect()
}

fn two_lines(first: &str, second: String) -> Html {
    html! { <>{ first }<div class="tl-muted tl-small">{ second }</div></> }
}

impl Table<'_> {
    pub fn view(&self, chats: &[usize]) -> Html {
        html! {
            <table class="tl-table tl-explore-table" aria-label="Chats">
                <thead><tr>{ for self.fields.iter().map(|&field| self.heading(field)) }</tr></thead>
                <tbody>
                    for &index in chats {
                        <tr aria-current={(self.opened.0 == Some(index)).then_some("true")}>
                            for &field in self.fields {
                                <td class={class(field)}>{ self.cell(field, index) }</td>
                            }
                        </tr>
                    }
                </tbody>
            </table>
        }
    }

    fn heading(&self, field: Field) -> Html {
        let direction = if self.query.ascending { "ascending" } else { "descending" };
        let meaning = match field {
            Field::Chat => "In the file's order",
            Field::Turns => "Customer turns that were judged",
            Field::Risk => "The highest risk after any turn",
            Field::Reason => "Why and when the model escalates",
            Field::Uniformity => {
                "How attention is spread at the escalation turn, or else at the last"
            }
            Field::Outcome => "The model against the chat's label",
        };
        html! {
            <th scope="col" class={class(field)} aria-sort={(self.query.sort == field).then_some(direction)}>
                <button type="button" class="tl-link" title={meaning}
                    onclick={self.dispatch.reform(move |_| Action::Sort(field))}>{ field.title() }</button>
            </th>
        }
    }

    fn cell(&self, field: Field, index: usize) -> Html {
        let (chat, summary) = (&self.scored.chats[index], &self.scored.summaries[index]);
        let (digest, remarks) = (&self.scored.digests[index], &self.scored.remarks[index]);
        match field {
            Field::Chat => {
                let turn = summary.escalation.map_or(0, |at| at.turn - 1);
                let (opened, button) = self.opened;
                let button =
                    if opened == Some(index) { button.clone() } else { NodeRef::default() };
                html! {
                    <>
                        <button type="button" class="tl-link" ref={button} onclick={self.onopen.reform(move |_| index)}>
                            <bdi>{ preview(&chat.id) }</bdi>
                        </button>
                        <div dir="auto">{ preview(chat.scored_texts().nth(turn).unwrap_or_default()) }</div>
                    </>
                }
            }
            Field::Turns if digest.handed_over_at.is_some() => {
                two_lines(&summary.turns.to_string(), "handed off".into())
            }
            Field::Turns => html! { summary.turns },
            Field::Risk => cell(Cell::of_fraction(summary.peak_risk), None),
            Field::Reason if digest.is_in_doubt => {
                let why: Vec<_> = remarks.notices.iter().map(|notice| notice.in_words()).collect();
                html! { <span class="tl-tag tl-warning" title={why.join(" ")}>{ NOT_FULLY_JUDGED }</span> }
            }
            Field::Reason => summary.escalation.map_or_else(Html::default, |at| {
                let reason = at.reason.map_or("escalates", |reason| reason.in_words());
                two_lines(&capitalised(reason), format!("at turn {}", at.turn))
            }),
            Field::Uniformity => {
                let badge = badge(summary, &self.scored.info.thresholds.switches);
                let title = summary.alpha.map(|alpha| format!("{}: α {alpha:.2}", badge.label()));
                html! { <span class="tl-muted" {title}>{ focus_in_words(badge) }</span> }
            }
            Field::Outcome => {
                let outcome = summary.outcome();
                let wrong = matches!(outcome, Some(Outcome::FalseAlarm | Outcome::Missed));
                html! { <span class={if wrong { "tl-tag tl-alarm" } else { "tl-muted" }}>{ outcome_in_words(outcome) }</span> }
            }
        }
    }
}
