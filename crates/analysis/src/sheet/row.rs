use std::rc::Rc;

use turnlight_chat::{Chat, Role};
use turnlight_switches::Fired;

use super::Remark;
use crate::shade::{self, Badge, Cell, Column, Mark, Shade, Span};
use crate::{Analysis, DocumentAnalysis, Language, Phrase, Trace};

/// What a row holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A turn or a sentence that the model reads, with its number from 1.
    Scored(usize),
    /// Any other message.
    Message(Role),
    /// No message, but a line that says where the chat changed hands.
    Divider(Phrase),
    /// The end of a document, past the model's budget.
    Unread,
}

/// All that one row shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// What it holds.
    pub kind: RowKind,
    /// The text, exactly as typed.
    pub text: Rc<str>,
    /// The words that drew attention.
    pub marks: Rc<[Mark]>,
    /// The probability of escalation just after it.
    pub risk: Option<Cell>,
    /// The switches behind its switch weight.
    pub fired: Option<Fired>,
    /// What there is to say of it.
    pub remarks: Vec<Remark>,
    cells: [Option<Cell>; Column::ALL.len()],
}

impl Row {
    fn new(kind: RowKind, text: &str) -> Self {
        Self {
            kind,
            text: text.into(),
            marks: Rc::default(),
            risk: None,
            fired: None,
            remarks: Vec::new(),
            cells: Default::default(),
        }
    }

    fn of_turn(turn: usize, text: &str, analysis: &Analysis) -> Self {
        Self {
            risk: analysis.risk.get(turn - 1).map(|&risk| Cell::new(risk, Shade::NONE)),
            fired: analysis.fired.get(turn - 1).copied(),
            cells: Column::ALL.map(|column| column.cell(analysis, turn)),
            ..Self::new(RowKind::Scored(turn), text)
        }
    }

    /// Its number, if it is scored.
    pub fn turn(&self) -> Option<usize> {
        if let RowKind::Scored(turn) = self.kind { Some(turn) } else { None }
    }

    /// Its number, or who spoke if it has none.
    pub fn label(&self, language: Language) -> String {
        match self.kind {
            RowKind::Scored(number) => number.to_string(),
            RowKind::Message(Role::Bot) => "Bot".into(),
            RowKind::Message(Role::Agent) => language.say(Phrase::Agent).into(),
            RowKind::Message(Role::Customer) => "–".into(),
            RowKind::Divider(_) => String::new(),
            RowKind::Unread => "Unread".into(),
        }
    }

    /// Its cell in a column, if it has one.
    pub fn cell(&self, column: Column) -> Option<Cell> {
        self.cells[column as usize]
    }

    /// Its text, split at the marks.
    pub fn spans(&self) -> Vec<Span<'_>> {
        shade::spans(&self.text, &self.marks)
    }

    /// Whether the chat escalates here.
    pub fn escalates(&self) -> bool {
        self.remarks.contains(&Remark::Escalates)
    }

    /// Whether it is one of the turns to read first.
    pub fn is_key(&self) -> bool {
        self.remarks.contains(&Remark::KeyTurn)
    }

    /// Whether it is neither a key turn nor above an even share of attention.
    ///
    /// Its words still share out its attention, but that is little to share.
    pub fn is_minor(&self) -> bool {
        !self.is_key() && self.cell(Column::Attention).is_some_and(|cell| cell.shade <= Shade::EVEN)
    }
}

/// A row for each message, with a divider wherever the chat changed hands.
pub fn of_chat(chat: &Chat, trace: &Trace, analysis: &Analysis, key_turns: &[usize]) -> Vec<Row> {
    let steps = &trace.steps()[..analysis.risk.len().min(trace.steps().len())];
    let mut scores = steps.iter().zip(Remark::of_turns(steps, analysis, key_turns));
    let mut rows = Vec::with_capacity(chat.turns.len() + 1);
    let untrusted = Badge::of(analysis).untrusted();
    for message in chat.messages() {
        let mut row = match message.turn {
            Some(turn) => Row::of_turn(turn, message.text, analysis),
            None => Row::new(RowKind::Message(message.role), message.text),
        };
        if row.kind == RowKind::Message(Role::Customer) {
            row.remarks.push(Remark::NotScored(message.stage));
        } else if let Some((step, remarks)) = message.turn.and_then(|_| scores.next()) {
            row.marks = shade::marks(&step.reading.words).collect();
            row.remarks = remarks;
        }
        if let Some(cell) = untrusted.and_then(|column| row.cells[column as usize].as_mut()) {
            cell.shade = cell.shade.quieter();
        }
        rows.push(row);
    }
    // From the end, so that a divider does not move the places of those still to come.
    for session in chat.bot_sessions().into_iter().rev() {
        if session.is_handed_off {
            rows.insert(session.messages.end, Row::new(RowKind::Divider(Phrase::HandedOff), ""));
        }
        if session.messages.start > 0 {
            rows.insert(
                session.messages.start,
                Row::new(RowKind::Divider(Phrase::BackWithBot), ""),
            );
        }
    }
    rows
}

/// A row for each turn, whose text is the names of the switches that fired.
pub fn of_switches(analysis: &Analysis) -> Vec<Row> {
    let row = |(turn, fired): (usize, &Fired)| {
        let switches = [
            fired.attention.then_some("attention"),
            fired.context.then_some("context"),
            fired.variation.then_some("variation"),
        ];
        let names: Vec<_> = switches.into_iter().flatten().collect();
        Row::of_turn(turn, &names.join(", "), analysis)
    };
    (1..).zip(&analysis.fired).map(row).collect()
}

/// A row for each sentence that was read, and one for the rest.
pub fn of_document(text: &str, analysis: &DocumentAnalysis) -> Vec<Row> {
    let mut rows = Vec::new();
    for (number, sentence) in (1..).zip(&analysis.sentences) {
        let mut row = Row::new(RowKind::Scored(number), &text[sentence.bytes.clone()]);
        row.marks = shade::marks(&sentence.words).collect();
        row.cells[Column::Attention as usize] = sentence
            .attention
            .map(|weight| Cell::new(weight, Shade::of_attention(weight, analysis.sentences.len())));
        rows.push(row);
    }
    rows.extend(analysis.unread_from.map(|start| Row::new(RowKind::Unread, &text[start..])));
    rows
}
