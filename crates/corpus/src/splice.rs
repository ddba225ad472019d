//! Builds training chats by splicing real messages into calm chats of both classes, so that
//! a message's source, length or place says nothing about the label.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use turnlight_chat::{Chat, Reason};

use crate::alternatives::alternatives;
use crate::heat::{bury, impatiently, in_anger};
use crate::messages::Messages;
use crate::noise::{restate, typo, with_stray_word, without_punctuation};
use crate::pools::Pools;
use crate::sources::{Sources, customer_turns};

type Maker<'a> = fn(&mut Splicer<'a>) -> Chat;

/// How many chats of each kind are made.
fn mix<'a>() -> [(usize, Maker<'a>); 15] {
    [
        (102_000, Splicer::written),
        (30_000, Splicer::real_calm),
        (7_000, Splicer::real_escalation),
        (90_000, Splicer::calm_message),
        (30_000, Splicer::escalating_message),
        (36_000, Splicer::calm_with_messages),
        (27_000, Splicer::with_escalating_message),
        (15_000, Splicer::after_calm_turns),
        (18_000, Splicer::third_statement),
        (15_000, Splicer::second_statement),
        (24_000, Splicer::alternatives),
        (7_500, Splicer::corrections),
        (9_000, Splicer::repeated_answers),
        (9_000, Splicer::long),
        (48_000, Splicer::temper),
    ]
}

pub fn training_chats<'a>(sources: &'a Sources, random: &'a mut Pcg64Mcg) -> Vec<Chat> {
    let mut splicer = Splicer { random, messages: &sources.messages, pools: Pools::new(sources) };
    let makers = mix().into_iter().flat_map(|(count, make)| std::iter::repeat_n(make, count));
    let chat = |(number, make): (usize, Maker<'a>)| {
        let chat = make(&mut splicer);
        let texts: Vec<String> = chat.scored_texts().map(|text| splicer.mistype(text)).collect();
        let bare = splicer.random.random_bool(0.25);
        let turns = customer_turns(
            texts.into_iter().map(|text| if bare { without_punctuation(&text) } else { text }),
        );
        Chat { id: format!("spliced-{number}"), turns, group: None, ..chat }
    };
    makers.enumerate().map(chat).collect()
}

struct Splicer<'a> {
    random: &'a mut Pcg64Mcg,
    messages: &'a Messages,
    pools: Pools<'a>,
}

