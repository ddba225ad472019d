use turnlight_chat::{Chat, Reason};
use turnlight_model::Tokenizer;

/// Scoring every prefix costs the square of a chat's length, so long chats get this many, evenly spread.
const MOST_PREFIXES: usize = 48;
/// Learning takes about 10 kB a token, so a chat with more than this has its longest turns cut short.
const MOST_TOKENS: usize = 20_000;

/// A tokenised chat or document, and what is known of it.
#[derive(Clone, Debug)]
pub struct Example {
    pub turns: Vec<Vec<u32>>,
    /// The lengths at which it is scored, in rising order. The last is its whole length.
    pub prefixes: Vec<usize>,
    /// Its class. A chat's is 1 if it escalates.
    pub class: Option<usize>,
    pub escalate_at: Option<usize>,
    pub causes: Option<Vec<usize>>,
    pub reason: Option<Reason>,
}

impl Example {
    pub fn whole(turns: Vec<Vec<u32>>, class: Option<usize>) -> Self {
        Self {
            prefixes: vec![turns.len()],
            turns,
            class,
            escalate_at: None,
            causes: None,
            reason: None,
        }
    }

    /// A chat that has been cut at the handoff. Unless `live`, only the whole of it and its label count.
    pub fn from_chat(chat: &Chat, tokenizer: &Tokenizer, live: bool) -> Self {
        let mut turns: Vec<_> =
            chat.scored_texts().map(|text| tokenizer.tokenize(text).ids).collect();
        if turns.iter().map(Vec::len).sum::<usize>() > MOST_TOKENS {
            let share = MOST_TOKENS / turns.len();
            turns.iter_mut().for_each(|tokens| tokens.truncate(share));
        }
        let whole = Self::whole(turns, chat.escalate.map(usize::from));
        if !live {
            return whole;
        }
        let length = whole.turns.len();
        let stride = length.div_ceil(MOST_PREFIXES);
        let chosen = |turn: &usize| {
            (length - turn).is_multiple_of(stride) || chat.escalate_at == Some(*turn)
        };
        Self {
            prefixes: (1..=length).filter(chosen).collect(),
            escalate_at: chat.escalate_at,
            causes: chat.causes.clone(),
            reason: chat.reason,
            ..whole
        }
    }

    /// The rows that it puts through an LSTM, which is what it costs in time and memory.
    pub fn rows(&self) -> usize {
        self.turns.iter().map(Vec::len).chain(self.prefixes.iter().copied()).sum()
    }
}

#[cfg(test)]
mod tests {
    use turnlight_chat::{Role, Turn};

    use super::*;

    #[test]
    fn the_longest_legal_chats_cost_a_bounded_number_of_rows() {
        let tokenizer = Tokenizer::new("[UNK]\na".into());
        for (turns, words) in [(4, 50_000), (1000, 30)] {
            let turn = Turn::new(Role::Customer, "a ".repeat(words));
            let chat = Chat { turns: vec![turn; turns], escalate_at: Some(2), ..Chat::default() };
            let example = Example::from_chat(&chat, &tokenizer, true);
            assert!(
                example.rows() < 50_000
                    && example.prefixes.contains(&2)
                    && example.prefixes.ends_with(&[turns])
            );
        }
    }
}
