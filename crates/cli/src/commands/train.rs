//! `turnlight train`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use turnlight_chat::{Chat, Document};
use turnlight_metrics::{mean, standard_deviation};
use turnlight_model::Preset;
use turnlight_train::{
    ChatFigures, LabelCounts, Progress, Settings, Start, Validated, WordVectors, cross_validate,
    train_on_chats, train_on_documents,
};
use turnlight_transcript::{Record, utf8_stream};

use crate::input::{Input, output_beside};
use crate::model::ModelArg;
use crate::output::{self, Kind, safe};
use crate::{messages, progress};

/// Model-written chats that the bundled model was trained on, for fine-tuning to rehearse.
const REHEARSAL: [&str; 5] = [
    include_str!("../../../../data/written/messages.jsonl"),
    include_str!("../../../../data/written/temper.jsonl"),
    include_str!("../../../../data/written/repeats.jsonl"),
    include_str!("../../../../data/written/two-sided.jsonl"),
    include_str!("../../../../data/written/single-messages.jsonl"),
];

/// Fine-tunes a model on your chats, or trains a preset from the start
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: ModelArg,
    /// The model file to write
    #[arg(long, value_name = "M")]
    out: PathBuf,
    /// Train this network from random weights, instead of fine-tuning
    #[arg(long, value_name = "P", conflicts_with = "model", value_parser = PossibleValuesParser::new(Preset::ALL.map(Preset::name)).try_map(|name| name.parse::<Preset>()))]
    preset: Option<Preset>,
    /// Word vectors in GloVe's text format, instead of the bundled ones
    #[arg(long, value_name = "E", requires = "preset")]
    embeddings: Option<PathBuf>,
    /// The share of calm chats that may escalate, such as 0.02 [default: the threshold with the best F1]
    #[arg(long, value_name = "RATE", value_parser = rate)]
    false_alarms: Option<f64>,
    /// Validate on these files, instead of holding out a part
    #[arg(long, value_name = "FILE")]
    validation: Vec<PathBuf>,
    /// First evaluate as the paper does: at chat level, over this many 80/20 splits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=20))]
    splits: Option<u64>,
    /// The most passes over the data [default: 10]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    epochs: Option<usize>,
    /// The same seed gives the same model
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// What views call the model
    #[arg(long, default_value = "custom")]
    name: String,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (0.0..1.0).contains(rate))
        .ok_or("give a share from 0 to below 1, such as 0.02 for 2%")
}

pub fn run(mut args: Args) -> Result<()> {
    // Find out now, not after training, if the model could not be saved.
    let sources = args
        .input
        .files
        .iter()
        .chain(&args.validation)
        .chain(&args.embeddings)
        .chain(&args.model.model);
    let file = output_beside(sources, &args.out, Kind::Model)?;
    let start = match args.preset {
        Some(preset) => {
            Start::Preset(preset, args.embeddings.as_deref().map(read_vectors).transpose()?)
        }
        None => Start::Model(args.model.load()?),
    };
    let settings = Settings {
        start,
        name: args.name.clone(),
        seed: args.seed,
        epochs: args.epochs,
        false_alarms: args.false_alarms,
        rehearsal: rehearsal()?.into(),
    };

    let (chats, documents) = read(&args.input)?;
    args.input.files = args.validation.clone();
    let (held_chats, held_documents) =
        (!args.validation.is_empty()).then(|| read(&args.input)).transpose()?.unzip();
    let mut summary = Vec::new();
    let bytes = if documents.is_empty() {
        on_chats(chats, held_chats, &args, &settings, &mut summary)?
    } else {
        on_documents(documents, held_documents, &args, &settings, &mut summary)?
    };
    file.finish(&bytes)?;
    writeln!(
        summary,
        "Wrote {} ({} kB).",
        safe(&args.out.to_string_lossy()),
        bytes.len().div_ceil(1000)
    )?;
    let mut stdout = output::stdout();
    stdout.write_all(&summary)?;
    Ok(stdout.flush()?)
}

fn rehearsal() -> Result<Vec<Chat>> {
    let mut chats = Vec::new();
    for line in REHEARSAL.into_iter().flat_map(str::lines) {
        let mut chat: Chat = serde_json::from_str(line)?;
        // The calm ones are known to have no cause.
        chat.causes.get_or_insert_default();
        chats.push(chat);
    }
    Ok(chats)
}

fn read_vectors(path: &Path) -> Result<Arc<WordVectors>> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let read = || anyhow::Ok(WordVectors::read(utf8_stream(file)?)?);
    Ok(Arc::new(read().with_context(|| path.display().to_string())?))
}

fn read(input: &Input) -> Result<(Vec<Chat>, Vec<Document>)> {
    let (mut chats, mut documents) = (Vec::new(), Vec::new());
    for record in input.read_all()? {
        match record {
            Record::Chat(transcript) => chats.push(transcript.chat),
            Record::Document(document) => documents.push(document),
        }
    }
    ensure!(
        !messages::failed(),
        "nothing was trained; mend the records above, or keep the rest with `turnlight convert`"
    );
    if let (Some(chat), Some(document)) = (chats.first(), documents.first()) {
        bail!("{} is a chat and {} is a document; one model reads one kind", chat.id, document.id);
    }
    Ok((chats, documents))
}

