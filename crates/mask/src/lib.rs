//! Hides secrets and personal details in text. In doubt, it hides.
//!
//! Each module finds one kind of detail, by its shape or by the words around it, in English,
//! German, French, Spanish, Portuguese, Italian and Dutch. Every search looks a bounded distance
//! from where it starts, so time is linear in the text.

mod chat;
mod cued;
mod email;
mod identity;
mod innocent;
mod link;
mod name;
mod number;
mod password;
mod street;
mod vocabulary;
mod words;

use std::ops::Range;

pub use chat::{ChatMask, mask_chat};
use words::Words;

/// What to tell a reader of masked text.
pub const WHAT_IS_MASKED: &str = "Contact details, card, bank and identity numbers, passwords, \
    codes and the customer's name are masked where they are recognised.";

/// A kind of text that is hidden. Where a part is of two kinds, the earlier one here names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sensitive {
    /// An international bank account number.
    Iban,
    /// The number of a passport, a licence, or a tax or social security record.
    Id,
    /// The number of an account or of its bank.
    Account,
    /// A password, a one-time code, a card's expiry or check digits, or a token.
    Secret,
    /// An e-mail address.
    Email,
    /// A date of birth.
    Birthdate,
    /// A number as long as a payment card's.
    Card,
    /// A postal address.
    Address,
    /// A number as long as a telephone's.
    Phone,
    /// The customer's name.
    Name,
}

impl Sensitive {
    /// What is shown in its place.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Email => "[email]",
            Self::Iban => "[iban]",
            Self::Id => "[id]",
            Self::Account => "[account]",
            Self::Secret => "[secret]",
            Self::Birthdate => "[birthdate]",
            Self::Card => "[card]",
            Self::Address => "[address]",
            Self::Phone => "[phone]",
            Self::Name => "[name]",
        }
    }

    fn at(self, bytes: Range<usize>) -> Masked {
        Masked { bytes, kind: self }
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

/// The text with a placeholder for each secret and personal detail. For a chat, use [`mask_chat`].
pub fn mask(text: &str) -> String {
    replace(text, &masked_ranges(text))
}

/// The parts that [`mask`] hides, in order and without overlap.
pub fn masked_ranges(text: &str) -> Vec<Masked> {
    joined(find(&Words::of(text)))
}

/// All that a text gives away by itself, in any order.
fn find(words: &Words) -> Vec<Masked> {
    let mut found = Vec::new();
    number::find(words, &mut found);
    cued::find_after_cards(words, &mut found);
    cued::find(words, &mut found);
    password::find(words, &mut found);
    identity::find(words, &mut found);
    street::find(words, &mut found);
    email::find(words, &mut found);
    link::find(words, &mut found);
    found
}

/// Puts parts in order, and joins those that overlap, so that no end of either is left showing.
fn joined(mut found: Vec<Masked>) -> Vec<Masked> {
    found.sort_unstable_by_key(|masked| (masked.bytes.start, masked.kind));
    let mut joined: Vec<Masked> = Vec::new();
    for next in found {
        match joined.last_mut() {
            Some(last) if next.bytes.start < last.bytes.end => {
                if next.bytes.len() > last.bytes.len() {
                    last.kind = next.kind;
                }
                last.bytes.end = last.bytes.end.max(next.bytes.end);
            }
            _ => joined.push(next),
        }
    }
    joined
}

fn replace(text: &str, hidden: &[Masked]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Masked { bytes, kind } in hidden {
        masked.push_str(&text[copied..bytes.start]);
        masked.push_str(kind.placeholder());
        copied = bytes.end;
    }
    masked + &text[copied..]
}
