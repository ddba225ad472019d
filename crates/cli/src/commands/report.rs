mod json;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use turnlight_analysis::Policy;
use turnlight_chat::Chat;
use turnlight_model::{Model, ScoreError, Scorer};
use turnlight_report::{Day, Digest, Entry, Layout, Report, Settings};

use crate::input::{self, Input, Records};
use crate::messages::count;
use crate::model::ModelArg;
use crate::output::{self, Kind};
use crate::policy::PolicyArgs;
use crate::{messages, parallel, progress};

/// Show where the bot fails: totals, topics, failing replies and changes
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArg,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Print one JSON object, with the ids of the chats, instead of tables
    #[arg(long)]
    json: bool,
    /// Write a static, printable page instead of tables
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Keep contact details, secrets and names in the quotes
    #[arg(long)]
    no_mask: bool,
    /// Compare with the chats in this file or folder (may be repeated)
    #[arg(long, value_name = "FILE")]
    earlier: Vec<PathBuf>,
    /// Report on the chats from this day on, and compare them with those before it
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<Day>,
    /// The same seed gives the same topics
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u32,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<()> {
    let model = args.model.load()?;
    ensure!(model.info().reads_chats, ScoreError::DocumentModel);
    let policy = args.policy.load(&model)?;
    let settings_files = || args.model.model.iter().chain(&args.policy.rules);
    let inputs = || args.input.files.iter().chain(&args.earlier).chain(settings_files());
    let page = args.html.as_ref().map(|path| input::output_beside(inputs(), path, Kind::Report));
    let page = page.transpose()?;

    let chats = digest_all(args.input.records(), &model, &policy)?;
    ensure!(!chats.is_empty(), "no chat could be read");
    let mut earlier = Vec::new();
    if !args.earlier.is_empty() {
        earlier = digest_all(args.input.records_in(&args.earlier), &model, &policy)?;
        ensure!(!earlier.is_empty(), "no earlier chat could be read");
    }
    let mut entries = Vec::new();
    for (chat, digest) in &chats {
        entries.push(Entry { chat, digest, is_earlier: digest.began_before(args.since) });
    }
    if let Some(since) = args.since {
        ensure!(entries.iter().any(|entry| !entry.is_earlier), "every chat began before {since}");
        if !entries.iter().any(|entry| entry.is_earlier) {
            messages::warn(format_args!("no chat is known to have begun before {since}"));
        }
    }
    entries.extend(earlier.iter().map(|(chat, digest)| Entry { chat, digest, is_earlier: true }));
    let settings = Settings { seed: args.seed, masks: !args.no_mask, ..Settings::under(&policy) };
    let report = Report::new(&entries, settings);

    if let Some(page) = page {
        let caveat = messages::failed().then_some("Some input could not be read.");
        page.finish(turnlight_report::html(&report, &model.info().name, caveat).as_bytes())?;
    }
    let mut out = output::stdout();
    if args.json {
        output::json_line(&mut out, &json::of(&report, &entries))?;
    } else if args.html.is_none() {
        out.write_all(text::of(&Layout::of(&report)).as_bytes())?;
    }
    Ok(out.flush()?)
}

fn digest_all(
    mut records: Records,
    model: &Arc<Model>,
    policy: &Policy,
) -> Result<Vec<(Chat, Digest)>> {
    let counter = progress::bar("Scored", None);
    let (mut digested, mut documents) = (Vec::new(), 0);
    parallel::map_in_order(
        &mut records,
        |record| record?.into_chat().map(|chat| digest(chat, model, policy)).transpose(),
        |outcome| {
            match messages::or_report(outcome) {
                Some(Some(chat)) => digested.push(chat),
                Some(None) => documents += 1,
                None => {}
            }
            counter.inc(1);
            Ok(())
        },
    )?;
    drop(counter);
    records.summarise();
    if documents > 0 {
        messages::error(&anyhow!(
            "left out {}: a report is about chats",
            count(documents, "document")
        ));
    }
    Ok(digested)
}

fn digest(chat: Chat, model: &Arc<Model>, policy: &Policy) -> Result<(Chat, Digest)> {
    let mut scorer = Scorer::new(model.clone())?;
    scorer.sync(&chat.exchanges()).with_context(|| chat.id.clone())?;
    let trace = scorer.trace();
    let analysis = policy.analyse(&chat, trace, &model.info().thresholds);
    let digest = Digest::new(
        &chat,
        trace,
        &analysis,
        |turn| scorer.directions(turn),
        |text| model.language(text),
    );
    Ok((chat, digest))
}
