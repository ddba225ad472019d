use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use turnlight_chat::{Reason, Role};
use turnlight_model::{Message, Parts, Said, ranges};

use crate::lesson::{Lesson, Notes};

/// Scoring every moment costs the square of a chat's length, so long chats get this many, evenly spread.
const MOST_MOMENTS: usize = 48;
/// Learning takes about 10 kB a token, so a chat with more than this has its longest messages cut short.
const MOST_TOKENS: usize = 20_000;

/// A tokenised chat or document, and what is known of it.
#[derive(Clone, Debug, Default)]
pub struct Example {
    pub messages: Vec<Message>,
    /// One for each message of a chat.
    pub notes: Vec<Notes>,
    /// For each message of a chat, whether each token is padding. Empty where that is unknown.
    pub padding: Vec<Vec<bool>>,
    /// The messages after which it is scored, in rising order. The last is its last.
    pub moments: Vec<usize>,
    /// Its class. A chat's is 1 if it escalates.
    pub class: Option<usize>,
    /// The place in `moments` at which it should first escalate.
    pub escalation: Option<usize>,
    pub causes: Option<Vec<usize>>,
    pub reason: Option<Reason>,
}

impl Example {
    /// One that is scored at its end only.
    pub fn whole(messages: Vec<Message>, class: Option<usize>) -> Self {
        Self { moments: vec![messages.len() - 1], messages, class, ..Self::default() }
    }

    /// Unless `live`, only the whole chat and its label count.
    pub fn from_lesson(lesson: &Lesson, parts: &Parts, live: bool) -> Self {
        let (mut messages, mut notes, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        let mut padding = Vec::new();
        for (said, message_notes, source) in messages_to_read(lesson, parts) {
            messages.push(parts.message(&said));
            padding.push(padding_tokens(&said.text, &message_notes, parts));
            notes.push(message_notes);
            sources.push(source);
        }
        if messages.iter().map(|message| message.ids.len()).sum::<usize>() > MOST_TOKENS {
            let share = MOST_TOKENS / messages.len();
            messages.iter_mut().for_each(|message| cut_short(message, share));
        }
        let chat = &lesson.chat;
        let whole = Self::whole(messages, chat.escalate.map(usize::from));
        if !live {
            return whole;
        }

        let escalation = match chat.escalate_message {
            Some(number) => sources.iter().rposition(|&source| source < number),
            None => chat
                .escalate_at
                .and_then(|turn| deciding_message(&whole.messages, turn, chat.reason)),
        };
        let last = whole.messages.len() - 1;
        let stride = whole.messages.len().div_ceil(MOST_MOMENTS);
        let is_chosen =
            |index: &usize| (last - index).is_multiple_of(stride) || escalation == Some(*index);
        let moments: Vec<usize> = (0..=last).filter(is_chosen).collect();
        Self {
            escalation: escalation.and_then(|index| moments.binary_search(&index).ok()),
            moments,
            notes,
            padding,
            causes: chat.causes.clone(),
            reason: chat.reason,
            ..whole
        }
    }

    /// Leaves out some tokens, but never a whole sentence.
    pub fn thin(&mut self, rate: f64, random: &mut Pcg64Mcg) {
        for (index, message) in self.messages.iter_mut().enumerate() {
            let mut kept = Vec::with_capacity(message.ids.len());
            let mut sentences = Vec::with_capacity(message.sentences.len());
            for tokens in ranges(&message.sentences) {
                let start = kept.len();
                kept.extend(tokens.clone().filter(|_| !random.random_bool(rate)));
                if kept.len() == start {
                    kept.extend(tokens);
                }
                sentences.push(kept.len() - start);
            }
            message.ids = kept.iter().map(|&token| message.ids[token]).collect();
            message.sentences = sentences;
            if let Some(padding) = self.padding.get_mut(index) {
                *padding = kept.iter().filter_map(|&token| padding.get(token).copied()).collect();
            }
        }
    }

    /// The number of turns at each moment.
    pub fn moment_lengths(&self) -> impl Iterator<Item = usize> {
        let turns_until = |&moment: &usize| {
            self.messages[..=moment].iter().filter(|message| !message.is_reply).count()
        };
        self.moments.iter().map(turns_until)
    }

    pub fn tokens(&self) -> usize {
        self.messages.iter().map(|message| message.ids.len()).sum()
    }

    /// The rows that it puts through an LSTM, which is what it costs in time and memory.
    pub fn rows(&self) -> usize {
        self.tokens() + self.moment_lengths().sum::<usize>()
    }
}

/// Each message that the network reads, with its notes and the index in the chat at which it begins.
fn messages_to_read<'a>(lesson: &'a Lesson, parts: &Parts) -> Vec<(Said<'a>, Notes, usize)> {
    let turns = &lesson.chat.turns;
    let mut read = Vec::new();
    for (index, turn) in turns.iter().enumerate().filter(|(_, turn)| turn.role == Role::Customer) {
        read.push((Said::by_customer(&turn.text), lesson.notes[index].clone(), index));
        let following =
            (index + 1..turns.len()).take_while(|&next| turns[next].role != Role::Customer);
        let replies: Vec<usize> = following.filter(|&next| turns[next].role == Role::Bot).collect();
        let texts: Vec<&str> = replies.iter().map(|&reply| turns[reply].text.as_str()).collect();
        let notes = replies.iter().map(|&reply| lesson.notes[reply].clone());
        if let Some(said) = Said::in_reply(&texts, parts.config())
            && let Some(notes) = notes.reduce(|all, next| all.joined(&next))
        {
            read.push((said, notes, replies[0]));
        }
    }
    read
}

