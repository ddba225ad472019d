//! The only way by which a chat's words reach a report.

use std::borrow::Cow;
use std::ops::Range;

use turnlight_chat::Chat;
use turnlight_mask::mask_chat;
use unicode_segmentation::UnicodeSegmentation;

use crate::Settings;

const LONGEST_QUOTE: usize = 240;

/// Some of a chat's messages on one line. They are masked before they are cut short.
pub(crate) fn quote(chat: &Chat, messages: Range<usize>, settings: Settings) -> String {
    let chat = if settings.masks { Cow::Owned(mask_chat(chat)) } else { Cow::Borrowed(chat) };
    let words = chat.turns[messages].iter().flat_map(|message| message.text.split_whitespace());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.grapheme_indices(true).nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}
