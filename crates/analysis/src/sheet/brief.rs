//! What the customer wants and what went wrong, in the chat's own words.

use serde::Serialize;
use turnlight_chat::{Chat, Reason, Role, Signal, Stage};
use turnlight_mask::ChatMask;

use super::quote::MOST_LETTERS;
use super::{Quote, key_turns, one_line};
use crate::{Analysis, FoundReason, Language, Phrase, RuleHit, Step, Trace, findings};

/// A request that is sent in pieces is quoted in up to this many.
const MOST_PIECES: usize = 3;
/// A turn with fewer words is most likely a greeting.
const OPENING_WORDS: usize = 4;

/// One thing that went wrong, and the words that show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The model's reasons that these words show, the gravest first.
    pub reasons: Vec<Reason>,
    /// The team's rule that they match. Then there are no reasons.
    pub rule: Option<String>,
    /// The customer's words.
    pub quote: Quote,
    /// The reply that failed, unless an earlier finding quotes it.
    pub reply: Option<Quote>,
}

impl Finding {
    /// What it is, in a few words.
    pub fn label(&self, language: Language) -> String {
        if let Some(rule) = &self.rule {
            return language.fill(Phrase::Rule, &[&one_line(rule)]);
        }
        let labels: Vec<_> = self.reasons.iter().map(|&reason| language.label(reason)).collect();
        if labels.is_empty() {
            language.say(Phrase::EscalatesHere).into()
        } else {
            labels.join(" · ")
        }
    }
}

/// A chat in a few quotations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Brief {
    /// The customer's request.
    pub wants: Vec<Quote>,
    /// Whether the model found no request, so that `wants` is only how the chat began.
    pub is_opening: bool,
    /// What went wrong: the model's findings, the gravest first, and then the rules' hits.
    pub findings: Vec<Finding>,
    /// The key turns that are not quoted above.
    pub other_key_turns: Vec<Quote>,
}

impl Brief {
    /// That of a chat, as far as its analysis has got.
    pub fn of(chat: &Chat, trace: &Trace, analysis: &Analysis) -> Self {
        let source = Source::new(chat, trace, analysis);
        if source.turns.is_empty() {
            return Self::default();
        }
        let mut findings = source.findings();
        findings.extend(analysis.rules.iter().map(|hit| source.finding_of_rule(hit)));
        if let Some(turn) = analysis.escalate_at.filter(|_| findings.is_empty()) {
            let (quote, reply) = (source.said(turn, None), source.last_failure(turn));
            findings.push(Finding { reasons: Vec::new(), rule: None, quote, reply });
        }
        let wants = source.wants();
        let quotes = wants.iter().chain(findings.iter().map(|finding| &finding.quote));
        let quoted: Vec<usize> = quotes.map(|quote| quote.turn).collect();
        let others = key_turns(analysis).into_iter().filter(|turn| !quoted.contains(turn));
        let other_key_turns = others.map(|turn| source.said(turn, None)).collect();
        Self { wants, is_opening: analysis.need.is_none(), findings, other_key_turns }
    }

    /// Hides in every quotation what is hidden in its chat.
    pub fn mask(&mut self, chat: &Chat, mask: &ChatMask) {
        let of_findings = (self.findings.iter_mut())
            .flat_map(|finding| [&mut finding.quote].into_iter().chain(&mut finding.reply));
        for quote in self.wants.iter_mut().chain(&mut self.other_key_turns).chain(of_findings) {
            quote.write(&chat.turns[quote.message].text, &mask.turns[quote.message]);
        }
    }

    /// The heading of `wants`.
    pub fn wants_heading(&self) -> Phrase {
        if self.is_opening { Phrase::Opening } else { Phrase::Wants }
    }

