//! A team's own say in what escalates: its threshold and its rules.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use turnlight_chat::Chat;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::{Analysis, Thresholds, Trace, findings};

/// Why a threshold or some rules cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolicyError {
    /// The threshold is this text.
    #[error("the threshold must be a number from 0 to 1, not {0:?}")]
    Threshold(String),
    /// The rules are not of the right shape.
    #[error(r#"the rules must be like [{{"name": "VIP", "phrases": ["platinum plan"]}}]: {0}"#)]
    Shape(String),
    /// The rule with this number, from 1, could never be shown or never match.
    #[error("rule {0} needs a name and at least one phrase, and none of them may be blank")]
    Blank(usize),
}

/// The first turn in which a rule's phrase stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleHit {
    /// The rule's name.
    pub name: String,
    /// The turn, from 1.
    pub turn: usize,
    /// Where the phrase lies in that turn.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
struct Rule {
    name: String,
    /// The folded tokens of each phrase. None is empty.
    phrases: Vec<Vec<String>>,
}

/// A threshold in place of the model's own, and phrases that escalate whatever the model says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    threshold: Option<f64>,
    rules: Vec<Rule>,
}

impl Policy {
    /// Takes a threshold that [`Self::parse_threshold`] gave, and rules as JSON.
    pub fn new(threshold: Option<f64>, rules: Option<&str>) -> Result<Self, PolicyError> {
        Ok(Self { threshold, rules: rules.map(parse_rules).transpose()?.unwrap_or_default() })
    }

    /// Reads a threshold.
    pub fn parse_threshold(text: &str) -> Result<f64, PolicyError> {
        match text.trim().parse() {
            Ok(threshold @ 0.0..=1.0) => Ok(threshold),
            _ => Err(PolicyError::Threshold(text.to_owned())),
        }
    }

    /// The same rules, with another threshold.
    pub fn with_threshold(self, threshold: Option<f64>) -> Self {
        Self { threshold, ..self }
    }

    /// The team's threshold, if it has one.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// Whether the team has any rule.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// A model's thresholds, with the team's in place of its risk.
    pub fn thresholds(&self, own: &Thresholds) -> Thresholds {
        Thresholds { risk: self.threshold.unwrap_or(own.risk), ..*own }
    }

    /// The analysis of a chat, given its trace and the model's own thresholds.
    pub fn analyse(&self, chat: &Chat, trace: &Trace, own: &Thresholds) -> Analysis {
        let mut analysis = trace.analysis(&self.thresholds(own)).about(chat);
        analysis.rules = self.hits(chat);
        if let Some(first) = analysis.rules.first()
            && analysis.escalate_at.is_none_or(|turn| first.turn < turn)
        {
            // The model had no reason at that turn, and a rule's must not pass for one.
            (analysis.escalate, analysis.escalate_at) = (true, Some(first.turn));
            analysis.reason = None;
            analysis.priority = findings::priority(&analysis.risk, true, &analysis.reasons);
        }
        analysis
    }

    /// Each rule's first hit among the scored turns, the earliest first.
    fn hits(&self, chat: &Chat) -> Vec<RuleHit> {
        let mut hits = Vec::new();
        let mut waiting: Vec<&Rule> = self.rules.iter().collect();
        for (turn, text) in (1..).zip(chat.scored_texts()) {
            if waiting.is_empty() {
                break;
            }
            let (places, words) = tokens(text);
            waiting.retain(|rule| {
                let Some(found) = rule.find_in(&words) else { return true };
                let bytes = places[found.start].start..places[found.end - 1].end;
                hits.push(RuleHit { name: rule.name.clone(), turn, bytes });
                false
            });
        }
        hits
    }
}

impl Rule {
    fn find_in(&self, words: &[String]) -> Option<Range<usize>> {
        self.phrases.iter().find_map(|phrase| {
            let start = words.windows(phrase.len()).position(|window| window == phrase)?;
            Some(start..start + phrase.len())
        })
    }
}

fn parse_rules(json: &str) -> Result<Vec<Rule>, PolicyError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, expecting = "a rule")]
    struct Written {
        name: String,
        phrases: Vec<String>,
    }
    let written: Vec<Written> =
        serde_json::from_str(json).map_err(|error| PolicyError::Shape(error.to_string()))?;
    let mut rules = Vec::new();
    for (number, Written { name, phrases }) in (1..).zip(written) {
        let phrases: Vec<_> = phrases.iter().map(|phrase| tokens(phrase).1).collect();
        if name.trim().is_empty() || phrases.is_empty() || phrases.iter().any(Vec::is_empty) {
            return Err(PolicyError::Blank(number));
        }
        rules.push(Rule { name, phrases });
    }
    Ok(rules)
}

/// A text's words and signs, without its spaces: where each lies, and its form in any case.
fn tokens(text: &str) -> (Vec<Range<usize>>, Vec<String>) {
    // Unicode keeps "l'avocat" and "lawyer.Now" whole, but each holds a word that a rule may name.
    const JOINERS: [char; 4] = ['\'', '’', '.', ':'];
    let (mut places, mut folded) = (Vec::new(), Vec::new());
    for (mut start, word) in text.split_word_bound_indices() {
        for part in word.split_inclusive(JOINERS) {
            let letters = part.trim_end_matches(JOINERS);
            for token in [letters, &part[letters.len()..]] {
                if !token.trim().is_empty() {
                    places.push(start..start + token.len());
                    folded.push(token.replace('’', "'").to_uppercase().nfc().collect());
                }
                start += token.len();
            }
        }
    }
    (places, folded)
}
