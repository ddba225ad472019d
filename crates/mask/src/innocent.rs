//! Long numbers that an agent needs, and that are clearly no card or phone.

use crate::after_any;
use crate::number::{CARD_DIGITS, count_digits, run_length};

/// The fewest digits in a phone number with its area code.
const FULL_PHONE_DIGITS: usize = 9;
/// No group of a card or phone number that is written in groups is this long.
const REFERENCE_DIGITS: usize = 7;
/// How far around a number its context reaches.
const CONTEXT_BYTES: usize = 64;
pub(super) const CURRENCY_SIGNS: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
const CURRENCIES: [&str; 7] = ["eur", "usd", "gbp", "chf", "dollars", "pounds", "yen"];
/// Words after which a number is a reference.
const REFERENCES: &str = "order ord invoice inv booking reservation confirmation ticket case claim \
    ref reference tracking shipment purchase receipt transaction";
/// Words that may stand between one of those and its number.
const FILLERS: &str = "number no no. nr nr. id code is was";
const PHONE_WORDS: &str = "phone telephone tel ph mobile mob cell call whatsapp sms fax contact";

/// The length of the date, random id or reference that `text` starts with. What follows is judged anew.
pub(super) fn leading(before: &str, text: &str) -> Option<usize> {
    let before = context(before);
    full_date(text).or_else(|| rest_of_uuid(before, text)).or_else(|| reference(before, text))
}

/// Whether a whole run of digit groups is amounts, dates, years, a short code or a serial number.
pub(super) fn whole(before: &str, number: &str, after: &str) -> bool {
    let before = context(before);
    if words_back(before).take(2).any(|word| is_one_of(word, PHONE_WORDS)) {
        return false;
    }
    let is_code =
        before.trim_end_matches('-').ends_with(|c: char| c.is_ascii_uppercase() || c == '#');
    let is_years = || number.split(['-', '–', '/', ' ']).all(is_year);
    let is_short = count_digits(number) < FULL_PHONE_DIGITS;
    (is_short && (is_code || is_years() || is_amount(before, number, after)))
        || is_dates_or_prices(number)
        || is_serial(number)
}

/// Such as Intercom's ids and 20250314091400: too long for a phone, and no card starts that way.
fn is_serial(number: &str) -> bool {
    (14..=15).contains(&number.len())
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && after_any(number, &["20", "21"]).is_some()
}

/// The length of the date, such as 2025-03-14 or 14/3/2025, that `text` starts with.
pub(super) fn full_date(text: &str) -> Option<usize> {
    let (date, [first, middle, last]) = date_parts(text)?;
    let (year, day) = if first.len() == 4 { (first, last) } else { (last, first) };
    (is_year(year) && is_day_and_month(day, middle)).then_some(date.len())
}

fn date_parts(text: &str) -> Option<(&str, [&str; 3])> {
    let separator = text.chars().take(5).find(|c| "-./".contains(*c))?;
    let is_part = |&byte: &u8| byte.is_ascii_digit() || char::from(byte) == separator;
    let date =
        text[..text.bytes().take(12).take_while(is_part).count()].trim_end_matches(separator);
    Some((date, date.split(separator).collect::<Vec<_>>().try_into().ok()?))
}

fn is_day_and_month(a: &str, b: &str) -> bool {
    let number = |part: &str| part.parse::<u8>().ok().filter(|&n| part.len() <= 2 && n > 0);
    number(a).zip(number(b)).is_some_and(|(a, b)| a.min(b) <= 12 && a.max(b) <= 31)
}

fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

