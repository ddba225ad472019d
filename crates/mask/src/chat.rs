//! Masks a chat as a whole, since one message can give away what another holds.

use std::collections::HashSet;

use turnlight_chat::{Chat, Role, Turn};

use crate::name::Name;
use crate::number::is_international_phone;
use crate::words::{Words, bare, pieces};
use crate::{Masked, Sensitive, cued, find, joined, password, replace};

/// A shorter secret, such as a card's check digits, would match harmless numbers elsewhere.
const SHORTEST_REPEAT: usize = 4;

/// What is hidden in a chat.
///
/// Beyond what each message gives away alone, that is the customer's name, the answer to a
/// question such as "What is your PIN?", and any secret that is said again without its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatMask {
    /// The chat's id, masked. A ticket's number is kept.
    pub id: String,
    /// The parts to hide in each of the chat's messages, in order and without overlap.
    pub turns: Vec<Vec<Masked>>,
}

impl ChatMask {
    /// Finds what to hide.
    pub fn of(chat: &Chat) -> Self {
        let messages: Vec<Words> = chat.turns.iter().map(|turn| Words::of(&turn.text)).collect();
        let mut name = Name::default();
        name.add(chat.customer_name.as_deref().unwrap_or_default());
        let mut turns = Vec::new();
        for (index, (turn, words)) in chat.turns.iter().zip(&messages).enumerate() {
            let mut found = find(words);
            if turn.role == Role::Customer {
                // The customer's own last message counts too: "my PIN is", and then "4821".
                let question = index.checked_sub(1).map(|before| &messages[before]);
                if let Some(question) = question {
                    cued::find_answers(question, words, &mut found);
                    password::find_answers(question, words, &mut found);
                }
                name.learn(question, words);
            }
            turns.push(joined(found));
        }

        let mut secrets = HashSet::new();
        for (words, found) in messages.iter().zip(&turns) {
            let is_secret = |masked: &&Masked| {
                masked.kind == Sensitive::Secret && masked.bytes.len() >= SHORTEST_REPEAT
            };
            secrets.extend(found.iter().filter(is_secret).map(|masked| unstressed(words, masked)));
        }
        for (words, found) in messages.iter().zip(&mut turns) {
            for piece in pieces(words.text, 0..words.text.len()) {
                let repeat = Sensitive::Secret.at(bare(words.text, piece));
                if secrets.contains(unstressed(words, &repeat)) {
                    found.push(repeat);
                }
            }
            name.find(words, found);
            *found = joined(std::mem::take(found));
        }
        Self { id: mask_id(chat, &name, &turns), turns }
    }
}

/// The chat with a placeholder for all that [`ChatMask`] hides, and without the customer's name.
pub fn mask_chat(chat: &Chat) -> Chat {
    let ChatMask { id, turns: hidden } = ChatMask::of(chat);
    let masked = |(turn, hidden): (&Turn, Vec<_>)| Turn {
        text: replace(&turn.text, &hidden),
        ..turn.clone()
    };
    let turns = chat.turns.iter().zip(hidden).map(masked).collect();
    Chat { id, turns, customer_name: None, group: None, ..chat.clone() }
}

fn unstressed<'a>(words: &Words<'a>, masked: &Masked) -> &'a str {
    words.text[masked.bytes.clone()].trim_end_matches('!')
}

/// A number in an id is a ticket's, unless it is written as a phone's or the chat shows it to be one.
fn mask_id(chat: &Chat, name: &Name, hidden: &[Vec<Masked>]) -> String {
    const LINE_DIGITS: usize = 7;
    let digits_of = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let line_of = |digits: &str| digits[digits.len().saturating_sub(LINE_DIGITS)..].to_owned();
    let mut said = HashSet::new();
    for (turn, hidden) in chat.turns.iter().zip(hidden) {
        let texts = hidden.iter().map(|masked| &turn.text[masked.bytes.clone()]);
        // A bot that quotes the ticket's number does not make it a phone's.
        let typed = texts.filter(|_| turn.role == Role::Customer);
        said.extend(typed.map(|text| line_of(&digits_of(text))));
    }

    let words = Words::of(&chat.id);
    let mut found = find(&words);
    found.retain(|masked| {
        let number = &chat.id[masked.bytes.clone()];
        let digits = digits_of(number);
        let groups: Vec<usize> = number.split(['-', '.']).map(str::len).collect();
        match masked.kind {
            Sensitive::Phone => {
                number.contains(['+', '＋', '(', ' '])
                    || groups.ends_with(&[3, 3, 4])
                    || (digits.starts_with('0') && !digits.starts_with("000") && digits.len() >= 10)
                    || is_international_phone(&digits)
                    || said.contains(&line_of(&digits))
            }
            Sensitive::Card => is_international_phone(&digits) || has_card_checksum(&digits),
            // A random id looks like a key.
            Sensitive::Secret => false,
            _ => true,
        }
    });
    name.find(&words, &mut found);
    replace(&chat.id, &joined(found))
}

/// Luhn's check, which every card's number passes, on a number that starts as cards' do.
fn has_card_checksum(digits: &str) -> bool {
    let mut sum = 0;
    for (place, digit) in digits.chars().rev().filter_map(|c| c.to_digit(10)).enumerate() {
        let weighted = if place % 2 == 1 { 2 * digit } else { digit };
        sum += weighted / 10 + weighted % 10;
    }
    sum % 10 == 0 && digits.starts_with(['3', '4', '5', '6'])
}
