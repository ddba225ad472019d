use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnlight_analysis::Analysis;
use turnlight_analysis::sheet::Sheet;
use turnlight_switches::{Fired, Thresholds, Tracker};
use turnlight_transcript::{Problem, json_values};

use crate::sheet::Terms;
use crate::sheet::terminal::Terminal;
use crate::{input, messages, output};

/// Apply uniformity and the three switches to any model's attention logits
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Lines of {"id": ..., "logits": [[l_1], [l_2], ...]}, gzipped or not; - is standard input
    file: PathBuf,
    /// Print one JSON object a line instead of tables
    #[arg(long)]
    json: bool,
    /// Weights are uniform when their alpha is at most this
    #[arg(long, value_name = "X", default_value_t = Thresholds::PAPER.tau_a, value_parser = threshold)]
    tau_a: f64,
    /// A context switch: one later turn moves a turn's logit by at least this
    #[arg(long, value_name = "X", default_value_t = Thresholds::PAPER.tau_c, value_parser = threshold)]
    tau_c: f64,
    /// A variation switch: later turns move it by at least this on average
    #[arg(long, value_name = "X", default_value_t = Thresholds::PAPER.tau_v, value_parser = threshold)]
    tau_v: f64,
}

pub fn threshold(text: &str) -> Result<f64, &'static str> {
    let is_valid = |&tau_a: &f64| Thresholds { tau_a, ..Thresholds::PAPER }.validated().is_ok();
    text.parse().ok().filter(is_valid).ok_or("it must be a number of zero or more")
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    alpha: f64,
    uniform: bool,
    attention: &'a [f64],
    switch: &'a [f64],
    fired: &'a [Fired],
}

pub fn run(args: Args) -> Result<()> {
    let thresholds = Thresholds { tau_a: args.tau_a, tau_c: args.tau_c, tau_v: args.tau_v };
    let name = input::display_name(&args.file);
    let terminal = Terminal::detect(Terms::Method);
    let mut out = output::stdout();
    let mut values = json_values(input::open(&args.file)?).context(name.clone())?.peekable();
    ensure!(values.peek().is_some(), "{name}: {}", Problem::Empty);
    for value in values {
        let result = value.map_err(anyhow::Error::from).and_then(|(line, value)| {
            let id = match &value["id"] {
                Value::Null => format!("{name}:{line}"),
                id => id.as_str().map_or_else(|| id.to_string(), str::to_owned),
            };
            let analysis = analyse(&value["logits"], &thresholds)
                .with_context(|| format!("line {line} ({id})"))?;
            Ok((id, analysis))
        });
        let Some((id, analysis)) = messages::or_report(result.with_context(|| name.clone())) else {
            continue;
        };
        if args.json {
            let Analysis { alpha, uniform, ref attention, ref switch, ref fired, .. } = analysis;
            output::json_line(
                &mut out,
                &Line { id: &id, alpha, uniform, attention, switch, fired },
            )?;
        } else {
            let sheet = Sheet::of_switches(id, &analysis, thresholds.tau_a);
            out.write_all(terminal.draw(&sheet).as_bytes())?;
        }
        out.flush()?;
    }
    Ok(())
}

fn analyse(logits: &Value, thresholds: &Thresholds) -> Result<Analysis> {
    let history = Vec::<Vec<f64>>::deserialize(logits).map_err(|_| {
        anyhow!("\"logits\" must hold a list of numbers for each turn, such as [[0.1], [0.2, 0.9]]")
    })?;
    let mut tracker = Tracker::default();
    history.iter().try_for_each(|logits| tracker.push(logits))?;
    let fired = tracker.fired(thresholds);
    Ok(Analysis {
        attention: tracker.weights().to_vec(),
        switch: fired.iter().map(|fired| fired.weight()).collect(),
        alpha: tracker.alpha(),
        uniform: thresholds.is_uniform(tracker.alpha()),
        fired,
        ..Analysis::default()
    })
}
