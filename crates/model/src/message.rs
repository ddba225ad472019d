//! A chat as the network takes it: a stream of messages, each of which is a moment to score.

use std::borrow::Cow;

use turnlight_chat::Exchange;

use crate::config::Config;
use crate::sentences::sentence_lengths;
use crate::tokenizer::Tokens;

/// Of the replies to one turn, this many are read, and this many of their bytes.
const MOST_REPLIES: usize = 8;
const LONGEST_REPLY: usize = 8_000;

/// The text of a customer's turn, or of all the replies to it.
#[derive(Clone, Debug)]
pub struct Said<'a> {
    /// The text. Several replies are joined by line breaks.
    pub text: Cow<'a, str>,
    /// Whether it answers the turn before.
    pub is_reply: bool,
}

impl<'a> Said<'a> {
    /// A customer's turn.
    pub fn by_customer(text: &'a str) -> Self {
        Self { text: text.into(), is_reply: false }
    }

    /// The replies as one message, unless they are blank or the network reads none.
    pub fn in_reply(replies: &[impl AsRef<str>], config: &Config) -> Option<Self> {
        if !config.two_sided {
            return None;
        }
        let mut text = String::new();
        for reply in replies.iter().map(AsRef::as_ref).take(MOST_REPLIES) {
            let room = LONGEST_REPLY.saturating_sub(text.len());
            text.push_str(&reply[..reply.floor_char_boundary(room)]);
            text.push('\n');
        }
        text.truncate(text.trim_end().len());
        (!text.is_empty()).then_some(Self { text: text.into(), is_reply: true })
    }

    /// What a network reads of some turns, in order. Each reply is read with those before it, as it is live.
    pub fn in_turns(turns: &[Exchange<'a>], config: &Config) -> Vec<Self> {
        let mut all = Vec::with_capacity(turns.len());
        for turn in turns {
            all.push(Self::by_customer(turn.text));
            for count in 1..=turn.replies.len().min(MOST_REPLIES) {
                all.extend(Self::in_reply(&turn.replies[..count], config));
            }
        }
        all
    }
}

/// A tokenised message. In a document, a sentence stands for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its tokens. Never empty.
    pub ids: Vec<u32>,
    /// The number of tokens in each stretch that the word encoder reads on its own. None is zero.
    pub sentences: Vec<usize>,
    /// Whether it answers the message before.
    pub is_reply: bool,
}

impl Message {
    /// A customer's message that is read in one go.
    pub fn whole(ids: Vec<u32>) -> Self {
        Self { sentences: vec![ids.len()], ids, is_reply: false }
    }

    pub(crate) fn new(said: &Said, tokens: &Tokens, config: &Config) -> Self {
        let ids = tokens.ids.clone();
        match config.two_sided {
            true => Self {
                ids,
                sentences: sentence_lengths(&said.text, tokens),
                is_reply: said.is_reply,
            },
            false => Self::whole(ids),
        }
    }
}