/// Such as "14/03/25 - 18/03/25" or "49.99/59.99", with at most one count or hour among them.
fn is_dates_or_prices(number: &str) -> bool {
    let is_date = |text: &str| {
        date_parts(text).is_some_and(|(date, [a, b, year])| {
            date == text && year.len() == 2 && is_day_and_month(a, b)
        })
    };
    let is_price = |text: &str| {
        text.split_once('.').is_some_and(|(units, cents)| units.len() <= 4 && cents.len() == 2)
    };
    let is_prices = |text: &str| text.split('/').all(is_price);
    let is_plain = |word: &str| {
        is_date(word)
            || word
                .split(['-', '–'])
                .all(|part| part.is_empty() || is_date(part) || is_prices(part))
    };
    let words = number.split([' ', '(', ')']).map(|word| word.trim_end_matches('.'));
    let mut others = words.filter(|word| !is_plain(word));
    others.next().is_none_or(|count| count.len() <= 2) && others.next().is_none()
}

fn is_amount(before: &str, number: &str, after: &str) -> bool {
    let after = after.strip_prefix([' ', '\u{a0}']).unwrap_or(after);
    let unit = after.strip_prefix(CURRENCY_SIGNS).or_else(|| after_any(after, &CURRENCIES));
    before.ends_with(CURRENCY_SIGNS)
        || unit.is_some_and(|rest| !rest.starts_with(char::is_numeric))
        || number.split_once('.').is_some_and(|(_, cents)| cents.len() == 2)
}

/// How much is left of the 32 hexadecimal digits that many systems use as an id.
fn rest_of_uuid(before: &str, text: &str) -> Option<usize> {
    let is_part = |byte: &u8| byte.is_ascii_hexdigit() || *byte == b'-';
    let rest = text.bytes().take(CONTEXT_BYTES).take_while(is_part).count();
    let whole = before.bytes().rev().take_while(is_part).chain(text.bytes().take(rest));
    let (digits, letters) = whole.fold((0, 0), |(digits, letters), byte| {
        (
            digits + usize::from(byte.is_ascii_digit()),
            letters + usize::from(byte.is_ascii_alphabetic()),
        )
    });
    (rest > 0 && letters > 2 && digits + letters == 32).then_some(rest)
}

/// The length of the number in "order 112-1234567-1234567" or "invoice INV-2025-00412".
fn reference(before: &str, text: &str) -> Option<usize> {
    let is_part = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let length = text.bytes().take(CONTEXT_BYTES).take_while(is_part).count();
    let number = text[..length].trim_end_matches('-');
    let digits = count_digits(number);
    if digits < REFERENCE_DIGITS || length == CONTEXT_BYTES {
        return None;
    }
    let uncoded = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let code = before[uncoded.len()..].trim_matches('-');
    let has_code = code.contains(|c: char| c.is_ascii_uppercase());
    let is_named =
        names_a_reference(before.trim_end_matches('-')) || (has_code && names_a_reference(uncoded));
    let is_grouped = number.split('-').all(|group| group.len() < REFERENCE_DIGITS);

    let is_card = |digits: &str| {
        (CARD_DIGITS..=19).contains(&digits.len()) && digits.starts_with(['2', '3', '4', '5', '6'])
    };
    let mentions = |words| words_back(before).any(|word| is_one_of(word, words));
    let run = &text[..run_length(&text[..text.floor_char_boundary(CONTEXT_BYTES)])];
    let may_be_card = number.split('-').any(is_card)
        || (matches!(count_digits(run), 15 | 16) && run.starts_with(['3', '4', '5', '6']))
        || (digits >= CARD_DIGITS && (is_grouped || mentions("card visa mastercard amex")));
    let may_be_phone = (FULL_PHONE_DIGITS..=15).contains(&digits)
        && (mentions(PHONE_WORDS)
            || before.contains("y number")
            || (number.starts_with('0') && !has_code));
    (is_named && (has_code || !is_grouped) && !may_be_card && !may_be_phone).then_some(number.len())
}

/// Whether the text ends like "order", "order no." or "booking number is", but not "in case".
fn names_a_reference(before: &str) -> bool {
    let words = before.rsplit([' ', '\u{a0}', '#', ':', '(']).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| is_one_of(word, FILLERS));
    words.next().is_some_and(|word| {
        is_one_of(word, REFERENCES)
            && !(is_one_of(word, "case")
                && words.next().is_some_and(|word| is_one_of(word, "in any")))
    })
}

fn context(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..]
}

fn words_back(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