fn padding_tokens(text: &str, notes: &Notes, parts: &Parts) -> Vec<bool> {
    let Some(content) = &notes.content else { return Vec::new() };
    let mut is_padding = Vec::new();
    for (bytes, pieces) in parts.vocabulary().tokenizer().tokenize(text).words {
        is_padding.resize(pieces.end, !content.contains(&bytes.start));
    }
    is_padding
}

/// Given only the turn: the customer's message decides, unless the reason is the bot's reply.
fn deciding_message(messages: &[Message], turn: usize, reason: Option<Reason>) -> Option<usize> {
    let index = (0..messages.len()).filter(|&index| !messages[index].is_reply).nth(turn - 1)?;
    let is_answered = messages.get(index + 1).is_some_and(|next| next.is_reply);
    Some(if is_answered && reason == Some(Reason::Stuck) { index + 1 } else { index })
}

fn cut_short(message: &mut Message, tokens: usize) {
    message.ids.truncate(tokens);
    let mut left = message.ids.len();
    for length in &mut message.sentences {
        *length = left.min(*length);
        left -= *length;
    }
    message.sentences.retain(|&length| length > 0);
}

#[cfg(test)]
mod tests {
    use turnlight_chat::{Chat, Turn};
    use turnlight_model::Model;

    use super::*;

    fn example(chat: Chat) -> Example {
        Example::from_lesson(&chat.into(), Model::bundled().unwrap().parts(), true)
    }

    #[test]
    fn the_longest_legal_chats_cost_a_bounded_number_of_rows() {
        for (turns, words) in [(4, 50_000), (1000, 30)] {
            let turn = Turn::new(Role::Customer, "a ".repeat(words));
            let example =
                example(Chat { turns: vec![turn; turns], escalate_at: Some(2), ..Chat::default() });
            assert!(example.rows() < 50_000 && example.moments.ends_with(&[turns - 1]));
            assert_eq!(example.moments[example.escalation.unwrap()], 1);
            for message in example.messages {
                assert_eq!(message.sentences.iter().sum::<usize>(), message.ids.len());
            }
        }
    }

    #[test]
    fn the_escalation_falls_on_the_message_that_decided() {
        use Role::{Bot, Customer};
        let turns = [Bot, Customer, Bot, Bot, Customer, Bot].map(|role| Turn::new(role, "hello"));
        for (escalate_message, escalate_at, reason, moment) in [
            (Some(2), 1, Reason::Human, 0),
            (Some(4), 1, Reason::Stuck, 1),
            (None, 2, Reason::Human, 2),
            (None, 2, Reason::Stuck, 3),
        ] {
            let (escalate_at, reason) = (Some(escalate_at), Some(reason));
            let chat = Chat {
                turns: turns.to_vec(),
                escalate_message,
                escalate_at,
                reason,
                ..Chat::default()
            };
            assert_eq!(example(chat).escalation, Some(moment));
        }
    }
}