fn on_chats(
    chats: Vec<Chat>,
    validation: Option<Vec<Chat>>,
    args: &Args,
    settings: &Settings,
    out: &mut impl Write,
) -> Result<Vec<u8>> {
    let LabelCounts { escalated, calm, unlabelled } = LabelCounts::of(&chats);
    messages::note(format_args!(
        "Chats: {escalated} escalated, {calm} not escalated, {unlabelled} unlabelled."
    ));
    ensure!(
        escalated + calm > 0 || chats.iter().any(|chat| chat.causes.is_some()),
        "no chat has a label; to label each by whether a person took over, add --label-from agent"
    );
    if let Some(splits) = args.splits {
        let figures = cross_validate(chats.clone(), splits, settings, &mut reporter("AUC"))?;
        writeln!(out, "At chat level, the mean and standard deviation over {splits} splits:")?;
        for (name, figure) in FIGURES {
            let values: Vec<f64> = figures.iter().filter_map(figure).collect();
            let (centre, spread) = (mean(values.iter().copied()), standard_deviation(&values));
            writeln!(out, "  {name:13}{:>7} ± {}", decimal(centre), decimal(spread))?;
        }
    }

    let trained = train_on_chats(chats, validation, settings, &mut reporter("AUC"))?;
    match &trained.validated {
        Some(validated) => {
            writeln!(
                out,
                "Trained on {} chats. On {} held out for validation:",
                trained.training, validated.chats
            )?;
            describe(validated, trained.epoch, args, out)?;
        }
        None => writeln!(
            out,
            "Trained on all {} chats, as corrections: they are too few to hold any out, so the thresholds stay. \
             Check the result on other chats with `turnlight eval`.",
            trained.training
        )?,
    }
    let thresholds = trained.model.info().thresholds;
    writeln!(
        out,
        "Thresholds: risk {:.3}, tau_c {:.3}, tau_v {:.3}.",
        thresholds.risk, thresholds.switches.tau_c, thresholds.switches.tau_v
    )?;
    Ok(trained.bytes)
}

fn describe(validated: &Validated, epoch: usize, args: &Args, out: &mut impl Write) -> Result<()> {
    let Validated { before, after, threshold_was_raised, .. } = validated;
    if before.is_some() {
        writeln!(out, "{:15}{:>7}{:>7}", "", "before", "after")?;
    }
    for (name, figure) in FIGURES {
        let column = |figures| format!("{:>7}", decimal(figure(figures)));
        writeln!(
            out,
            "  {name:13}{}",
            before.iter().chain([after]).map(column).collect::<String>()
        )?;
    }
    if epoch == 0 {
        writeln!(out, "Validation is no better than before, so the weights are unchanged.")?;
    } else if before.is_some_and(|before| after.auc <= before.auc) {
        writeln!(
            out,
            "Validation is no better than before at telling which chats escalate. The new weights are kept for the causes that they learned."
        )?;
    }
    if *threshold_was_raised {
        writeln!(
            out,
            "These chats called for a lower risk threshold, but that would escalate ordinary requests."
        )?;
    }
    let calm = after.confusion.negatives();
    if args.false_alarms.is_some_and(|rate| rate * (calm as f64) < 1.0) {
        messages::warn(format_args!(
            "{calm} calm validation chats are too few to measure that false-alarm rate, so the threshold allows none"
        ));
    }
    Ok(())
}

fn on_documents(
    documents: Vec<Document>,
    validation: Option<Vec<Document>>,
    args: &Args,
    settings: &Settings,
    out: &mut impl Write,
) -> Result<Vec<u8>> {
    ensure!(
        args.preset.is_some(),
        "the bundled model reads chats; for documents name a preset, such as --preset eeap2"
    );
    ensure!(
        args.false_alarms.is_none() && args.splits.is_none(),
        "--false-alarms and --splits are for chats, and these are documents"
    );
    let unlabelled = documents.iter().filter(|document| document.label.is_none()).count();
    messages::note(format_args!(
        "Documents: {} labelled, {unlabelled} unlabelled.",
        documents.len() - unlabelled
    ));
    let trained = train_on_documents(documents, validation, settings, &mut reporter("accuracy"))?;
    writeln!(
        out,
        "Trained on {} documents. Accuracy is {:.3} on {} held out for validation.",
        trained.training, trained.accuracy, trained.validation
    )?;
    Ok(trained.bytes)
}

type Figure = fn(&ChatFigures) -> Option<f64>;

const FIGURES: [(&str, Figure); 5] = [
    ("AUC", |figures| Some(figures.auc)),
    ("F1", |figures| figures.confusion.f1()),
    ("precision", |figures| figures.confusion.precision()),
    ("recall", |figures| figures.confusion.recall()),
    ("false alarms", |figures| figures.confusion.false_alarm_rate()),
];

fn decimal(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.3}"))
}

fn reporter(figure: &'static str) -> impl FnMut(Progress) {
    const TICKS: u64 = 1000;
    let bar = progress::bar("Training", Some(TICKS));
    let (mut since, mut seen) = (None, 0);
    move |progress| match progress {
        Progress::Step { done, tokens } => {
            // The clock starts when an epoch's first step ends, so that step's tokens do not count.
            seen += if since.is_some() { tokens } else { 0 };
            since.get_or_insert_with(Instant::now);
            bar.set_position((done * TICKS as f64) as u64);
        }
        Progress::Epoch { epoch, validation } => {
            let seconds = since.take().map_or(1.0, |since| since.elapsed().as_secs_f64());
            let speed = std::mem::take(&mut seen) as f64 / seconds;
            let judged = validation.map(|value| format!("validation {figure} {value:.3}, "));
            let judged = judged.unwrap_or_default();
            messages::note(format_args!("Epoch {epoch}: {judged}{speed:.0} tokens a second."));
        }
    }
}
