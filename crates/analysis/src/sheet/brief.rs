//! What the customer wants and what went wrong, in the chat's own words.

use std::ops::{Range, RangeInclusive};

use serde::Serialize;
use turnlight_chat::{Chat, Reason, Role, Signal, Stage};
use turnlight_mask::ChatMask;

use super::quote::MOST_LETTERS;
use super::{Quote, key_turns, one_line, request};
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
    /// The reply that failed, unless it is quoted under another finding.
    pub reply: Option<Quote>,
    /// How many times the bot sent that reply.
    pub times_sent: usize,
}

impl Finding {
    fn new(reasons: Vec<Reason>, quote: Quote) -> Self {
        Self { reasons, rule: None, quote, reply: None, times_sent: 0 }
    }

    /// What its reply is, in a few words.
    pub fn reply_label(&self, language: Language) -> String {
        match self.times_sent {
            0 | 1 => language.say(Phrase::FailedReply).into(),
            times => language.fill(Phrase::FailedReplyAgain, &[&times]),
        }
    }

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
        if findings.is_empty() && analysis.rules.is_empty() {
            let unexplained = |turn| Finding::new(Vec::new(), source.gist(turn));
            findings.extend(analysis.escalate_at.map(unexplained));
        }
        source.add_replies(&mut findings);
        findings.extend(analysis.rules.iter().map(|hit| source.finding_of_rule(hit)));
        let wants = source.wants();
        let quotes = wants.iter().chain(findings.iter().map(|finding| &finding.quote));
        let quoted: Vec<usize> = quotes.map(|quote| quote.turn).collect();
        let others = key_turns(analysis).into_iter().filter(|turn| !quoted.contains(turn));
        let other_key_turns = others.map(|turn| source.gist(turn)).collect();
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
        let item = |quote: &Quote| {
            format!("- {}: \"{}\"", language.fill(Phrase::Turn, &[&quote.turn]), quote.text)
        };
        let mut lines: Vec<_> = match &self.wants[..] {
            [] => Vec::new(),
            [only] => vec![line(heading, only)],
            several => {
                [format!("{heading}:")].into_iter().chain(several.iter().map(item)).collect()
            }
        };
        if !self.findings.is_empty() {
            lines.push(format!("{}:", language.say(Phrase::WentWrong)));
        }
        for finding in &self.findings {
            lines.push(format!("- {}", line(&finding.label(language), &finding.quote)));
            let failed = finding.reply_label(language);
            lines.extend(finding.reply.iter().map(|reply| format!("  {}", line(&failed, reply))));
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

    /// The sentence of a turn that shows a signal most, or all of it if the model cannot tell.
    fn sentence(&self, turn: usize, signal: Signal) -> Range<usize> {
        let evidence = self.steps.get(turn - 1).and_then(|step| step.evidence_of(signal));
        evidence.map_or(0..self.text(turn).len(), |evidence| evidence.sentence.clone())
    }

    /// A sentence of a turn. A long one is cut around the word that drew most attention.
    fn said(&self, turn: usize, sentence: Range<usize>) -> Quote {
        let (text, step) = (self.text(turn), self.steps.get(turn - 1));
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

    /// A turn's request: all of a short turn, and the sentences that state it in a long one.
    fn request_in(&self, turn: usize) -> Vec<Quote> {
        let text = self.text(turn);
        // What shows a risk is quoted as that.
        let alarm = self.shows(turn, Signal::Urgent).then(|| self.sentence(turn, Signal::Urgent));
        if alarm.is_none() && text.chars().nth(MOST_LETTERS).is_none() {
            return vec![self.said(turn, 0..text.len())];
        }
        let sentences = self.steps.get(turn - 1).map_or(&[][..], |step| &step.reading.sentences);
        let mut topic = self.sentence(turn, Signal::Need);
        // What the message is about comes before that, and what follows is an afterthought.
        if alarm.is_some_and(|alarm| alarm.start <= topic.start) {
            topic = sentences.first().cloned().unwrap_or(topic);
        }
        let stated = request::stated(text, sentences, topic).into_iter();
        let mut quotes: Vec<_> = stated.map(|sentence| self.said(turn, sentence)).collect();
        quotes.dedup_by(|a, b| a.overlaps(b));
        quotes
    }

    /// One quotation to stand for a turn.
    fn gist(&self, turn: usize) -> Quote {
        let mut quotes = self.request_in(turn);
        quotes.swap_remove(quotes.iter().position(|it| request::asks(&it.text)).unwrap_or(0))
    }

    fn wants(&self) -> Vec<Quote> {
        let Some(need) = self.analysis.need else {
            let has_words =
                |turn: &usize| self.text(*turn).split_whitespace().count() >= OPENING_WORDS;
            let last = self.analysis.escalate_at.map_or(self.turns.len(), |turn| turn - 1);
            return self.request_in((1..=last).find(has_words).unwrap_or(1));
        };
        let pieces = self.in_one_breath(need);
        let turns = self.background(*pieces.start()).into_iter().chain(pieces);
        turns.flat_map(|turn| self.request_in(turn)).collect()
    }

    /// A turn with the messages around it that no reply divides.
    fn in_one_breath(&self, turn: usize) -> RangeInclusive<usize> {
        let has_replies = self.turns.iter().any(|place| !place.replies.is_empty());
        let runs_on = |from: usize| match has_replies {
            true => self.turns[from - 1].replies.is_empty(),
            false => from >= turn && self.sharpens(from + 1, turn),
        };
        let (mut first, mut last) = (turn, turn);
        while last - first + 1 < MOST_PIECES {
            if last < self.turns.len() && runs_on(last) && self.adds_to_request(last + 1) {
                last += 1;
            } else if first > 1 && runs_on(first - 1) && self.adds_to_request(first - 1) {
                first -= 1;
            } else {
                break;
            }
        }
        first..=last
    }

    /// Without replies to show where a request ends, a later turn belongs to it if that asks nothing
    /// new, and yet did more to make the chat fail.
    fn sharpens(&self, later: usize, request: usize) -> bool {
        let cause = |turn: usize| self.analysis.cause.get(turn - 1);
        self.analysis.escalate && cause(later) > cause(request) && !self.shows(later, Signal::Need)
    }

    /// The turn at which the chat escalates is quoted as that.
    fn adds_to_request(&self, turn: usize) -> bool {
        let protests = self.steps.get(turn - 1).is_some_and(findings::protests);
        self.text(turn).contains(' ') && !protests && self.analysis.escalate_at != Some(turn)
    }

    /// The request before a turn that tells of a risk, and so may ask for nothing itself.
    fn background(&self, turn: usize) -> Option<usize> {
        let is_alarm = self.shows(turn, Signal::Urgent) && !request::asks(self.text(turn));
        findings::requests(self.steps.get(..turn - 1)?).pop().filter(|_| is_alarm)
    }

    fn shows(&self, turn: usize, signal: Signal) -> bool {
        findings::turns_with(signal, self.steps).any(|shown| shown == turn)
    }

    fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for &found in &self.analysis.reasons {
            let quote = self.evidence(found);
            match findings.iter_mut().find(|it| it.quote.overlaps(&quote)) {
                Some(same) => same.reasons.push(found.reason),
                None => findings.push(Finding::new(vec![found.reason], quote)),
            }
        }
        findings
    }

    /// The customer's words that show a reason.
    fn evidence(&self, FoundReason { reason, turn }: FoundReason) -> Quote {
        let (signal, _) = reason.shown_by();
        // Risk may cross the threshold a turn or two after the words that are its reason.
        let shown = findings::turns_with(signal, self.steps).take_while(|&shown| shown <= turn);
        let turn = shown.last().unwrap_or(turn);
        match reason {
            Reason::Stuck | Reason::Repeat => self.gist(turn),
            _ => self.said(turn, self.sentence(turn, signal)),
        }
    }

    /// Puts a failed reply under the first finding that came after it. One that is left without
    /// takes the reply to its own turn, if that failed.
    fn add_replies(&self, findings: &mut [Finding]) {
        let failed = &self.analysis.failed_replies;
        let provoking = |finding: &Finding| {
            let turn = finding.quote.turn;
            // Nobody corrects or repeats after a reply that helped.
            let objects =
                [Reason::Wrong, Reason::Repeat].iter().any(|it| finding.reasons.contains(it));
            let last_failure = failed.iter().copied().rfind(|&failure| failure < turn);
            last_failure.or((objects && turn > 1).then(|| turn - 1))
        };
        let answering =
            |finding: &Finding| Some(finding.quote.turn).filter(|it| failed.contains(it));
        let mut in_time = Vec::from_iter(findings);
        in_time.sort_by_key(|finding| finding.quote.turn);
        let mut quoted = Vec::new();
        for choose in [&provoking as &dyn Fn(&Finding) -> Option<usize>, &answering] {
            for finding in in_time.iter_mut().filter(|finding| finding.reply.is_none()) {
                let Some(reply) = choose(finding).and_then(|turn| self.reply(turn)) else {
                    continue;
                };
                if !quoted.contains(&reply.text) {
                    quoted.push(reply.text.clone());
                    finding.times_sent = self.times_sent(&reply);
                    finding.reply = Some(reply);
                }
            }
        }
    }

    fn times_sent(&self, reply: &Quote) -> usize {
        let text = |message: usize| &self.chat.turns[message].text;
        let replies = self.turns.iter().flat_map(|place| &place.replies);
        replies.filter(|&&message| text(message) == text(reply.message)).count()
    }

    fn finding_of_rule(&self, hit: &RuleHit) -> Finding {
        let (message, text) = (self.turns[hit.turn - 1].message, self.text(hit.turn));
        let quote = Quote::new(hit.turn, message, text, 0..text.len(), hit.bytes.start);
        Finding { rule: Some(hit.name.clone()), ..Finding::new(Vec::new(), quote) }
    }
}
