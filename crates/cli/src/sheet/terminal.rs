//! A sheet for the terminal. The text comes last, so no script or emoji can push a number aside.

use std::fmt::{self, Write};

use anstream::ColorChoice;
use anstyle::{Ansi256Color, AnsiColor, Style};
use turnlight_analysis::shade::{Cell, Shade};
use turnlight_analysis::sheet::{Row, RowKind, Sheet, Tone};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{ENGLISH, Heading, Terms, headings, read_first};
use crate::output::safe;

const PLAIN: Style = Style::new();
const BOLD: Style = PLAIN.bold();
const MUTED: Style = PLAIN.dimmed();
const ALARM: Style = AnsiColor::Red.on_default().bold();
const URGENT: Style = ALARM.invert();
const WARNING: Style = AnsiColor::Yellow.on_default();
/// Shades 1 to 5. Each sets its own ink, so that it reads on light and dark terminals alike.
const BLUES: [Style; 5] =
    [blue(16, 189), blue(16, 153), blue(16, 111), blue(16, 69), blue(231, 26)];
/// Shades 0 to 5 where there is no colour.
const MARKS: [char; 6] = [' ', '·', '░', '▒', '▓', '█'];
const CELL_WIDTH: usize = 6;
/// A line of the brief goes on this far in, past any that begins under it.
const HANGING_INDENT: usize = 4;
/// With less room than this beside the numbers, the text goes under them.
const NARROWEST_TEXT: usize = 24;

const fn blue(ink: u8, paper: u8) -> Style {
    Style::new()
        .fg_color(Some(anstyle::Color::Ansi256(Ansi256Color(ink))))
        .bg_color(Some(anstyle::Color::Ansi256(Ansi256Color(paper))))
}

/// What standard output can show.
pub struct Terminal {
    colour: bool,
    width: usize,
    terms: Terms,
}

/// A grapheme cluster, with the columns that it takes.
struct Glyph<'a> {
    text: &'a str,
    width: usize,
    style: Style,
}

impl Terminal {
    /// Lines are not wrapped for a pipe or a file, unless `COLUMNS` says so.
    pub fn detect(terms: Terms) -> Self {
        let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let measured =
            || terminal_size::terminal_size_of(std::io::stdout()).map(|size| size.0.0.into());
        Self {
            colour: anstream::stdout().current_choice() != ColorChoice::Never,
            width: columns.or_else(measured).filter(|&width| width > 0).unwrap_or(usize::MAX),
            terms,
        }
    }

    pub fn draw(&self, sheet: &Sheet) -> String {
        let mut out = String::new();
        self.write(&mut out, sheet).expect("writing to a string cannot fail");
        out
    }

    fn write(&self, out: &mut String, sheet: &Sheet) -> fmt::Result {
        let style = match &sheet.verdict {
            verdict if verdict.is_urgent() => URGENT,
            verdict if verdict.escalates() => ALARM,
            verdict if verdict.is_in_doubt() => WARNING,
            _ => PLAIN,
        };
        let verdict = sheet.verdict.in_language(ENGLISH);
        self.wrap(out, 0, &[(&safe(&sheet.title), BOLD), ("  ", PLAIN), (&verdict, style)])?;
        for line in sheet.brief.lines(ENGLISH) {
            self.wrap(out, HANGING_INDENT, &[(&line, PLAIN)])?;
        }
        if let Some(advice) = read_first(sheet) {
            self.wrap(out, 0, &[(&advice, PLAIN)])?;
        }
        if let Some(uniformity) = sheet.uniformity {
            let (label, meaning) = uniformity.badge.in_plain_words();
            let (label, detail) = match self.terms {
                Terms::Plain => (ENGLISH.say(label), ENGLISH.say(meaning).to_owned()),
                Terms::Method => (uniformity.badge.label(), uniformity.in_words()),
            };
            self.wrap(out, 0, &[(label, BOLD), (". ", PLAIN), (&detail, MUTED)])?;
        }
        for notice in &sheet.notices {
            self.wrap(out, 0, &[(&notice.in_words(), WARNING)])?;
        }
        if !sheet.rows.is_empty() {
            self.table(out, sheet)?;
        }
        out.write_char('\n')
    }

    fn table(&self, out: &mut String, sheet: &Sheet) -> fmt::Result {
        let headings = headings(sheet);
        let label_width = sheet
            .rows
            .iter()
            .map(|row| row.label(ENGLISH).width())
            .fold(sheet.unit.len(), usize::max);
        let widths: Vec<_> = headings
            .iter()
            .map(|heading| heading.title(self.terms).len().max(CELL_WIDTH))
            .collect();
        let mut header = format!("{:>label_width$}", sheet.unit);
        for (heading, width) in headings.iter().zip(&widths) {
            write!(header, " {:^width$}", heading.title(self.terms))?;
        }
        self.paint(out, header.trim_end(), MUTED)?;
        out.push('\n');
        for row in &sheet.rows {
            if let RowKind::Divider(phrase) = row.kind {
                self.wrap(
                    out,
                    0,
                    &[(&format!("{} {}", "─".repeat(label_width + 1), ENGLISH.say(phrase)), BOLD)],
                )?;
            } else {
                self.row(out, row, &Heading::cells(&headings, row), label_width, &widths)?;
            }
        }
        Ok(())
    }

