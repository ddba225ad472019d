//! The figures for the whole file, whatever is selected.

use turnlight_metrics::{Findings, UniformShare};
use turnlight_ui::chart::Plot;
use turnlight_ui::count;
use yew::prelude::*;

use crate::query::Action;
use crate::scoring::Scored;
use crate::table::{NOT_FULLY_JUDGED, preview};

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub fn totals(scored: &Scored) -> Html {
    let (live, chats) = (&scored.live, scored.summaries.len());
    let labelled = live.confusion.positives() + live.confusion.negatives();
    let flagged = scored.summaries.iter().filter(|chat| chat.escalation.is_some()).count();
    let in_doubt = scored.digests.iter().filter(|chat| chat.is_in_doubt).count();
    let mut counts = vec![("Chats", chats), ("Flagged", flagged)];
    counts.extend((in_doubt > 0).then_some((NOT_FULLY_JUDGED, in_doubt)));
    counts.push(("Labelled", labelled));
    let rates = [
        ("Precision", live.precision),
        ("Recall", live.recall),
        ("F1", live.f1),
        ("AUC", live.auc),
        ("False-alarm rate", live.false_alarm_rate),
    ];
    let rates =
        rates.iter().filter_map(|(name, rate)| Some((*name, format!("{:.3}", rate.value?))));
    html! {
        <dl class="tl-panel tl-explore-totals">
            for (name, value) in counts.iter().map(|(name, count)| (*name, count.to_string())).chain(rates) {
                <div><dt class="tl-muted tl-small">{ name }</dt><dd>{ value }</dd></div>
            }
        </dl>
    }
}

fn panel(title: &'static str, note: &str, body: Html) -> Html {
    html! {
        <section class="tl-panel tl-stack" aria-label={title}>
            <div><h3>{ title }</h3><p class="tl-muted tl-small">{ note }</p></div>
            { body }
        </section>
    }
}

/// A table of names, each with two numbers.
fn numbers(headings: [&'static str; 3], rows: Vec<(Html, [String; 2])>) -> Html {
    let [names, first, second] = headings;
    html! {
        <table class="tl-table">
            <thead>
                <tr>
                    <th scope="col">{ names }</th>
                    for heading in [first, second] { <th scope="col" class="tl-number">{ heading }</th> }
                </tr>
            </thead>
            <tbody>
                for (name, values) in rows {
                    <tr><th scope="row">{ name }</th>for value in values { <td class="tl-number">{ value }</td> }</tr>
                }
            </tbody>
        </table>
    }
}

/// The paper's Figure 1.
pub fn uniformity(findings: &Findings) -> Html {
    const TITLE: &str = "Uniform at escalation";
    let Some(own) = findings.uniform else {
        return panel(
            TITLE,
            "No chat escalates after its first turn, so there is nothing to draw.",
            html! {},
        );
    };
    let highest = findings.uniformity.last().map_or(1.0, |point| point.attention);
    let top = [0.1, 0.2, 0.5].into_iter().find(|&top| highest <= top).unwrap_or(1.0);
    let shares = [0.0, top / 2.0, top].map(|share| (share, format!("{:.0}%", share * 100.0)));
    let plot = Plot { width: 320.0, height: 170.0, x: (0.0, 1.0), y: (0.0, top) };
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].map(|alpha| (alpha, format!("{alpha:.2}")));
    type Series = (&'static str, &'static str, fn(&UniformShare) -> f64);
    let series: [Series; 2] = [
        ("Attention alone", "tl-series-1", |point| point.attention),
        ("With switch weights", "tl-series-2", |point| point.with_switches),
    ];
    let line = |(_, class, share): &Series| {
        let points = findings.uniformity.iter().map(|point| (point.threshold, share(point)));
        plot.line(&points.collect::<Vec<_>>(), class)
    };
    let marks = html! {
        <>
            { plot.axes(&ticks, &shares) }
            if own.threshold <= plot.x.1 { { plot.vertical(own.threshold, "tl-dashed") } }
            { for series.iter().map(line) }
        </>
    };
    let rows = findings.uniformity.iter().step_by(5).map(|point| {
        (
            html! { format!("{:.2}", point.threshold) },
            [point.attention, point.with_switches].map(percent),
        )
    });
    let note = format!(
        "The share that looks uniform at each threshold on α, of {} escalated after the first turn.",
        count(findings.escalated, "chat")
    );
    let body = html! {
        <>
            { plot.svg("The share of uniform chats against the threshold. Its numbers follow.", marks) }
            <ul class="tl-explore-legend tl-small">
                for (name, class, share) in series {
                    <li>
                        <span class={classes!("tl-swatch", class)} />
                        { format!("{name}: {} at {:.2}", percent(share(&own)), own.threshold) }
                    </li>
                }
            </ul>
            <details>
                <summary class="tl-small">{ "As numbers" }</summary>
                { numbers(["Threshold", "Attention", "With switches"], rows.collect()) }
            </details>
        </>
    };
    panel(TITLE, &note, body)
}

/// The counts of the paper's section 4.
pub fn switches(findings: &Findings) -> Html {
    let rows = (findings.switches.named()).map(|(name, fired)| {
        (html! { name }, [fired.turns, fired.at_escalation].map(|n| n.to_string()))
    });
    let note = format!(
        "In {} of two turns or more, followed as far as the escalation turn.",
        count(findings.chats, "chat")
    );
    panel("Switches", &note, numbers(["Kind", "Turns", "At escalation"], rows.into()))
}

pub fn words(scored: &Scored, chosen: Option<&str>, dispatch: &Callback<Action>) -> Html {
    const TITLE: &str = "Words in false alarms";
    let outcomes = scored.live.confusion;
    if outcomes.negatives() == 0 {
        return panel(TITLE, "This needs chats that are labelled \"escalate\": false.", html! {});
    } else if outcomes.false_positives == 0 {
        return panel(TITLE, "The model raised no false alarm on these chats.", html! {});
    }
    let rows = scored.findings.false_alarm_words.iter().map(|word| {
        let pressed = chosen == Some(&word.word);
        let next = (!pressed).then(|| AttrValue::Rc(word.word.as_str().into()));
        let button = html! {
            <button type="button" class="tl-link" aria-pressed={pressed.to_string()}
                onclick={dispatch.reform(move |_| Action::OnlyWord(next.clone()))}>
                <bdi>{ preview(&word.word) }</bdi>
            </button>
        };
        (button, [word.chats.to_string(), format!("{:.2}", word.attention)])
    });
    let note = format!(
        "The most attended to in {}. Choose one to list its chats.",
        count(outcomes.false_positives, "false alarm")
    );
    panel(TITLE, &note, numbers(["Word", "Chats", "Attention"], rows.collect()))
}