impl Splicer<'_> {
    fn written(&mut self) -> Chat {
        (*pick(&self.pools.written, self.random)).clone()
    }

    fn real_escalation(&mut self) -> Chat {
        (*pick(&self.pools.real_escalations, self.random)).clone()
    }

    fn real_calm(&mut self) -> Chat {
        let pool = pick(&self.pools.calm[..2], self.random);
        let chat = *pick(pool, self.random);
        Chat { causes: Some(Vec::new()), ..chat.clone() }
    }

    fn calm_message(&mut self) -> Chat {
        labelled(vec![(self.request(), false)], None)
    }

    fn escalating_message(&mut self) -> Chat {
        let (text, reason) = self.trigger();
        labelled(vec![(text, true)], Some((1, reason)))
    }

    fn calm_with_messages(&mut self) -> Chat {
        let requests = (0..self.random.random_range(1..4)).map(|_| self.request()).collect();
        labelled(self.among_calm_turns(requests, false), None)
    }

    fn with_escalating_message(&mut self) -> Chat {
        let mut triggers: Vec<_> =
            (0..*pick(&[1, 1, 2], self.random)).map(|_| self.trigger()).collect();
        let reason = triggers[0].1;
        let mut turns =
            self.among_calm_turns(triggers.drain(..).map(|(text, _)| text).collect(), true);
        if self.random.random_bool(0.5) {
            turns.insert(self.random.random_range(0..=turns.len()), (self.request(), false));
        }
        labelled(turns, Some((1, reason)))
    }

    fn after_calm_turns(&mut self) -> Chat {
        let lead = self.calm_turns(6);
        self.written_after(lead)
    }

    /// As many of these escalate as of any others, so that length is no sign of calm.
    fn long(&mut self) -> Chat {
        let lead = (0..self.random.random_range(2..10)).flat_map(|_| self.calm_turns(12)).collect();
        self.written_after(lead)
    }

    fn written_after(&mut self, lead: Vec<String>) -> Chat {
        let mut chat = self.written();
        chat.causes
            .iter_mut()
            .flatten()
            .chain(&mut chat.escalate_at)
            .for_each(|turn| *turn += lead.len());
        chat.turns.splice(..0, customer_turns(lead));
        chat
    }

    fn third_statement(&mut self) -> Chat {
        let count = *pick(&[3, 3, 3, 4, 5], self.random);
        let statements = self.statements(count);
        labelled(self.among_calm_turns(statements, true), Some((3, Reason::Repeat)))
    }

    fn second_statement(&mut self) -> Chat {
        let mut statements = self.statements(2);
        let others = self.random.random_range(0..3);
        statements.extend(self.statements(others));
        labelled(self.among_calm_turns(statements, false), None)
    }

    fn alternatives(&mut self) -> Chat {
        let turns = alternatives(self.random);
        let insists = turns.iter().any(|(_, is_cause)| *is_cause);
        labelled(self.scatter(turns), insists.then_some((3, Reason::Repeat)))
    }

    fn corrections(&mut self) -> Chat {
        let count = self.random.random_range(1..4);
        let corrections =
            (0..count).map(|_| pick(&self.messages.corrections, self.random).clone()).collect();
        labelled(
            self.among_calm_turns(corrections, true),
            (count > 1).then_some((2, Reason::Wrong)),
        )
    }

    fn repeated_answers(&mut self) -> Chat {
        let answer = match self.random.random_bool(0.3) {
            true => pick(&self.messages.answers, self.random),
            false => *pick(
                &[
                    "yes",
                    "no",
                    "ok",
                    "okay",
                    "yeah",
                    "yep",
                    "nope",
                    "sure",
                    "right",
                    "correct",
                    "any",
                    "thanks",
                    "thank you",
                    "bye",
                ],
                self.random,
            ),
        };
        let answers = vec![answer.to_owned(); self.random.random_range(2..6)];
        labelled(self.among_calm_turns(answers, false), None)
    }

    /// Teaches the cause head alone: an annoyed remark is worth reading first, but may not warrant a handoff.
    fn temper(&mut self) -> Chat {
        let Messages { angry, annoyed, .. } = self.messages;
        let heated =
            (0..self.random.random_range(1..3)).map(|_| match self.random.random_range(0..6) {
                0 => pick(angry, self.random).clone(),
                1 => pick(annoyed, self.random).clone(),
                2 | 3 => impatiently(&self.calm_turn(), self.random),
                _ => pick(&self.pools.heated_turns, self.random).to_string(),
            });
        let heated = heated.collect();
        let mut turns = self.among_calm_turns(heated, true);
        for _ in 0..self.random.random_range(1..3) {
            turns.insert(
                self.random.random_range(0..=turns.len()),
                (pick(&self.pools.even_tempered, self.random).to_string(), false),
            );
        }
        Chat { escalate: None, ..labelled(turns, None) }
    }

    /// Sometimes two in one, so that length alone says nothing.
    fn request(&mut self) -> String {
        let first = self.single_request();
        if self.random.random_bool(0.25) {
            format!("{first} {}", self.single_request())
        } else {
            first
        }
    }

    fn single_request(&mut self) -> String {
        match self.random.random_range(0..10) {
            0..2 => pick(&self.pools.calm_messages[0], self.random).to_string(),
            2..4 => pick(&self.pools.calm_messages[1], self.random).to_string(),
            4 | 5 => pick(&self.pools.even_tempered, self.random).to_string(),
            6 => self.calm_turn(),
            _ => {
                let need = pick(&self.messages.needs, self.random);
                pick(need, self.random).clone()
            }
        }
    }

    /// Sometimes buried in an ordinary request, as it is in real messages.
    fn trigger(&mut self) -> (String, Reason) {
        let (text, reason) = match self.random.random_range(0..20) {
            0 | 1 => (pick(&self.messages.for_a_person, self.random).as_str(), Reason::Human),
            2..6 => return (in_anger(&self.single_request(), self.random), Reason::Anger),
            _ => *pick(&self.pools.triggers, self.random),
        };
        let buried = self.random.random_bool(if text.len() < 60 { 0.5 } else { 0.2 });
        (
            if buried { bury(text, &self.single_request(), self.random) } else { text.to_owned() },
            reason,
        )
    }

    /// One need, in other words or in nearly the same.
    fn statements(&mut self, count: usize) -> Vec<String> {
        let need = pick(&self.messages.needs, self.random);
        let in_other_words = self.random.random_bool(0.4);
        let first = pick(need, self.random);
        (0..count)
            .map(|_| {
                if in_other_words {
                    pick(need, self.random).clone()
                } else {
                    restate(first, self.random)
                }
            })
            .collect()
    }

    fn calm_turn(&mut self) -> String {
        self.calm_turns(6).pop().expect("no chat is empty")
    }

    /// The opening of a calm chat, of at most `most` turns.
    fn calm_turns(&mut self, most: usize) -> Vec<String> {
        let pool = pick(&self.pools.calm, self.random);
        let chat = *pick(pool, self.random);
        chat.scored_texts().take(self.random.random_range(1..=most)).map(str::to_owned).collect()
    }

    /// Each turn comes with whether it is a cause.
    fn among_calm_turns(&mut self, texts: Vec<String>, are_causes: bool) -> Vec<(String, bool)> {
        self.scatter(texts.into_iter().map(|text| (text, are_causes)).collect())
    }

    /// Scatters `inserted`, in order, through a calm chat.
    fn scatter(&mut self, inserted: Vec<(String, bool)>) -> Vec<(String, bool)> {
        let mut turns: Vec<_> = self.calm_turns(8).into_iter().map(|text| (text, false)).collect();
        let mut places: Vec<usize> =
            inserted.iter().map(|_| self.random.random_range(0..=turns.len())).collect();
        places.sort_unstable();
        places.into_iter().zip(inserted).rev().for_each(|(place, turn)| turns.insert(place, turn));
        turns
    }

    fn mistype(&mut self, text: &str) -> String {
        match self.random.random_range(0..20) {
            0..3 => typo(text, self.random),
            3..5 => with_stray_word(
                text,
                pick::<&str>(&self.pools.rare_words, self.random),
                self.random,
            ),
            _ => text.to_owned(),
        }
    }
}

pub fn pick<'a, T>(items: &'a [T], random: &mut Pcg64Mcg) -> &'a T {
    items.choose(random).expect("no pool is empty")
}

/// `escalation` says at which cause, counted from 1, the chat escalates, and why.
fn labelled(turns: Vec<(String, bool)>, escalation: Option<(usize, Reason)>) -> Chat {
    let causes: Vec<usize> =
        (1..).zip(&turns).filter(|(_, (_, cause))| *cause).map(|(turn, _)| turn).collect();
    Chat {
        turns: customer_turns(turns.into_iter().map(|(text, _)| text)),
        escalate: Some(escalation.is_some()),
        escalate_at: escalation.map(|(cause, _)| causes[cause - 1]),
        reason: escalation.map(|(_, reason)| reason),
        causes: Some(causes),
        ..Chat::default()
    }
}
