//! Who is the customer, where a source gives names instead of roles.

use std::collections::{BTreeMap, BTreeSet};

use turnlight_chat::Role;

use crate::draft::{Draft, Event};
use crate::steps::Pace;
use crate::{Options, column_key};

pub(crate) enum Speaker {
    Known(Role),
    /// `id` is made from the name where the source has no other.
    Named {
        id: String,
        name: String,
    },
}

impl From<Role> for Speaker {
    fn from(role: Role) -> Self {
        Self::Known(role)
    }
}

impl From<&str> for Speaker {
    fn from(name: &str) -> Self {
        Self::Named { id: name_key(name), name: name.into() }
    }
}

/// A name without its case and its kinds of space, which copying from a page changes.
fn name_key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The role that a word usually stands for.
pub(crate) fn usual_role(word: &str) -> Option<Role> {
    match column_key(word).as_str() {
        "customer" | "user" | "visitor" | "enduser" | "client" | "contact" | "caller" | "guest"
        | "lead" => Some(Role::Customer),
        "bot" | "assistant" | "chatbot" | "ai" | "model" | "virtualagent" | "virtualassistant"
        | "agentbot" | "aiagent" => Some(Role::Bot),
        "agent" | "humanagent" | "liveagent" | "operator" | "admin" | "staff" | "supervisor" => {
            Some(Role::Agent)
        }
        _ => None,
    }
}

/// What a message by this name or role word is: a turn, unless the word says otherwise.
pub(crate) fn said_by(name: &str, text: &str, options: &Options) -> Event {
    if given_role(name, options).is_none() {
        if is_note(name) {
            return Event::Note;
        }
        if ["system", "developer", "tool", "function", "event"].contains(&&*column_key(name)) {
            return Event::Notice;
        }
    }
    Event::message(name, text)
}

/// Whether a speaker or a message type, such as "Noor (internal note)", marks a private note.
pub(crate) fn is_note(label: &str) -> bool {
    label.split(|c: char| !c.is_alphabetic()).any(|word| {
        ["note", "private", "internal", "whisper"]
            .iter()
            .any(|mark| word.eq_ignore_ascii_case(mark))
    })
}

pub(crate) fn given_role(name: &str, options: &Options) -> Option<Role> {
    let is_in = |names: &[String]| names.iter().any(|given| name_key(given) == name_key(name));
    if is_in(&options.customer) {
        return Some(Role::Customer);
    }
    is_in(&options.bot).then_some(Role::Bot)
}

/// The role of each named speaker in one conversation, by id.
#[derive(Default)]
pub(crate) struct Cast(BTreeMap<String, Role>);

impl Cast {
    /// Gives every speaker a role, or returns all their names if that would be a guess.
    ///
    /// `has_given_bot` says whether a bot named in the options speaks anywhere in the file.
    /// If none does the name is a slip, and the real bot must not pass for a human agent.
    pub(crate) async fn of(
        draft: &Draft,
        options: &Options,
        has_given_bot: bool,
        pace: &Pace,
    ) -> Result<Self, Vec<String>> {
        let mut cast = Self::default();
        let (mut names, mut unknown, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let (mut has_customer, mut has_bot, mut is_guided) = (false, has_given_bot, has_given_bot);
        for entry in &draft.entries {
            pace.tick().await;
            let Some(speaker) = entry.event.speaker() else { continue };
            let role = match speaker {
                Speaker::Known(role) => Some(*role),
                Speaker::Named { id, .. } if !seen.insert(id) => continue,
                Speaker::Named { id, name } => {
                    names.push(name.clone());
                    let given = given_role(name, options).or_else(|| given_role(id, options));
                    is_guided |= given.is_some();
                    let role = given
                        .or_else(|| draft.roles.get(id).copied())
                        .or_else(|| usual_role(name))
                        .or_else(|| usual_role(id));
                    match role {
                        Some(role) => drop(cast.0.insert(id.clone(), role)),
                        None => unknown.push(id.clone()),
                    }
                    role
                }
            };
            has_customer |= role == Some(Role::Customer);
            has_bot |= role == Some(Role::Bot);
        }

        let first = match (has_customer, has_bot) {
            _ if unknown.is_empty() => return Ok(cast),
            // Sources that give roles by id give the customer's, and leave out only the bot's.
            _ if draft.roles.values().any(|&role| role == Role::Customer) => {
                cast.0.extend(unknown.into_iter().zip(std::iter::repeat(Role::Bot)));
                return Ok(cast);
            }
            (true, true) if is_guided => Role::Agent,
            (true, false) if is_guided && options.bot.is_empty() => Role::Bot,
            (false, true) if is_guided && options.customer.is_empty() && unknown.len() == 1 => {
                Role::Customer
            }
            _ => return Err(names),
        };
        let roles = std::iter::once(first).chain(std::iter::repeat(Role::Agent));
        cast.0.extend(unknown.into_iter().zip(roles));
        Ok(cast)
    }

    pub(crate) fn role(&self, speaker: &Speaker) -> Role {
        match speaker {
            Speaker::Known(role) => *role,
            Speaker::Named { id, .. } => self.0[id],
        }
    }
}

/// Whether a bot named in the options speaks in any of these conversations.
pub(crate) async fn has_given_bot(drafts: &[Draft], options: &Options, pace: &Pace) -> bool {
    if options.bot.is_empty() {
        return false;
    }
    for draft in drafts {
        for entry in &draft.entries {
            if let Some(Speaker::Named { id, name }) = entry.event.speaker()
                && [id, name].iter().any(|name| given_role(name, options) == Some(Role::Bot))
            {
                return true;
            }
            pace.tick().await;
        }
    }
    false
}
