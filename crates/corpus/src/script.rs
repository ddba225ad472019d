//! A chat whose labels sit on its messages, so that they survive cutting and splicing.

use turnlight_chat::{Chat, Reason, Role, Signal, Turn};
use turnlight_train::{Lesson, Notes};

/// The reasons that one message is enough for, the gravest first.
pub const ALARMS: [Reason; 4] = [Reason::Urgent, Reason::Human, Reason::Quit, Reason::Anger];

#[derive(Clone, Debug)]
pub struct Line {
    pub role: Role,
    pub text: String,
    pub notes: Notes,
    pub is_cause: bool,
    /// Why the chat escalates here, if it has not before.
    pub escalates: Option<Reason>,
}

impl Line {
    /// A message of which nothing is known.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), notes: Notes::default(), is_cause: false, escalates: None }
    }

    /// A customer's message with no signal but `signal`. Whether it could be typed in a queue stays unknown.
    pub fn with_only(text: impl Into<String>, signal: Option<Signal>) -> Self {
        let mut line = Self::new(Role::Customer, text);
        for other in Signal::ALL.into_iter().filter(|&other| other != Signal::Waiting) {
            line.notes.set(other, Some(Some(other) == signal));
        }
        line
    }

    pub fn has(&self, signal: Signal) -> bool {
        self.notes.has(signal) == Some(true)
    }

    pub fn with(mut self, signal: Signal, present: impl Into<Option<bool>>) -> Self {
        self.notes.set(signal, present.into());
        self
    }

    pub fn is_customer(&self) -> bool {
        self.role == Role::Customer
    }

    /// Whether it shows trouble of any kind.
    pub fn is_troubled(&self) -> bool {
        let is_harmless = |signal| matches!(signal, Signal::Need | Signal::Waiting | Signal::Hold);
        self.is_cause
            || Signal::ALL.into_iter().any(|signal| !is_harmless(signal) && self.has(signal))
    }

    /// Fills in the signals that follow from a chat's verdict, for a message at or before its escalation.
    fn infer_signals(&mut self) {
        let mut assume =
            |signal, present| self.notes.set(signal, self.notes.has(signal).or(Some(present)));
        if self.role != Role::Customer {
            return assume(Signal::Hold, false);
        }
        for graver in
            ALARMS.into_iter().filter(|&alarm| self.escalates.is_none_or(|reason| alarm < reason))
        {
            assume(graver.shown_by().0, false);
        }
        if let Some(reason) = self.escalates.filter(|&reason| reason != Reason::Stuck) {
            assume(reason.shown_by().0, true);
        }
        // "Anyone there?" calls for a person, and is also what people type in a queue.
        let words = self.text.split_whitespace().count();
        let calls_out = self.has(Signal::Human) && words < 6 && self.text.contains('?');
        if !calls_out && (words >= 8 || self.has(Signal::Need) || self.is_troubled()) {
            self.notes.set(Signal::Waiting, Some(false));
        }
    }
}

#[derive(Clone, Debug)]
pub struct Script {
    pub lines: Vec<Line>,
    pub lang: String,
    /// Whether it is calm until a line escalates. Otherwise its verdict is unknown.
    pub is_judged: bool,
    /// Whether the lines that are not causes are known not to be.
    pub has_causes: bool,
}

impl Script {
    pub fn judged(lines: Vec<Line>, lang: &str) -> Self {
        Self { lines, lang: lang.into(), is_judged: true, has_causes: true }
    }

    pub fn undecided(lines: Vec<Line>, lang: &str) -> Self {
        Self { lines, lang: lang.into(), is_judged: false, has_causes: false }
    }

    /// A chat that escalates with no reason given is taken as undecided: its words may show none.
    pub fn from_chat(chat: &Chat) -> Self {
        let is_message = chat.turns.len() == 1;
        let escalate_at =
            chat.escalate_at.or((is_message && chat.escalate == Some(true)).then_some(1));
        let mut lines = Vec::new();
        let mut turn = 0;
        for (number, message) in (1..).zip(&chat.turns) {
            let mut line =
                Line { notes: Notes::of(message), ..Line::new(message.role, &message.text) };
            turn += usize::from(line.is_customer());
            let is_that_turn = line.is_customer() && escalate_at == Some(turn);
            if chat.escalate_message.map_or(is_that_turn, |at| at == number) {
                line.escalates = chat.reason;
            }
            let is_marked = chat.causes.iter().flatten().any(|&cause| cause == turn);
            line.is_cause = line.is_customer() && (is_marked || (is_message && is_that_turn));
            lines.push(line);
        }
        let mut script = Self::undecided(lines, chat.lang.as_deref().unwrap_or("en"));
        script.is_judged = chat.escalate == Some(false) || script.escalation().is_some();
        if script.is_judged {
            script.has_causes = script.is_calm() || script.lines.iter().any(|line| line.is_cause);
            let judged = script.escalation().map_or(script.lines.len(), |at| at + 1);
            if chat.reason == Some(Reason::Repeat) {
                // The causes of such a chat are the statements of its need.
                let statements = script.lines[..judged].iter_mut().filter(|line| line.is_cause);
                for (earlier, line) in statements
                    .enumerate()
                    .filter(|(_, line)| line.notes.has(Signal::Repeat).is_none())
                {
                    line.notes.set(Signal::Repeat, Some(earlier > 0));
                }
            }
            script.lines[..judged].iter_mut().for_each(Line::infer_signals);
        }
        script
    }

    /// The index of the line at which it escalates.
    pub fn escalation(&self) -> Option<usize> {
        self.lines.iter().position(|line| line.escalates.is_some())
    }

    pub fn is_calm(&self) -> bool {
        self.is_judged && self.escalation().is_none()
    }

    pub fn customer_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.is_customer())
    }

    pub fn has_replies(&self) -> bool {
        self.lines.iter().skip_while(|line| !line.is_customer()).any(|line| !line.is_customer())
    }

    /// Each customer's message with the replies to it.
    pub fn exchanges(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunk_by(|_, next| !next.is_customer()).filter(|lines| lines[0].is_customer())
    }

    /// As a log of the customer's side shows it. If a reply decided, the verdict from there on is unknown, so it ends there.
    pub fn without_replies(mut self) -> Self {
        if let Some(at) = self.escalation().filter(|&at| !self.lines[at].is_customer()) {
            self.lines.truncate(at);
            self.has_causes = false;
        }
        self.lines.retain(Line::is_customer);
        self
    }

    pub fn into_lesson(self) -> Lesson {
        let mut chat = Chat { escalate: self.is_judged.then_some(false), ..Chat::default() };
        // In a calm chat nobody marked causes, though an uneasy turn would be the one to read.
        let is_uneasy = self.is_calm() && self.lines.iter().any(Line::is_troubled);
        let (mut notes, mut causes, mut turn) = (Vec::new(), Vec::new(), 0);
        for (number, line) in (1..).zip(self.lines) {
            turn += usize::from(line.is_customer());
            if line.is_cause {
                causes.push(turn);
            }
            if self.is_judged && chat.reason.is_none() && line.escalates.is_some() {
                (chat.escalate, chat.reason) = (Some(true), line.escalates);
                (chat.escalate_at, chat.escalate_message) = (Some(turn), Some(number));
            }
            chat.turns.push(Turn::new(line.role, line.text));
            notes.push(line.notes);
        }
        chat.causes = (self.has_causes && !is_uneasy).then_some(causes);
        Lesson { chat, notes }
    }
}
