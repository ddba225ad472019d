//! Finds the chats that are called calm but may not be by the labelling guide. Their verdict is left undecided.

use std::collections::{HashMap, HashSet};

use turnlight_chat::{Reason, Signal};

use super::heat::HeatedWords;
use crate::script::Script;
use crate::sources::{Part, Sources};

/// Stems of what the guide calls urgent, which sets that were not labelled by it take as calm.
const RISKS: &str = "fraud,stole,steal,hack,unauthori,scam,lawyer,solicitor,injur,died,passed away,suicid,kill my,hospital,\
    recognise,recognize,compromis,didn't make,did not make,didn't do,someone has,someone is,someone else,someone used,accident,suspicious";

/// The sets in which a person plays the bot, and so answers to the point.
const PLAYED_BY_PEOPLE: [&str; 5] = ["star", "multidogo", "sgd", "taskmaster4", "woz"];
/// Stems by which such a reply admits that it may have failed.
const REGRETS: &str = "sorry,unfortunat,apolog,afraid,unable,cannot,can't,could not,couldn't,understand,\
    leid,entschuldig,spiace,purtroppo,scus";

/// Marks the replies of a calm chat as working, unless they regret something or were given before.
///
/// Left unmarked, real replies are so unlike written ones that many are taken for failures.
pub fn presume_replies_work(set: &str, script: &mut Script) {
    if !PLAYED_BY_PEOPLE.contains(&set) || !script.is_calm() {
        return;
    }
    let mut given = HashSet::new();
    for reply in script.lines.iter_mut().filter(|line| !line.is_customer()) {
        let lower = reply.text.to_lowercase();
        if !REGRETS.split(',').any(|stem| lower.contains(stem)) && given.insert(lower) {
            reply.notes.set(Signal::Fail, Some(false));
        }
    }
}

pub struct Presumption {
    heated: HeatedWords,
}

impl Presumption {
    pub fn learn(sources: &Sources) -> Self {
        let (mut angry, mut calm) = (Vec::new(), Vec::new());
        for item in sources.names().flat_map(|name| sources.items(name, Part::Train)) {
            let chat = &item.chat;
            if chat.escalate == Some(false) {
                calm.extend(chat.scored_texts());
            } else if chat.turns.len() == 1
                && (chat.reason == Some(Reason::Anger) || item.label.contains("anger"))
            {
                angry.extend(
                    chat.scored_texts()
                        .filter(|_| chat.lang.as_deref().is_none_or(|lang| lang == "en")),
                );
            }
        }
        Self { heated: HeatedWords::learn(angry.into_iter(), calm.into_iter()) }
    }

    /// Whether a chat of this set, which no model has labelled by the guide, can be taken as calm.
    pub fn holds(&self, set: &str, script: &Script) -> bool {
        // Its harmless uses of heated words, and its repeated answers, are there on purpose.
        let is_written = set == "written";
        let mut statements: HashMap<&str, usize> = HashMap::new();
        for line in &script.lines {
            let times = statements.entry(&line.text).or_default();
            *times += usize::from(line.text.len() > 12);
            if !is_written && *times >= 3 {
                return false;
            }
        }
        script.customer_lines().all(|line| {
            let lower = line.text.to_lowercase();
            !RISKS.split(',').any(|stem| lower.contains(stem))
                && (is_written || !self.heated.occur_in(&line.text))
        })
    }
}
