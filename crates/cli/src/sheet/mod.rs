//! A shaded table as plain data, which the terminal and the report each draw in their own way.

pub mod html;
pub mod terminal;

use std::ops::Range;

use turnlight_analysis::shade::{self, Badge, Column, Hundredths, Shade, Span};
use turnlight_analysis::{Analysis, DocumentAnalysis, Trace, Word};
use turnlight_chat::{Document, Role};
use turnlight_mask::{Masked, mask, masked_ranges};
use turnlight_model::Info;
use turnlight_transcript::Transcript;

pub struct Sheet<'a> {
    pub title: String,
    /// The result in one sentence.
    pub verdict: String,
    pub escalates: bool,
    /// The badge, and a sentence with its alpha and threshold.
    pub badge: Option<(Badge, String)>,
    pub warning: Option<&'static str>,
    /// The heading over the rows' labels.
    pub unit: &'static str,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Default)]
pub struct Row<'a> {
    /// The row's number, or who spoke if it has none.
    pub label: String,
    /// One for each heading, or none if the row is only context.
    pub cells: Vec<(f64, Shade)>,
    pub is_scored: bool,
    pub escalates: bool,
    pub spans: Vec<Span<'a>>,
    pub remarks: Vec<String>,
}

/// Whether e-mail addresses and card and phone numbers are hidden.
#[derive(Clone, Copy, PartialEq)]
pub enum Privacy {
    Masked,
    AsTyped,
}

impl Privacy {
    fn hidden(self, text: &str) -> Vec<Masked> {
        if self == Self::Masked { masked_ranges(text) } else { Vec::new() }
    }

    /// For names too: a chat's id may be a phone number, and a class an e-mail address.
    fn shown(self, text: &str) -> String {
        if self == Self::Masked { mask(text) } else { text.to_owned() }
    }
}

impl<'a> Sheet<'a> {
    pub fn of_chat(
        transcript: &'a Transcript,
        trace: &Trace,
        analysis: &Analysis,
        info: &Info,
        privacy: Privacy,
    ) -> Self {
        let columns: Vec<_> =
            Column::ALL.into_iter().filter(|column| !column.values(analysis).is_empty()).collect();
        let row = |message: shade::Row<'a>| {
            let step = message.turn.map(|turn| (turn, &trace.steps()[turn - 1]));
            let words = step.map_or(&[][..], |(_, step)| &step.reading.words);
            let spans =
                spans(message.text, 0..message.text.len(), words, &privacy.hidden(message.text));
            let Some((turn, step)) = step else {
                let (label, remark) = match message.role {
                    Role::Bot => ("bot", None),
                    Role::Agent => ("agent", None),
                    Role::Customer => ("-", Some("customer, not scored".into())),
                };
                return Row {
                    label: label.into(),
                    spans,
                    remarks: remark.into_iter().collect(),
                    ..Row::default()
                };
            };
            let escalates = analysis.escalate_at == Some(turn);
            let remarks = [
                escalates.then(|| "escalates here".into()),
                step.reading.repeats.map(|earlier| format!("repeats turn {earlier}")),
                step.reading.unreadable.then(|| {
                    "the model reads English only: these numbers cannot be trusted".into()
                }),
            ];
            let weights = columns.iter().filter_map(|column| column.cell(analysis, turn));
            Row {
                label: turn.to_string(),
                cells: [(analysis.risk[turn - 1], Shade::NONE)]
                    .into_iter()
                    .chain(weights)
                    .collect(),
                is_scored: true,
                escalates,
                spans,
                remarks: remarks.into_iter().flatten().collect(),
            }
        };
        Self {
            title: privacy.shown(&transcript.chat.id),
            verdict: shade::verdict_in_words(analysis),
            escalates: analysis.escalate,
            badge: info.has_attention.then(|| badge(analysis, info.thresholds.switches.tau_a)),
            warning: transcript.incomplete.then_some("The history may be incomplete."),
            unit: "Turn",
            headings: ["Risk"]
                .into_iter()
                .chain(columns.iter().map(|column| column.title()))
                .collect(),
            rows: shade::rows(&transcript.chat).map(row).collect(),
        }
    }

    pub fn of_document(
        document: &'a Document,
        analysis: &DocumentAnalysis,
        info: &Info,
        privacy: Privacy,
    ) -> Self {
        let text = &document.text;
        // A number may straddle two sentences, so it is found in the whole text.
        let hidden = privacy.hidden(text);
        let count = analysis.sentences.len();
        let sentences = (1_usize..).zip(&analysis.sentences).map(|(number, sentence)| Row {
            label: number.to_string(),
            cells: sentence
                .attention
                .map(|weight| (weight, Shade::of_attention(weight, count)))
                .into_iter()
                .collect(),
            is_scored: true,
            spans: spans(text, sentence.bytes.clone(), &sentence.words, &hidden),
            ..Row::default()
        });
        let unread = analysis.unread_from.map(|start| Row {
            label: "unread".into(),
            spans: spans(text, start..text.len(), &[], &hidden),
            ..Row::default()
        });
        let probability = Hundredths::from(analysis.probabilities[analysis.class]);
        let label = document.label.as_ref().map(|label| format!(" It is labelled {label}."));
        Self {
            title: privacy.shown(&document.id),
            verdict: privacy.shown(&format!(
                "Classed as {}, with probability {probability}.{}",
                info.classes[analysis.class],
                label.unwrap_or_default()
            )),
            escalates: false,
            badge: None,
            warning: unread.is_some().then_some("The model's budget ran out before the end."),
            unit: "Sentence",
            headings: info.has_attention.then(|| Column::Attention.title()).into_iter().collect(),
            rows: sentences.chain(unread).collect(),
        }
    }
}