    fn row(
        &self,
        out: &mut String,
        row: &Row,
        cells: &[Cell],
        label_width: usize,
        widths: &[usize],
    ) -> fmt::Result {
        let base = if row.turn().is_some() { PLAIN } else { MUTED };
        let accent = if row.escalates() { ALARM } else { base };
        self.paint(out, &format!("{:>label_width$}", row.label(ENGLISH)), accent)?;
        for (cell, width) in cells.iter().zip(widths) {
            let mark = if self.colour { ' ' } else { MARKS[cell.shade.level()] };
            let number = format!(" {}{mark}", cell.value);
            out.push(' ');
            self.paint(out, &format!("{number:^width$}"), shaded(cell.shade, PLAIN))?;
        }
        let remarks: Vec<_> =
            row.remarks.iter().map(|remark| remark.in_language(ENGLISH)).collect();
        let remarks = format!(" [{}]", remarks.join("; "));
        let mut pieces: Vec<_> =
            row.spans().iter().map(|span| (span.text, shaded(span.shade, base))).collect();
        match row.remarks.iter().map(|remark| remark.tone()).min() {
            Some(Tone::Alarm) => pieces.push((&remarks, ALARM)),
            Some(Tone::Warning) => pieces.push((&remarks, WARNING)),
            Some(Tone::Plain) => pieces.push((&remarks, if row.is_key() { BOLD } else { MUTED })),
            None => {}
        }
        let beside = label_width + widths.iter().map(|width| width + 1).sum::<usize>() + 2;
        let indent = if beside + NARROWEST_TEXT <= self.width { beside } else { label_width + 2 };
        let used = match cells {
            [] => label_width,
            _ if indent == beside => beside - 2,
            _ => {
                out.push('\n');
                0
            }
        };
        write!(out, "{:1$}", "", indent - used)?;
        self.wrap(out, indent, &pieces)
    }

    /// Writes text from column `indent`, where the cursor stands, and keeps later lines under it.
    fn wrap(&self, out: &mut String, indent: usize, pieces: &[(&str, Style)]) -> fmt::Result {
        let mut lines = vec![Vec::new()];
        for &(text, style) in pieces {
            for (index, line) in text.split('\n').enumerate() {
                lines.extend((index > 0).then(Vec::new));
                let line = if text.contains('\n') { line.trim_end_matches('\r') } else { line };
                lines.last_mut().expect("it starts with one").push((safe(line), style));
            }
        }
        let room = self.width.saturating_sub(indent).max(2);
        let mut margin = 0;
        for line in &lines {
            let glyphs: Vec<_> = (line.iter())
                .flat_map(|(text, style)| {
                    text.graphemes(true).map(|text| Glyph {
                        text,
                        width: text.width(),
                        style: *style,
                    })
                })
                .collect();
            let mut rest = &glyphs[..];
            loop {
                let (shown, next) = break_line(rest, room);
                write!(out, "{:margin$}", "")?;
                for run in shown.chunk_by(|a, b| a.style == b.style) {
                    self.paint(
                        out,
                        &run.iter().map(|glyph| glyph.text).collect::<String>(),
                        run[0].style,
                    )?;
                }
                out.push('\n');
                (margin, rest) = (indent, next);
                if rest.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn paint(&self, out: &mut String, text: &str, style: Style) -> fmt::Result {
        if self.colour { write!(out, "{style}{text}{style:#}") } else { out.write_str(text) }
    }
}

fn shaded(shade: Shade, otherwise: Style) -> Style {
    shade.level().checked_sub(1).map_or(otherwise, |index| BLUES[index])
}

/// What fits in `room` columns, cut at a space if there is one, and what is left.
fn break_line<'a, 'b>(glyphs: &'a [Glyph<'b>], room: usize) -> (&'a [Glyph<'b>], &'a [Glyph<'b>]) {
    let mut used = 0;
    let Some(overflow) = glyphs.iter().position(|glyph| {
        used += glyph.width;
        used > room
    }) else {
        return (glyphs, &[]);
    };
    match glyphs[..=overflow].iter().rposition(|glyph| glyph.text == " ") {
        Some(space) if space > 0 => (&glyphs[..space], &glyphs[space + 1..]),
        _ => glyphs.split_at(overflow.max(1)),
    }
}
