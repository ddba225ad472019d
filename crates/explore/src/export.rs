//! Saves chats as files. Their text is as typed, so that they can be trained on and searched.

use turnlight_chat::{Chat, Role};
use turnlight_ratings::{guard_id, guard_prose};
use turnlight_ui::{Pacer, download};

use crate::report::Made;
use crate::scoring::Scored;

const HEADINGS: [&str; 10] = [
    "id",
    "date",
    "language",
    "topic",
    "flagged_at",
    "why",
    "risk",
    "handed_over_at",
    "request",
    "transcript",
];

pub async fn save_chat_lines(name: &str, chats: impl Iterator<Item = &Chat>) {
    let (mut lines, mut pacer) = (Vec::new(), Pacer::start());
    for chat in chats {
        serde_json::to_writer(&mut lines, chat).expect("a chat is plain data");
        lines.push(b'\n');
        pacer.breathe().await;
    }
    download(name, "application/jsonl", &lines);
}

/// A row for each chat.
pub async fn save_csv(scored: &Scored, selection: &[usize], made: &Made) {
    const IN_MEMORY: &str = "writing to memory does not fail";
    let mut topics = vec![""; scored.chats.len()];
    for topic in &made.report.topics {
        topic.group.chats.iter().for_each(|&chat| topics[chat] = &topic.name);
    }
    // Without the byte-order mark, Excel does not take the file for UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(HEADINGS).expect(IN_MEMORY);
    let mut pacer = Pacer::start();
    for &index in selection {
        let (chat, digest) = (&scored.chats[index], &scored.digests[index]);
        let row = [
            guard_id(&chat.id),
            or_blank(digest.day),
            digest.language.clone(),
            guard_prose(topics[index]),
            or_blank(digest.flagged_at),
            or_blank(digest.reason.map(|reason| reason.in_words())),
            format!("{:.3}", scored.summaries[index].peak_risk),
            or_blank(digest.handed_over_at),
            or_blank(digest.request.map(|message| guard_prose(&chat.turns[message].text))),
            guard_prose(&transcript(chat)),
        ];
        writer.write_record(row).expect(IN_MEMORY);
        pacer.breathe().await;
    }
    download("selection.csv", "text/csv", &writer.into_inner().expect(IN_MEMORY));
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn speaker(role: Role) -> &'static str {
    match role {
        Role::Customer => "Customer",
        Role::Bot => "Bot",
        Role::Agent => "Agent",
    }
}

fn transcript(chat: &Chat) -> String {
    let lines = chat.turns.iter().map(|turn| format!("{}: {}", speaker(turn.role), turn.text));
    lines.collect::<Vec<_>>().join("\n")
}
