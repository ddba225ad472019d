//! E-mail addresses, as typed, as written into links, and as disguised from spam filters.

use std::ops::Range;

use crate::{after_any, is_unseen};

const SIGNS: [&str; 6] = ["@", "＠", "%40", "(at)", "[at]", " at "];
const DOTS: [&str; 7] = [" dot ", " (dot) ", " [dot] ", "(dot)", "[dot]", "[.]", "．"];
/// "Look at example.com" is no address, but "jo at gmail.com" is.
const PROVIDERS: [&str; 5] = ["gmail", "hotmail", "outlook.", "yahoo.", "icloud."];

/// The first address at or after `from`.
pub(super) fn next(text: &str, from: usize) -> Option<Range<usize>> {
    let rest = &text[from..];
    rest.match_indices(['@', '＠', '%', '(', '[', ' ']).find_map(|(at, _)| {
        let (before, after) = (&rest[..at], after_any(&rest[at..], &SIGNS)?);
        let (near_before, near_after) =
            (before.trim_end_matches(' '), after.trim_start_matches(' '));
        let domain = domain(near_after);
        let ending = domain.rsplit(['.', '．', ' ', ')', ']']).next().unwrap_or_default();
        let has_ending = ending.len() < domain.len() && letters(ending) > 1;
        let is_domain = if rest[at..].starts_with(' ') {
            (has_ending && domain.contains(' ')) || after_any(domain, &PROVIDERS).is_some()
        } else if near_before.len() < before.len() || near_after.len() < after.len() {
            has_ending
        } else {
            // "2@3.50" is a price, but "sam@gmail" is an address with its end left off.
            has_ending || letters(domain) > 2
        };
        let local = is_domain.then(|| local_length(near_before)).filter(|&length| length > 0)?;
        Some(from + near_before.len() - local..text.len() - near_after.len() + domain.len())
    })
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
