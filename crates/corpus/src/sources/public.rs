//! Other people's data sets, and the labels that the project adds to some of them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use turnlight_chat::{Chat, Reason, Role, Signal, Turn};

use super::{Item, Part};
use crate::files::{read_folder, read_lines};

/// Each set's file, with the percentages of its groups that are trained and tuned on. The rest is its test.
const SETS: [(&str, u32, u32); 16] = [
    ("star", 65, 10),
    ("rsics", 70, 0),
    ("multidogo", 100, 0),
    ("convabuse", 100, 0),
    ("dbdc3", 100, 0),
    ("natcs", 100, 0),
    ("clinc150", 100, 0),
    ("sgd", 100, 0),
    ("taskmaster4", 100, 0),
    ("woz", 100, 0),
    ("brighter", 100, 0),
    // Their licences do not allow training.
    ("dstc2", 0, 50),
    ("dfrustration", 0, 50),
    ("airline-tweets", 0, 50),
    ("wmt24", 0, 50),
    ("crsarena", 0, 50),
];

/// HINT3's intents that ask for a person or a number to call.
const HINT3_HUMAN: [&str; 4] =
    ["CALL_CENTER", "CONTACT_NUMBER", "CHAT_WITH_AGENT", "CHAT_WITH_AN_AGENT"];
/// Its intents that hold messages of both kinds, out-of-scope ones above all.
const HINT3_MIXED: [&str; 6] =
    ["NO_NODES_DETECTED", "CRITICISM", "PRESENCE", "LEAD_GEN", "FEEDBACK", "CONSULT_START"];

#[derive(Deserialize)]
struct Record {
    #[serde(flatten)]
    chat: Chat,
    #[serde(default)]
    turn_labels: Value,
}

#[derive(Deserialize)]
struct Utterance {
    source: String,
    label: String,
    text: String,
}

/// A model's labels for a public chat, which replace the chat's own.
#[derive(Deserialize)]
struct Review {
    id: String,
    /// A list for each message. Absent where the verdict is in doubt.
    signals: Option<Vec<Vec<Signal>>>,
    escalate_message: Option<usize>,
    reason: Option<Reason>,
    causes: Option<Vec<usize>>,
}

impl Review {
    fn apply(self, item: &mut Item) {
        let chat = &mut item.chat;
        chat.escalate = self.signals.as_ref().map(|_| self.reason.is_some());
        (chat.escalate_at, chat.escalate_message) = (None, self.escalate_message);
        (chat.reason, chat.causes) = (self.reason, self.causes);
        for (turn, signals) in chat.turns.iter_mut().zip(self.signals.into_iter().flatten()) {
            turn.signals = Some(signals);
        }
        item.is_reviewed = true;
    }
}

pub fn read(folder: &Path, labels: &Path) -> Result<BTreeMap<String, Vec<Item>>> {
    let mut sets: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for (name, train, tune) in SETS {
        let item = |Record { chat, turn_labels }| Item {
            part: Part::of(chat.group.as_ref().unwrap_or(&chat.id), train, tune),
            label: turn_labels[0]
                .as_str()
                .map_or_else(|| turn_labels[0].to_string(), str::to_owned),
            is_reviewed: false,
            chat,
        };
        let records = read_lines(&folder.join(format!("{name}.jsonl.gz")))?;
        sets.insert(name.into(), records.into_iter().map(item).collect());
    }
    for (line, utterance) in (1..).zip(read_lines(&folder.join("utterances.jsonl.gz"))?) {
        add_utterance(line, utterance, &mut sets);
    }
    let reviews =
        read_folder::<Review>(labels)?.into_iter().map(|review| (review.id.clone(), review));
    let mut reviews: HashMap<String, Review> = reviews.collect();
    for item in sets.values_mut().flatten().filter(|item| item.part == Part::Train) {
        if let Some(review) = reviews.remove(&item.chat.id) {
            review.apply(item);
        }
    }
    Ok(sets)
}

fn add_utterance(line: usize, utterance: Utterance, sets: &mut BTreeMap<String, Vec<Item>>) {
    let Utterance { source, label, text } = utterance;
    // HINT3 is never trained on, so that it can stand for an unseen domain.
    let part = if source == "hint3" { Part::of(&text.to_lowercase(), 0, 40) } else { Part::Train };
    let asks_for_person = HINT3_HUMAN.contains(&label.as_str()) || label == "contact_human_agent";
    let is_undecided = match source.as_str() {
        "bitext" => matches!(label.as_str(), "complaint" | "contact_customer_service"),
        "hwu64" => {
            matches!(label.as_str(), "general_commandstop" | "general_explain" | "general_quirky")
        }
        "goemotions" => ["anger", "annoyance", "disappointment", "disgust"]
            .iter()
            .any(|mood| label.contains(mood)),
        _ => false,
    };
    let chat = Chat {
        id: format!("{source}-{line}"),
        turns: vec![Turn::new(Role::Customer, text)],
        escalate: (!is_undecided).then_some(asks_for_person),
        reason: asks_for_person.then_some(Reason::Human),
        ..Chat::default()
    };
    let item = Item { part, chat, label, is_reviewed: false };
    if source == "hint3" && !HINT3_MIXED.contains(&item.label.as_str()) {
        sets.entry("hint3-plain".into()).or_default().push(item.clone());
    }
    sets.entry(source).or_default().push(item);
}
