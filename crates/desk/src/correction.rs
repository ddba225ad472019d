use turnlight_analysis::Analysis;
use turnlight_analysis::sheet::key_turns;
use turnlight_chat::{Chat, Reason, Role, Stage};
use turnlight_mask::mask_chat;

/// What an agent says that the result should have been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// Whether the chat needs a person.
    pub escalate: bool,
    /// Why it does.
    pub reason: Option<Reason>,
    /// The scored turns that show why, from 1 and in order.
    pub causes: Vec<usize>,
}

impl Correction {
    /// What the view shows, to start from. A calm chat's riskiest turn is ready as its cause.
    pub fn of(analysis: &Analysis) -> Self {
        let mut causes = key_turns(analysis);
        if causes.is_empty() {
            let riskiest = (1..).zip(&analysis.risk).max_by(|(_, a), (_, b)| a.total_cmp(b));
            causes.extend(riskiest.map(|(turn, _)| turn));
        }
        let reason = analysis.reasons.first().map(|found| found.reason);
        Self { escalate: analysis.escalate, reason, causes }
    }

    /// Makes a turn a cause, or makes it one no longer.
    pub fn toggle_cause(&mut self, turn: usize) {
        match self.causes.binary_search(&turn) {
            Ok(place) => _ = self.causes.remove(place),
            Err(place) => self.causes.insert(place, turn),
        }
    }

    /// A masked chat line with these labels, for `turnlight train`.
    ///
    /// It holds only the messages that were judged, so its turns are numbered as the agent saw them.
    pub fn chat_line(&self, chat: &Chat) -> String {
        let masked = mask_chat(chat);
        let mut line = Chat { id: masked.id, escalate: Some(self.escalate), ..Chat::default() };
        for (message, turn) in chat.messages().iter().zip(masked.turns) {
            if message.stage == Stage::Bot && message.role != Role::Agent {
                line.turns.push(turn);
            }
        }
        // A turn may have been deleted since it was ticked.
        let turns = line.customer_turns();
        let causes = self.causes.iter().copied().filter(|&turn| self.escalate && turn <= turns);
        line.causes = Some(causes.collect());
        line.reason = self.reason.filter(|_| self.escalate);
        serde_json::to_string(&line).expect("a chat is plain data")
    }
}
