//! Finds the chats that are called calm but may not be by the labelling guide. Their verdict is left undecided.

use std::collections::HashMap;

use turnlight_chat::Reason;

use super::heat::HeatedWords;
use crate::script::Script;
use crate::sources::{Part, Sources};

/// Stems of what the guide calls urgent, which sets that were not labelled by it take as calm.
const RISKS: &str = "fraud,stole,steal,hack,unauthori,scam,lawyer,solicitor,injur,died,passed away,suicid,kill my,hospital,\
    recognise,recognize,compromis,didn't make,did not make,didn't do,someone has,someone is,someone else,someone used,accident,suspicious";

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
