//! Tells a speaker's name from a label within a message, such as "Postcode:".

use std::collections::{BTreeMap, BTreeSet};

use turnlight_chat::Role;

use super::line::{Line, Style};
use crate::speaker::{hinted_role, is_among, is_machinery, is_note, usual_role};
use crate::{Options, Part, column_key};

/// Words that people put before a colon within a message.
const LABEL_WORDS: &str = "note ps nb edit update error subject re date time order ref reference name email mail \
    phone tel mobile address total status question answer from to example id number no code postcode zip city \
    street country account price amount item product size colour color quantity reason issue problem important \
    warning urgent please step steps option options hours summary serial warranty link website details tracking delivery invoice message fyi btw also \
    betreff adresse telefon hinweis nummer objet remarque asunto nota dirección pedido bestellung commande";
/// Role words that also label things within a message, as in "Model: X200".
const WEAK_ROLE_WORDS: &str =
    "contact model lead client guest admin operator staff user customer caller";
const PARTICLES: &str = "de da di do du del della der den des dos das la le van von ter ten te el al bin ibn y e and of the at from";
const TEAM_WORDS: &str =
    "virtual digital online live support team desk service help helper care shop chat";
/// Words that show a line of the system's to be a notice.
const NOTICE_WORDS: &str = "chat conversation session agent operator visitor customer user bot queue \
    transfer transferred transferring escalated handoff joined assigned connecting ended wait";
const GREETINGS: &str = "hi hello hey hallo hola bonjour ciao olá hoi ok thanks sorry yes";

pub(super) fn is_known(name: &str, options: &Options) -> bool {
    options.part_of(name).is_some() || usual_role(name).is_some()
}

/// Whether a name has a word such as "order" or "postcode" in it.
pub(super) fn is_label(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphabetic());
    // "To" and "No" are labels on their own, and syllables of many names.
    let is_label_word = |word: &str| {
        (word.len() > 2 || word.len() == name.len()) && is_among(&word.to_lowercase(), LABEL_WORDS)
    };
    hinted_role(name) != Some(Role::Bot) && (words.any(is_label_word) || name.ends_with(" ID"))
}

/// Whether it is written as a name is: "Ana de Vries", "Support bot", "jo_99".
pub(super) fn is_name_like(name: &str) -> bool {
    let fits = |word: &str| {
        !word.starts_with(char::is_lowercase)
            || is_among(word, PARTICLES)
            || is_among(word, TEAM_WORDS)
            || usual_role(word).is_some()
    };
    !is_label(name) && (!name.contains(' ') || name.split(' ').all(fits))
}

/// Whether a text reads as something said, not as the value of a label.
fn is_speech(text: &str) -> bool {
    let words =
        text.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit())).count();
    words > 2 || greets(text) || (words > 0 && text.trim_end().ends_with(['.', '?', '!']))
}

/// Whether a text opens as a message does. What follows a label tends to start in lower case.
fn is_sentence(text: &str) -> bool {
    addresses_someone(text) || !text.trim_start().starts_with(char::is_lowercase)
}

pub(super) fn addresses_someone(text: &str) -> bool {
    greets(text) || text.trim_end().ends_with('?')
}

fn greets(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|first| is_among(&column_key(first), GREETINGS))
}

/// A line that may start a message.
struct Start<'a> {
    name: &'a str,
    text: &'a str,
    /// Whether it stands out as a name above a message does.
    stands_out: bool,
}

impl<'a> Start<'a> {
    fn of(line: &Line<'a>) -> Option<Self> {
        let (name, text) = line.said?;
        // "Delivered 10:30" may be a line of a message. A window sets the time further apart.
        let is_set_apart =
            line.style == Style::Above && line.raw.trim() != format!("{name} {}", line.time);
        Some(Self { name, text, stands_out: line.is_heading || is_set_apart })
    }
}

/// How a name is used.
#[derive(Default)]
struct Usage {
    first: usize,
    lines: usize,
    speeches: usize,
    headings: usize,
}

/// The names that start messages, among the lines of this style.
pub(super) fn speakers<'a>(
    lines: &[Line<'a>],
    style: Style,
    options: &Options,
) -> BTreeSet<&'a str> {
    let of_style = lines.iter().filter(|line| line.style == style);
    let named = || of_style.clone().filter(|line| line.said.is_some());
    let is_dated = named().filter(|line| line.is_dated()).count() * 2 > named().count();
    let is_known = |name: &str| is_known(name, options);
    // Among dated lines, one with a clock alone was more likely typed into a message.
    let is_out_of_place = |line: &Line<'_>| is_dated && !line.is_dated() && style != Style::Above;
    let starts = of_style
        .filter(|line| !is_out_of_place(line) || line.said.is_some_and(|(name, _)| is_known(name)));
    let starts: Vec<_> = starts.filter_map(Start::of).collect();
    let mut usages: BTreeMap<&str, Usage> = BTreeMap::new();
    for (place, start) in starts.iter().enumerate() {
        let usage = usages.entry(start.name).or_insert(Usage { first: place, ..Usage::default() });
        usage.lines += 1;
        usage.headings += usize::from(start.stands_out);
        usage.speeches += usize::from(is_speech(start.text));
    }
    let is_speaker = |name: &str, usage: &Usage| match (style, options.part_of(name)) {
        (Style::Above | Style::Alone, Some(part)) => part != Part::NotASpeaker,
        (Style::Above, None) => {
            let is_needed = usages.len() <= 2 || usage.lines > 1 || usage.headings > 0;
            is_known(name) || (is_name_like(name) && is_needed)
        }
        // A one-word answer looks just like a name alone on its line.
        (Style::Alone, None) if hinted_role(name) == Some(Role::Bot) => is_name_like(name),
        (Style::Alone, None) if is_known(name) => usage.lines > 1 || usage.headings > 0,
        (Style::Alone, None) => is_name_like(name) && !greets(name) && usage.headings > 1,
        (Style::Bracketed | Style::AfterName, _) => {
            is_dated || is_known(name) || is_private(name) || !is_label(name)
        }
        _ => is_dated || is_known(name) || is_private(name) || is_name_like(name),
    };
    match style {
        Style::Plain | Style::Says => untimed_speakers(&starts, &usages, options),
        _ => usages
            .iter()
            .filter(|(name, usage)| is_speaker(name, usage))
            .map(|(name, _)| *name)
            .collect(),
    }
}