    /// The brief as plain lines, for a view that has nothing else.
    pub fn lines(&self, language: Language) -> Vec<String> {
        let line = |label: &str, quote: &Quote| {
            format!("{label} ({}): \"{}\"", language.fill(Phrase::Turn, &[&quote.turn]), quote.text)
        };
        let heading = language.say(self.wants_heading());
        let mut lines: Vec<_> = self.wants.iter().map(|quote| line(heading, quote)).collect();
        if !self.findings.is_empty() {
            lines.push(format!("{}:", language.say(Phrase::WentWrong)));
        }
        for finding in &self.findings {
            lines.push(format!("- {}", line(&finding.label(language), &finding.quote)));
            let failed = language.say(Phrase::FailedReply);
            lines.extend(finding.reply.iter().map(|reply| format!("  {}", line(failed, reply))));
        }
        let key_turn = language.say(Phrase::KeyTurn);
        lines.extend(
            self.other_key_turns.iter().map(|quote| format!("- {}", line(key_turn, quote))),
        );
        lines
    }
}

/// Where a scored turn and its replies lie among a chat's messages.
struct Place {
    message: usize,
    replies: Vec<usize>,
}

/// What a brief quotes from. Turns count from 1.
struct Source<'a> {
    chat: &'a Chat,
    steps: &'a [Step],
    analysis: &'a Analysis,
    turns: Vec<Place>,
}

impl<'a> Source<'a> {
    fn new(chat: &'a Chat, trace: &'a Trace, analysis: &'a Analysis) -> Self {
        let mut turns: Vec<Place> = Vec::new();
        for (index, message) in chat.messages().into_iter().enumerate() {
            if message.turn.is_some() {
                turns.push(Place { message: index, replies: Vec::new() });
            } else if let Some(last) = turns.last_mut()
                && (message.role, message.stage) == (Role::Bot, Stage::Bot)
            {
                last.replies.push(index);
            }
        }
        turns.truncate(analysis.risk.len());
        let steps = &trace.steps()[..turns.len().min(trace.steps().len())];
        Self { chat, steps, analysis, turns }
    }

