//! Hides e-mail addresses and card and phone numbers. In doubt, it hides.

mod address;
mod innocent;
mod number;

use std::ops::Range;

/// A kind of text that is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensitive {
    /// An e-mail address.
    Email,
    /// A number as long as a payment card's.
    Card,
    /// A number as long as a telephone's.
    Phone,
}

impl Sensitive {
    /// What is shown in its place.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Email => "[email]",
            Self::Card => "[card]",
            Self::Phone => "[phone]",
        }
    }
}

/// A part of a text that [`mask`] hides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Masked {
    /// Where it lies in the original text.
    pub bytes: Range<usize>,
    /// What it is.
    pub kind: Sensitive,
}

/// The text with a placeholder for each e-mail address, card number and phone number.
pub fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Masked { bytes, kind } in masked_ranges(text) {
        masked.push_str(&text[copied..bytes.start]);
        masked.push_str(kind.placeholder());
        copied = bytes.end;
    }
    masked + &text[copied..]
}

/// The parts that [`mask`] hides, in order and without overlap.
pub fn masked_ranges(text: &str) -> Vec<Masked> {
    let mut found = Vec::new();
    let mut done = 0;
    while let Some(bytes) = address::next(text, done) {
        number::find(&text[..bytes.start], done, &mut found);
        done = bytes.end;
        found.push(Masked { bytes, kind: Sensitive::Email });
    }
    number::find(text, done, &mut found);
    found
}

/// Marks that take no room, which text copied from a page or a contact card is full of.
fn is_unseen(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{20e3}' | '\u{fe0f}' | '\u{feff}'
    )
}

/// The text after the first of `starts` that it begins with, in any case.
fn after_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| {
        let (head, rest) = text.split_at_checked(start.len())?;
        head.eq_ignore_ascii_case(start).then_some(rest)
    })
}
