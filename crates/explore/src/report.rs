//! Where the bot fails. Every name and count leads to its chats.

use turnlight_report::{Chart, Day, Entry, Figure, Layout, Report, Row, Settings, Table};
use turnlight_ui::{Pacer, Shared, count, download};
use yew::prelude::*;

use crate::scoring::Scored;
use crate::task::CarryOn;

/// The rest wait behind a button.
const FIRST_TOPICS: usize = 10;

/// A report whose indices are those of the scored chats.
pub struct Made {
    pub report: Report,
    layout: Layout,
    model_name: String,
}

pub async fn make(
    (scored, earlier, since): (Shared<Scored>, Option<Shared<Scored>>, Option<Day>),
    carry_on: CarryOn,
) -> Option<Made> {
    let mut entries = Vec::new();
    for (chat, digest) in scored.chats.iter().zip(&scored.digests) {
        entries.push(Entry { chat, digest, is_earlier: digest.began_before(since) });
    }
    for (chat, digest) in earlier.iter().flat_map(|file| file.chats.iter().zip(&file.digests)) {
        entries.push(Entry { chat, digest, is_earlier: true });
    }
    let mut pacer = Pacer::start();
    let pause = async || (!pacer.breathe().await || carry_on(0)).then_some(());
    let report = Report::paced(&entries, Settings::under(&scored.policy), pause).await?;
    pacer.pause().await;
    Some(Made { layout: Layout::of(&report), report, model_name: scored.info.name.clone() })
}

#[derive(PartialEq, Properties)]
pub struct ReportProps {
    pub made: Shared<Made>,
    pub onchoose: Callback<Figure>,
}

#[component]
pub fn ReportScreen(ReportProps { made, onchoose }: &ReportProps) -> Html {
    let shows_all = use_state(|| false);
    let (layout, draw) = (&made.layout, Drawing { onchoose });
    let topics = &layout.topics.rows;
    let shown = if *shows_all { topics.len() } else { topics.len().min(FIRST_TOPICS) };
    let toggle = match *shows_all {
        true => "Show only the worst".into(),
        false => format!("Show all {} topics", topics.len()),
    };
    let ontoggle = move |_| shows_all.set(!*shows_all);
    let topics = html! {
        <>
            { draw.rows(&layout.topics, shown) }
            if topics.len() > FIRST_TOPICS { <div><button type="button" onclick={ontoggle}>{ toggle }</button></div> }
        </>
    };
    let onsave = {
        let made = made.clone();
        move |_| {
            let page = turnlight_report::html(&made.report, &made.model_name, None);
            download("turnlight-report.html", "text/html", page.as_bytes());
        }
    };
    html! {
        <>
            <section class="tl-panel tl-stack" aria-label="Totals">
                <dl class="tl-report-totals">
                    for total in &layout.totals {
                        <div><dt class="tl-muted tl-small">{ &total.label }</dt><dd>{ draw.number(total) }</dd></div>
                    }
                </dl>
                <div class="tl-toolbar tl-small">
                    <p class="tl-muted">{ &layout.note }</p>
                    <button type="button" class="tl-link tl-push" onclick={onsave}>{ "Save the report" }</button>
                </div>
            </section>
            <div class="tl-explore-report">
                <div class="tl-stack">
                    { for layout.changes.iter().map(|table| draw.table(table)) }
                    { section(&layout.topics, topics) }
                </div>
                <div class="tl-stack">
                    { for layout.chart.iter().map(|chart| section(&chart.table, draw.chart(chart))) }
                    { for layout.breakdowns.iter().map(|table| draw.table(table)) }
                </div>
            </div>
        </>
    }
}

fn section(table: &Table, body: Html) -> Html {
    html! {
        <section class="tl-panel tl-stack" aria-label={table.title}>
            <div><h3>{ table.title }</h3><p class="tl-muted tl-small">{ &table.note }</p></div>
            if !table.rows.is_empty() { { body } }
        </section>
    }
}

fn extent(side: &str, share: f64) -> String {
    format!("{side}:{:.1}%", share * 100.0)
}

