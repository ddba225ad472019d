//! Results as tables, each row with its own small chart.

use turnlight_metrics::Interval;
use turnlight_ratings::{Difference, Dispute, MAX_RATING, Method, MethodResult, Results, Study};
use turnlight_ui::chart::{Plot, Tick, whole_ticks};
use turnlight_ui::{Notice, Tone, count};
use yew::prelude::*;

use super::chat::{Look, chat};

const WIDTH: f64 = 280.0;

pub fn report(results: &Results, study: Option<&Study>, downloads: Html) -> Html {
    let tallest = results.methods.iter().flat_map(|method| method.distribution).max().unwrap_or(1);
    let ends = |pair: &Difference| {
        pair.interval.map_or([pair.difference; 2], |Interval { low, high }| [low, high])
    };
    let widest = results.differences.iter().flat_map(ends).map(f64::abs).fold(1.0, f64::max).ceil();
    html! {
        <>
            <section class="tl-panel tl-stack">
                <h3>{ results.counts_in_words() }</h3>
                <p>{ results.agreement_in_words() }</p>
                <p class="tl-muted">{ results.raters_in_words() }</p>
                for note in &results.notes { <Notice tone={Tone::Warning}>{ note }</Notice> }
                { downloads }
            </section>
            { section(
                "Ratings by method",
                "How often each rating was given, and the mean with its 95% interval.",
                results.methods.iter().map(|method| distribution(method, tallest)).collect(),
            ) }
            { section(
                "Paired differences",
                "The first method less the second on the same chats, with a 95% interval bootstrapped over chats.",
                results.differences.iter().map(|pair| difference(pair, widest)).collect(),
            ) }
            { section(
                "Most disputed chats",
                "By the standard deviation between raters, with the method that divided them most.",
                results.disputed.iter().map(|disputed| dispute(disputed, study)).collect(),
            ) }
        </>
    }
}

fn section(title: &str, about: &str, rows: Vec<Html>) -> Html {
    html! {
        if !rows.is_empty() {
            <section class="tl-panel">
                <h3>{ title }</h3>
                <p class="tl-muted tl-small">{ about }</p>
                <ul class="tl-findings">{ for rows }</ul>
            </section>
        }
    }
}

fn title(method: &str) -> &str {
    method.parse().map_or(method, |method: Method| method.title())
}

fn finding(
    name: String,
    figure: String,
    interval: Option<Interval>,
    detail: String,
    chart: Html,
) -> Html {
    let interval = interval.map(|Interval { low, high }| format!("{low:.2} to {high:.2}"));
    html! {
        <li>
            <div><bdi>{ name }</bdi><p class="tl-muted tl-small">{ detail }</p></div>
            <div class="tl-number"><strong>{ figure }</strong><p class="tl-muted tl-small">{ interval }</p></div>
            { chart }
        </li>
    }
}

/// A dot on its interval, at the height `y`.
fn estimate(plot: &Plot, x: f64, y: f64, interval: Option<Interval>, class: &'static str) -> Html {
    html! {
        <>
            { for interval.map(|Interval { low, high }| plot.line(&[(low, y), (high, y)], class)) }
            { plot.dot((x, y), 4.0, class) }
        </>
    }
}

fn distribution(method: &MethodResult, tallest: usize) -> Html {
    let top = f64::from(MAX_RATING);
    let plot = Plot { width: WIDTH, height: 76.0, x: (-0.5, top + 0.5), y: (0.0, 1.25) };
    let heights = method.distribution.iter().map(|&ratings| ratings as f64 / tallest as f64);
    let bars: Vec<(f64, f64)> = (0..).map(f64::from).zip(heights).collect();
    let marks = html! {
        <>
            { plot.horizontal(0.0, "tl-grid") }
            { plot.bars(&bars, 0.8, "tl-series-1") }
            { estimate(&plot, method.mean, 1.25, method.interval, "tl-series-2") }
            { plot.labels(&whole_ticks(0, MAX_RATING.into(), 12), &[(1.0, tallest.to_string())]) }
        </>
    };
    let counts = method.distribution.map(|ratings| ratings.to_string()).join(", ");
    let chart = plot.svg(&format!("Ratings of 0 to 10 were given {counts} times."), marks);
    let alpha = method.agreement.map(|alpha| format!(", alpha {alpha:.2}")).unwrap_or_default();
    let detail = count(method.ratings, "rating") + &alpha;
    finding(
        title(&method.method).into(),
        format!("{:.2}", method.mean),
        method.interval,
        detail,
        chart,
    )
}

fn difference(pair: &Difference, widest: f64) -> Html {
    let plot = Plot { width: WIDTH, height: 44.0, x: (-widest, widest), y: (-1.0, 1.0) };
    let ticks: [Tick; 3] = [-widest, 0.0, widest].map(|x| (x, x.to_string()));
    let class = if pair.winner().is_some() { "tl-series-1" } else { "tl-series-3" };
    let marks = html! {
        <>
            { plot.horizontal(0.0, "tl-grid") }
            { plot.vertical(0.0, "tl-dashed") }
            { estimate(&plot, pair.difference, 0.0, pair.interval, class) }
            { plot.labels(&ticks, &[]) }
        </>
    };
    let verdict = pair
        .winner()
        .map_or("no clear difference".into(), |winner| format!("{} rated higher", title(winner)));
    let name = format!("{} − {}", title(&pair.first), title(&pair.second));
    let detail = format!("{}: {verdict}", count(pair.chats, "chat"));
    finding(
        name,
        format!("{:+.2}", pair.difference),
        pair.interval,
        detail,
        plot.svg(&verdict, marks),
    )
}

fn dispute(dispute: &Dispute, study: Option<&Study>) -> Html {
    let shown = study.and_then(|study| study.chat(&dispute.chat)).zip(dispute.method.parse().ok());
    let shaded = html! {
        if let Some((shown, method)) = shown {
            <details>
                <summary>{ "Show the chat" }</summary>
                { chat(shown, &Look::Shaded(&shown.shades(method))) }
            </details>
        }
    };
    finding(
        dispute.chat.clone(),
        format!("{:.2}", dispute.spread),
        None,
        dispute.widest_in_words(),
        shaded,
    )
}
