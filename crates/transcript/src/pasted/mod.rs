//! Text as chat windows and WhatsApp give it.

mod line;
mod names;
mod notices;

use std::collections::{BTreeMap, BTreeSet};

use line::{Line, Style};
use names::is_known;

use crate::draft::{Drafts, Listing};
use crate::entry::{Entry, Event};
use crate::error::excerpt;
use crate::speaker::{is_note, usual_role};
use crate::time::{Scale, Time};
use crate::{Doubt, Options, Part, Problem, Survey};

/// How far ahead the next message is looked for.
const LOOKAHEAD_LINES: usize = 50;

/// The entries of a pasted chat, or `None` if the text is not one.
pub(crate) fn read(text: &str, options: &Options, survey: &mut Survey) -> Option<Vec<Entry>> {
    let is_folded = text.split_once(':').is_some_and(|(name, _)| name.ends_with(" says"));
    let unfolded = is_folded.then(|| unfold(text));
    let mut lines = line::lines(unfolded.as_deref().unwrap_or(text));
    for line in lines.iter_mut().filter(|line| notices::header(line).is_some()) {
        line.said = None;
    }
    let style = style(&lines, options)?;
    let speakers = names::speakers(&lines, style, options);
    if speakers.is_empty()
        || (speakers.len() == 1
            && !style.is_timed()
            && !speakers.iter().any(|name| is_known(name, options)))
    {
        return None;
    }
    note_labels(&lines, style, &speakers, options, survey);

    let mut writer = Writer::default();
    let starts_message = |line: &Line<'_>| {
        line.style == style
            && line
                .said
                .is_some_and(|(name, _)| speakers.contains(name) && !name.starts_with("***"))
    };
    for (at, line) in lines.iter().enumerate() {
        // In brackets, a time with a few words after it looks like a name above its message.
        let is_bracketed = style == Style::Bracketed
            && line.style == Style::Above
            && line.raw.contains([']', ')']);
        let is_stamped = (line.style == style && style > Style::Above) || is_bracketed;
        // A time that is out of step with the messages around it was typed into one.
        let is_in_step = || {
            let next = lines[at..].iter().take(LOOKAHEAD_LINES).find(|line| starts_message(line));
            let open = writer.open.as_ref().map_or("", |open| open.time);
            !is_out_of_step(open, line.time)
                && !is_out_of_step(line.time, next.map_or("", |next| next.time))
        };
        let start = line.said.filter(|_| starts_message(line));
        if let Some((header, time)) = notices::header(line) {
            writer.event(header, time);
        } else if let Some((name, text)) = start {
            writer.start(name, text, line);
        } else if let Some(notice) = notices::notice(line, is_stamped && is_in_step()) {
            writer.event(notice, line.time);
        } else {
            if writer.last_name.is_none() && reads_as_message(line.rest) {
                survey.doubt(Doubt::NoSpeaker(excerpt(line.rest)));
            }
            writer.carry_on(line.raw);
        }
    }
    writer.close();
    Some(writer.entries)
}

/// Whether one clock cannot have written these two times in this order.
fn is_out_of_step(earlier: &str, later: &str) -> bool {
    let Some((earlier, later)) = Time::read(earlier).zip(Time::read(later)) else { return false };
    earlier.scale != later.scale || (later.scale == Scale::Calendar && later.is_before(earlier))
}

/// Whether a line above the first speaker is more than a title or a date.
fn reads_as_message(line: &str) -> bool {
    let lower = line.to_lowercase();
    let is_title = ["chat", "transcript", "conversation"].iter().any(|word| lower.contains(word));
    !is_title
        && line.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count() > 1
}

/// Adds a pasted chat's entries to the conversation at `place`.
pub(crate) fn add(entries: Vec<Entry>, drafts: &mut Drafts, place: usize) -> Result<(), Problem> {
    drafts.list[place].listing = Listing::AsSaid;
    entries.into_iter().try_for_each(|entry| drafts.push_at(place, entry))
}

/// Whether a text is a chat between two speakers or more.
pub(crate) fn is_dialogue(text: &str, options: &Options) -> bool {
    let entries = read(text, options, &mut Survey::default()).unwrap_or_default();
    let speakers: BTreeSet<_> =
        entries.iter().filter_map(Entry::message).map(|(speaker, _)| speaker).collect();
    speakers.len() > 1
}

/// Gives each message a line of its own, where a log has run them together:
/// `User says: hi; Bot says: Hello;` or `User: hi | Bot: Hello`.
pub(crate) fn unfold(text: &str) -> String {
    let says = text.split_once(':').is_some_and(|(name, _)| name.ends_with(" says"));
    if !says && text.contains('\n') {
        return text.to_owned();
    }
    if !says && text.contains("\\n") {
        return text.replace("\\n", "\n");
    }
    let (mut unfolded, mut rest) = (String::new(), text.trim_end().trim_end_matches(';'));
    while let Some((before, after)) = rest.split_once(if says { " says:" } else { ":" }) {
        let earlier = before.trim_end_matches(char::is_alphabetic);
        let name = &before[earlier.len()..];
        let separated = earlier.trim_end().strip_suffix([';', '|']);
        let ends_sentence = !says
            && earlier.ends_with(' ')
            && usual_role(name).is_some()
            && name.starts_with(char::is_uppercase);
        match separated.filter(|_| usual_role(name).is_some()).or(ends_sentence.then_some(earlier))
        {
            Some(message) => unfolded.extend([message.trim_end(), "\n", name]),
            None => unfolded.push_str(before),
        }
        unfolded.push_str(if says { " says:" } else { ":" });
        rest = after;
    }
    unfolded + rest
}

