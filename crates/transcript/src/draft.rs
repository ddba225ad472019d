//! The rules that every format shares: order, copies, edits, sessions and the handoff.

use std::collections::BTreeMap;

use turnlight_chat::handoff::{self, Marker, Sign};
use turnlight_chat::{Chat, Role, Turn};

use crate::speakers::{Cast, Speaker};
use crate::steps::Pace;
use crate::text::unix_lines;
use crate::time::chronological;
use crate::{Format, MAX_BYTES, MAX_VALUES, Problem, ReadError, Transcript};

/// One entry of a source, in terms that no longer depend on the format.
pub(crate) struct Entry {
    pub(crate) id: Option<String>,
    /// Seconds since any fixed moment. Without it, an entry follows the one before.
    pub(crate) time: Option<f64>,
    pub(crate) event: Event,
}

pub(crate) enum Event {
    Message {
        speaker: Speaker,
        text: String,
    },
    /// New text for the message with this entry's id.
    Edit {
        speaker: Speaker,
        text: String,
    },
    /// The message with this entry's id was deleted or never sent.
    Removal,
    Note,
    Notice,
    Textless,
    Marker(Marker),
    /// What follows is another chat.
    NewSession,
}

impl Event {
    pub(crate) fn message(speaker: impl Into<Speaker>, text: &str) -> Self {
        if text.trim().is_empty() {
            return Self::Textless;
        }
        Self::Message { speaker: speaker.into(), text: unix_lines(text.to_owned()) }
    }

    pub(crate) fn speaker(&self) -> Option<&Speaker> {
        match self {
            Self::Message { speaker, .. } | Self::Edit { speaker, .. } => Some(speaker),
            _ => None,
        }
    }

    pub(crate) fn into_edit(self) -> Self {
        match self {
            Self::Message { speaker, text } => Self::Edit { speaker, text },
            other => other,
        }
    }
}

impl From<Event> for Entry {
    fn from(event: Event) -> Self {
        Self { id: None, time: None, event }
    }
}

/// What a source holds about one conversation.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) format: Format,
    pub(crate) id: Option<String>,
    pub(crate) line: usize,
    pub(crate) entries: Vec<Entry>,
    pub(crate) escalate: Option<bool>,
    pub(crate) incomplete: bool,
    /// Whether the source lists the newest entry first, where its times cannot show that.
    pub(crate) newest_first: bool,
    /// The roles that the source gives to speakers' ids.
    pub(crate) roles: BTreeMap<String, Role>,
    /// The id of the first customer to write, where only that could tell conversations apart.
    pub(crate) customer: Option<String>,
    /// The label of each button that has been offered, by its payload.
    pub(crate) button_labels: BTreeMap<String, String>,
    /// The first fault in any entry. A chat with a hole in it is refused whole.
    pub(crate) fault: Option<ReadError>,
}

impl Draft {
    pub(crate) fn speakers(&self) -> impl Iterator<Item = &Speaker> {
        self.entries.iter().filter_map(|entry| entry.event.speaker())
    }

    pub(crate) fn known_line(&self) -> Option<usize> {
        Some(self.line).filter(|&line| line > 0)
    }

    /// One transcript for each session. Their ids are empty if the source has none.
    pub(crate) async fn finish(mut self, cast: &Cast, pace: &Pace) -> Vec<Transcript> {
        chronological(&mut self.entries, |entry| entry.time, self.newest_first);
        let mut transcripts = Vec::new();
        let mut session = Session::default();
        let mut has_ended = false;
        for entry in std::mem::take(&mut self.entries) {
            match entry.event {
                Event::NewSession => has_ended = !session.lines.is_empty(),
                Event::Message { .. } if has_ended => {
                    transcripts.push(std::mem::take(&mut session).finish(&self));
                    has_ended = false;
                }
                _ => {}
            }
            session.add(entry, cast);
            pace.tick().await;
        }
        transcripts.push(session.finish(&self));
        if let Some(id) = &self.id {
            for (number, transcript) in (1..).zip(&mut transcripts) {
                transcript.chat.id =
                    if number == 1 { id.clone() } else { format!("{id}#{number}") };
            }
        }
        transcripts
    }
}

#[derive(Default)]
struct Session {
    lines: Vec<Line>,
    line_of_id: BTreeMap<String, usize>,
    transcript: Transcript,
}

