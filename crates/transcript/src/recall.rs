//! Drops the history that a record repeats, where earlier records have given it.

use turnlight_chat::Role;

use crate::entry::Entry;
use crate::speaker::usual_role;

/// No chat within the limits has more customer turns.
const LONGEST_OVERLAP: usize = 1_000;

pub(crate) fn customer_text(entry: &Entry) -> Option<&str> {
    let (speaker, text) = entry.message()?;
    (usual_role(&speaker.word) == Some(Role::Customer)).then(|| text.trim())
}

pub(crate) fn without_repeats(entries: Vec<Entry>) -> Vec<Entry> {
    let (mut kept, mut history) = (Vec::with_capacity(entries.len()), Vec::new());
    for entry in entries {
        if entry.is_recalled {
            history.push(entry);
            continue;
        }
        if !history.is_empty() {
            let known = known_entries(&kept, &history);
            kept.extend(history.drain(..).skip(known));
        }
        kept.push(entry);
    }
    kept.extend(history);
    kept
}

/// How many entries at the start of `history` are the end of `kept`. Only the customer's messages
/// are compared, since a reply is often reworded or cut short before it is sent back to a model.
fn known_entries(kept: &[Entry], history: &[Entry]) -> usize {
    let (places, recalled): (Vec<_>, Vec<_>) = (history.iter().enumerate())
        .filter_map(|(place, entry)| Some((place, customer_text(entry)?)))
        .take(LONGEST_OVERLAP)
        .unzip();
    let mut latest: Vec<_> =
        kept.iter().rev().filter_map(customer_text).take(recalled.len()).collect();
    latest.reverse();
    let overlap = (1..=latest.len()).rfind(|&count| latest.ends_with(&recalled[..count]));
    let Some(overlap) = overlap else { return 0 };
    let last_message = kept.iter().rfind(|entry| entry.message().is_some());
    if last_message.and_then(customer_text).is_some() {
        // The reply to it is known only from this history.
        places[overlap - 1] + 1
    } else {
        places.get(overlap).copied().unwrap_or(history.len())
    }
}
