//! Bank and national numbers whose shape gives them away, whatever is said around them.

use crate::vocabulary::is_reference;
use crate::words::Words;
use crate::{Masked, Sensitive};

/// `9` is a digit, `A` a letter and `_` a space. A plain space may be left out.
const NATIONAL_SHAPES: [&str; 11] = [
    // Social security in the United States, the United Kingdom, Germany, France and Belgium.
    "999-99-9999",
    "AA 99 99 99 A",
    "99 999999 A 999",
    "9_99_99_99_999_999 99",
    "99.99.99-999.99",
    // Spain's DNI and NIE.
    "99999999A",
    "99999999-A",
    "99.999.999-A",
    "A9999999A",
    // Brazil's CPF and Italy's codice fiscale.
    "999.999.999-99",
    "AAA AAA 99A99 A999A",
];

/// The countries whose IBANs are recognised even with a slip in them, and the length of each.
const IBAN_LENGTHS: &str = "at20 be16 br29 ch21 de22 es24 fr27 gb22 ie22 it27 lu20 nl18 pt25";
const SHORTEST_IBAN: usize = 15;
const LONGEST_IBAN: usize = 34;

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    for word in 0..words.len() {
        if let Some(end) = iban(words, word) {
            found.push(Sensitive::Iban.at(words.span(word..end)));
        }
        let start = words.start(word);
        let rest = &words.text[start..];
        if let Some(length) = NATIONAL_SHAPES.iter().find_map(|shape| length_as(shape, rest))
            && words.gap_before(word) != "-"
            && !is_reference(words, word)
        {
            found.push(Sensitive::Id.at(start..start + length));
        }
    }
}

/// The length of the start of `text`, if it has this shape and ends there.
fn length_as(shape: &str, text: &str) -> Option<usize> {
    let mut length = 0;
    for expected in shape.bytes() {
        let byte = *text.as_bytes().get(length)?;
        let fits = match expected {
            b'9' => byte.is_ascii_digit(),
            b'A' => {
                byte.is_ascii_uppercase() || (byte.is_ascii_lowercase() && !shape.contains(' '))
            }
            b'_' => byte == b' ',
            other => byte == other,
        };
        if !fits && expected != b' ' {
            return None;
        }
        length += usize::from(fits);
    }
    (!text[length..].starts_with(|c: char| c.is_alphanumeric() || c == '-')).then_some(length)
}

/// The word after the IBAN that starts at `first`.
fn iban(words: &Words, first: usize) -> Option<usize> {
    let country =
        words.folded(first).get(..2).filter(|code| code.bytes().all(|b| b.is_ascii_lowercase()))?;
    let known = IBAN_LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(country)?.parse().ok());
    let mut number = String::new();
    for word in first..words.len() {
        let group = words.folded(word);
        let is_joined = word == first || words.follows(word, "-.");
        let is_word = group.len() > 4 && !group.contains(char::is_numeric);
        if !is_joined || is_word || !group.is_ascii() || number.len() + group.len() > LONGEST_IBAN {
            return None;
        }
        number.push_str(group);
        if !number.bytes().skip(2).take(2).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let is_numeric = number.bytes().filter(u8::is_ascii_digit).count() * 2 > number.len();
        let is_whole = match known {
            Some(length) => number.len() == length,
            None => number.len() >= SHORTEST_IBAN && has_iban_checksum(&number),
        };
        // "de 0612 ..." is French for "from", so a country that stands alone needs the checksum.
        let is_sure = words.folded(first).len() > 2 || has_iban_checksum(&number);
        if is_whole && is_numeric && is_sure {
            return Some(word + 1);
        }
    }
    None
}

/// ISO 13616: with its first four characters last, and letters as 10 to 35, it leaves 1 over 97.
fn has_iban_checksum(number: &str) -> bool {
    let Some((head, tail)) = number.split_at_checked(4) else { return false };
    let mut remainder = 0;
    for value in tail.chars().chain(head.chars()).filter_map(|c| c.to_digit(36)) {
        remainder = (remainder * if value < 10 { 10 } else { 100 } + value) % 97;
    }
    remainder == 1
}
