//! What a rater has begun and not yet given as an answer.
//!
//! It is in the tab's session storage, which is written at once, where the database might lose the
//! race with a reload.

use serde::{Deserialize, Serialize};

use crate::session;

/// One rater's unfinished work. Items are named by their position in the rater's order.
#[derive(Default, Serialize, Deserialize)]
pub struct Draft {
    /// The item on screen, if the rater has ticked or typed anything on it.
    pub touched: Option<usize>,
    /// That item's comment, if it has been edited.
    pub comment: Option<String>,
    /// The ticked turns of each item whose marks have been edited.
    pub marks: Vec<(usize, Vec<usize>)>,
}

impl Draft {
    pub fn load(rater_id: &str) -> Self {
        let json = session::get(&key(rater_id));
        json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    pub fn store(&self, rater_id: &str) {
        session::set(&key(rater_id), &serde_json::to_string(self).unwrap_or_default());
    }

    pub fn delete(rater_id: &str) {
        session::remove(&key(rater_id));
    }

    pub fn marks_at(&self, position: usize) -> Option<&[usize]> {
        self.marks.iter().find(|(item, _)| *item == position).map(|(_, turns)| &turns[..])
    }

    pub fn forget_marks_at(&mut self, position: usize) {
        self.marks.retain(|(item, _)| *item != position);
    }
}

fn key(rater_id: &str) -> String {
    format!("turnlight-draft-v1/{rater_id}")
}
