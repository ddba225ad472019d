//! Long numbers that an agent needs, and that are clearly no card or phone.

use std::ops::Range;

use crate::number::{CARD_DIGITS, is_international_phone, is_national_phone, run_length};
use crate::vocabulary::{CURRENCY_SIGNS, is_quantity, is_reference};
use crate::words::{List, Words, after_any, count_digits};

/// The fewest digits in a phone number with its area code.
const FULL_PHONE_DIGITS: usize = 9;
/// No group of a card or phone number that is written in groups is this long.
const REFERENCE_DIGITS: usize = 7;
/// How far around a number its context reaches.
const CONTEXT_BYTES: usize = 64;
const CONTEXT_WORDS: usize = 10;

static PHONE_WORDS: List = List::new(
    "phone telephone tel ph mobile mob cell call ring whatsapp wa sms fax contact my_number \
     telefon* handy* rufnummer anrufen meine_nummer portable appel* rappel* mon_numéro \
     móvil celular llam* mi_número telemóvel ligu* ligar meu_número cellulare chiam* mio_numero \
     telefoon* mobiel* bel bellen mijn_nummer",
);
/// Things that are listed by small numbers, in any order.
static LISTED: List = List::new(
    "turn turns steps sizes seats rows pages questions schritte größen seiten tours étapes tailles \
     turnos pasos tallas passos tamanhos turni passi taglie beurten stappen maten",
);
static CARD_WORDS: List =
    List::new("card visa mastercard amex *karte carte tarjeta cartão carta creditcard kaart");

/// The length of the date, random id or reference at a byte. What follows is judged anew.
pub(crate) fn leading(words: &Words, start: usize) -> Option<usize> {
    let (before, text) = (context(&words.text[..start]), &words.text[start..]);
    full_date(text).or_else(|| rest_of_uuid(before, text)).or_else(|| reference(words, start))
}

/// Whether a whole run of digit groups is amounts, dates, a count, a short code or a serial number.
pub(crate) fn whole(words: &Words, bytes: Range<usize>) -> bool {
    let (before, number) = (context(&words.text[..bytes.start]), &words.text[bytes.clone()]);
    let (first, last) = (words.at_byte(bytes.start), words.at_byte(bytes.end - 1));
    if PHONE_WORDS.is_before(words, first, 2) || after_any(words.typed(first), &["tel"]).is_some() {
        return false;
    }
    let is_code =
        before.trim_end_matches('-').ends_with(|c: char| c.is_ascii_uppercase() || c == '#');
    let is_years = || number.split(['-', '–', '/', ' ']).all(is_year);
    let is_short = count_digits(number) < FULL_PHONE_DIGITS;
    let is_version =
        number.contains('.') && words.folded(first.saturating_sub(1)).starts_with("vers");
    (is_short && (is_code || is_years() || is_amount(words, first..last + 1, number)))
        || is_version
        || is_dates_or_prices(number)
        || is_compact_date(number)
        || is_counting(number, LISTED.is_before(words, first, 2))
        || is_serial(number)
        || is_in_path(before, number)
}

/// Such as 20270102, alone or before a time or a short count.
fn is_compact_date(number: &str) -> bool {
    let Some((date, rest)) = number.split_at_checked(8) else { return false };
    let is_alone = !rest.starts_with(char::is_numeric) || rest.len() == 4;
    date.bytes().all(|byte| byte.is_ascii_digit())
        && is_year(&date[..4])
        && is_day_and_month(&date[4..6], &date[6..])
        && &date[4..6] <= "12"
        && is_alone
        && count_digits(rest) <= 6
}

/// Small numbers that are named as a list, or that rise or fall in small steps: "1 2 3 5 8 9 12".
fn is_counting(number: &str, is_named: bool) -> bool {
    const LONGEST_STEP: u8 = 10;
    let small =
        |part: &str| part.parse::<u8>().ok().filter(|_| part == "0" || !part.starts_with('0'));
    let parts = number.split([' ', '-', '/']).filter(|part| !part.is_empty());
    let Some(numbers) = parts.map(small).collect::<Option<Vec<_>>>() else { return false };
    let rises = |a: &u8, b: &u8| b > a && b - a <= LONGEST_STEP;
    is_named || numbers.is_sorted_by(rises) || numbers.is_sorted_by(|a, b| rises(b, a))
}

/// Such as the number of an article or an order in a link.
fn is_in_path(before: &str, number: &str) -> bool {
    let link = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    link.ends_with('/')
        && link.contains('.')
        && number.len() < CARD_DIGITS
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && !is_national_phone(number)
        && !is_international_phone(number)
}

/// Such as Intercom's ids and 20250314091400: too long for a phone, and no card starts that way.
fn is_serial(number: &str) -> bool {
    (14..=15).contains(&number.len())
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && after_any(number, &["20", "21"]).is_some()
}

/// The length of the date, such as 2025-03-14 or 14/3/2025, that `text` starts with.
pub(crate) fn full_date(text: &str) -> Option<usize> {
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

pub(crate) fn is_year(text: &str) -> bool {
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

fn is_amount(words: &Words, groups: Range<usize>, number: &str) -> bool {
    // In "5550132 $20" the sign belongs to the next number.
    let after = words.gap_before(groups.end);
    let is_next_priced = after.ends_with(CURRENCY_SIGNS) && words.is_number(groups.end, 1..=9);
    words.gap_before(groups.start).ends_with(CURRENCY_SIGNS)
        || (is_quantity(words, groups.end - 1) && !is_next_priced)
        || number.split_once('.').is_some_and(|(_, cents)| cents.len() == 2)
        || (after == "," && words.is_number(groups.end, 2..=2))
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
fn reference(words: &Words, start: usize) -> Option<usize> {
    let (before, text) = (context(&words.text[..start]), &words.text[start..]);
    let is_part = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let length = text.bytes().take(CONTEXT_BYTES).take_while(is_part).count();
    let number = text[..length].trim_end_matches('-');
    let digits = count_digits(number);
    if digits < REFERENCE_DIGITS || length == CONTEXT_BYTES || before.ends_with('+') {
        return None;
    }
    let uncoded = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let code = &before[uncoded.len()..];
    let has_code = code.contains(|c: char| c.is_ascii_uppercase()) || code == "0x";
    let word = words.at_byte(start);
    let is_named = is_reference(words, word)
        || (has_code && is_reference(words, words.at_byte(start - code.len())));
    let is_grouped = number.split('-').all(|group| group.len() < REFERENCE_DIGITS);

    let is_card = |digits: &str| {
        (CARD_DIGITS..=19).contains(&digits.len()) && digits.starts_with(['2', '3', '4', '5', '6'])
    };
    let mentions = |list: &List| list.is_before(words, word, CONTEXT_WORDS);
    let run = &text[..run_length(&text[..text.floor_char_boundary(CONTEXT_BYTES)])];
    let may_be_card = number.split('-').any(is_card)
        || (matches!(count_digits(run), 15 | 16) && run.starts_with(['3', '4', '5', '6']))
        || (digits >= CARD_DIGITS && (is_grouped || mentions(&CARD_WORDS)));
    let dialled = number.replace('-', "");
    let can_be_dialled = is_national_phone(&dialled) || is_international_phone(&dialled);
    let may_be_phone = (FULL_PHONE_DIGITS..=15).contains(&digits)
        && (mentions(&PHONE_WORDS) || (can_be_dialled && !has_code));
    (is_named && (has_code || !is_grouped) && !may_be_card && !may_be_phone).then_some(number.len())
}

fn context(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..]
}
