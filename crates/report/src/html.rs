//! A report as one static, printable page.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use turnlight_analysis::count;
use turnlight_mask::{WHAT_IS_MASKED, mask};

use crate::{Chart, Layout, Report, Row, Table};

const STYLE: &str = concat!(
    include_str!("../../../www/styles/theme.css"),
    include_str!("../../../www/styles/controls.css"),
    include_str!("../../../www/styles/report.css"),
);

/// The page, with no scripts, no outside requests and no chat's id. `caveat` says what it lacks.
pub fn html(report: &Report, model_name: &str, caveat: Option<&str>) -> String {
    let layout = Layout::of(report);
    let masking = if report.settings.masks { WHAT_IS_MASKED } else { "Nothing is masked." };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            (html_head(STYLE))
            body.tl-root.tl-report-file {
                main.tl-stack.tl-report {
                    header {
                        h1 { "Where the bot fails" }
                        p.tl-muted { "Judged by " (mask(model_name)) ". " (masking) }
                    }
                    @if let Some(caveat) = caveat { p.tl-notice.tl-warning { (caveat) } }
                    section.tl-panel.tl-stack {
                        dl.tl-report-totals {
                            @for total in &layout.totals {
                                div { dt.tl-muted.tl-small { (total.label) } dd { (total.text) } }
                            }
                        }
                        p.tl-muted.tl-small { (layout.note) }
                    }
                    @if let Some(changes) = &layout.changes { (section(changes, rows(changes))) }
                    @if let Some(chart) = &layout.chart { (section(&chart.table, bars(chart))) }
                    (section(&layout.topics, rows(&layout.topics)))
                    @for table in &layout.breakdowns { (section(table, rows(table))) }
                }
            }
        }
    };
    // The file may be printed to a terminal, which would obey a customer's control characters.
    page.0.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}") + "\n"
}

/// The head of any saved report. Its policy lets nothing run or load.
pub fn html_head(style: &str) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Turnlight report" }
            style { (PreEscaped(style)) }
        }
    }
}

fn section(table: &Table, body: Markup) -> Markup {
    html! {
        section.tl-panel.tl-stack {
            div { h2 { (table.title) } p.tl-muted.tl-small { (table.note) } }
            @if !table.rows.is_empty() { (body) }
        }
    }
}

fn rows(table: &Table) -> Markup {
    html! {
        table.tl-table {
            thead {
                tr { @for (column, heading) in table.headings.iter().enumerate() { th.tl-number[column > 0] scope="col" { (heading) } } }
            }
            tbody { @for one in &table.rows { (row(one)) } }
        }
    }
}

fn row(row: &Row) -> Markup {
    html! {
        tr {
            th scope="row" { bdi { (row.name.text) } }
            @for (column, cell) in (1..).zip(&row.cells) {
                td.tl-number {
                    (cell.text)
                    @if let Some(share) = row.share.filter(|_| column == row.cells.len()) {
                        span.tl-report-share { i style=(format!("width:{:.1}%", share * 100.0)) {} }
                    }
                }
            }
        }
        @if !(row.requests.is_empty() && row.replies.is_empty()) {
            tr.tl-report-quotes {
                td colspan=(1 + row.cells.len()) {
                    ul {
                        @for request in &row.requests { li { "“" bdi { (request) } "”" } }
                        @for reply in &row.replies {
                            li { b { "Failed in " (count(reply.chats.len(), "chat")) ": " } bdi { (reply.text) } }
                        }
                    }
                }
            }
        }
    }
}

fn bars(chart: &Chart) -> Markup {
    let height = |share: f64| format!("height:{:.1}%", share * 100.0);
    html! {
        div {
            div.tl-report-bars {
                @for bar in &chart.bars {
                    div role="img" aria-label=(bar.figure.text) title=(bar.figure.text) {
                        span style=(height(bar.height)) { i style=(height(bar.flagged)) {} }
                    }
                }
            }
            p.tl-report-ends.tl-muted.tl-small { @for date in chart.ends() { span { (date) } } }
        }
    }
}
