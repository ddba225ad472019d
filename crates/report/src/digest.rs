//! What a report needs of one chat.

use std::ops::Range;

use turnlight_analysis::sheet::Verdict;
use turnlight_analysis::{Analysis, Trace};
use turnlight_chat::{Chat, Reason, Role, Signal};
use turnlight_language::Judgement;

use crate::Day;

/// A need is stated within this much of a message, and a pasted log would only cost time.
const REQUEST_BYTES: usize = 600;
/// A shorter opening is usually a greeting.
const FEWEST_REQUEST_WORDS: usize = 3;

pub(crate) const OTHER_LANGUAGE: &str = "other";
pub(crate) const UNKNOWN_LANGUAGE: &str = "unknown";

/// What a model made of a chat. Messages are indices into the chat's `turns`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Digest {
    /// The turn at which the model flagged it.
    pub flagged_at: Option<usize>,
    /// Why.
    pub reason: Option<Reason>,
    /// Every reason that held at any turn.
    pub reasons: Vec<Reason>,
    /// The last turn before it was really handed over.
    pub handed_over_at: Option<usize>,
    /// Whether it was not flagged, but was not read whole either.
    pub is_in_doubt: bool,
    /// The message that best says what the customer wants.
    pub request: Option<usize>,
    /// The unit vector of that message's meaning.
    pub meaning: Vec<f32>,
    /// That of the mean of its word vectors.
    pub word_mean: Vec<f32>,
    /// That message's language, which need not be the chat's.
    pub request_language: &'static str,
    /// The messages of each reply that failed.
    pub failed_replies: Vec<Range<usize>>,
    /// A language code, `other` or `unknown`.
    pub language: String,
    /// When it began.
    pub day: Option<Day>,
}

/// A chat that a report is made from.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The chat.
    pub chat: &'a Chat,
    /// What the model made of it.
    pub digest: &'a Digest,
    /// Whether it is there only to be compared with.
    pub is_earlier: bool,
}

impl Digest {
    /// Digests a chat, given its trace, an analysis [about](Analysis::about) it, and the model's
    /// ways to tell what the turn at an index means and what a text is written in.
    pub fn new(
        chat: &Chat,
        trace: &Trace,
        analysis: &Analysis,
        directions: impl FnOnce(usize) -> [Vec<f32>; 2],
        language: impl Fn(&str) -> Option<Judgement>,
    ) -> Self {
        let messages = chat.messages().into_iter().enumerate();
        let scored: Vec<usize> =
            messages.filter_map(|(index, message)| message.turn.map(|_| index)).collect();
        let texts: Vec<&str> = scored.iter().map(|&index| &*chat.turns[index].text).collect();
        let request = analysis.need.map(|turn| turn - 1).or_else(|| likeliest_need(&texts, trace));
        let [meaning, word_mean] = request.map(directions).unwrap_or_default();
        let request = request.map(|turn| scored[turn]);
        let text = request.map(|index| opening(&chat.turns[index].text));
        let reply_to = |&turn: &usize| {
            let first = scored[turn - 1] + 1;
            let replies = chat.turns[first..].iter().take_while(|next| next.role == Role::Bot);
            first..first + replies.count()
        };
        let failed_replies = analysis.failed_replies.iter().map(reply_to);
        let language_of = |text: &str| match language(text) {
            Some(Judgement::Known(code)) => code,
            Some(Judgement::Other) => OTHER_LANGUAGE,
            Some(Judgement::NoWords) | None => UNKNOWN_LANGUAGE,
        };
        Self {
            flagged_at: analysis.escalate_at,
            reason: analysis.reason,
            reasons: analysis.reasons.iter().map(|found| found.reason).collect(),
            handed_over_at: analysis.handoff_at,
            is_in_doubt: Verdict::of(analysis).is_in_doubt(),
            request,
            meaning,
            word_mean,
            failed_replies: failed_replies.filter(|reply| !reply.is_empty()).collect(),
            request_language: text.map_or(UNKNOWN_LANGUAGE, language_of),
            language: stated_language(chat)
                .unwrap_or_else(|| language_of(opening(&texts.join(" "))).into()),
            day: chat.started_at.as_deref().and_then(Day::of_time),
        }
    }

    /// Whether it is known to have begun before a day.
    pub fn began_before(&self, day: Option<Day>) -> bool {
        self.day.zip(day).is_some_and(|(began, day)| began < day)
    }
}

pub(crate) fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(REQUEST_BYTES)]
}

/// The turn, from 0, to stand for a chat in which the model is sure of no need. A model without
/// signals rates every turn 0, which leaves the first that is more than a greeting.
fn likeliest_need(texts: &[&str], trace: &Trace) -> Option<usize> {
    let merit = |turn: usize| {
        let is_wordy = texts[turn].split_whitespace().count() >= FEWEST_REQUEST_WORDS;
        (trace.steps()[turn].probability_of(Signal::Need), is_wordy)
    };
    let written = (0..texts.len()).filter(|&turn| !texts[turn].trim().is_empty());
    written.reduce(|best, turn| if merit(turn) > merit(best) { turn } else { best })
}

/// The source's own code, without its region: `pt` for `pt-BR`.
fn stated_language(chat: &Chat) -> Option<String> {
    let code = chat.lang.as_deref()?.trim().split(['-', '_']).next()?;
    let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|c| c.is_ascii_alphabetic());
    is_code.then(|| code.to_ascii_lowercase())
}
