//! Sheets as one static, printable page.

use std::fmt::{self, Display, Write};

use turnlight_analysis::shade::{Column, Hundredths, Shade};
use turnlight_model::Info;

use super::{Privacy, Row, Sheet};

const STYLE: &str = include_str!("report.css");

/// All that comes before the first sheet.
pub fn head(info: &Info, privacy: Privacy) -> String {
    let name = privacy.shown(&info.name);
    let privacy = match privacy {
        Privacy::Masked => "E-mail addresses and card and phone numbers are masked; names remain.",
        Privacy::AsTyped => "Nothing is masked.",
    };
    let mut legend = String::new();
    if info.classes.is_empty() {
        let threshold = Hundredths::from(info.thresholds.risk);
        legend = format!(
            "<dt>Risk</dt><dd>The probability of escalation just after each turn. A chat escalates at {threshold}.</dd>\n"
        );
        let shown = [info.has_attention, info.has_attention, info.has_cause];
        let columns = Column::ALL.into_iter().zip(shown).filter(|(_, shown)| *shown);
        legend.extend(columns.map(|(column, _)| {
            format!("<dt>{}</dt><dd>{}</dd>\n", column.title(), column.meaning())
        }));
        legend = format!("<dl>\n{legend}</dl>\n");
    }
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Turnlight report</title>
<style>
{STYLE}</style>
</head>
<body>
<header>
<h1>Turnlight report</h1>
<p>Scored by {} ({}). {privacy}</p>
{legend}</header>
<main>
"#,
        Escaped(&name),
        Escaped(&info.id),
    )
}

/// All that comes after the last sheet.
pub fn foot(summary: &str) -> String {
    format!("</main>\n<footer><p>{}</p></footer>\n</body>\n</html>\n", Escaped(summary))
}

impl Sheet<'_> {
    pub fn html(&self) -> String {
        let mut out = String::new();
        write_sheet(&mut out, self).expect("writing to a string cannot fail");
        out
    }
}

fn write_sheet(out: &mut String, sheet: &Sheet<'_>) -> fmt::Result {
    let class = if sheet.escalates { "verdict alarm" } else { "verdict" };
    writeln!(out, "<section>\n<h2><bdi>{}</bdi></h2>", Escaped(&sheet.title))?;
    writeln!(out, "<p class=\"{class}\">{}</p>", Escaped(&sheet.verdict))?;
    if let Some((badge, detail)) = &sheet.badge {
        writeln!(
            out,
            "<p><b class=\"badge\" data-uniformity=\"{}\">{}</b> {}</p>",
            badge.key(),
            badge.label(),
            Escaped(detail)
        )?;
    }
    if let Some(warning) = sheet.warning {
        writeln!(out, "<p class=\"warning\">{warning}</p>")?;
    }
    if !sheet.rows.is_empty() {
        write!(
            out,
            "<table>\n<thead><tr><th scope=\"col\">{}</th><th scope=\"col\" class=\"text\">Text</th>",
            sheet.unit
        )?;
        for heading in &sheet.headings {
            write!(out, "<th scope=\"col\" class=\"cell\">{heading}</th>")?;
        }
        out.push_str("</tr></thead>\n<tbody>\n");
        for row in &sheet.rows {
            write_row(out, row, &sheet.headings)?;
        }
        out.push_str("</tbody>\n</table>\n");
    }
    out.write_str("</section>\n")
}

fn write_row(out: &mut String, row: &Row<'_>, headings: &[&str]) -> fmt::Result {
    if row.is_scored {
        let class = if row.escalates { " class=\"escalates\"" } else { "" };
        write!(out, "<tr data-turn=\"{}\"{class}>", row.label)?;
    } else {
        out.push_str("<tr class=\"context\">");
    }
    let columns = 1 + headings.len() - row.cells.len();
    write!(
        out,
        "<th scope=\"row\">{}</th><td class=\"text\" colspan=\"{columns}\"><div dir=\"auto\">",
        row.label
    )?;
    for span in &row.spans {
        match span.shade {
            Shade::NONE => write!(out, "{}", Escaped(span.text))?,
            shade => {
                write!(out, "<mark class=\"s{}\">{}</mark>", shade.level(), Escaped(span.text))?
            }
        }
    }
    out.push_str("</div>");
    for remark in &row.remarks {
        write!(out, "<small>{remark}</small>")?;
    }
    out.push_str("</td>");
    for (&(value, shade), heading) in row.cells.iter().zip(headings) {
        write!(
            out,
            "<td class=\"cell s{}\" data-column=\"{}\">{}</td>",
            shade.level(),
            heading.to_lowercase(),
            Hundredths::from(value)
        )?;
    }
    out.write_str("</tr>\n")
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // The file may be printed to a terminal too.
            c if c.is_ascii_control() && c != '\n' && c != '\t' => write!(f, "&#{};", u32::from(c)),
            c => f.write_char(c),
        })
    }
}
