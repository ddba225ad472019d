//! E-mail addresses, as typed, as written into links, and as disguised from spam filters.

use std::ops::Range;

use crate::vocabulary::GRAMMAR;
use crate::words::{List, Words, after_any, is_unseen};
use crate::{Masked, Sensitive};

const SIGNS: [&str; 8] = ["@", "＠", "%40", "(at)", "[at]", "{at}", "(a)", "(ät)"];
const SPOKEN_SIGNS: [&str; 8] = [
    " at ",
    " ät ",
    " arobase ",
    " arrobase ",
    " arroba ",
    " chiocciola ",
    " apenstaartje ",
    " apenstaart ",
];
/// These mean "at" too, but far more often say where someone shops or has an account.
const PREPOSITIONS: [&str; 2] = [" bei ", " chez "];
const DOTS: [&str; 12] = [
    " dot ", " (dot) ", " [dot] ", "(dot)", "[dot]", "[.]", "．", " punkt ", " point ", " punto ",
    " ponto ", " punt ",
];

/// These need no ending: "jo at gmail" is an address.
static PROVIDERS: List = List::new(
    "gmail googlemail hotmail outlook yahoo icloud aol proton protonmail gmx t_online wanadoo \
     laposte sapo uol libero virgilio ziggo",
);
static ENDINGS: List = List::new(
    "com org net edu gov info biz io co me app eu example uk us ca au nz ie in za de at ch fr be lu \
     es mx ar cl pe pt br it nl",
);
/// What people do at a site, as in "I bought shoes at example.com".
static VISITS: List = List::new(
    "look* see saw find found buy bought order* purchas* shop* book* pay paid available online \
     log* sign* regist* account visit* check* track* apply more details info information help \
     price* cheaper sale stock work* site website page form portal",
);
static MAIL: List = List::new(
    "*mail address reach contact write *adresse courriel correo endereço indirizzo *adres",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    let mut done = 0;
    while let Some(bytes) = next(words, done) {
        done = bytes.end;
        found.push(Sensitive::Email.at(bytes));
    }
}

/// The first address at or after `from`.
fn next(words: &Words, from: usize) -> Option<Range<usize>> {
    let text = words.text;
    let rest = &text[from..];
    rest.match_indices(['@', '＠', '%', '(', '[', '{', ' ']).find_map(|(at, _)| {
        let preposition = after_any(&rest[at..], &PREPOSITIONS);
        let spoken = after_any(&rest[at..], &SPOKEN_SIGNS).or(preposition);
        let (before, after) = (&rest[..at], spoken.or_else(|| after_any(&rest[at..], &SIGNS))?);
        let (near_before, near_after) =
            (before.trim_end_matches(' '), after.trim_start_matches(' '));
        let domain = domain(near_after);
        let ending = domain.rsplit(['.', '．', ' ', ')', ']']).next().unwrap_or_default();
        let domain_start = text.len() - near_after.len();
        let end = domain_start + domain.len();
        // "At 9.30am" and "at breaking point and" have endings too, but no usual one.
        let is_usual = spoken.is_none() || ENDINGS.has(words, words.at_byte(end - ending.len()));
        let has_ending = ending.len() < domain.len() && letters(ending) > 1 && is_usual;
        let is_provider = !domain.is_empty() && PROVIDERS.has(words, words.at_byte(domain_start));
        let is_spaced = near_before.len() < before.len() || near_after.len() < after.len();
        // "2@3.50" is a price, but "sam@work" is an address with its end left off.
        let is_cut_short = spoken.is_none() && !is_spaced && letters(domain) > 2;
        if !(has_ending || is_provider || is_cut_short) {
            return None;
        }
        let local_end = from + near_before.len();
        let local = local_end - local_length(near_before)..local_end;
        let is_place = spoken.is_some() && is_place(words, local.clone(), domain_start..end);
        let is_word = preposition.is_some() && !text[local.clone()].contains(['.', '_']);
        (!local.is_empty() && !is_place && !is_word).then_some(local.start..end)
    })
}

/// Whether "at" says where something is, as in "look at example.com", and is no part of an address.
fn is_place(words: &Words, local: Range<usize>, domain: Range<usize>) -> bool {
    let text = words.text;
    let after = &text[domain.end..];
    let is_link = after.starts_with('/') || after_any(&text[domain], &["www."]).is_some();
    // In "write at jo.li@example.com" the real address is still to come.
    if is_link || after.trim_start_matches(' ').starts_with(['@', '＠']) {
        return true;
    }
    let word = words.at_byte(local.start);
    let is_plain = text[local].chars().all(char::is_alphabetic);
    let is_visit = VISITS.has(words, word) || VISITS.is_before(words, word, 3);
    is_plain && (GRAMMAR.has(words, word) || (is_visit && !MAIL.is_before(words, word, 5)))
}

fn domain(text: &str) -> &str {
    let mut rest = text;
    loop {
        let is_unspaced = rest.starts_with(is_unspaced_script);
        let after = rest.trim_start_matches(|c| is_letter(c, is_unspaced) || "-_".contains(c));
        match after.strip_prefix('.').or_else(|| after_any(after, &DOTS)) {
            Some(more) if after.len() < rest.len() && more.starts_with(char::is_alphanumeric) => {
                rest = more;
            }
            _ => return text[..text.len() - after.len()].trim_end_matches(['-', '_']),
        }
    }
}

/// The length of the mailbox's name, with which `text` ends.
fn local_length(text: &str) -> usize {
    if let Some(inside) = text.strip_suffix('"') {
        return inside.rfind('"').map_or(0, |open| text.len() - open);
    }
    let is_unspaced = text.ends_with(is_unspaced_script);
    let mut outside = text;
    loop {
        outside =
            outside.trim_end_matches(|c| is_letter(c, is_unspaced) || "._%+-'’=&".contains(c));
        match DOTS.iter().find_map(|dot| outside.strip_suffix(dot)) {
            Some(more) => outside = more,
            None => return text[outside.len()..].trim_start_matches(['.', '\'', '’']).len(),
        }
    }
}

/// Chinese, Japanese, Korean and Thai run right up to an address, and are seldom part of one.
fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{d7ff}')
}

fn is_letter(c: char, may_be_unspaced: bool) -> bool {
    let is_letter = c.is_alphanumeric() || is_unseen(c) || ('\u{300}'..='\u{36f}').contains(&c);
    is_letter && (may_be_unspaced || !is_unspaced_script(c))
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}
