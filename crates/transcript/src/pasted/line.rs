//! The ways in which a line may start a message.

use crate::speaker::is_among;
use crate::time::{month_named, numbers};

const LONGEST_NAME: usize = 60;
const LONGEST_TIME: usize = 45;
/// The words that chat windows put in a time, besides the names of months.
const TIME_WORDS: &str = "am pm a p m t z h utc gmt klo kl uhr um à às at de today yesterday heute gestern hoy ayer \
    mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";

/// How a line sets out its name and time. One transcript keeps to one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    /// `Jo: text`
    Plain,
    /// `Jo says: text`
    Says,
    /// `Jo`, above the message.
    Alone,
    /// `Jo  9:14 AM`, above the message.
    Above,
    /// `9:14 Jo: text`
    Bare,
    /// `14/03/2025, 9:14 - Jo: text`
    Dashed,
    /// `Jo (9:14): text`
    AfterName,
    /// `[9:14] Jo: text`
    Bracketed,
}

impl Style {
    pub(super) fn is_timed(self) -> bool {
        self >= Self::Above
    }
}

pub(super) struct Line<'a> {
    pub(super) raw: &'a str,
    pub(super) style: Style,
    pub(super) time: &'a str,
    /// The line without a leading time.
    pub(super) rest: &'a str,
    /// What may be a speaker's name, and the text after it.
    pub(super) said: Option<(&'a str, &'a str)>,
    /// Whether it has text right below it, and none right above.
    pub(super) is_heading: bool,
}

impl Line<'_> {
    pub(super) fn is_dated(&self) -> bool {
        numbers(self.time).count() > 3
    }
}

/// The text's lines. A name with its time on the line below makes one line.
pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for raw in text.lines() {
        match lines.last_mut() {
            Some(above) if above.style == Style::Alone && is_time(visible(raw).trim_end()) => {
                // Both are slices of the text, so the distance between them is that of their starts.
                let start = above.raw.as_ptr() as usize - text.as_ptr() as usize;
                let end = raw.as_ptr() as usize - text.as_ptr() as usize + raw.len();
                (above.raw, above.style, above.time) =
                    (&text[start..end], Style::Above, raw.trim());
            }
            _ => lines.push(parse(raw)),
        }
    }
    for at in 1..lines.len() {
        let is_first = at == 1 || lines[at - 2].rest.is_empty();
        lines[at - 1].is_heading = is_first && !lines[at].rest.is_empty();
    }
    lines
}

fn parse(raw: &str) -> Line<'_> {
    let line = visible(raw).trim_end();
    if let Some((style, time, rest)) = leading_time(line) {
        // After a full time, whatever comes before the colon is a name, commas and all.
        let is_sure =
            style == Style::Bracketed || (style == Style::Dashed && numbers(time).count() > 3);
        let fits = |name: &str| {
            is_name(name)
                || (is_sure && name.len() <= LONGEST_NAME && !name.contains(['"', '„', '“', '«']))
        };
        let (style, said) = match split_name(rest).filter(|(name, _)| fits(name)) {
            None if style == Style::Bracketed && is_name(rest) => (Style::Above, Some((rest, ""))),
            said => (style, said),
        };
        return Line { raw, style, time, rest, said, is_heading: false };
    }
    let (style, time, said) = if let Some((name, time, text)) = time_after_name(line) {
        (Style::AfterName, time, Some((name, text)))
    } else if let Some((name, time)) = trailing_time(line) {
        (Style::Above, time, Some((name, "")))
    } else if let Some((name, text)) = split_name(line).filter(|(name, _)| is_name(name)) {
        match name.strip_suffix(" says").or_else(|| name.strip_suffix(" said")) {
            Some(name) => (Style::Says, "", Some((name, text))),
            None => (Style::Plain, "", Some((name, text))),
        }
    } else if is_name(line) {
        (Style::Alone, "", Some((line, "")))
    } else {
        (Style::Plain, "", None)
    };
    Line { raw, style, time, rest: line, said, is_heading: false }
}

/// The line without the unseen marks and colour codes that would hide the start of a message.
fn visible(line: &str) -> &str {
    let line = line.trim_start_matches(is_unseen);
    let code = line.strip_prefix("\x1b[");
    let coloured = code.and_then(|code| {
        code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')
    });
    coloured.map_or(line, |line| line.trim_end_matches("\x1b[0m"))
}

fn is_unseen(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
}

/// The two sides of the first colon, unless that is in a clock or a link.
fn split_name(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.split_once([':', '：'])?;
    let is_digit = |c: char| c.is_ascii_digit();
    let is_clock = name.ends_with(is_digit) && text.starts_with(is_digit);
    // Markdown puts a name in bold, with its colon inside the stars or after them.
    let text = if name.starts_with("**") { text.strip_prefix("**").unwrap_or(text) } else { text };
    // WhatsApp puts a tilde before the name of someone who is not a contact.
    let name = name.trim_matches(|c| is_unseen(c) || c == '~');
    let name = name.strip_prefix("**").map_or(name, |bold| bold.trim_end_matches('*'));
    (!name.is_empty() && !is_clock && !text.starts_with("//")).then_some((name, text))
}

