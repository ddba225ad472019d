//! Single messages, sorted by what their authors' labels mean for escalation.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::Deserialize;
use turnlight_chat::{Chat, Reason};

use crate::sources::{Divided, Part, customer_turns};

#[derive(Deserialize)]
struct Utterance {
    source: String,
    label: String,
    text: String,
}

pub struct Messages {
    /// Ordinary requests, each list stating one need in many ways.
    pub needs: Vec<Vec<String>>,
    pub for_a_person: Vec<String>,
    pub corrections: Vec<String>,
    /// Yes, thanks, never mind and the like.
    pub answers: Vec<String>,
    /// Reddit comments: far from support chats, but rich in the words of temper.
    pub angry: Vec<String>,
    pub annoyed: Vec<String>,
    pub even_tempered: Vec<String>,
    /// HINT3, which is never trained on, so that it can stand for an unseen domain.
    pub unseen: Divided,
}

impl Messages {
    pub fn read(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let mut needs: BTreeMap<_, Vec<String>> = BTreeMap::new();
        let [
            mut for_a_person,
            mut corrections,
            mut answers,
            mut angry,
            mut annoyed,
            mut even_tempered,
        ] = Default::default();
        let mut unseen = Vec::new();
        let utterances =
            serde_json::Deserializer::from_reader(BufReader::new(GzDecoder::new(file))).into_iter();
        for (line, utterance) in (1..).zip(utterances) {
            let Utterance { source, label, text } = utterance?;
            let list: &mut Vec<String> = match (source.as_str(), label.as_str()) {
                ("hint3", _) => {
                    unseen.extend(hint3_chat(line, &label, text));
                    continue;
                }
                // Asking for the opening hours is not yet asking for anyone.
                ("bitext", "contact_customer_service")
                    if text.contains("hour") || text.contains("time") =>
                {
                    continue;
                }
                ("bitext", "contact_human_agent" | "contact_customer_service") => &mut for_a_person,
                ("bitext", "complaint")
                | ("hwu64", "general_commandstop" | "general_explain" | "general_quirky") => {
                    continue;
                }
                ("hwu64", "general_negate") => &mut corrections,
                ("hwu64", "general_affirm" | "general_dontcare" | "general_praise") => &mut answers,
                ("goemotions", "anger" | "anger,annoyance" | "anger,disgust") => &mut angry,
                (
                    "goemotions",
                    "annoyance"
                    | "disappointment"
                    | "disgust"
                    | "annoyance,disapproval"
                    | "annoyance,disappointment"
                    | "annoyance,disgust",
                ) => &mut annoyed,
                (
                    "goemotions",
                    "neutral" | "admiration" | "approval" | "gratitude" | "curiosity" | "joy"
                    | "optimism" | "caring" | "desire" | "excitement" | "remorse",
                ) => &mut even_tempered,
                ("goemotions", _) => continue,
                _ => needs.entry((source, label)).or_default(),
            };
            list.push(text);
        }
        Ok(Self {
            needs: needs.into_values().collect(),
            for_a_person,
            corrections,
            answers,
            angry,
            annoyed,
            even_tempered,
            unseen: Divided(unseen),
        })
    }
}

/// Keeps the intents that are plainly a request for a person, or plainly not.
fn hint3_chat(line: usize, intent: &str, text: String) -> Option<(Part, Chat)> {
    let escalate = match intent {
        "CALL_CENTER" | "CONTACT_NUMBER" => true,
        "NO_NODES_DETECTED" | "CHAT_WITH_AN_AGENT" | "CHAT_WITH_AGENT" | "CRITICISM"
        | "PRESENCE" | "LEAD_GEN" | "FEEDBACK" | "CONSULT_START" => return None,
        _ => false,
    };
    let (part, id) = (Part::of(&text.to_lowercase(), 0, 40), format!("hint3-{line}"));
    Some((
        part,
        Chat {
            id,
            turns: customer_turns([text]),
            escalate: Some(escalate),
            reason: escalate.then_some(Reason::Human),
            ..Chat::default()
        },
    ))
}