/// Without times, only the course of the chat tells a speaker from a label.
///
/// A chat has two sides, so the two likeliest names are speakers. Any other is one only if it
/// behaves like a person who takes over: it speaks in sentences, and the bot has fallen silent.
fn untimed_speakers<'a>(
    starts: &[Start<'a>],
    usages: &BTreeMap<&'a str, Usage>,
    options: &Options,
) -> BTreeSet<&'a str> {
    let mut by_appearance: Vec<_> = usages.iter().map(|(name, usage)| (*name, usage)).collect();
    by_appearance.sort_by_key(|(_, usage)| usage.first);
    let mut roles: BTreeMap<&str, Option<Role>> = BTreeMap::new();
    let (mut unknown, mut has_role) = (Vec::new(), [false; 3]);
    for &(name, usage) in &by_appearance {
        let role = match (options.part_of(name), usual_role(name)) {
            (Some(Part::NotASpeaker), _) => continue,
            (Some(Part::Speaks(role)), _) => role,
            (None, Some(role)) => {
                let is_weak = is_among(&column_key(name), WEAK_ROLE_WORDS)
                    && usage.speeches == 0
                    && usage.first > 0;
                let is_only_values = usage.lines == 1
                    && starts[usage.first].text.contains(|c: char| c.is_ascii_digit());
                let is_second_word = has_role[role as usize]
                    && !roles.keys().take(8).any(|known| known.eq_ignore_ascii_case(name));
                if is_weak && (is_only_values || is_second_word) {
                    continue;
                }
                role
            }
            (None, None) => {
                unknown.push((name, usage));
                continue;
            }
        };
        has_role[role as usize] = true;
        roles.insert(name, Some(role));
    }

    let (asides, mut unknown): (Vec<_>, Vec<_>) =
        unknown.into_iter().partition(|(name, _)| is_machinery(name) || is_private(name));
    unknown.retain(|(name, usage)| is_name_like(name) || (usage.lines > 1 && !is_label(name)));
    unknown.sort_by_key(|(name, usage)| {
        (
            usage.first > 0,
            hinted_role(name).is_none(),
            usize::MAX - usage.lines,
            usage.speeches == 0,
        )
    });
    let sides = usize::from(has_role[Role::Customer as usize])
        + usize::from(has_role[Role::Bot as usize] || has_role[Role::Agent as usize]);
    let needs_bot = usize::from(
        sides == 2
            && !has_role[Role::Bot as usize]
            && unknown.first().is_some_and(|(_, usage)| usage.speeches > 0),
    );
    let newcomers = unknown.split_off((2 - sides + needs_bot).min(unknown.len()));
    roles.extend(unknown.iter().map(|(name, _)| (*name, None)));

    let opener = by_appearance.iter().map(|(name, _)| *name).find(|name| roles.contains_key(name));
    let is_customer = |name: &str| match roles[name] {
        Some(role) => role == Role::Customer,
        None => !has_role[Role::Customer as usize] && (sides == 1 || Some(name) == opener),
    };

    let is_side = |start: &Start<'_>, customer: bool| {
        roles.contains_key(start.name) && is_customer(start.name) == customer
    };
    let last_reply = starts.iter().rposition(|start| is_side(start, false));

    let mut speakers: BTreeSet<_> = roles.keys().copied().collect();
    for (name, usage) in newcomers {
        let takes_over = last_reply < Some(usage.first) && is_sentence(starts[usage.first].text);
        let is_bot = hinted_role(name) == Some(Role::Bot);
        if usage.speeches > 1 || (usage.speeches == 1 && (takes_over || is_bot)) {
            speakers.insert(name);
        }
    }
    for (name, usage) in asides {
        // "System: Windows 11" may be a line of the customer's.
        let is_value = usage.lines == 1 && usage.speeches == 0;
        let follows_customer = usage.first > 0 && !is_side(&starts[usage.first - 1], false);
        let is_customer_s = |(at, start): (usize, &Start<'_>)| {
            at > 0 && !is_side(&starts[at - 1], false) && !is_about_the_chat(start.text)
        };
        // Where no one else answers, the system may be the bot.
        let is_own_system = name.eq_ignore_ascii_case("system")
            && last_reply.is_some()
            && starts.iter().enumerate().filter(|(_, start)| start.name == name).all(is_customer_s);
        if is_private(name) || !(is_own_system || (is_value && follows_customer)) {
            speakers.insert(name);
        }
    }
    speakers
}

fn is_about_the_chat(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic())
        .any(|word| is_among(&word.to_lowercase(), NOTICE_WORDS))
}

/// Whether a name marks a note between agents. A customer may well write "Please note:".
fn is_private(name: &str) -> bool {
    let name = name.to_lowercase();
    is_note(&name.replace("note", "")) || name.contains("(note") || name.contains("agent note")
}
