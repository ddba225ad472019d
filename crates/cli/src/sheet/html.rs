//! Sheets as one static, printable page. It is written as it goes, so it comes in three parts.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use turnlight_analysis::Phrase;
use turnlight_analysis::shade::{Column, Hundredths, Shade};
use turnlight_analysis::sheet::{Brief, Quote, Row, RowKind, Sheet, Tone};
use turnlight_mask::WHAT_IS_MASKED;
use turnlight_model::Info;
use turnlight_report::html_head;

use super::{ENGLISH, Heading, Privacy, Terms, headings, read_first};

const STYLE: &str =
    concat!(include_str!("../../../../www/styles/theme.css"), include_str!("report.css"));

/// All that comes before the first sheet.
pub fn head(info: &Info, threshold: f64, privacy: Privacy) -> String {
    let masking = match privacy {
        Privacy::Masked => WHAT_IS_MASKED,
        Privacy::AsTyped => "Nothing is masked.",
    };
    finish(html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        (html_head(STYLE))
        (PreEscaped(r#"<body class="tl-root">"#))
        header {
            h1 { "Turnlight report" }
            p { "Scored by " span title=(info.id) { (privacy.shown(&info.name)) } ". " (masking) }
            @if info.reads_chats { (legend(info, threshold)) }
        }
        (PreEscaped("<main>"))
    })
}

/// One sheet.
pub fn section(sheet: &Sheet) -> String {
    let (verdict, headings) = (&sheet.verdict, headings(sheet));
    finish(html! {
        section {
            h2 { bdi { (sheet.title) } }
            p.verdict.urgent[verdict.is_urgent()].alarm[verdict.escalates()].warning[verdict.is_in_doubt()] { (verdict.in_language(ENGLISH)) }
            @if !sheet.brief.wants.is_empty() { (brief(&sheet.brief)) }
            @if let Some(advice) = read_first(sheet) { p { (advice) } }
            @if let Some(uniformity) = sheet.uniformity {
                @let (label, meaning) = uniformity.badge.in_plain_words();
                p {
                    b.badge data-uniformity=(uniformity.badge.key()) title=[uniformity.comparison()] { (ENGLISH.say(label)) }
                    " " (ENGLISH.say(meaning))
                }
            }
            @for notice in &sheet.notices { p.warning { (notice.in_words()) } }
            @if !sheet.rows.is_empty() {
                table {
                    thead {
                        tr {
                            th scope="col" { (sheet.unit) }
                            th.text scope="col" { "Text" }
                            @for heading in &headings { th.cell scope="col" { (heading.title(Terms::Plain)) } }
                        }
                    }
                    tbody { @for row in &sheet.rows { (table_row(row, &headings)) } }
                }
            }
        }
    })
}

/// All that comes after the last sheet.
pub fn foot(summary: &str) -> String {
    finish(html! {
        (PreEscaped("</main>"))
        footer { p { (summary) } }
        (PreEscaped("</body></html>"))
    })
}

fn brief(brief: &Brief) -> Markup {
    let quoted =
        |quote: &Quote| html! { q dir="auto" { (quote.text) } " " small { "turn " (quote.turn) } };
    html! {
        dl.brief {
            dt { (ENGLISH.say(brief.wants_heading())) }
            @for quote in &brief.wants { dd { (quoted(quote)) } }
            @if !brief.findings.is_empty() { dt { (ENGLISH.say(Phrase::WentWrong)) } }
            @for finding in &brief.findings {
                dd { b { (finding.label(ENGLISH)) } " " (quoted(&finding.quote)) }
                @if let Some(reply) = &finding.reply {
                    dd.context { (finding.reply_label(ENGLISH)) " " (quoted(reply)) }
                }
            }
        }
    }
}

fn legend(info: &Info, threshold: f64) -> Markup {
    let columns = Column::ALL
        .into_iter()
        .filter(|column| column.is_given(info.has_attention, info.has_cause));
    html! {
        dl {
            dt { (Heading::Risk.title(Terms::Plain)) }
            dd {
                "The probability of escalation just after each turn. A chat escalates at "
                (Hundredths::from(threshold)) "."
            }
            @for column in columns { dt { (ENGLISH.say(column.heading())) } dd { (ENGLISH.say(column.meaning())) } }
        }
    }
}

fn table_row(row: &Row, headings: &[Heading]) -> Markup {
    if let RowKind::Divider(phrase) = row.kind {
        return html! { tr.divider { td colspan=(2 + headings.len()) { (ENGLISH.say(phrase)) } } };
    }
    let cells = Heading::cells(headings, row);
    html! {
        tr.context[row.turn().is_none()].key[row.is_key()].minor[row.is_minor()].escalates[row.escalates()] data-turn=[row.turn()] {
            th scope="row" { (row.label(ENGLISH)) }
            td.text colspan=(1 + headings.len() - cells.len()) {
                div dir="auto" {
                    @for span in row.spans() {
                        @if span.shade == Shade::NONE { (span.text) }
                        @else { mark class=(span.shade.class()) { (span.text) } }
                    }
                }
                @for remark in &row.remarks {
                    small.alarm[remark.tone() == Tone::Alarm].warning[remark.tone() == Tone::Warning] {
                        (remark.in_language(ENGLISH))
                    }
                }
            }
            @for (cell, heading) in cells.iter().zip(headings) {
                td.cell.(cell.shade.class()) data-column=(heading.key()) { (cell.value) }
            }
        }
    }
}

/// The markup as a line of the file. That may be printed to a terminal too, so control characters
/// are spelled out.
fn finish(markup: Markup) -> String {
    let mut line = String::with_capacity(markup.0.len() + 1);
    for letter in markup.0.chars() {
        if letter.is_ascii_control() && letter != '\n' && letter != '\t' {
            line += &format!("&#{};", u32::from(letter));
        } else {
            line.push(letter);
        }
    }
    line + "\n"
}