pub fn badge(analysis: &Analysis, tau_a: f64) -> (Badge, String) {
    let badge = Badge::of(analysis);
    let detail = match badge {
        Badge::TooShort => badge.advice().into(),
        _ => format!("Alpha {:.3}, threshold {tau_a}. {}", analysis.alpha, badge.advice()),
    };
    (badge, detail)
}

/// The shaded stretches of one part of a text, with a placeholder for whatever is hidden.
fn spans<'a>(
    text: &'a str,
    part: Range<usize>,
    words: &[Word],
    hidden: &[Masked],
) -> Vec<Span<'a>> {
    let mut shown = Vec::new();
    let mut hidden =
        hidden[hidden.partition_point(|masked| masked.bytes.end <= part.start)..].iter().peekable();
    let (mut at, mut end) = (part.start, part.start);
    for span in shade::spans(&text[part], words) {
        end += span.text.len();
        while at < end {
            let (text, next) = match hidden.next_if(|masked| masked.bytes.start <= at) {
                Some(masked) => (masked.kind.placeholder(), masked.bytes.end),
                None => {
                    let next = hidden.peek().map_or(end, |masked| masked.bytes.start.min(end));
                    (&text[at..next], next)
                }
            };
            shown.push(Span { text, ..span });
            at = next;
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shaded_word_inside_a_number_is_hidden_with_it() {
        let text = "call 020 7946 0958 now";
        let words = [0..4, 5..8, 9..13, 14..18, 19..22];
        for heavy in 0..words.len() {
            let weight = |index| if index == heavy { 0.96 } else { 0.01 };
            let words: Vec<_> = words
                .iter()
                .cloned()
                .enumerate()
                .map(|(index, bytes)| Word { bytes, weight: weight(index) })
                .collect();
            let shown = |part| -> String {
                spans(text, part, &words, &masked_ranges(text))
                    .iter()
                    .map(|span| span.text)
                    .collect()
            };
            assert_eq!(shown(0..text.len()), "call [phone] now");
            assert_eq!(shown(9..text.len()), "[phone] now");
        }
    }
}
