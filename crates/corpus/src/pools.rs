//! The training parts of the sources, sorted by what each can be spliced in as.

use std::collections::{BTreeSet, HashMap};

use turnlight_chat::{Chat, Reason};

use crate::heat::HeatedWords;
use crate::sources::{Divided, Part, Sources};

pub struct Pools<'a> {
    pub written: Vec<&'a Chat>,
    pub real_escalations: Vec<&'a Chat>,
    /// STAR's calm chats, MultiDoGO's, and the written ones.
    pub calm: [Vec<&'a Chat>; 3],
    /// RSiCS's calm messages, and the written ones.
    pub calm_messages: [Vec<&'a str>; 2],
    pub even_tempered: Vec<&'a str>,
    /// Turns that are reason enough alone.
    pub triggers: Vec<(&'a str, Reason)>,
    /// The causes of chats that escalate in anger.
    pub heated_turns: Vec<&'a str>,
    /// Each harmless word once, so that an unfamiliar one is no cause for alarm.
    pub rare_words: Vec<&'a str>,
}

impl<'a> Pools<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let Sources { written, star, rsics, multidogo, messages, .. } = sources;
        let labelled = |source: &'a Divided, label| {
            source.part(Part::Train).filter(move |chat| chat.escalate == Some(label))
        };
        // Naming a small real source more than once weighs it up against the written chats.
        let escalations = |sources: [&'a Divided; 4]| {
            sources.into_iter().flat_map(move |source| labelled(source, true))
        };
        let in_anger = escalations([written, star, star, star])
            .filter(|chat| chat.reason == Some(Reason::Anger));
        let heated_turns: Vec<&str> = in_anger.flat_map(cause_texts).collect();

        let comments = messages.even_tempered.iter().map(String::as_str);
        let needs = messages.needs.iter().flatten().map(String::as_str);
        let calm_turns = [written, star, rsics]
            .into_iter()
            .flat_map(|source| labelled(source, false))
            .flat_map(Chat::scored_texts);
        let angry = messages.angry.iter().map(String::as_str).chain(heated_turns.iter().copied());
        let heated =
            HeatedWords::learn(angry, comments.clone().chain(needs.clone()).chain(calm_turns));
        let even_tempered: Vec<&str> = comments.filter(|text| !heated.occur_in(text)).collect();
        let harmless =
            needs.filter(|text| !heated.occur_in(text)).chain(even_tempered.iter().copied());

        let dialogues = |source| {
            labelled(source, false).filter(|chat| !is_message(chat) && !says_a_thing_thrice(chat))
        };
        let stays_calm = |chat: &&Chat| !chat.scored_texts().any(|text| heated.occur_in(text));
        Self {
            written: written.part(Part::Train).collect(),
            real_escalations: labelled(star, true)
                .chain(labelled(rsics, true))
                .filter(|chat| chat.reason.is_some())
                .collect(),
            calm: [
                dialogues(star).filter(stays_calm).collect(),
                dialogues(multidogo).filter(stays_calm).collect(),
                dialogues(written).collect(),
            ],
            calm_messages: [rsics, written].map(|source| {
                labelled(source, false)
                    .filter(|chat| is_message(chat))
                    .flat_map(Chat::scored_texts)
                    .collect()
            }),
            triggers: escalations([written, star, rsics, rsics]).filter_map(trigger).collect(),
            rare_words: harmless
                .flat_map(str::split_whitespace)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            even_tempered,
            heated_turns,
        }
    }
}

fn is_message(chat: &Chat) -> bool {
    chat.scored_texts().count() == 1
}

/// The turn at which a chat escalates, if nothing before it helped.
fn trigger(chat: &Chat) -> Option<(&str, Reason)> {
    let (turn, reason) = (chat.escalate_at.or(is_message(chat).then_some(1))?, chat.reason?);
    let alone =
        reason != Reason::Repeat && chat.causes.iter().flatten().all(|&cause| cause >= turn);
    alone.then_some((chat.scored_texts().nth(turn - 1)?, reason))
}

fn cause_texts(chat: &Chat) -> impl Iterator<Item = &str> {
    chat.causes.iter().flatten().filter_map(|&turn| chat.scored_texts().nth(turn - 1))
}

/// Such a chat is only presumed calm, and may not be.
fn says_a_thing_thrice(chat: &Chat) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    chat.scored_texts()
        .filter(|text| text.len() > 12)
        .for_each(|text| *counts.entry(text).or_default() += 1);
    counts.values().any(|&count| count >= 3)
}
