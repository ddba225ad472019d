//! Small SVG charts. A [`Plot`] maps data to pixels and draws marks; `www/styles/chart.css` colours them.
//!
//! Marks take their colour from a class: `tl-series-1` to `tl-series-3`, or `tl-series-alarm`.

use std::fmt::Write;

use yew::prelude::*;

/// A labelled place on an axis.
pub type Tick = (f64, String);

/// Ticks at 0, 50% and 100%.
pub fn percent_ticks() -> Vec<Tick> {
    [0, 50, 100].map(|percent| (f64::from(percent) / 100.0, format!("{percent}%"))).into()
}

/// At most about `most` ticks at round whole numbers from `first` to `last`.
pub fn whole_ticks(first: usize, last: usize, most: usize) -> Vec<Tick> {
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step = steps.find(|step| last.saturating_sub(first) / step < most).unwrap_or(usize::MAX);
    let values = (first.next_multiple_of(step)..=last).step_by(step);
    values.map(|value| (value as f64, value.to_string())).collect()
}

/// A chart's size, in the units of its view box, and the data that it spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plot {
    /// The whole width. Text is sized for about one unit a pixel.
    pub width: f64,
    /// The whole height.
    pub height: f64,
    /// The values at the left and right edges.
    pub x: (f64, f64),
    /// The values at the bottom and top edges.
    pub y: (f64, f64),
}

/// Room for the axes' labels.
const LEFT: f64 = 36.0;
const RIGHT: f64 = 12.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 20.0;

fn share(value: f64, (from, to): (f64, f64)) -> f64 {
    if from == to { 0.5 } else { (value - from) / (to - from) }
}

/// A coordinate as an attribute.
pub fn px(coordinate: f64) -> String {
    format!("{coordinate:.1}")
}

impl Plot {
    /// Where a value lies across the chart.
    pub fn x_at(&self, x: f64) -> f64 {
        LEFT + share(x, self.x) * (self.width - LEFT - RIGHT)
    }

    /// Where a value lies down the chart.
    pub fn y_at(&self, y: f64) -> f64 {
        TOP + (1.0 - share(y, self.y)) * (self.height - TOP - BOTTOM)
    }

    /// The chart around its marks. `label` says what it shows to those who cannot see it.
    pub fn svg(&self, label: &str, marks: Html) -> Html {
        let view_box = format!("0 0 {} {}", px(self.width), px(self.height));
        html! {
            <svg class="tl-chart" viewBox={view_box} role="img" aria-label={label.to_owned()}>{ marks }</svg>
        }
    }

    /// Labels along the bottom and the left, without grid lines.
    pub fn labels(&self, x_ticks: &[Tick], y_ticks: &[Tick]) -> Html {
        html! {
            <g class="tl-axes">
                for (x, label) in x_ticks {
                    <text x={px(self.x_at(*x))} y={px(self.height - 5.0)} text-anchor="middle">{ label }</text>
                }
                for (y, label) in y_ticks {
                    <text x={px(LEFT - 6.0)} y={px(self.y_at(*y) + 3.5)} text-anchor="end">{ label }</text>
                }
            </g>
        }
    }

    /// Labels along the bottom and the left, with a grid line at each `y` tick.
    pub fn axes(&self, x_ticks: &[Tick], y_ticks: &[Tick]) -> Html {
        html! {
            <>
                for (y, _) in y_ticks { { self.horizontal(*y, "tl-grid") } }
                { self.labels(x_ticks, y_ticks) }
            </>
        }
    }

    /// A line through points.
    pub fn line(&self, points: &[(f64, f64)], class: &'static str) -> Html {
        let mut path = String::new();
        for &(x, y) in points {
            let command = if path.is_empty() { 'M' } else { 'L' };
            // Whole tenths, written as integers: float formatting is slow for a long line.
            let [x, y] = [self.x_at(x), self.y_at(y)].map(|at| (at * 10.0).round() as i32);
            write!(path, "{command}{x}e-1 {y}e-1").expect("a string takes any text");
        }
        html! { <path class={classes!("tl-line", class)} d={path} /> }
    }

    /// A line across the chart. The class `tl-dashed` suits a threshold.
    pub fn horizontal(&self, y: f64, class: &'static str) -> Html {
        self.line(&[(self.x.0, y), (self.x.1, y)], class)
    }

    /// A line down the chart.
    pub fn vertical(&self, x: f64, class: &'static str) -> Html {
        self.line(&[(x, self.y.0), (x, self.y.1)], class)
    }

    /// A dot.
    pub fn dot(&self, (x, y): (f64, f64), radius: f64, class: &'static str) -> Html {
        html! {
            <circle class={classes!("tl-dot", class)} cx={px(self.x_at(x))} cy={px(self.y_at(y))} r={px(radius)} />
        }
    }

    /// A rectangle between two corners.
    pub fn rect(&self, from: (f64, f64), to: (f64, f64), class: &'static str) -> Html {
        let (x, y) = ([from.0, to.0].map(|x| self.x_at(x)), [from.1, to.1].map(|y| self.y_at(y)));
        html! {
            <rect {class} x={px(x[0].min(x[1]))} y={px(y[0].min(y[1]))}
                width={px((x[1] - x[0]).abs())} height={px((y[1] - y[0]).abs())} />
        }
    }

    /// A bar up to each point, `width` wide in units of `x`.
    pub fn bars(&self, points: &[(f64, f64)], width: f64, class: &'static str) -> Html {
        html! {
            <g {class}>
                for &(x, y) in points {
                    { self.rect((x - width / 2.0, self.y.0), (x + width / 2.0, y), "tl-bar") }
                }
            </g>
        }
    }
}
