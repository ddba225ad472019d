use turnlight_analysis::sheet::{Brief, Notice, Verdict, one_line};
use turnlight_analysis::{Analysis, Language, Phrase};
use turnlight_chat::Chat;
use turnlight_mask::ChatMask;

/// A few plain, masked lines for the next person: the verdict, the brief and any doubts.
pub fn handoff_note(
    chat: &Chat,
    mut brief: Brief,
    analysis: &Analysis,
    language: Language,
) -> String {
    let mask = ChatMask::of(chat);
    brief.mask(chat, &mask);
    let title = match mask.id.as_str() {
        "" => language.say(Phrase::Note).to_owned(),
        id => language.fill(Phrase::NoteForChat, &[&one_line(id)]),
    };
    let mut lines = vec![title, Verdict::of(analysis).in_language(language)];
    lines.extend(brief.lines(language));
    lines.extend(analysis.handoff_at.map(|turn| language.fill(Phrase::HandedOffAfter, &[&turn])));
    lines.extend(Notice::about(chat, analysis).iter().map(|notice| notice.in_language(language)));
    lines.join("\n")
}