fn is_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_alphabetic() || "+[~@".contains(c) || c > '\u{2600}')
        && !name.contains([',', ';', '\t', '|', '"', '{', '=', '?', '!', ':'])
        && name.split(' ').count() <= 6
}

fn leading_time(line: &str) -> Option<(Style, &str, &str)> {
    if let Some((time, rest)) = bracketed_time(line) {
        return Some((Style::Bracketed, time, rest.trim_start_matches([' ', '\t', '-'])));
    }
    let head = &line[..line.floor_char_boundary(LONGEST_TIME)];
    // "Jan" and "May" are names too, so a time that starts with a word must have a whole date.
    let starts_with_date = || {
        numbers(head).count() > 3
            && words(head).next().is_some_and(|word| month_named(&word).is_some())
    };
    if !line.starts_with(|c: char| c.is_ascii_digit()) && !starts_with_date() {
        return None;
    }
    let dashes = [" - ", " – ", " | "].iter().flat_map(|dash| head.match_indices(dash));
    // WhatsApp writes the time in the phone's language, so a word or two in it may be any.
    let is_stamp = |time: &str| {
        is_time(time) || (numbers(time).count() >= 5 && words(time).count() <= 2 && has_clock(time))
    };
    if let Some((at, dash)) = dashes.filter(|(at, _)| is_stamp(&head[..*at])).min() {
        return Some((Style::Dashed, &line[..at], &line[at + dash.len()..]));
    }
    let ends = head.rmatch_indices([' ', '\t']).map(|(at, _)| at);
    let is_whole = |time: &str| {
        is_time(time)
            && words(time)
                .last()
                .is_none_or(|word| word.len() <= 3 && is_among(&word, "am pm m t z h utc gmt uhr"))
    };
    let end = ends.into_iter().find(|&at| is_whole(&line[..at]))?;
    let (time, rest) = (&line[..end], line[end..].trim_start());
    let is_name_and_time =
        rest.is_empty() || (time.starts_with(char::is_alphabetic) && split_name(rest).is_none());
    (!is_name_and_time).then_some((Style::Bare, time, rest))
}

/// `Jo (9:14): text`, or Salesforce's `Jo ( 1m 5s ): text`.
fn time_after_name(line: &str) -> Option<(&str, &str, &str)> {
    let head = &line[..line.floor_char_boundary(LONGEST_NAME + 2)];
    head.match_indices(['(', '[']).find_map(|(open, _)| {
        let (time, rest) = bracketed_time(&line[open..])?;
        let name = line[..open].trim();
        Some((name, time, rest.trim_start().strip_prefix(':')?)).filter(|_| is_name(name))
    })
}

/// `Jo  9:14 AM`, `Jo — Today at 9:14` or `Jo, [14.03.2025 09:14]`.
fn trailing_time(line: &str) -> Option<(&str, &str)> {
    if line.len() > LONGEST_NAME + LONGEST_TIME || !has_clock(line) {
        return None;
    }
    line.match_indices([' ', '\t', '\u{a0}']).find_map(|(at, _)| {
        let name = line[..at].trim_end_matches([',', ' ']);
        let time =
            line[at..].trim_matches(|c: char| c.is_whitespace() || "-–—·•|[]():".contains(c));
        (is_name(name) && is_time(time) && starts_with_its_time(time)).then_some((name, time))
    })
}

/// Whether a time starts with a clock, a date or a word. In `Visitor 12 9:14` the 12 is no date.
fn starts_with_its_time(time: &str) -> bool {
    let mut parts = time.split_whitespace();
    let is_lone_number = parts
        .next()
        .is_some_and(|first| first.trim_end_matches(',').bytes().all(|byte| byte.is_ascii_digit()));
    !is_lone_number
        || parts.next().is_some_and(|second| month_named(&second.to_lowercase()).is_some())
}

fn bracketed_time(text: &str) -> Option<(&str, &str)> {
    let (time, rest) = text.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    let is_elapsed = |part: &str| {
        part.strip_suffix(['h', 'm', 's']).is_some_and(|count| count.parse::<u16>().is_ok())
    };
    let is_duration = !time.trim().is_empty() && time.split_whitespace().all(is_elapsed);
    (time.len() <= LONGEST_TIME && (has_clock(time) || is_duration)).then_some((time, rest))
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Whether the text is a time and nothing else.
fn is_time(text: &str) -> bool {
    let is_month = |word: &str| {
        let is_in_full = is_among(
            word,
            "january february march april june july august september october november december",
        );
        is_in_full || (word.chars().count() == 3 && month_named(word).is_some())
    };
    text.len() <= LONGEST_TIME
        && has_clock(text)
        && !text.contains(": ")
        && words(text).all(|word| is_among(&word, TIME_WORDS) || is_month(&word))
}

/// Whether the text has `9:14`, or a date and then `9.14` or `9h14`.
fn has_clock(text: &str) -> bool {
    let has = |marks: &[u8]| {
        let is_clock = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', mark, b'0'..=b'9', b'0'..=b'9'] if marks.contains(mark));
        text.as_bytes().windows(4).any(is_clock)
    };
    has(b":") || (numbers(text).count() >= 5 && has(b".h"))
}
