use turnlight_analysis::{capitalised, count};

use super::{Figure, Row, Table};
use crate::digest::{OTHER_LANGUAGE, UNKNOWN_LANGUAGE};
use crate::{Change, Group, Reply, Report, Subject, Topic};

const MOST_CHANGES: usize = 9;
/// Past this many rows, only clear changes are listed.
const FEWEST_CHANGES: usize = 4;

fn row(name: Figure, cells: Vec<Figure>, share: Option<f64>) -> Row {
    Row { name, requests: Vec::new(), replies: Vec::new(), cells, share }
}

fn percent(share: f64) -> Figure {
    Figure::plain(format!("{:.0}%", share * 100.0))
}

pub fn rate_row(name: &str, group: &Group) -> Row {
    let cells = vec![
        Figure::count(name, &group.chats),
        Figure::count(format!("{name}, flagged"), &group.flagged),
        percent(group.failure_rate()),
    ];
    row(Figure::new(name, name, &group.chats), cells, Some(group.failure_rate()))
}

fn failed(reply: &Reply) -> Figure {
    Figure::new(&reply.text, format!("Failed reply “{}”", reply.text), &reply.group.chats)
}

pub fn topics(report: &Report) -> Table {
    let topic_row = |topic: &Topic| Row {
        requests: topic.requests.clone(),
        replies: topic.replies.iter().map(failed).collect(),
        ..rate_row(&topic.name, &topic.group)
    };
    Table {
        title: "Topics",
        note:
            "What customers asked for, worst first. A small topic needs a higher rate to rank high."
                .into(),
        headings: &["Topic", "Chats", "Flagged", "Rate"],
        rows: report.topics.iter().map(topic_row).collect(),
    }
}

pub fn replies(report: &Report) -> Table {
    let reply_row = |reply: &Reply| {
        let name = failed(reply);
        let chats = Figure::count(&name.label, &name.chats);
        row(name, vec![chats], None)
    };
    let note = match report.replies.is_empty() {
        true => "None was found. This needs the bot's replies, and a model that reads them.",
        false => {
            "As the model judged them in chats that were flagged or handed over, with near-duplicates as one."
        }
    };
    Table {
        title: "Failing replies",
        note: note.into(),
        headings: &["Reply", "Chats"],
        rows: report.replies.iter().map(reply_row).collect(),
    }
}

pub fn reasons(report: &Report) -> Table {
    let mut rows = Vec::new();
    for (reason, Group { chats, .. }) in &report.reasons_at_any_turn {
        let name = capitalised(reason.in_words());
        let share = chats.len() as f64 / report.totals.all.flagged.len() as f64;
        let first = report.reasons.iter().find(|(first, _)| first == reason);
        let first = first.map_or(&[][..], |(_, group)| &group.chats);
        let cells = vec![
            Figure::count(format!("{name}, as the first reason"), first),
            Figure::count(&name, chats),
            percent(share),
        ];
        rows.push(row(Figure::new(&name, &name, chats), cells, Some(share)));
    }
    let note = if rows.is_empty() {
        "The model gave no reason to flag a chat."
    } else {
        "A flagged chat can have several. “First” counts the one that it was flagged for."
    };
    Table {
        title: "Reasons",
        note: note.into(),
        headings: &["The customer", "First", "Chats", "Share"],
        rows,
    }
}

pub fn languages(report: &Report) -> Table {
    let rows = report.languages.iter().map(|(code, group)| rate_row(language_name(code), group));
    Table {
        title: "Languages",
        note: "As the log states them, or else as the model reads them.".into(),
        headings: &["Language", "Chats", "Flagged", "Rate"],
        rows: rows.collect(),
    }
}

fn language_name(code: &str) -> &str {
    match code {
        "en" => "English",
        "de" => "German",
        "fr" => "French",
        "es" => "Spanish",
        "pt" => "Portuguese",
        "it" => "Italian",
        "nl" => "Dutch",
        OTHER_LANGUAGE => "Other",
        UNKNOWN_LANGUAGE => "Unknown",
        code => code,
    }
}

pub fn changes(report: &Report) -> Table {
    let change_row = |change: &Change| {
        let name = match &change.subject {
            Subject::All => "All flagged chats".into(),
            Subject::Topic(name) => format!("Topic: {name}"),
            Subject::Reason(reason) => format!("Reason: {}", reason.in_words()),
        };
        let trend = match (change.is_clear(), change.now > change.before) {
            (false, _) => "Unclear",
            (true, true) => "Grew",
            (true, false) => "Shrank",
        };
        let [before, now] =
            [change.before, change.now].map(|share| format!("{:.1}", share * 100.0));
        let cells = [before, now, trend.into()].map(Figure::plain);
        row(Figure::new(&name, &name, &change.group.flagged), cells.into(), None)
    };
    let clear = report.changes.iter().rposition(Change::is_clear).map_or(0, |last| last + 1);
    Table {
        title: "Changes",
        note: format!(
            "Flagged chats of each kind in every 100 of all chats, against {}. An unclear change is small enough to be chance.",
            count(report.earlier_chats, "earlier chat")
        ),
        headings: &["What", "Before", "Now", "Trend"],
        rows: report
            .changes
            .iter()
            .take(clear.clamp(FEWEST_CHANGES, MOST_CHANGES))
            .map(change_row)
            .collect(),
    }
}
