//! A report put into words and tables, once for every view.

mod tables;

use std::rc::Rc;

use turnlight_analysis::count;

use crate::calendar::MONTH_LENGTH;
use crate::{Group, Report, Settings};

/// Words or a number, and the chats behind them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// What is shown.
    pub text: String,
    /// What to call its chats.
    pub label: String,
    /// Its chats. It is no link if there are none.
    pub chats: Rc<[usize]>,
}

/// A row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// What it is about.
    pub name: Figure,
    /// What customers typically asked.
    pub requests: Vec<String>,
    /// The replies that failed.
    pub replies: Vec<Figure>,
    /// One for each heading after the first.
    pub cells: Vec<Figure>,
    /// A share to draw as a bar in the last cell.
    pub share: Option<f64>,
}

/// A part of the report.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Its title.
    pub title: &'static str,
    /// How to read it, or why it has no rows.
    pub note: String,
    /// Its columns.
    pub headings: &'static [&'static str],
    /// Its rows.
    pub rows: Vec<Row>,
}

/// A bar of the [`Chart`].
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// Its date and its counts in words.
    pub figure: Figure,
    /// Its height, as a share of the highest.
    pub height: f64,
    /// The share of it that was flagged.
    pub flagged: f64,
}

/// The chats over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// Its numbers, with its title and note.
    pub table: Table,
    /// Its bars, the earliest first. There is at least one.
    pub bars: Vec<Bar>,
}

/// All that a view shows of a report.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The headline numbers. Each one's label is its caption.
    pub totals: Vec<Figure>,
    /// What they mean.
    pub note: String,
    /// What grew or shrank, if there is an earlier period.
    pub changes: Option<Table>,
    /// The topics, worst first.
    pub topics: Table,
    /// The chats over time, if any has a time.
    pub chart: Option<Chart>,
    /// The failing replies, the reasons and the languages.
    pub breakdowns: [Table; 3],
}

impl Figure {
    fn new(text: impl Into<String>, label: impl Into<String>, chats: &[usize]) -> Self {
        Self { text: text.into(), label: label.into(), chats: chats.into() }
    }

    fn count(label: impl Into<String>, chats: &[usize]) -> Self {
        Self::new(chats.len().to_string(), label, chats)
    }

    fn plain(text: String) -> Self {
        Self::new(text, "", &[])
    }
}

impl Chart {
    /// The dates at its two ends.
    pub fn ends(&self) -> [&str; 2] {
        [0, self.bars.len() - 1].map(|bar| &*self.bars[bar].figure.label)
    }
}

impl Layout {
    /// Lays a report out.
    pub fn of(report: &Report) -> Self {
        let (totals, all) = (&report.totals, &report.totals.all);
        let Settings { threshold, has_rules, .. } = report.settings;
        let flagged =
            if has_rules { "Flagged by the model or a rule" } else { "Flagged by the model" };
        let mut figures = vec![
            Figure::count("Chats", &all.chats),
            Figure::count(flagged, &all.flagged),
            Figure::count("Really handed over", &all.handed_over),
            Figure::count("Flagged, never handed over", &totals.never_handed_over),
            Figure::count("Handed over late", &totals.handed_over_late),
        ];
        if !totals.in_doubt.is_empty() {
            figures.push(Figure::count("Not fully judged", &totals.in_doubt));
        }
        let mut note =
            "A chat is flagged when the model judges that it should have gone to a person."
                .to_owned();
        if has_rules {
            note += " So is any chat that matches one of the team's rules.";
        }
        if let Some(threshold) = threshold {
            note += &format!(" The threshold was set to a risk of {threshold}.");
        }
        if let Some(turns) = totals.mean_turns_sooner() {
            note += &format!(" The late ones could have gone {turns:.1} turns sooner, on average.");
        } else if all.handed_over.is_empty() {
            note += " No chat shows a handover, so this log may not record them.";
        }
        Self {
            totals: figures,
            note,
            changes: (!report.changes.is_empty()).then(|| tables::changes(report)),
            topics: tables::topics(report),
            chart: chart(report),
            breakdowns: [
                tables::replies(report),
                tables::reasons(report),
                tables::languages(report),
            ],
        }
    }
}

fn chart(report: &Report) -> Option<Chart> {
    let sizes = report.dates.iter().map(|(_, group)| group.chats.len());
    let highest = sizes.clone().max()?;
    let bar = |(date, group): &(String, Group)| {
        let (chats, flagged) = (count(group.chats.len(), "chat"), group.flagged.len());
        Bar {
            figure: Figure::new(format!("{date}: {chats}, {flagged} flagged"), date, &group.chats),
            height: group.chats.len() as f64 / highest as f64,
            flagged: group.failure_rate(),
        }
    };
    let mut note =
        format!("The highest bar is {}. The red part was flagged.", count(highest, "chat"));
    let undated = report.totals.all.chats.len() - sizes.sum::<usize>();
    if undated > 0 {
        note += &format!(" It leaves out {} without a time.", count(undated, "chat"));
    }
    let table = Table {
        title: if report.dates[0].0.len() == MONTH_LENGTH { "By month" } else { "By day" },
        note,
        headings: &["Date", "Chats", "Flagged", "Rate"],
        rows: report.dates.iter().map(|(date, group)| tables::rate_row(date, group)).collect(),
    };
    Some(Chart { table, bars: report.dates.iter().map(bar).collect() })
}