/// The style in which most messages start. Without a time, a name counts only if it is known or
/// comes round again, since any message may hold a word and a colon.
fn style(lines: &[Line<'_>], options: &Options) -> Option<Style> {
    let mut uses: BTreeMap<(Style, &str), usize> = BTreeMap::new();
    for line in lines {
        if let Some((name, _)) = line.said
            && (line.style != Style::Alone || line.is_heading || is_known(name, options))
        {
            *uses.entry((line.style, name)).or_default() += 1;
        }
    }
    let mut scores: BTreeMap<Style, usize> = BTreeMap::new();
    for ((style, name), lines) in uses {
        let is_known = is_known(name, options);
        let score = match style {
            Style::Plain | Style::Says | Style::Alone if is_known => 2 * lines,
            Style::Alone if lines > 1 && names::is_name_like(name) => lines,
            Style::Alone => 0,
            Style::Plain | Style::Says if names::is_label(name) => 0,
            Style::Plain | Style::Says => 2 * lines - 1,
            Style::Above | Style::Bare if !is_known && !names::is_name_like(name) => 0,
            _ => 2 * lines,
        };
        *scores.entry(style).or_default() += score;
    }
    // A chat's first line is seldom in the middle of a message, so it breaks a tie.
    let opening = lines.iter().find(|line| !line.rest.is_empty()).map(|line| line.style);
    let scores = scores.into_iter().filter(|&(_, score)| score > 0);
    scores
        .max_by_key(|&(style, score)| (score, Some(style) == opening, style))
        .map(|(style, _)| style)
}

/// Lists the names that were read as part of a message, or that might have been, so that the user can say otherwise.
fn note_labels(
    lines: &[Line<'_>],
    style: Style,
    speakers: &BTreeSet<&str>,
    options: &Options,
    survey: &mut Survey,
) {
    let mut seen = BTreeSet::new();
    let starts = lines
        .iter()
        .filter(|line| line.style == style && style != Style::Alone)
        .filter_map(|line| line.said);
    // With no time to go by, a third name that comes once may just as well be a label.
    if !style.is_timed() && speakers.len() > 2 {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        starts.clone().for_each(|(name, _)| *uses.entry(name).or_default() += 1);
        let last_speaker = starts.clone().rfind(|(name, _)| {
            speakers.contains(name) && uses[name] == 1 && !is_known(name, options)
        });
        if let Some((name, _)) =
            last_speaker.filter(|(name, text)| !names::addresses_someone(text) && !is_note(name))
        {
            survey.doubt(Doubt::MaybeLabel(name.into()));
        }
    }
    for (name, text) in starts.filter(|(name, _)| !speakers.contains(name) && seen.insert(*name)) {
        survey.meet(name, Part::NotASpeaker, text.trim());
        if names::is_name_like(name) && !is_known(name, options) {
            survey.doubt(Doubt::NotASpeaker(name.into()));
        }
    }
}

/// Gathers lines into messages.
#[derive(Default)]
struct Writer<'a> {
    entries: Vec<Entry>,
    open: Option<Message<'a>>,
    /// The last speaker, who has any words that follow a notice.
    last_name: Option<&'a str>,
}

struct Message<'a> {
    name: &'a str,
    text: String,
    time: &'a str,
    /// Whether its line is dated as WhatsApp's are.
    may_be_placeholder: bool,
}

impl<'a> Writer<'a> {
    fn start(&mut self, name: &'a str, text: &str, line: &Line<'a>) {
        self.close();
        self.last_name = Some(name);
        self.open = Some(Message {
            name,
            text: text.into(),
            time: line.time,
            may_be_placeholder: line.is_dated(),
        });
    }

    fn carry_on(&mut self, line: &str) {
        match (&mut self.open, self.last_name) {
            (Some(Message { text, .. }), _) => {
                text.truncate(text.trim_end_matches([' ', '\t']).len());
                text.extend(["\n", line]);
            }
            _ if line.trim().is_empty() => {}
            (None, Some(name)) => {
                self.open =
                    Some(Message { name, text: line.into(), time: "", may_be_placeholder: false })
            }
            (None, None) => self.event(Event::Notice, ""),
        }
    }

    fn event(&mut self, event: Event, time: &str) {
        self.close();
        if !time.is_empty() {
            self.last_name = None;
        }
        self.entries.push(Entry::new(None, Time::read(time), event));
    }

    fn close(&mut self) {
        let Some(Message { name, text, time, may_be_placeholder }) = self.open.take() else {
            return;
        };
        let words = match may_be_placeholder {
            true => notices::without_placeholders(text.trim(), self.entries.is_empty()),
            false => Ok(text.trim()),
        };
        let event = words.map_or_else(|event| event, |words| Event::message(name, words));
        self.entries.push(Entry::new(None, Time::read(time), event));
    }
}
