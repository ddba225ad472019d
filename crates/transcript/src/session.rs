//! From a conversation's entries to its chats: copies, edits, sessions and the handoff.

use std::collections::BTreeMap;

use turnlight_chat::handoff::{self, Marker, Sign};
use turnlight_chat::{Chat, Turn};

use crate::cast::Cast;
use crate::draft::Draft;
use crate::entry::{Entry, Event};
use crate::speaker::is_note;
use crate::time::{Time, rfc3339};
use crate::{Part, Transcript, recall};

/// Enough for a customer who changes their name in mid-chat.
const MOST_NAMES: usize = 4;

/// One transcript for each session. Their ids are empty if the source has none.
pub(crate) fn transcripts(mut draft: Draft, cast: &Cast) -> Vec<Transcript> {
    let mut sessions = Vec::new();
    let mut session =
        Session { started: draft.started.and_then(Time::unix_seconds), ..Session::default() };
    // Once a session has ended, this holds the time of its end, if that is known.
    let mut ended: Option<Option<f64>> = None;
    for entry in recall::without_repeats(std::mem::take(&mut draft.entries)) {
        let moment = entry.time.and_then(Time::unix_seconds);
        match (&entry.event, ended) {
            (Event::NewSession, _) if !session.lines.is_empty() => ended = Some(moment),
            (Event::Message { .. }, Some(started)) => {
                sessions.push(std::mem::replace(
                    &mut session,
                    Session { started, ..Session::default() },
                ));
                ended = None;
            }
            _ => {}
        }
        session.started = session.started.or(moment);
        session.add(entry, cast);
    }
    sessions.push(session);

    let mut names: Vec<_> = draft
        .customer_name
        .iter()
        .chain(&cast.customer_names)
        .map(String::as_str)
        .take(MOST_NAMES)
        .collect();
    names.dedup();
    let mut transcripts = Vec::with_capacity(sessions.len());
    for (number, session) in (1..).zip(sessions) {
        let mut transcript = session.finish(&draft);
        transcript.chat.customer_name = Some(names.join(", ")).filter(|names| !names.is_empty());
        if let Some(id) = &draft.id {
            transcript.chat.id = if number == 1 { id.clone() } else { format!("{id}#{number}") };
        }
        transcripts.push(transcript);
    }
    transcripts
}

#[derive(Default)]
struct Session {
    lines: Vec<Line>,
    line_of_id: BTreeMap<String, usize>,
    /// Seconds since 1970.
    started: Option<f64>,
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
        match event {
            Event::Message { speaker, text, is_edit } => match cast.part(&speaker) {
                Part::Speaks(role) => self.add_turn(id, Turn::new(role, text), is_edit),
                Part::NotASpeaker if is_note(&speaker.word) => skipped.notes += 1,
                Part::NotASpeaker => skipped.notices += 1,
            },
            Event::Removal => {
                skipped.removed += 1;
                if let Some(&earlier) = id.as_ref().and_then(|id| self.line_of_id.get(id)) {
                    self.lines[earlier] = Line::Removed;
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

    fn add_turn(&mut self, id: Option<String>, turn: Turn, is_edit: bool) {
        let earlier = id.as_ref().and_then(|id| self.line_of_id.get(id));
        match earlier.map(|&index| &mut self.lines[index]) {
            Some(Line::Turn(earlier, _)) if is_edit => earlier.text = turn.text,
            // One id on two different messages is the source's mistake: keep both.
            Some(Line::Turn(earlier, _)) if *earlier != turn => {
                self.lines.push(Line::Turn(turn, None))
            }
            Some(_) => self.transcript.skipped.copies += 1,
            None => {
                self.line_of_id.extend(id.clone().map(|id| (id, self.lines.len())));
                self.lines.push(Line::Turn(turn, id));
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
        let (mut turns, mut message_ids) = (Vec::new(), Vec::new());
        for line in self.lines {
            if let Line::Turn(turn, id) = line {
                turns.push(turn);
                message_ids.push(id);
            }
        }
        let chat = Chat {
            turns,
            escalate: draft.escalate,
            handoff_at,
            lang: draft.lang.clone(),
            started_at: self.started.and_then(rfc3339),
            incomplete: draft.incomplete || draft.has_hole,
            ..Chat::default()
        };
        Transcript { chat, format: draft.format, message_ids, ..self.transcript }
    }
}
