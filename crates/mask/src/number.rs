//! Card and phone numbers, in any script and grouping.

use crate::{Masked, Sensitive, innocent, is_unseen};

/// The fewest digits in a phone number.
const PHONE_DIGITS: usize = 7;
/// The fewest digits in a card number.
pub(super) const CARD_DIGITS: usize = 13;
/// The most characters between two groups of one number.
const LONGEST_GAP: usize = 4;
/// Groupings so typical that anything but a word may stand between the groups, and how each starts.
const GROUPINGS: [(&[usize], &str); 4] =
    [(&[4, 4, 4, 4], "3456"), (&[4, 6, 5], "3"), (&[3, 3, 4], "023456789"), (&[5, 6], "0")];

/// Adds the numbers at or after `from`.
pub(super) fn find(text: &str, mut from: usize, found: &mut Vec<Masked>) {
    let mut floor = from;
    while let Some(offset) = text[from..].find(char::is_numeric) {
        let start = from + offset;
        let (before, rest) = (&text[floor..start], &text[start..]);
        if let Some(length) = innocent::leading(before, rest) {
            from = start + length;
            continue;
        }
        let (number, after) = rest.split_at(run_length(rest).max(grouped_length(before, rest)));
        from = start + number.len();
        if let Some(kind) = classify(before, number, after) {
            found.push(Masked { bytes: floor + without_opening(before, number).len()..from, kind });
            floor = from;
        }
    }
}

pub(super) fn count_digits(text: &str) -> usize {
    text.chars().filter(|c| c.is_numeric()).count()
}

fn classify(before: &str, number: &str, after: &str) -> Option<Sensitive> {
    match count_digits(number) {
        ..PHONE_DIGITS => None,
        _ if before.ends_with(['+', '＋']) => Some(Sensitive::Phone),
        _ if innocent::whole(before, number, after) => None,
        CARD_DIGITS.. if !number.starts_with('0') => Some(Sensitive::Card),
        _ => Some(Sensitive::Phone),
    }
}

/// The text before a number, less the plus sign and the bracket that belong to the number.
fn without_opening<'a>(before: &'a str, number: &str) -> &'a str {
    let closes_first =
        number.matches(['(', '（', ')', '）']).next().is_some_and(|b| ")）".contains(b));
    let before = before.strip_suffix(['+', '＋']).unwrap_or(before);
    let before = before.strip_suffix(['(', '（']).filter(|_| closes_first).unwrap_or(before);
    before.strip_suffix(['+', '＋']).unwrap_or(before)
}

/// The length of the groups of digits, and of the usual gaps between them, that `text` starts with.
pub(super) fn run_length(text: &str) -> usize {
    let is_gap = |c: char| {
        (c.is_whitespace() && c != '\n')
            || "-.()/_·•・ー－−．（）".contains(c)
            || ('\u{2010}'..='\u{2015}').contains(&c)
    };
    let (mut end, mut gap) = (0, 0);
    for (at, c) in text.char_indices().filter(|&(_, c)| !is_unseen(c)) {
        let starts_date =
            || text[..at].ends_with(' ') && innocent::full_date(&text[at..]).is_some();
        if c.is_numeric() && !starts_date() {
            (end, gap) = (at + c.len_utf8(), 0);
        } else if is_gap(c) && gap < LONGEST_GAP {
            gap += 1;
        } else {
            break;
        }
    }
    end
}

/// The length of the one of [`GROUPINGS`] that `text` starts with, or 0.
fn grouped_length(before: &str, text: &str) -> usize {
    let fits = |&(groups, firsts): &(&[usize], &str)| {
        let mut rest = text.starts_with(|c| firsts.contains(c)).then_some(text)?;
        for &digits in groups {
            let (gap, _) =
                rest.char_indices().take(2 * LONGEST_GAP).find(|(_, c)| c.is_alphanumeric())?;
            let group = rest[gap..].bytes().take(digits + 1).take_while(u8::is_ascii_digit).count();
            if group != digits || rest[..gap].contains(innocent::CURRENCY_SIGNS) {
                return None;
            }
            rest = &rest[gap + digits..];
        }
        Some(text.len() - rest.len())
    };
    // In "1,234,567, 2024" the groups are an amount's thousands.
    let is_thousands =
        before.strip_suffix(',').is_some_and(|head| head.ends_with(char::is_numeric));
    GROUPINGS.iter().find_map(fits).filter(|_| !is_thousands).unwrap_or(0)
}
