use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use turnlight_metrics::Interval;
use turnlight_ratings::{Ratings, Results, Row, Study, majority_causes, read_rows, write_merged};
use turnlight_transcript::MAX_BYTES;

use crate::messages::{self, count};
use crate::output::{Kind, Output, safe};
use crate::table::table;
use crate::{input, output};

/// Merge raters' exports, and report means, differences and agreement
#[derive(clap::Args)]
pub struct Args {
    /// CSV files with the columns rater, chat, method and rating, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// The study that was rated; rows that do not belong to it are refused
    #[arg(long, value_name = "STUDY")]
    study: Option<PathBuf>,
    /// Write the chats with the causes that most raters marked, for `turnlight train`
    #[arg(long, value_name = "OUT", requires = "study")]
    causes: Option<PathBuf>,
    /// Write the merged rows as one CSV file
    #[arg(long, value_name = "OUT")]
    merged: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let inputs = [&args.files[..], args.study.as_slice()].concat();
    ensure!(
        args.causes.is_none() || args.causes != args.merged,
        "--causes and --merged need different files"
    );
    let begin = |out: &Option<PathBuf>, kind| {
        out.as_deref().map(|out| input::output_beside(&inputs, out, kind)).transpose()
    };
    let causes = begin(&args.causes, Kind::Causes)?;
    let merged = begin(&args.merged, Kind::MergedRatings)?;
    let study = args.study.as_deref().map(read_study).transpose()?;
    let files = input::files(args.files).map(|path| read_ratings(&path?));
    let rows: Vec<Row> = files.filter_map(messages::or_report).flatten().collect();
    // Means without one rater's file would look complete, and be wrong.
    ensure!(!messages::failed(), "no results are given until every file can be read");
    let ratings = Ratings::merge(rows, study.as_ref())?;

    if let (Some(file), Some(path), Some(study)) = (causes, &args.causes, &study) {
        write_causes(file, path, study, &ratings)?;
    }
    if let Some(file) = merged {
        file.finish(write_merged(ratings.rows()).as_bytes())?;
    }
    let results = Results::of(&ratings);
    results.notes.iter().for_each(messages::warn);
    let mut out = output::stdout();
    if args.json {
        output::json_line(&mut out, &results)?;
    } else {
        print(&mut out, &results)?;
    }
    Ok(out.flush()?)
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse the file.
    let read = input::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

fn read_study(path: &Path) -> Result<Study> {
    Study::from_bytes(&read_bytes(path)?).with_context(|| input::display_name(path))
}

fn read_ratings(path: &Path) -> Result<Vec<Row>> {
    Ok(read_rows(&input::display_name(path), &read_bytes(path)?)?)
}

fn write_causes(file: Output, path: &Path, study: &Study, ratings: &Ratings) -> Result<()> {
    let majority = majority_causes(study, ratings);
    ensure!(study.mark_causes, "this study did not ask raters to mark causes");
    ensure!(!majority.chats.is_empty(), "no chat has causes that most of its raters marked");
    file.finish(majority.to_json_lines().as_bytes())?;
    messages::note(format_args!(
        "Wrote {} to {}; {} had no majority.",
        count(majority.chats.len(), "chat"),
        path.display(),
        majority.undecided
    ));
    Ok(())
}

fn print(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "{}", results.counts_in_words())?;
    writeln!(out, "{}", safe(&results.raters_in_words()))?;
    writeln!(out, "{}", results.agreement_in_words())?;

    let methods = results.methods.iter().map(|method| {
        [
            method.method.clone(),
            method.ratings.to_string(),
            format!("{:.2}", method.mean),
            interval(method.interval),
            method.agreement.map_or("-".into(), |alpha| format!("{alpha:.2}")),
            method.distribution.map(|ratings| format!("{ratings:>3}")).join(" "),
        ]
    });
    let scale = "  0   1   2   3   4   5   6   7   8   9  10";
    section(out, ["method", "ratings", "mean", "95% interval", "alpha", scale], methods)?;

    let differences = results.differences.iter().map(|pair| {
        [
            format!("{} - {}", pair.first, pair.second),
            pair.chats.to_string(),
            format!("{:+.2}", pair.difference),
            interval(pair.interval),
            pair.winner().unwrap_or("unclear").into(),
        ]
    });
    section(out, ["paired difference", "chats", "mean", "95% interval", "higher"], differences)?;

    let disputed = results.disputed.iter().map(|dispute| {
        [dispute.chat.clone(), format!("{:.2}", dispute.spread), dispute.widest_in_words()]
    });
    section(out, ["most disputed chat", "spread", "widest on"], disputed)
}

fn interval(interval: Option<Interval>) -> String {
    interval.map_or("-".into(), |Interval { low, high }| format!("{low:.2} to {high:.2}"))
}

/// Prints a table after a blank line, or nothing if there are no rows.
fn section<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    write!(out, "\n{}", table(&rows))
}
