//! What can still be told from JSON that is broken.

use crate::speaker::is_among;

/// How much of a record's start shows its first keys.
const OPENING_BYTES: usize = 200;
/// The keys under which an object that is broken may hold a list of sound records.
const WRAPPER_KEYS: &str = "conversations chats sessions data value items results records";

/// Where reading goes on after a broken record in an array.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resume {
    InArray,
    AfterArray,
}

/// What the record after a broken one looks like. A stray quote or a lost brace hides where the
/// broken one ends, but the next is indented as far, or starts with the same keys.
pub(super) struct Likeness {
    keys: [Vec<Vec<u8>>; 2],
    indent: Option<usize>,
}

impl Likeness {
    /// `sound` is the start of an earlier record. `indent` is the broken one's, if it starts a line.
    pub(super) fn new(broken: &[u8], sound: &[u8], indent: Option<usize>) -> Self {
        // The keys in a broken list are those of its items, which are not records of this one.
        let own = if broken.starts_with(b"[") { Vec::new() } else { first_keys(opening(broken)) };
        Self { keys: [own, first_keys(sound)], indent }
    }

    /// The first place, after the first byte, at which reading can go on.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<(usize, Resume)> {
        (1..bytes.len()).find_map(|at| {
            if bytes[at - 1] == b'\n' {
                return Some((at, self.at_line(&bytes[at..])?));
            }
            (follows_comma(&bytes[..at]) && self.is_record(&bytes[at..]))
                .then_some((at, Resume::InArray))
        })
    }

    fn at_line(&self, line: &[u8]) -> Option<Resume> {
        let indent = line.iter().take_while(|byte| b" \t".contains(byte)).count();
        let is_aligned = self.indent == Some(indent);
        match line.get(indent)? {
            b'{' if is_aligned && indent > 0 => Some(Resume::InArray),
            b'{' if (is_aligned || self.indent.is_none()) && self.is_record(&line[indent..]) => {
                Some(Resume::InArray)
            }
            b']' if indent == 0 || Some(indent) < self.indent => Some(Resume::InArray),
            b'{' | b'[' if indent == 0 && !is_aligned => Some(Resume::AfterArray),
            _ => None,
        }
    }

    fn is_record(&self, bytes: &[u8]) -> bool {
        let keys = if bytes.starts_with(b"{") { first_keys(opening(bytes)) } else { return false };
        let is_alike = |like: &Vec<Vec<u8>>| {
            !like.is_empty() && like.iter().zip(&keys).all(|(one, other)| one == other)
        };
        !keys.is_empty() && self.keys.iter().any(is_alike)
    }
}

pub(super) fn opening(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(OPENING_BYTES)]
}

/// Whether a comma comes last, on the same line.
fn follows_comma(bytes: &[u8]) -> bool {
    bytes.ends_with(b",") || bytes.ends_with(b", ")
}

/// The first two keys, found without trusting the quotes to pair up.
fn first_keys(opening: &[u8]) -> Vec<Vec<u8>> {
    let ends = (0..opening.len()).filter(|&at| opening[at..].starts_with(b"\":"));
    ends.take(2)
        .filter_map(|end| opening[..end].rsplit(|&byte| byte == b'"').next())
        .map(<[u8]>::to_vec)
        .collect()
}

/// The id of a broken record, if that comes first in it.
pub(super) fn leading_id(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(opening(bytes));
    match text.split('"').take(5).collect::<Vec<_>>()[..] {
        [_, "id" | "conversation_id" | "session_id", colon, id, _] if colon.trim() == ":" => {
            Some(id.into())
        }
        _ => None,
    }
}

/// Where the records start, in an object such as `{"conversations": [`.
pub(super) fn wrapped_list(bytes: &[u8]) -> Option<usize> {
    let start = opening(bytes).iter().position(|&byte| byte == b'[')?;
    let before = String::from_utf8_lossy(&bytes[..start]);
    let key = before.trim_end().strip_suffix(':')?.rsplit('"').nth(1)?;
    let has_records = bytes[start + 1..].trim_ascii_start().starts_with(b"{");
    (has_records && before.matches('{').count() == 1 && is_among(key, WRAPPER_KEYS))
        .then_some(start + 1)
}
