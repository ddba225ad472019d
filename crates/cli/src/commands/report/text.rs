//! The report as tables for the terminal.

use turnlight_report::{Layout, Row, Table};

use crate::messages::count;
use crate::output::safe;
use crate::table::table;

/// Only the worst topics are quoted, so that the rest can be taken in at a glance.
const QUOTED_TOPICS: usize = 5;

pub fn of(layout: &Layout) -> String {
    let mut text = String::new();
    for total in &layout.totals {
        text += &format!("{:>7}  {}\n", total.text, total.label);
    }
    text += &format!("\n{}\n", layout.note);
    text.extend(layout.changes.iter().map(section));
    text += &section(&layout.topics);
    text.extend(layout.topics.rows.iter().take(QUOTED_TOPICS).map(quotes));
    text.extend(layout.breakdowns.iter().map(section));
    text.extend(layout.chart.iter().map(|chart| section(&chart.table)));
    text
}

/// The name comes last in each row, where any length leaves the numbers aligned.
fn section(part: &Table) -> String {
    let heading = format!("\n{}\n{}\n", part.title, part.note);
    if part.rows.is_empty() {
        return heading;
    }
    let mut rows: Vec<Vec<String>> =
        vec![part.headings.iter().map(|&title| title.into()).collect()];
    rows[0].rotate_left(1);
    for row in &part.rows {
        rows.push(row.cells.iter().chain([&row.name]).map(|cell| cell.text.clone()).collect());
    }
    format!("{heading}\n{}", table(&rows))
}

fn quotes(topic: &Row) -> String {
    let mut text = format!("\n{}\n", safe(&topic.name.text));
    for request in &topic.requests {
        text += &format!("  Asked: {}\n", safe(request));
    }
    for reply in &topic.replies {
        text +=
            &format!("  Failed in {}: {}\n", count(reply.chats.len(), "chat"), safe(&reply.text));
    }
    text
}