    fn text(&self, turn: usize) -> &'a str {
        &self.chat.turns[self.turns[turn - 1].message].text
    }

    /// The sentence of a turn that shows a signal, or else the words that drew most attention.
    fn said(&self, turn: usize, signal: Option<Signal>) -> Quote {
        let (text, step) = (self.text(turn), self.steps.get(turn - 1));
        let evidence = step.zip(signal).and_then(|(step, signal)| step.evidence_of(signal));
        let sentence = evidence.map_or(0..text.len(), |evidence| evidence.sentence.clone());
        let words = step.iter().flat_map(|step| &step.reading.words);
        let heaviest = words
            .filter(|word| sentence.contains(&word.bytes.start))
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        let crux = heaviest.map_or(sentence.start, |word| word.bytes.start);
        Quote::new(turn, self.turns[turn - 1].message, text, sentence, crux)
    }

    /// The sentence of a turn's replies that fails most.
    fn reply(&self, turn: usize) -> Option<Quote> {
        let evidence = self.steps.get(turn - 1).and_then(|step| step.evidence_of(Signal::Fail));
        let mut sentence = evidence.map_or(0..0, |evidence| evidence.sentence.clone());
        for &message in &self.turns[turn - 1].replies {
            let text = &self.chat.turns[message].text;
            if sentence.start < text.len() {
                return Some(Quote::new(turn, message, text, sentence.clone(), sentence.start));
            }
            // The evidence counts through the replies as if a line break joined them.
            let passed = text.len() + 1;
            sentence = sentence.start.saturating_sub(passed)..sentence.end.saturating_sub(passed);
        }
        None
    }

    /// The last reply that failed before the customer wrote a turn, or else the reply to it.
    fn last_failure(&self, turn: usize) -> Option<Quote> {
        let failed = &self.analysis.failed_replies;
        let before = failed.iter().rfind(|&&failure| failure < turn);
        self.reply(*before.or(failed.iter().find(|&&failure| failure == turn))?)
    }

    fn wants(&self) -> Vec<Quote> {
        let Some(need) = self.analysis.need else {
            let has_words =
                |turn: &usize| self.text(*turn).split_whitespace().count() >= OPENING_WORDS;
            let last = self.analysis.escalate_at.map_or(self.turns.len(), |turn| turn - 1);
            return vec![self.said((1..=last).find(has_words).unwrap_or(1), None)];
        };
        // Messages with no reply between them are one request, where the log has replies at all.
        let has_replies = self.turns.iter().any(|place| !place.replies.is_empty());
        let runs_on = |turn: usize| has_replies && self.turns[turn - 1].replies.is_empty();
        let adds_to_it = |turn: usize| {
            let others =
                [Signal::Waiting, Signal::Human, Signal::Anger, Signal::Quit, Signal::Wrong];
            self.text(turn).contains(' ') && !others.iter().any(|&signal| self.shows(turn, signal))
        };
        let (mut first, mut last) = (need, need);
        while last - first + 1 < MOST_PIECES {
            if last < self.turns.len() && runs_on(last) && adds_to_it(last + 1) {
                last += 1;
            } else if first > 1 && runs_on(first - 1) && adds_to_it(first - 1) {
                first -= 1;
            } else {
                break;
            }
        }
        // "Do you have a date?" means little without the earlier key turn that it follows up.
        let is_restated =
            self.steps.get(need - 1).is_some_and(|step| step.reading.repeats.is_some());
        let first_key_turn = key_turns(self.analysis).first().copied();
        let background =
            first_key_turn.filter(|&turn| turn < first && !is_restated && adds_to_it(turn));
        // A request may take several sentences, so one is picked only where there is no room for all.
        let quote = |turn| {
            let is_long = self.text(turn).chars().nth(MOST_LETTERS).is_some();
            self.said(turn, is_long.then_some(Signal::Need))
        };
        background.into_iter().chain(first..=last).map(quote).collect()
    }

    fn shows(&self, turn: usize, signal: Signal) -> bool {
        findings::turns_with(signal, self.steps).any(|shown| shown == turn)
    }

    fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for &found in &self.analysis.reasons {
            let (quote, mut reply) = self.evidence(found);
            let is_new = |reply: &Quote| {
                findings.iter().filter_map(|it| it.reply.as_ref()).all(|it| it.text != reply.text)
            };
            reply = reply.filter(is_new);
            if found.reason == Reason::Stuck && reply.is_none() {
                // Only a reply can show this reason, so it takes another that failed.
                let failures = self.analysis.failed_replies.iter().rev();
                reply = failures.filter_map(|&turn| self.reply(turn)).find(is_new);
            }
            if let Some(same) = findings.iter_mut().find(|it| it.quote.overlaps(&quote)) {
                same.reasons.push(found.reason);
                same.reply = same.reply.take().or(reply);
            } else {
                findings.push(Finding { reasons: vec![found.reason], rule: None, quote, reply });
            }
        }
        findings
    }

    /// The customer's words that show a reason, and the reply that led to them.
    fn evidence(&self, FoundReason { reason, turn }: FoundReason) -> (Quote, Option<Quote>) {
        let (signal, _) = reason.shown_by();
        // Risk may cross the threshold a turn or two after the words that are its reason.
        let shown = findings::turns_with(signal, self.steps).take_while(|&shown| shown <= turn);
        let turn = shown.last().unwrap_or(turn);
        let reply = match reason {
            Reason::Stuck => return (self.said(turn, None), self.reply(turn)),
            // Nobody corrects or repeats after a reply that helped.
            Reason::Wrong | Reason::Repeat if turn > 1 => {
                self.last_failure(turn).or_else(|| self.reply(turn - 1))
            }
            _ => self.last_failure(turn),
        };
        (self.said(turn, Some(signal)), reply)
    }

    fn finding_of_rule(&self, hit: &RuleHit) -> Finding {
        let (message, text) = (self.turns[hit.turn - 1].message, self.text(hit.turn));
        let quote = Quote::new(hit.turn, message, text, 0..text.len(), hit.bytes.start);
        Finding { reasons: Vec::new(), rule: Some(hit.name.clone()), quote, reply: None }
    }
}
