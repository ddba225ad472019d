//! The lines that a chat window adds to what people wrote.

use turnlight_chat::handoff::Marker;

use super::line::Line;
use super::names::is_name_like;
use crate::entry::Event;

const ARRIVALS: [&str; 4] =
    [" joined the chat", " joined the conversation", " has joined", " joined"];
const PARTINGS: [&str; 5] = [
    " left the chat",
    " left the conversation",
    " has left",
    " ended the chat",
    " closed the chat",
];
const TRANSFERS: [&str; 3] = ["chat transferred", "transferred to", "conversation transferred"];

/// How WhatsApp says, in several languages, that a chat is encrypted.
const ENCRYPTION: [&str; 6] = [
    "end-to-end",
    "ende-zu-ende",
    "extremo a extremo",
    "bout en bout",
    "ponta a ponta",
    "päästä päähän",
];
const DELETIONS: [&str; 10] = [
    "this message was deleted",
    "you deleted this message",
    "diese nachricht wurde gelöscht",
    "du hast diese nachricht gelöscht",
    "se eliminó este mensaje",
    "eliminaste este mensaje",
    "ce message a été supprimé",
    "questo messaggio è stato eliminato",
    "dit bericht is verwijderd",
    "mensagem apagada",
];
const CALLS_AND_MEDIA: [&str; 4] =
    ["missed voice call", "missed video call", "null", "live location shared"];

/// The start or end of a chat, as in "Chat started: 2025-03-14 09:13", with its time.
pub(super) fn header<'a>(line: &Line<'a>) -> Option<(Event, &'a str)> {
    let after = |words: &str| {
        let (start, time) = line.rest.split_at_checked(words.len())?;
        let has_time =
            start.eq_ignore_ascii_case(words) && time.contains(|c: char| c.is_ascii_digit());
        has_time.then(|| time.trim_start_matches([':', ' ']))
    };
    let started = after("chat started").map(|time| (Event::NewSession, time));
    started.or_else(|| Some((Event::Notice, after("chat ended")?)))
}

/// What a line says has happened, if it is clearly the window's and not the writer's.
///
/// `is_stamped` says that it has a time where the chat's messages have theirs.
pub(super) fn notice(line: &Line<'_>, is_stamped: bool) -> Option<Event> {
    let is_framed = ["***", "---"]
        .iter()
        .any(|frame| line.rest.starts_with(frame) && (is_stamped || line.rest.ends_with(frame)));
    let text = line.rest.trim_matches(['*', '-', ' ', '.']);
    let is_about_someone = |phrases: &[&str]| {
        phrases.iter().any(|phrase| {
            text.strip_suffix(phrase)
                .is_some_and(|name| is_name_like(name) && (is_stamped || phrase.contains(" the ")))
        })
    };
    let is_window_s = is_framed || (is_stamped && line.is_dated());
    let lower = if is_window_s || is_stamped { text.to_lowercase() } else { String::new() };
    let mentions = |words: &[&str]| is_window_s && words.iter().any(|word| lower.contains(word));
    if mentions(&["transferr", "queue"]) || TRANSFERS.iter().any(|phrase| lower.starts_with(phrase))
    {
        Some(Event::Marker(Marker::Queued))
    } else if mentions(&["joined"]) || is_about_someone(&ARRIVALS) {
        Some(Event::Marker(Marker::Joined))
    } else {
        let is_notice = (is_window_s && is_stamped)
            || mentions(&[" left", " ended", " closed"])
            || is_about_someone(&PARTINGS);
        is_notice.then_some(Event::Notice)
    }
}

/// What a message of WhatsApp's export holds: the writer's words, or only what stands in for them.
pub(super) fn without_placeholders(text: &str, is_first: bool) -> Result<&str, Event> {
    const UNSEEN: char = '\u{200e}';
    let is_tag = |text: &str| {
        text.starts_with('<')
            && text.ends_with('>')
            && text.contains(' ')
            && text.len() < 100
            && text.matches('<').count() == 1
    };
    let (first_line, caption) = text.split_once('\n').unwrap_or((text, ""));
    let lower = first_line.trim_matches([UNSEEN, '.', ' ']).to_lowercase();
    if DELETIONS.contains(&&*lower) {
        return Err(Event::Removal);
    }
    if is_first && ENCRYPTION.iter().any(|words| lower.contains(words)) {
        return Err(Event::Notice);
    }
    // `IMG-20250314-WA0001.jpg (file attached)`, in any language.
    let is_file = lower.ends_with(')')
        && lower
            .split_once(" (")
            .is_some_and(|(file, _)| file.contains("-wa") || lower.ends_with("(file attached)"));
    // An iPhone starts whatever it adds with an unseen mark.
    let is_placeholder = first_line.starts_with(UNSEEN)
        || is_tag(first_line)
        || is_file
        || CALLS_AND_MEDIA.contains(&&*lower)
        || (lower.ends_with(" omitted") && lower.split(' ').count() == 2);
    let text = if is_placeholder { caption } else { text };
    let text = match text.rsplit_once(UNSEEN) {
        Some((words, added)) if is_tag(added) || added.ends_with(" omitted") => words,
        _ => text.strip_suffix("<This message was edited>").unwrap_or(text),
    };
    Ok(text.trim())
}
