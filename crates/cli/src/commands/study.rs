use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::RangedU64ValueParser;
use turnlight_model::Scorer;
use turnlight_ratings::{Design, Method, ModelIdentity, Sampler, Selection, masking_notice};
use turnlight_transcript::Record;

use crate::input::{self, Input};
use crate::messages::{self, count};
use crate::model::ModelArg;
use crate::output::Kind;
use crate::{parallel, progress};

/// Choose chats for raters, and fix what they will see in one file
#[derive(clap::Args)]
pub struct Args {
    /// The study file to write
    #[arg(long, value_name = "STUDY")]
    out: PathBuf,
    /// The name that raters see
    #[arg(long, default_value_t = Design::default().name)]
    name: String,
    /// Which chats may be sampled
    #[arg(long, default_value = "escalated")]
    selection: Chats,
    /// How many chats to sample
    #[arg(long, value_name = "N", default_value_t = Design::default().size)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=Design::MAX_SIZE as u64))]
    size: usize,
    /// The fewest customer turns up to the escalation [default: 3; 2 for the paper's selection; 1 for all]
    #[arg(long, value_name = "N")]
    min_turns: Option<usize>,
    /// The uniformity threshold, in place of the model's
    #[arg(long, value_name = "X", value_parser = super::switches::threshold)]
    tau_a: Option<f64>,
    /// The seed of the sample and of the random control
    #[arg(long, value_name = "N", default_value_t = Design::default().seed)]
    seed: u32,
    /// Any of switch, attention, cause, latest and random [default: all that the model offers]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    methods: Option<Vec<Method>>,
    /// Also ask raters to mark the turns that caused each escalation
    #[arg(long)]
    mark_causes: bool,
    #[command(flatten)]
    model: ModelArg,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Chats {
    /// Those that the model escalates
    Escalated,
    /// Labelled as escalated, correctly classified, and with uniform attention
    Paper,
    /// Every chat, whether or not it escalates
    All,
}

pub fn run(args: Args) -> Result<()> {
    let Args { out, name, size, tau_a, seed, methods, mark_causes, input, .. } = args;
    let selection = match args.selection {
        Chats::Escalated => Selection::Escalated,
        Chats::Paper => Selection::Paper,
        Chats::All => Selection::All,
    };
    let min_turns = args.min_turns.unwrap_or(selection.usual_min_turns());
    let design = Design { name, selection, min_turns, tau_a, size, seed, methods, mark_causes };
    let model = args.model.load()?;
    // A document model is refused once here, not once for every chat.
    Scorer::new(model.clone())?;
    let file =
        input::output_beside(input.files.iter().chain(&args.model.model), &out, Kind::Study)?;

    let info = model.info();
    let mut sampler = Sampler::new(design, info.thresholds);
    let (mut records, bar) = (input.records(), progress::bar("Scoring", None));
    let score = |record: Result<Record>| match record? {
        Record::Chat(transcript) => {
            let mut chat = transcript.chat;
            if !transcript.has_own_id {
                // A made-up id starts with the file's path, and raters need not see its folders.
                chat.id.drain(..chat.id.rfind(std::path::is_separator).map_or(0, |at| at + 1));
            }
            let trace = model.trace(chat.exchanges()).with_context(|| chat.id.clone())?;
            Ok((chat, trace))
        }
        Record::Document(document) => bail!("{} is a document; a study needs chats", document.id),
    };
    parallel::map_in_order(records.by_ref(), score, |scored| {
        if let Some((chat, trace)) = messages::or_report(scored) {
            sampler.offer(&chat, &trace);
        }
        bar.inc(1);
        Ok(())
    })?;
    drop(bar);
    records.summarise();

    let study = sampler.finish(ModelIdentity { name: info.name.clone(), id: info.id.clone() })?;
    file.finish(study.to_json().as_bytes())?;
    for step in &study.selection {
        messages::note(format_args!("{:>7} {}", step.left, step.filter));
    }
    let items = count(study.items(), "item");
    messages::note(format_args!("Wrote {} to {}: {items} a rater.", study.id(), out.display()));
    messages::note(masking_notice());
    Ok(())
}
