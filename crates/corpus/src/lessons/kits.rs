//! Chats that are played out from a [`Kit`], move by move, and labelled by counting as the guide does.
//!
//! The same messages come in calm chats and failing ones, so only their order can be learned.

use rand::seq::SliceRandom;
use turnlight_chat::{Reason, Role, Signal};

use super::maker::Maker;
use crate::random::{pick, pick_weighted};
use crate::script::{Line, Script};
use crate::sources::Kit;

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Answer,
    Miss,
    Error,
    Ask,
    AskForAnother,
}

const MOVES: [(u32, Move); 5] = [
    (5, Move::Answer),
    (5, Move::Miss),
    (3, Move::Error),
    (4, Move::Ask),
    (2, Move::AskForAnother),
];
const MOST_MOVES: usize = 5;

pub fn played(maker: &mut Maker) -> Script {
    let mut lines =
        if maker.chance(0.25) { maker.smooth_exchanges(3).concat() } else { Vec::new() };
    let has_replies = maker.chance(0.75);
    let mut kit = (*pick(&maker.written.kits, &mut maker.random)).clone();
    kit.statements.shuffle(&mut maker.random);
    for wordings in [&mut kit.misses[..], &mut kit.errors, &mut kit.corrections, &mut kit.asks] {
        wordings.shuffle(&mut maker.random);
        // Many bots, and some customers, say the very same again.
        if maker.chance(0.25) {
            wordings.fill(wordings[0].clone());
        }
    }
    lines.extend(
        Play { kit: &kit, maker, has_replies, lines: Vec::new(), counts: Counts::default() }.run(),
    );
    for line in &mut lines {
        line.notes.meaning = line.notes.meaning.take().or_else(|| maker.pools.meaning(&line.text));
    }
    let script = maker.judged(lines);
    if has_replies { script } else { script.without_replies() }
}

#[derive(Default)]
struct Counts {
    statements: usize,
    corrections: usize,
    misses: usize,
    errors: usize,
    asks: usize,
    failures: usize,
    has_other_detail: bool,
}

struct Play<'a, 'b> {
    kit: &'a Kit,
    maker: &'a mut Maker<'b>,
    /// Whether the log will show the replies. If not, they decide nothing.
    has_replies: bool,
    lines: Vec<Line>,
    counts: Counts,
}

impl Play<'_, '_> {
    fn run(mut self) -> Vec<Line> {
        let aside_comes_first = self.maker.chance(0.2);
        if aside_comes_first {
            self.other_need();
        }
        self.state_need();
        let mut last = Move::Answer;
        for _ in 0..MOST_MOVES {
            // A bot that has gone wrong tends to go on in the same way.
            let persists =
                matches!(last, Move::Miss | Move::Error | Move::Ask) && self.maker.chance(0.35);
            last = if persists { last } else { *pick_weighted(&MOVES, &mut self.maker.random) };
            self.play(last);
            if last == Move::Answer || (self.has_escalated() && self.maker.chance(0.6)) {
                break;
            }
        }
        if last == Move::Answer && !aside_comes_first && self.maker.chance(0.6) {
            self.other_need();
        }
        if !self.has_escalated() {
            self.lines.iter_mut().for_each(|line| line.is_cause = false);
        }
        self.lines
    }

    /// The bot's reply, and what the customer says to it.
    fn play(&mut self, bot: Move) {
        let kit = self.kit;
        match bot {
            Move::Answer => self.reply(&kit.answer, false),
            Move::Miss => {
                let miss = next(&kit.misses, &mut self.counts.misses);
                self.reply(miss, true);
                if self.maker.chance(0.6) { self.state_need() } else { self.correct() }
            }
            Move::Error => {
                let error = next(&kit.errors, &mut self.counts.errors);
                self.reply(error, true);
                if self.maker.chance(0.4) { self.state_need() } else { self.say(&kit.retry, None) }
            }
            Move::Ask => {
                let has_asked = self.counts.asks > 0;
                let ask = next(&kit.asks, &mut self.counts.asks);
                self.reply(ask, has_asked);
                let gives_it_anew = has_asked && self.maker.chance(0.5);
                self.say(&kit.values[usize::from(gives_it_anew)], None);
            }
            Move::AskForAnother if self.counts.has_other_detail => {}
            Move::AskForAnother => {
                self.counts.has_other_detail = true;
                self.reply(&kit.other_detail[0], false);
                if self.maker.chance(0.3) {
                    self.state_need()
                } else {
                    self.say(&kit.other_detail[1], None)
                }
            }
        }
    }

    fn state_need(&mut self) {
        let signal = if self.counts.statements == 0 { Signal::Need } else { Signal::Repeat };
        let statement = next(&self.kit.statements, &mut self.counts.statements);
        self.say(statement, Some(signal));
        self.mark((self.counts.statements == 3).then_some(Reason::Repeat));
    }

    fn correct(&mut self) {
        let correction = next(&self.kit.corrections, &mut self.counts.corrections);
        self.say(correction, Some(Signal::Wrong));
        self.mark((self.counts.corrections == 2).then_some(Reason::Wrong));
    }

    fn other_need(&mut self) {
        self.say(&self.kit.other_need[0], Some(Signal::Need));
        self.reply(&self.kit.other_need[1], false);
    }

    /// Makes the customer's last message a cause, should the chat escalate.
    fn mark(&mut self, escalates: Option<Reason>) {
        let line = self.lines.last_mut().expect("the customer has spoken");
        (line.is_cause, line.escalates) = (true, escalates);
    }

    fn say(&mut self, text: &str, signal: Option<Signal>) {
        self.lines.push(Line::with_only(text, signal));
    }

    fn reply(&mut self, text: &str, fails: bool) {
        self.counts.failures += usize::from(fails);
        let is_stuck = fails && self.has_replies && self.counts.failures == 2;
        let line = Line::new(Role::Bot, text).with(Signal::Fail, fails).with(Signal::Hold, false);
        self.lines.push(Line { escalates: is_stuck.then_some(Reason::Stuck), ..line });
    }

    fn has_escalated(&self) -> bool {
        self.lines.iter().any(|line| line.escalates.is_some())
    }
}

/// The next of some wordings, of which `used` have been used.
fn next<'a>(wordings: &'a [String], used: &mut usize) -> &'a str {
    *used += 1;
    &wordings[(*used - 1) % wordings.len()]
}
