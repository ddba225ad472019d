use serde::{Deserialize, Serialize};
use turnlight_chat::Chat;

use crate::{Ratings, Study, Value, stored};

/// The chats on whose causes most raters agree, labelled for training.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MajorityCauses {
    /// The id of the study in which they were marked.
    pub study: String,
    /// Each has `causes`, and `escalate` where there is one.
    pub chats: Vec<Chat>,
    /// How many marked chats were left out because no turn, nor "no cause", won a majority.
    pub undecided: usize,
}

/// A chat line with one more key, which tells a file of causes from a log that has the same labels.
#[derive(Serialize)]
struct Line<'a> {
    marked_in: &'a str,
    #[serde(flatten)]
    chat: &'a Chat,
}

impl MajorityCauses {
    /// The chats as JSON Lines.
    pub fn to_json_lines(&self) -> String {
        let line = |chat| stored::to_json(&Line { marked_in: &self.study, chat }) + "\n";
        self.chats.iter().map(line).collect()
    }
}

/// Whether every line of a file came from [`MajorityCauses::to_json_lines`].
pub fn is_causes_file(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Mark {
        marked_in: String,
    }
    let mut marks = serde_json::Deserializer::from_slice(bytes).into_iter::<Mark>();
    marks.all(|mark| mark.is_ok_and(|mark| !mark.marked_in.is_empty()))
}

/// A turn is a cause if more than half of the raters who marked its chat marked it.
pub fn majority_causes(study: &Study, ratings: &Ratings) -> MajorityCauses {
    let mut majority = MajorityCauses { study: study.id().into(), ..MajorityCauses::default() };
    for rows in ratings.chats() {
        let marks = rows.iter().filter_map(|row| match &row.value {
            Value::Causes(turns) => Some(turns),
            _ => None,
        });
        let raters = marks.clone().count();
        let Some(chat) = study.chat(&rows[0].chat).filter(|_| raters > 0) else { continue };
        let chat = chat.to_chat();
        let votes = |turn: &usize| marks.clone().filter(|turns| turns.contains(turn)).count();
        let turns = 1..=chat.scored_texts().count();
        let causes: Vec<usize> = turns.filter(|turn| 2 * votes(turn) > raters).collect();
        let found_none = marks.filter(|turns| turns.is_empty()).count();
        if causes.is_empty() && 2 * found_none <= raters {
            majority.undecided += 1;
            continue;
        }
        // The escalation turn was the model's choice, not the raters', so it is no label.
        let escalate = (!causes.is_empty()).then_some(true);
        majority.chats.push(Chat { escalate, causes: Some(causes), ..chat });
    }
    majority
}
