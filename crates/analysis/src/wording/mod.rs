//! The product's own words, in the model's languages.

mod phrases;

use std::fmt::Display;

pub use phrases::Phrase;
use turnlight_chat::Reason;

/// A language in which the element and the note are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Language(usize);

impl Language {
    /// The language of the page and the command.
    pub const ENGLISH: Self = Self(0);
    /// Their ISO 639-1 codes, in the order of each phrase's texts.
    pub const CODES: [&str; 7] = ["en", "de", "fr", "es", "pt", "it", "nl"];

    /// The language of a tag such as `pt-BR`, or English if there are no words for it.
    pub fn of_tag(tag: &str) -> Self {
        let code = tag.trim().split(['-', '_']).next().unwrap_or_default();
        Self(Self::CODES.iter().position(|known| known.eq_ignore_ascii_case(code)).unwrap_or(0))
    }

    /// Its ISO 639-1 code.
    pub fn code(self) -> &'static str {
        Self::CODES[self.0]
    }

    /// A phrase that has no blanks.
    pub fn say(self, phrase: Phrase) -> &'static str {
        phrase.texts()[self.0]
    }

    /// A phrase with its blanks filled, in order.
    pub fn fill(self, phrase: Phrase, values: &[&dyn Display]) -> String {
        let mut pieces = self.say(phrase).split("{}");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (value, piece) in values.iter().zip(pieces) {
            text += &format!("{value}{piece}");
        }
        text
    }

    /// A reason, to follow "the customer".
    pub fn predicate(self, reason: Reason) -> &'static str {
        self.say(match reason {
            Reason::Urgent => Phrase::ReasonUrgent,
            Reason::Human => Phrase::ReasonHuman,
            Reason::Quit => Phrase::ReasonQuit,
            Reason::Anger => Phrase::ReasonAnger,
            Reason::Wrong => Phrase::ReasonWrong,
            Reason::Repeat => Phrase::ReasonRepeat,
            Reason::Stuck => Phrase::ReasonStuck,
        })
    }

    /// A reason, to stand alone.
    pub fn label(self, reason: Reason) -> String {
        capitalised(self.predicate(reason))
    }
}

/// A count with its noun, in English: "1 chat", "2 chats".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Words with their first letter in upper case.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
