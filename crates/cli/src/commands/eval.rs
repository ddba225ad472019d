//! `turnlight eval`

mod tables;

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use turnlight_chat::{Chat, Document};
use turnlight_metrics::{
    CauseAucs, Classified, DocumentEvaluation, Evaluation, Intervals, Summary,
};
use turnlight_model::Model;
use turnlight_transcript::Record;

use crate::input::Input;
use crate::model::ModelArg;
use crate::{messages, output, parallel, progress};

/// Measure a model on labelled chats or documents, beside baselines
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: ModelArg,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
    /// Fixes the resamples behind the intervals
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let model = args.model.load()?;
    let info = model.info();
    let intervals = Intervals::Bootstrap { seed: args.seed };
    let (mut chats, mut causes, mut documents) = (Vec::new(), Vec::new(), Vec::new());

    let mut records = args.input.records();
    let bar = progress::bar("Scoring", None);
    let score = |record: Result<Record>| match (record, info.reads_chats) {
        (Ok(Record::Chat(transcript)), true) => Ok(score_chat(&model, transcript.chat)),
        (Ok(Record::Document(document)), false) => Ok(classify(&model, &document)),
        (Ok(Record::Chat(transcript)), false) => {
            bail!("{} is a chat, and this model classifies documents", transcript.chat.id)
        }
        (Ok(Record::Document(document)), true) => {
            bail!("{} is a document; give a document model with --model", document.id)
        }
        (Err(error), _) => Ok(Err(error)),
    };
    parallel::map_in_order(&mut records, score, |scored| {
        // The wrong kind of model ends the run; one bad record does not.
        match messages::or_report(scored?) {
            Some(Scored::Chat(summary, aucs)) => {
                chats.push(summary);
                causes.extend(aucs.map(|aucs| *aucs));
            }
            Some(Scored::Document(document)) => documents.push(document),
            None => {}
        }
        bar.inc(1);
        Ok(())
    })?;
    drop(bar);
    records.summarise();
    ensure!(chats.len() + documents.len() > 0, "there is nothing to evaluate");

    let mut out = output::stdout();
    if documents.is_empty() {
        let evaluation = Evaluation::new(&chats, &causes, &info.thresholds, intervals);
        if evaluation.unlabelled == evaluation.chats {
            messages::warn(
                "no chat has an \"escalate\" label, so accuracy cannot be measured; \
                 --label-from agent labels each by whether a person took over",
            );
        }
        match args.json {
            true => output::json_line(&mut out, &evaluation)?,
            false => out.write_all(tables::chats(&evaluation).as_bytes())?,
        }
    } else {
        let evaluation = DocumentEvaluation::new(&documents, &info.classes, intervals);
        ensure!(evaluation.unlabelled < evaluation.documents, "no document has a \"label\"");
        match args.json {
            true => output::json_line(&mut out, &evaluation)?,
            false => out.write_all(tables::documents(&evaluation).as_bytes())?,
        }
    }
    Ok(out.flush()?)
}

enum Scored {
    Chat(Summary, Option<Box<CauseAucs>>),
    Document(Classified),
}

fn score_chat(model: &Model, chat: Chat) -> Result<Scored> {
    let chat = chat.cut_at_handoff();
    let thresholds = &model.info().thresholds;
    let id = || chat.id.clone();
    let whole = model.trace(chat.exchanges()).with_context(id)?;
    let causes = CauseAucs::new(&chat, &whole, thresholds, |turns, left_out| {
        model.risks_without(turns, left_out)
    })
    .with_context(id)?;
    Ok(Scored::Chat(Summary::new(&chat, &whole, thresholds), causes.map(Box::new)))
}

fn classify(model: &Model, document: &Document) -> Result<Scored> {
    let class_of = |label: &String| {
        let known = model.info().classes.iter().position(|class| class == label);
        known.with_context(|| format!("{}: the model has no class \"{label}\"", document.id))
    };
    let label = document.label.as_ref().map(class_of).transpose()?;
    let analysis = model.classify(&document.text).with_context(|| document.id.clone())?;
    Ok(Scored::Document(Classified {
        label,
        class: analysis.class,
        probabilities: analysis.probabilities,
    }))
}
