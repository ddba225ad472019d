//! Text copied from a chat window: `Name: text`, with or without a time.

use std::collections::BTreeMap;

use turnlight_chat::handoff::Marker;

use super::Sink;
use crate::draft::Event;
use crate::speakers::{given_role, is_note, said_by, usual_role};
use crate::steps::Pace;
use crate::{Format, Options, Problem};

const LONGEST_NAME: usize = 60;
const LONGEST_TIME: usize = 40;
/// Words that people put before a colon within a message.
const NOT_NAMES: &str = "note ps nb edit update error subject re date time order ref reference \
    name email e-mail phone tel address total status question answer from to example";

/// Where a line has its time. Within one transcript it is always in the same place.
#[derive(Clone, Copy, PartialEq)]
enum Stamp {
    None,
    Bracketed,
    Bare,
    AfterName,
}

struct Line<'a> {
    stamp: Stamp,
    /// The line without a leading time.
    rest: &'a str,
    /// The name and text on either side of the first colon after the time.
    said: Option<(&'a str, &'a str)>,
}

/// Returns whether the text is a pasted chat. If not, nothing has been added.
pub(super) async fn read(text: &str, sink: &mut Sink<'_>) -> Result<bool, Problem> {
    let options = sink.options;
    let Some(layout) = Layout::of(text, options, sink.pace).await else { return Ok(false) };
    let mut open: Option<(&str, String)> = None;
    // `None` stands for the end, which closes the last message as a new line would.
    let mut lines = text.lines();
    loop {
        let raw = lines.next();
        sink.pace.spend(raw.map_or(0, str::len)).await;
        let line = raw.map(parse);
        let notice = line.as_ref().and_then(|line| layout.notice(line));
        let said =
            line.as_ref().and_then(|line| layout.said(line, options)).filter(|_| notice.is_none());
        if let (Some(raw), None, None, Some((_, message))) = (raw, &notice, said, &mut open) {
            message.truncate(message.trim_end_matches([' ', '\t']).len());
            message.push('\n');
            message.push_str(raw);
            continue;
        }
        if let Some((name, message)) = open.take() {
            sink.drafts.push(Format::PlainText, None, said_by(name, message.trim(), options))?;
        }
        open = said.map(|(name, text)| (name, text.to_owned()));
        if open.is_none() && raw.is_some_and(|raw| !raw.trim().is_empty()) {
            sink.drafts.push(Format::PlainText, None, notice.unwrap_or(Event::Notice))?;
        }
        if raw.is_none() {
            return Ok(true);
        }
    }
}

/// What the whole text shows about how its messages start.
struct Layout<'a> {
    stamp: Stamp,
    /// How many lines without a time start with each name.
    untimed: BTreeMap<&'a str, usize>,
}

impl<'a> Layout<'a> {
    async fn of(text: &'a str, options: &Options, pace: &Pace) -> Option<Self> {
        let mut layout = Self { stamp: Stamp::None, untimed: BTreeMap::new() };
        let (mut first_stamp, mut timed) = (None, 0);
        for raw in text.lines() {
            pace.spend(raw.len()).await;
            let line = parse(raw);
            match line.said.filter(|_| !is_header(line.rest)) {
                Some((name, _)) if line.stamp == Stamp::None => {
                    *layout.untimed.entry(name).or_default() += 1
                }
                Some(_) => {
                    timed += usize::from(*first_stamp.get_or_insert(line.stamp) == line.stamp)
                }
                None => {}
            }
        }
        let (mut known, mut speakers) = (0, 0);
        for (name, &lines) in &layout.untimed {
            known += if is_known(name, options) { lines } else { 0 };
            speakers += usize::from(layout.is_speaker(name, options));
            pace.tick().await;
        }
        if let Some(stamp) = first_stamp.filter(|_| timed >= known) {
            return Some(Self { stamp, ..layout });
        }
        (known > 0 || speakers > 1).then_some(layout)
    }

