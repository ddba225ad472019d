//! The parts of a link that let its holder in, and keys that are pasted on their own.

use std::ops::Range;

use crate::vocabulary::is_thing;
use crate::words::{List, Words, after_any, bare, count_digits, is_host, pieces};
use crate::{Masked, Sensitive};

/// No word or order number is this long and this mixed.
const RANDOM_LENGTH: usize = 16;
const SHORT_TOKEN_LENGTH: usize = 8;
const LONGEST_WORD: usize = 20;
const KEY_STARTS: [&str; 9] =
    ["eyJ", "sk_", "sk-", "rk_", "ghp_", "github_pat_", "xox", "AKIA", "AIza"];

/// The names of parameters that hold a secret.
static SECRET_NAMES: List = List::new(
    "*token *code *key *secret auth* sig signature hash otp pin jwt session* sid nonce pass* pwd",
);

/// What a link does, if whoever has it can act as the customer.
static PURPOSES: List = List::new(
    "reset* *password recover* verif* confirm* activ* magic login signin auth* invit* token \
     unsubscribe *passwort zurücksetzen bestätig* réinitialis* restablec* recuper* contraseña \
     redefin* senha reimpost* *wachtwoord herstel*",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    let text = words.text;
    for piece in pieces(text, 0..text.len()).map(|piece| bare(text, piece)) {
        let typed = &text[piece.clone()];
        let after_scheme = typed.find("://").map_or(0, |at| at + "://".len());
        let host_end = typed[after_scheme..].find(['/', '?', '#']).map(|at| after_scheme + at);
        let host = &typed[after_scheme..host_end.unwrap_or(typed.len())];
        if after_scheme > 0
            && let Some((login, _)) = host.rsplit_once('@')
        {
            let start = piece.start + after_scheme;
            found.push(Sensitive::Secret.at(start..start + login.len()));
        }
        match host_end {
            Some(end) if after_scheme > 0 || is_host(host) => {
                find_in_link(words, piece.start + end..piece.end, found);
            }
            _ if is_key(typed) => found.push(Sensitive::Secret.at(piece)),
            _ => {}
        }
    }
}

fn is_key(text: &str) -> bool {
    let is_encoded = text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.+/=".contains(&b));
    let has_both_cases = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_named = after_any(text, &KEY_STARTS).is_some() && text.len() >= RANDOM_LENGTH;
    let is_long = text.len() >= 2 * RANDOM_LENGTH && has_both_cases && is_random(text);
    is_encoded && count_digits(text) > 0 && (is_named || is_long)
}

/// Looks at each part of a link's path, query and fragment.
fn find_in_link(words: &Words, after_host: Range<usize>, found: &mut Vec<Masked>) {
    const SEPARATORS: [char; 5] = ['/', '?', '&', '#', ';'];
    let (first, last) = (words.at_byte(after_host.start), words.at_byte(after_host.end));
    let lets_in =
        PURPOSES.is_before(words, first, 12) || PURPOSES.is_from(words, first, last - first);
    let mut start = after_host.start;
    for part in words.text[after_host].split(SEPARATORS) {
        let (name, value) = part.split_once('=').unwrap_or(("", part));
        let end = start + part.len();
        start = end + 1;
        let is_named = !SECRET_NAMES.matches(&Words::of(name)).is_empty();
        let is_token = lets_in && value.len() >= 5 && !is_readable(value);
        let is_address = value.contains('@') || value.contains("%40");
        if !value.is_empty()
            && !value.starts_with('[')
            && !is_address
            && (is_named || is_token || is_random(value) || is_short_token(value))
        {
            found.push(Sensitive::Secret.at(end - value.len()..end));
        }
    }
}

/// Whether it is made of words, as "reset-password" and "360001234567-How-to-pay" are.
fn is_readable(text: &str) -> bool {
    let is_word = |part: &str| {
        part.starts_with(char::is_alphabetic) && part.chars().skip(1).all(char::is_lowercase)
    };
    let parts = || text.split(['-', '_', '.', '+']);
    let words = parts().filter(|part| is_word(part)).count();
    let is_long_blur = parts().any(|part| part.len() > LONGEST_WORD);
    let camel_case = text.chars().all(char::is_alphabetic)
        && text.split(char::is_uppercase).skip(1).all(|rest| rest.len() > 2);
    (words * 2 > parts().count() || camel_case) && !is_long_blur
}

/// Such as Zx81Kq0Lm: both cases, and digits in the midst of them, unlike "Spring2027".
fn is_short_token(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| c.is_ascii_digit());
    text.len() >= SHORT_TOKEN_LENGTH
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && text.contains(char::is_uppercase)
        && text.contains(char::is_lowercase)
        && count_digits(inner) > 0
        && !is_thing(&Words::of(text), 0)
}

fn is_random(text: &str) -> bool {
    let is_mixed = count_digits(text) > 0 && text.contains(char::is_lowercase);
    text.len() >= RANDOM_LENGTH && is_mixed && !is_readable(text)
}
