//! Hides e-mail addresses and card and phone numbers. In doubt, it hides.

use std::ops::Range;

/// The fewest digits in a phone number.
const PHONE_DIGITS: usize = 7;
/// The fewest digits in a phone number with its area code.
const FULL_PHONE_DIGITS: usize = 9;
/// The fewest digits in a card number.
const CARD_DIGITS: usize = 13;
/// Words after which a short number is a reference that the agent needs.
const REFERENCES: [&str; 9] =
    ["order", "invoice", "booking", "ticket", "case", "ref", "reference", "tracking", "purchase"];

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
    for (at, sign) in text.match_indices(['@', '＠']) {
        if at >= done
            && let Some(bytes) = address_around(text, done, at..at + sign.len())
        {
            find_numbers(&text[..bytes.start], done, &mut found);
            done = bytes.end;
            found.push(Masked { bytes, kind: Sensitive::Email });
        }
    }
    find_numbers(text, done, &mut found);
    found
}

fn address_around(text: &str, from: usize, sign: Range<usize>) -> Option<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c);
    let before = &text[from..sign.start];
    let outside = before.trim_end_matches(|c| is_letter(c) || "._%+-'’=&".contains(c));
    let local = before[outside.len()..].trim_start_matches(['.', '\'', '’']);
    let after = &text[sign.end..];
    let rest = after.trim_start_matches(|c| is_letter(c) || ".-_".contains(c));
    let domain = after[..after.len() - rest.len()].trim_end_matches(['.', '-', '_']);
    // "2@3.50" is a price, but "sam@gmail" is an address with its end left off.
    let is_address = !local.is_empty() && domain.chars().filter(|c| c.is_alphabetic()).count() > 2;
    is_address.then(|| sign.start - local.len()..sign.end + domain.len())
}

fn find_numbers(text: &str, mut from: usize, found: &mut Vec<Masked>) {
    let mut floor = from;
    while let Some(offset) = text[from..].find(char::is_numeric) {
        let start = from + offset;
        if let Some(length) = date_length(&text[start..]) {
            from = start + length;
            continue;
        }
        from = start + number_length(&text[start..]);
        let before = &text[floor..start];
        if let Some(kind) = classify(before, &text[start..from]) {
            let opened = text[start..from]
                .find(')')
                .is_some_and(|close| !text[start..start + close].contains('('));
            let before = before.strip_suffix('+').unwrap_or(before);
            let before = before.strip_suffix('(').filter(|_| opened).unwrap_or(before);
            let before = before.strip_suffix('+').unwrap_or(before);
            found.push(Masked { bytes: floor + before.len()..from, kind });
            floor = from;
        }
    }
}

/// The length of the groups of digits, and of the gaps between them, that `text` starts with.
fn number_length(text: &str) -> usize {
    const LONGEST_GAP: usize = 3;
    let is_gap = |c: char| {
        (c.is_whitespace() && c != '\n')
            || "-.()/_－−\u{ad}".contains(c)
            || ('\u{200b}'..='\u{2015}').contains(&c)
    };
    let (mut end, mut gap) = (0, 0);
    for (at, c) in text.char_indices() {
        if c.is_numeric() {
            (end, gap) = (at + c.len_utf8(), 0);
        } else if is_gap(c) && gap < LONGEST_GAP {
            gap += 1;
        } else {
            break;
        }
    }
    end
}

/// The length of the date, such as 2025-03-14 or 14/3/2025, that `text` starts with.
fn date_length(text: &str) -> Option<usize> {
    let separator = text.chars().take(5).find(|c| "-./".contains(*c))?;
    let length = text
        .bytes()
        .take(12)
        .take_while(|&b| b.is_ascii_digit() || char::from(b) == separator)
        .count();
    let date = text[..length].trim_end_matches(separator);
    let parts: Vec<&str> = date.split(separator).collect();
    let [first, middle, last] = parts[..] else { return None };
    let (year, day) = if first.len() == 4 { (first, last) } else { (last, first) };
    let is_day = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|day: u8| day <= 31);
    (is_year(year) && is_day(middle) && is_day(day)).then_some(date.len())
}

fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

fn classify(before: &str, number: &str) -> Option<Sensitive> {
    let digits = number.chars().filter(|c| c.is_numeric()).count();
    if digits < PHONE_DIGITS {
        return None;
    }
    if before.ends_with('+') {
        return Some(Sensitive::Phone);
    }
    if digits >= CARD_DIGITS {
        return Some(Sensitive::Card);
    }
    let is_code = before.trim_end_matches('-').ends_with(|c: char| c.is_ascii_uppercase());
    let is_amount = before.ends_with(['$', '€', '£', '¥', '₹'])
        || number.split_once('.').is_some_and(|(_, cents)| cents.len() == 2);
    let is_years = number.split(['-', '–', '/', ' ']).all(is_year);
    let harmless = digits < FULL_PHONE_DIGITS && (is_code || is_amount || is_years);
    let is_reference = number.chars().all(char::is_numeric) && names_a_reference(before);
    (!harmless && !is_reference).then_some(Sensitive::Phone)
}

/// Whether the text ends like "order", "order no." or "booking number is".
fn names_a_reference(before: &str) -> bool {
    let is_one_of = |word: &str, words: &[&str]| words.iter().any(|w| w.eq_ignore_ascii_case(word));
    let end = &before[before.ceil_char_boundary(before.len().saturating_sub(40))..];
    let mut words = end.rsplit([' ', '#', ':']).filter(|word| !word.is_empty()).take(3);
    words
        .find(|word| !is_one_of(word, &["number", "no", "no.", "id", "is"]))
        .is_some_and(|word| is_one_of(word, &REFERENCES))
}
