//! All that a view shows of one chat or document. Views draw a [`Sheet`], and word nothing in it.
//!
//! A verdict, a notice or a remark is a value with an `in_language`. When it applies and which
//! phrase it takes stand in one file, so that a new one reaches every view.

mod brief;
mod notice;
mod quote;
mod remark;
mod request;
mod row;
mod verdict;

use std::rc::Rc;

pub use brief::{Brief, Finding};
pub use notice::Notice;
pub use quote::{Quote, one_line};
pub use remark::{Remark, Tone};
pub use row::{Row, RowKind};
use turnlight_chat::{Chat, Document};
pub use verdict::{Escalation, Verdict, key_turns};

use crate::shade::{Column, Uniformity};
use crate::{Analysis, DocumentAnalysis, Trace};

/// A result, laid out.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The id of the chat or document.
    pub title: String,
    /// The result.
    pub verdict: Verdict,
    /// What the customer wants, and what went wrong.
    pub brief: Brief,
    /// The turns to read first, from 1 and in order.
    pub key_turns: Vec<usize>,
    /// The badge, if the model has attention.
    pub uniformity: Option<Uniformity>,
    /// Why the result may mislead.
    pub notices: Vec<Notice>,
    /// What the rows' numbers count.
    pub unit: &'static str,
    /// The columns for which there are numbers.
    pub columns: Rc<[Column]>,
    /// The messages or sentences, in order.
    pub rows: Vec<Row>,
}

impl Sheet {
    /// A chat, given an analysis that is [about](Analysis::about) it. `tau_a` is the threshold
    /// that it was made with, or `None` if the model has no attention.
    ///
    /// Turns that the analysis has not reached get no cells.
    pub fn of_chat(chat: &Chat, trace: &Trace, analysis: &Analysis, tau_a: Option<f64>) -> Self {
        let key_turns = key_turns(analysis);
        Self {
            title: chat.id.clone(),
            verdict: Verdict::of(analysis),
            brief: Brief::of(chat, trace, analysis),
            uniformity: tau_a.map(|tau_a| Uniformity::of(analysis, tau_a)),
            notices: Notice::about(chat, analysis),
            unit: "Turn",
            columns: columns_of(analysis),
            rows: row::of_chat(chat, trace, analysis, &key_turns),
            key_turns,
        }
    }

    /// A chat with no scores.
    pub fn unscored(chat: &Chat) -> Self {
        Self::of_chat(chat, &Trace::default(), &Analysis::default().about(chat), None)
    }

    /// Weights with no chat behind them. Each row names the switches that fired.
    pub fn of_switches(title: String, analysis: &Analysis, tau_a: f64) -> Self {
        Self {
            title,
            verdict: Verdict::Counted(analysis.fired.len()),
            brief: Brief::default(),
            key_turns: Vec::new(),
            uniformity: Some(Uniformity::of(analysis, tau_a)),
            notices: Vec::new(),
            unit: "Turn",
            columns: columns_of(analysis),
            rows: row::of_switches(analysis),
        }
    }

    /// A document, given the names of the model's classes.
    pub fn of_document(
        document: &Document,
        analysis: &DocumentAnalysis,
        classes: &[String],
    ) -> Self {
        let unread = analysis.unread_from.map(|start| document.text[start..].chars().count());
        let has_attention = analysis.sentences.iter().any(|sentence| sentence.attention.is_some());
        Self {
            title: document.id.clone(),
            verdict: Verdict::Classified {
                class: classes[analysis.class].clone(),
                probability: analysis.probabilities[analysis.class].into(),
                label: document.label.clone(),
            },
            brief: Brief::default(),
            key_turns: Vec::new(),
            uniformity: None,
            notices: unread.map(Notice::Unread).into_iter().collect(),
            unit: "Sentence",
            columns: has_attention.then_some(Column::Attention).into_iter().collect(),
            rows: row::of_document(&document.text, analysis),
        }
    }

    /// The column that the paper would trust.
    pub fn trusted(&self) -> Option<Column> {
        self.uniformity?.badge.trusted()
    }

    /// Whether any row has a risk.
    pub fn has_risk(&self) -> bool {
        self.rows.iter().any(|row| row.risk.is_some())
    }

    /// Keeps the first `turns` turns, and what follows them up to the next.
    pub fn through_turn(mut self, turns: usize) -> Self {
        let end = self.rows.iter().position(|row| row.turn() > Some(turns));
        self.rows.truncate(end.unwrap_or(self.rows.len()));
        self
    }
}

fn columns_of(analysis: &Analysis) -> Rc<[Column]> {
    Column::ALL.into_iter().filter(|column| !column.values(analysis).is_empty()).collect()
}