#[derive(PartialEq, Properties)]
struct StyledProps {
    tag: &'static str,
    css: String,
    #[prop_or_default]
    children: Html,
}

/// An element styled by script, since the page's content security policy bars style attributes.
#[component]
fn Styled(props: &StyledProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.css.clone()), |(node, css)| {
        if let Some(element) = node.get() {
            // An element never refuses this property.
            let _ = js_sys::Reflect::set(&element, &"style".into(), &css.into());
        }
    });
    html! { <@{props.tag} ref={node}>{ props.children.clone() }</@> }
}

struct Drawing<'a> {
    onchoose: &'a Callback<Figure>,
}

impl Drawing<'_> {
    fn choose(&self, figure: &Figure) -> Callback<MouseEvent> {
        let figure = figure.clone();
        self.onchoose.reform(move |_| figure.clone())
    }

    fn link(&self, figure: &Figure, spoken: Option<String>) -> Html {
        let text = html! { <bdi>{ &figure.text }</bdi> };
        if figure.chats.is_empty() {
            return text;
        }
        html! { <button type="button" class="tl-link" aria-label={spoken} onclick={self.choose(figure)}>{ text }</button> }
    }

    fn number(&self, figure: &Figure) -> Html {
        self.link(figure, Some(format!("{}: {}", figure.label, figure.text)))
    }

    fn table(&self, table: &Table) -> Html {
        section(table, self.rows(table, table.rows.len()))
    }

    fn rows(&self, table: &Table, shown: usize) -> Html {
        html! {
            <table class="tl-table">
                <thead>
                    <tr>
                        for (column, &heading) in table.headings.iter().enumerate() {
                            <th scope="col" class={(column > 0).then_some("tl-number")}>{ heading }</th>
                        }
                    </tr>
                </thead>
                <tbody>{ for table.rows[..shown].iter().map(|row| self.row(row)) }</tbody>
            </table>
        }
    }

    fn row(&self, row: &Row) -> Html {
        html! {
            <>
                <tr>
                    <th scope="row">{ self.link(&row.name, None) }</th>
                    for (column, cell) in (1..).zip(&row.cells) {
                        <td class="tl-number">
                            { self.number(cell) }
                            if let Some(share) = row.share.filter(|_| column == row.cells.len()) {
                                <span class="tl-report-share"><Styled tag="i" css={extent("width", share)} /></span>
                            }
                        </td>
                    }
                </tr>
                if !(row.requests.is_empty() && row.replies.is_empty()) {
                    <tr class="tl-report-quotes">
                        <td colspan={(1 + row.cells.len()).to_string()}>
                            <ul>
                                for request in &row.requests { <li>{ "“" }<bdi>{ request }</bdi>{ "”" }</li> }
                                for reply in &row.replies {
                                    <li>
                                        <button type="button" class="tl-link" onclick={self.choose(reply)}>
                                            <span><b>{ format!("Failed in {}: ", count(reply.chats.len(), "chat")) }</b><bdi>{ &reply.text }</bdi></span>
                                        </button>
                                    </li>
                                }
                            </ul>
                        </td>
                    </tr>
                }
            </>
        }
    }

    /// The bars are for the mouse. The table beneath has the same links for the keyboard.
    fn chart(&self, chart: &Chart) -> Html {
        html! {
            <>
                <div aria-hidden="true">
                    <div class="tl-report-bars">
                        for bar in &chart.bars {
                            <div title={bar.figure.text.clone()} onclick={self.choose(&bar.figure)}>
                                <Styled tag="span" css={extent("height", bar.height)}>
                                    <Styled tag="i" css={extent("height", bar.flagged)} />
                                </Styled>
                            </div>
                        }
                    </div>
                    <p class="tl-report-ends tl-muted tl-small">for date in chart.ends() { <span>{ date }</span> }</p>
                </div>
                <details>
                    <summary class="tl-small">{ "As numbers" }</summary>
                    { self.rows(&chart.table, chart.table.rows.len()) }
                </details>
            </>
        }
    }
}