    fn said<'b>(&self, line: &Line<'b>, options: &Options) -> Option<(&'b str, &'b str)> {
        line.said.filter(|(name, _)| {
            line.stamp == self.stamp
                && (self.stamp != Stamp::None || self.is_speaker(name, options))
        })
    }

    /// Without times, only its looks tell a name from "Order number: 12" within a message.
    fn is_speaker(&self, name: &str, options: &Options) -> bool {
        if NOT_NAMES.split(' ').any(|word| word.eq_ignore_ascii_case(name)) {
            return given_role(name, options).is_some();
        }
        let is_capitalised = name.split(' ').all(|word| !word.starts_with(char::is_lowercase));
        let is_repeated = !name.contains(' ') && self.untimed.get(name) > Some(&1);
        is_known(name, options) || is_note(name) || is_capitalised || is_repeated
    }

    fn notice(&self, line: &Line<'_>) -> Option<Event> {
        let rest = line.rest.trim();
        if line.stamp == Stamp::None && is_header(rest) {
            let starts = starts_with(rest, "chat started");
            return Some(if starts { Event::NewSession } else { Event::Notice });
        }
        let is_timed = line.stamp != Stamp::None;
        let is_starred = rest.starts_with("***") && (is_timed || rest.ends_with("***"));
        let mentions = |words: &[&str]| words.iter().any(|word| rest.contains(word));
        let is_bare_notice = is_timed && line.said.is_none();
        if (is_starred || is_bare_notice) && mentions(&["joined", "ransferr", "queue"]) {
            let is_queued = mentions(&["ransferr", "queue"]);
            return Some(Event::Marker(if is_queued { Marker::Queued } else { Marker::Joined }));
        }
        let is_parting = is_bare_notice && mentions(&[" left", " ended", " closed"]);
        ((is_starred && line.stamp == self.stamp) || is_parting).then_some(Event::Notice)
    }
}

fn is_known(name: &str, options: &Options) -> bool {
    given_role(name, options).or_else(|| usual_role(name)).is_some()
}

fn is_header(line: &str) -> bool {
    (starts_with(line, "chat started") || starts_with(line, "chat ended"))
        && line.contains(|c: char| c.is_ascii_digit())
}

fn starts_with(line: &str, prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn parse(line: &str) -> Line<'_> {
    let line = visible(line);
    let (stamp, rest) = match (after_bracketed_time(line), after_bare_time(line)) {
        (Some(rest), _) => (Stamp::Bracketed, rest.trim_start()),
        (_, Some(rest)) => (Stamp::Bare, rest),
        _ => (Stamp::None, line),
    };
    let timed_name = rest.find(['(', '[']).filter(|_| stamp == Stamp::None).and_then(|open| {
        let text = after_bracketed_time(&rest[open..])?.strip_prefix(':')?;
        Some((rest[..open].trim(), text)).filter(|(name, _)| is_name(name))
    });
    if timed_name.is_some() {
        return Line { stamp: Stamp::AfterName, rest, said: timed_name };
    }
    let said = rest.split_once([':', '：']).map(|(name, text)| (name.trim(), text));
    let is_clock_or_link = |name: &str, text: &str| {
        let is_digit = |c: char| c.is_ascii_digit();
        stamp == Stamp::None
            && (text.starts_with("//") || (name.ends_with(is_digit) && text.starts_with(is_digit)))
    };
    // After a time in brackets, whatever comes before the colon is a name, commas and all.
    let fits = |name: &str| is_name(name) || (stamp == Stamp::Bracketed && !name.is_empty());
    Line {
        stamp,
        rest,
        said: said.filter(|(name, text)| fits(name) && !is_clock_or_link(name, text)),
    }
}

/// The line without the unseen marks and colour codes that would hide the start of a message.
fn visible(line: &str) -> &str {
    let is_unseen =
        |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}');
    let line = line.trim_start_matches(is_unseen);
    let code = line.strip_prefix("\x1b[");
    let coloured = code.and_then(|code| {
        code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')
    });
    coloured.map_or(line, |line| line.trim_end_matches("\x1b[0m"))
}

fn is_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_alphabetic() || c == '+' || c == '[')
        && !name.contains([',', ';', '\t', '|', '"', '{', '=', '?', '!', ':'])
        && name.split(' ').count() <= 5
}

fn after_bracketed_time(text: &str) -> Option<&str> {
    let (time, rest) = text.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    has_clock(time).then_some(rest)
}

fn after_bare_time(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| {
        c.is_ascii_digit() || c.is_whitespace() || ":/.,-".contains(c)
    });
    let after_half_day =
        ["AM ", "PM ", "am ", "pm "].iter().find_map(|half| rest.strip_prefix(half));
    has_clock(&text[..text.len() - rest.len()])
        .then(|| after_half_day.unwrap_or(rest).trim_start_matches([' ', '-']))
}

fn has_clock(text: &str) -> bool {
    let is_clock = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']);
    text.len() <= LONGEST_TIME && text.as_bytes().windows(4).any(is_clock)
}
