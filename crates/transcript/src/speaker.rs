//! What a source calls the writer of a message.

use turnlight_chat::Role;

use crate::{Options, Part, column_key};

const CUSTOMER_WORDS: &str = "customer user visitor enduser client contact caller guest lead human \
    humanmessage inbound incoming kunde cliente klant usuario utilisateur utente benutzer";
const BOT_WORDS: &str = "bot assistant chatbot ai model virtualagent virtualassistant agentbot \
    aiagent aiassistant aimessage gpt chatgpt llm";
const AGENT_WORDS: &str =
    "agent humanagent liveagent operator admin staff supervisor outbound outgoing";
const MACHINERY_WORDS: &str = "system developer tool function event systemmessage toolmessage \
    functioncall toolcall observation";
/// Words that some logs use for their bot.
const MAYBE_BOT_WORDS: &str = "agent outbound outgoing system";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Speaker {
    /// A role word, a name or an id: whatever tells the speakers of a chat apart.
    pub(crate) word: String,
    /// The speaker's own name, where the source gives it besides.
    pub(crate) name: String,
    /// Whether `word` is a role that the format itself defines.
    pub(crate) is_declared: bool,
}

impl Speaker {
    pub(crate) fn declared(role: Role, name: &str) -> Self {
        let word = match role {
            Role::Customer => "customer",
            Role::Bot => "bot",
            Role::Agent => "agent",
        };
        Self { word: word.into(), name: name.trim().into(), is_declared: true }
    }

    /// The role that the format gives it.
    pub(crate) fn declared_role(&self) -> Option<Role> {
        self.is_declared.then(|| usual_role(&self.word)).flatten()
    }

    /// What to call it to the user. Customers are too many to list by name.
    pub(crate) fn label(&self) -> &str {
        let goes_by_word = self.name.is_empty()
            || usual_role(&self.word) == Some(Role::Customer)
            || is_machinery(&self.word);
        if goes_by_word { &self.word } else { &self.name }
    }

    pub(crate) fn given(&self, options: &Options) -> Option<Part> {
        let by_name = || (!self.name.is_empty()).then(|| options.part_of(&self.name)).flatten();
        let by_word = || (!self.is_declared).then(|| options.part_of(&self.word)).flatten();
        by_name().or_else(|| options.part_of(self.label())).or_else(by_word)
    }
}

impl From<Role> for Speaker {
    fn from(role: Role) -> Self {
        Self::declared(role, "")
    }
}

impl From<&str> for Speaker {
    fn from(word: &str) -> Self {
        Self { word: word.split_whitespace().collect::<Vec<_>>().join(" "), ..Self::default() }
    }
}

/// Whether a list of words with spaces between them has this one.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The role that a word usually stands for.
pub(crate) fn usual_role(word: &str) -> Option<Role> {
    let key = column_key(word);
    let lists =
        [(CUSTOMER_WORDS, Role::Customer), (BOT_WORDS, Role::Bot), (AGENT_WORDS, Role::Agent)];
    lists.into_iter().find(|(list, _)| is_among(&key, list)).map(|(_, role)| role)
}

/// Whether a word is someone's name, and not a word for their role.
pub(crate) fn is_own_name(name: &str) -> bool {
    usual_role(name).is_none() && !is_among(&column_key(name), "you me")
}

/// The role that a name such as "Shop Bot" or "Visitor 12" hints at.
pub(crate) fn hinted_role(name: &str) -> Option<Role> {
    let ends_in_bot = column_key(name).ends_with("bot").then_some(Role::Bot);
    ends_in_bot.or_else(|| name.rsplit(|c: char| !c.is_alphabetic()).find_map(usual_role))
}

/// Whether a word stands for prompts, tool calls or notices.
pub(crate) fn is_machinery(word: &str) -> bool {
    is_among(&column_key(word), MACHINERY_WORDS)
}

pub(crate) fn may_mean_bot(word: &str) -> bool {
    is_among(&column_key(word), MAYBE_BOT_WORDS)
}

/// Whether a speaker or a message type, such as "Noor (internal note)", marks a private note.
pub(crate) fn is_note(label: &str) -> bool {
    let mut words = label.split(|c: char| !c.is_alphabetic());
    words.any(|word| is_among(&word.to_lowercase(), "note private internal whisper"))
}
