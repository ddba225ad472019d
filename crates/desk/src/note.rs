use turnlight_analysis::Analysis;
use turnlight_analysis::sheet::{Notice, Verdict, key_turns};
use turnlight_chat::{Chat, Turn};
use turnlight_mask::mask_chat;
use unicode_segmentation::UnicodeSegmentation;

const MAX_QUOTE_GRAPHEMES: usize = 280;

/// A few plain lines for the next person: the verdict, the opening request and the key turns.
///
/// The chat is masked first, so that half a number cannot slip through where a quote is cut.
pub fn handoff_note(chat: &Chat, analysis: &Analysis) -> String {
    let masked = mask_chat(chat);
    let mut lines = vec![match masked.id.as_str() {
        "" => "Handoff note".to_owned(),
        id => format!("Handoff note for chat {}", quote(id)),
    }];
    lines.push(Verdict::of(analysis).in_words());
    let key_turns = key_turns(analysis);
    for (message, Turn { text, .. }) in chat.messages().iter().zip(&masked.turns) {
        let Some(turn) = message.turn else { continue };
        let part = match (key_turns.contains(&turn), turn) {
            (true, _) => "key turn",
            (false, 1) => "opening",
            (false, _) => continue,
        };
        lines.push(format!("Turn {turn} ({part}): \"{}\"", quote(text)));
    }
    lines.extend(analysis.handoff_at.map(|turn| format!("Handed to a person after turn {turn}.")));
    lines.extend(Notice::about(chat, analysis).into_iter().map(Notice::in_words));
    lines.join("\n")
}

/// A text as one short line.
fn quote(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.grapheme_indices(true).nth(MAX_QUOTE_GRAPHEMES) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