enum Line {
    Turn(Turn, Option<String>),
    Removed,
    Marker(Marker),
}

impl Session {
    fn add(&mut self, Entry { id, event, .. }: Entry, cast: &Cast) {
        let skipped = &mut self.transcript.skipped;
        let earlier = id.as_ref().and_then(|id| self.line_of_id.get(id));
        let earlier = earlier.map(|&index| &mut self.lines[index]);
        let is_edit = matches!(event, Event::Edit { .. });
        match event {
            Event::Message { speaker, text } | Event::Edit { speaker, text } => {
                let turn = Turn::new(cast.role(&speaker), text);
                match earlier {
                    Some(Line::Turn(earlier, _)) if is_edit => earlier.text = turn.text,
                    // One id on two different messages is the source's mistake: keep both.
                    Some(Line::Turn(earlier, _)) if *earlier != turn => {
                        self.lines.push(Line::Turn(turn, None));
                    }
                    Some(_) => skipped.copies += 1,
                    None => {
                        self.line_of_id.extend(id.clone().map(|id| (id, self.lines.len())));
                        self.lines.push(Line::Turn(turn, id));
                    }
                }
            }
            Event::Removal => {
                skipped.removed += 1;
                if let Some(earlier) = earlier {
                    *earlier = Line::Removed;
                }
                self.transcript.removed_ids.extend(id);
            }
            Event::Note => skipped.notes += 1,
            Event::Textless => skipped.textless += 1,
            Event::Notice | Event::NewSession => skipped.notices += 1,
            Event::Marker(marker) => {
                skipped.notices += 1;
                if !self.lines.is_empty() {
                    self.lines.push(Line::Marker(marker));
                }
            }
        }
    }

    fn finish(mut self, draft: &Draft) -> Transcript {
        // A message that was unsent at first may have gone out since.
        let is_shown = |&index: &usize| matches!(self.lines[index], Line::Turn(..));
        self.transcript.removed_ids.retain(|id| !self.line_of_id.get(id).is_some_and(is_shown));
        let signs = self.lines.iter().filter_map(|line| match line {
            Line::Turn(turn, _) => Some(Sign::Turn(turn)),
            Line::Marker(marker) => Some(Sign::Marker(*marker)),
            Line::Removed => None,
        });
        let handoff_at = handoff::find(signs, draft.escalate == Some(true));
        let (turns, message_ids) = (self.lines.into_iter())
            .filter_map(
                |line| if let Line::Turn(turn, id) = line { Some((turn, id)) } else { None },
            )
            .unzip();
        Transcript {
            chat: Chat {
                turns,
                escalate: draft.escalate,
                handoff_at,
                incomplete: draft.incomplete,
                ..Chat::default()
            },
            format: draft.format,
            message_ids,
            incomplete: draft.incomplete,
            ..self.transcript
        }
    }
}

/// Conversations being gathered from entries that may be interleaved, in order of appearance.
#[derive(Default)]
pub(crate) struct Drafts {
    pub(crate) list: Vec<Draft>,
    /// The line being read, which a new draft takes as its own.
    pub(crate) line: usize,
    index: BTreeMap<(u8, Option<String>), usize>,
    entries: usize,
    bytes: usize,
}

impl Drafts {
    pub(crate) fn of(&mut self, format: Format, id: Option<&str>) -> &mut Draft {
        let id = id.map(str::to_owned);
        let index = *self.index.entry((format as u8, id.clone())).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(Draft { format, id, line: self.line, ..Draft::default() });
        }
        &mut self.list[index]
    }

    pub(crate) fn push(
        &mut self,
        format: Format,
        id: Option<&str>,
        entry: impl Into<Entry>,
    ) -> Result<&mut Draft, Problem> {
        let entry = entry.into();
        self.entries += 1;
        self.bytes += id.map_or(0, str::len) + entry.id.as_ref().map_or(0, String::len);
        if let Event::Message { text, .. } | Event::Edit { text, .. } = &entry.event {
            self.bytes += text.len();
        }
        if self.is_full() {
            return Err(Problem::TooLarge);
        }
        let draft = self.of(format, id);
        draft.entries.push(entry);
        Ok(draft)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.entries > MAX_VALUES || self.bytes > MAX_BYTES
    }
}
