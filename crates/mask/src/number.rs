//! Card and phone numbers, in any script and grouping.

use crate::vocabulary::CURRENCY_SIGNS;
use crate::words::{List, Words, after_any, count_digits, is_unseen};
use crate::{Masked, Sensitive, innocent};

/// The fewest digits in a phone number.
const PHONE_DIGITS: usize = 7;
/// The fewest digits in a card number.
pub(crate) const CARD_DIGITS: usize = 13;
/// The most characters between two groups of one number.
const LONGEST_GAP: usize = 4;
/// Groupings so typical that anything but a word may stand between the groups, and how each starts.
const GROUPINGS: [(&[usize], &str); 4] =
    [(&[4, 4, 4, 4], "3456"), (&[4, 6, 5], "3"), (&[3, 3, 4], "023456789"), (&[5, 6], "0")];
/// The most digits that are read out in one go.
const LONGEST_SPELLED: usize = 24;

static DIGIT_WORDS: List = List::new(
    "zero oh one two three four five six seven eight nine \
     null eins zwei zwo drei vier fünf sechs sieben acht neun \
     un deux trois quatre cinq sept huit neuf cero uno dos tres cuatro cinco seis siete ocho nueve \
     um dois quatro sete oito nove due tre quattro cinque sei sette otto \
     nul een twee drie vijf zes zeven negen",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    let text = words.text;
    let (mut from, mut floor) = (0, 0);
    while let Some(offset) = text[from..].find(char::is_numeric) {
        let start = from + offset;
        if let Some(length) = innocent::leading(words, start) {
            from = start + length;
            continue;
        }
        let (before, rest) = (&text[floor..start], &text[start..]);
        let number = &rest[..run_length(rest).max(grouped_length(before, rest))];
        from = start + number.len();
        let kind = match count_digits(number) {
            ..PHONE_DIGITS => continue,
            _ if before.ends_with(['+', '＋']) => Sensitive::Phone,
            _ if innocent::whole(words, start..from) => continue,
            CARD_DIGITS.. if !number.starts_with('0') => Sensitive::Card,
            _ => Sensitive::Phone,
        };
        found.push(kind.at(floor + without_opening(before, number).len()..from));
        floor = from;
    }
    find_spelled(words, found);
}

fn find_spelled(words: &Words, found: &mut Vec<Masked>) {
    for word in 0..words.len() {
        let digits = spelled_digits(words, word);
        if digits >= PHONE_DIGITS {
            let kind = if digits >= CARD_DIGITS { Sensitive::Card } else { Sensitive::Phone };
            found.push(kind.at(words.span(word..word + digits)));
        }
    }
}

/// How many digits are read out from a word on, as in "four eight two one".
pub(crate) fn spelled_digits(words: &Words, first: usize) -> usize {
    let is_digit = |&word: &usize| {
        DIGIT_WORDS.has(words, word) && (word == first || words.follows(word, ",-"))
    };
    (first..first + LONGEST_SPELLED).take_while(is_digit).count()
}

/// Whether bare digits are a phone number as it is written at home, in one of the languages' countries.
pub(crate) fn is_national_phone(digits: &str) -> bool {
    match digits.as_bytes() {
        [b'0', b'1'..=b'9', rest @ ..] => rest.len() >= 7,
        // Spain and Portugal, and France and the Netherlands without their 0.
        [b'6' | b'7' | b'9', rest @ ..] if rest.len() == 8 => true,
        // Italian and British mobiles, and North America.
        [b'3' | b'7', rest @ ..] if rest.len() == 9 => true,
        [b'2'..=b'9', _, _, b'2'..=b'9', rest @ ..] if rest.len() == 6 => true,
        // Brazilian mobiles.
        [_, _, b'9', rest @ ..] => rest.len() == 8,
        _ => false,
    }
}

/// Whether bare digits are a mobile number behind its country's code, as messengers write it.
pub(crate) fn is_international_phone(digits: &str) -> bool {
    const MOBILES: [&str; 18] = [
        "447", "4915", "4916", "4917", "436", "417", "336", "337", "324", "346", "347", "52",
        "549", "3519", "55", "393", "316", "3538",
    ];
    let digits = digits.strip_prefix("00").unwrap_or(digits);
    let is_american = digits.len() == 11 && digits.strip_prefix('1').is_some_and(is_national_phone);
    is_american || ((11..=13).contains(&digits.len()) && after_any(digits, &MOBILES).is_some())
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
pub(crate) fn run_length(text: &str) -> usize {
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
            if group != digits || rest[..gap].contains(CURRENCY_SIGNS) {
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
