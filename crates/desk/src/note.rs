use turnlight_analysis::Analysis;
use turnlight_analysis::shade::{top_causes, verdict_in_words};
use turnlight_chat::Chat;
use turnlight_mask::mask;
use unicode_segmentation::UnicodeSegmentation;

/// What the panel and the note say when messages may be missing.
pub const INCOMPLETE: &str = "The history may be incomplete.";

const MAX_QUOTE_GRAPHEMES: usize = 280;

/// A few plain lines for the next person: the verdict, the opening request and the key turns.
///
/// E-mail addresses and card and phone numbers are masked, in the chat's id too.
pub fn handoff_note(chat: &Chat, analysis: &Analysis, may_be_incomplete: bool) -> String {
    let mut lines = vec![match chat.id.as_str() {
        "" => "Handoff note".to_owned(),
        id => format!("Handoff note for chat {}", quote(id)),
    }];
    lines.push(verdict_in_words(analysis));
    let causes = top_causes(analysis);
    for (turn, text) in (1..).zip(chat.scored_texts()) {
        let part = match (causes.contains(&turn), turn) {
            (true, _) => "key turn",
            (false, 1) => "opening",
            (false, _) => continue,
        };
        lines.push(format!("Turn {turn} ({part}): \"{}\"", quote(text)));
    }
    if !analysis.unreadable.is_empty() {
        lines.push("The model could not read some turns, so this may be wrong.".into());
    }
    if may_be_incomplete {
        lines.push(INCOMPLETE.into());
    }
    lines.join("\n")
}

/// One masked line. It is cut only after masking, so that half a number cannot slip through.
fn quote(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = mask(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
    match line.grapheme_indices(true).nth(MAX_QUOTE_GRAPHEMES) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
