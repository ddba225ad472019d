use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use turnlight_analysis::sheet::{Sheet, Verdict};
use turnlight_analysis::{DocumentAnalysis, Policy};
use turnlight_model::Model;
use turnlight_transcript::Record;

use crate::input::{self, Input};
use crate::messages::{self, count};
use crate::model::ModelArg;
use crate::output::{self, Kind, Output};
use crate::policy::PolicyArgs;
use crate::sheet::terminal::Terminal;
use crate::sheet::{Privacy, Terms, html};
use crate::{parallel, progress};

/// A shorter run needs no counter.
const COUNTER_DELAY: Duration = Duration::from_secs(1);

/// Score chats or documents, and shade the turns that mattered
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArg,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Print one analysis a line instead of tables
    #[arg(long)]
    json: bool,
    /// Write a static, printable report instead of tables
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Keep contact details, secrets and names in the report
    #[arg(long, requires = "html")]
    no_mask: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<()> {
    let model = args.model.load()?;
    let job = Job {
        model: &model,
        policy: args.policy.load(&model)?,
        json: args.json,
        terminal: (!args.json && args.html.is_none()).then(|| Terminal::detect(Terms::Plain)),
        privacy: if args.html.is_some() && !args.no_mask {
            Privacy::Masked
        } else {
            Privacy::AsTyped
        },
        html: args.html.is_some(),
    };
    let mut report = args.start_report(&job)?;
    let mut out = output::stdout();
    let is_watched = args.input.is_live() || io::stdout().is_terminal();
    let counter = (!io::stdout().is_terminal() || job.html && !job.json)
        .then(|| progress::bar("Scored", None));
    let mut records = args.input.records();
    let (mut scored, mut escalated, mut in_doubt) = (0, 0, 0);
    parallel::map_in_order(
        &mut records,
        |record| job.score(&record?),
        |outcome| {
            let Some(outcome) = messages::or_report(outcome) else { return Ok(()) };
            scored += 1;
            escalated += usize::from(outcome.escalates);
            in_doubt += usize::from(outcome.is_in_doubt);
            if let Some(counter) =
                counter.as_ref().filter(|counter| counter.elapsed() > COUNTER_DELAY)
            {
                counter.set_position(scored as u64);
            }
            if let Some(report) = &mut report {
                report.write_all(outcome.html.as_bytes())?;
            }
            let printed = out
                .write_all(&outcome.printed)
                .and_then(|()| if is_watched { out.flush() } else { Ok(()) });
            Ok(unless_unwanted(printed, job.html)?)
        },
    )?;
    drop(counter);
    unless_unwanted(out.flush(), job.html)?;
    records.summarise();

    let summary = match model.info().reads_chats {
        true => format!("Scored {}, of which {escalated} escalated.", count(scored, "chat")),
        false => format!("Classified {}.", count(scored, "document")),
    };
    let doubt = (in_doubt > 0).then(|| {
        format!("{} did not escalate, but could not be judged in full.", count(in_doubt, "chat"))
    });
    if let Some(mut report) = report.filter(|_| scored > 0) {
        let omitted = messages::failed().then_some("Some input could not be read.");
        let sentences = [Some(summary.as_str()), doubt.as_deref(), omitted];
        report.write_all(
            html::foot(&Vec::from_iter(sentences.into_iter().flatten()).join(" ")).as_bytes(),
        )?;
        report.commit()?;
    }
    if !job.json && scored > usize::from(!job.html) {
        messages::note(summary);
    }
    if let Some(doubt) = doubt {
        messages::warn(doubt);
    }
    Ok(())
}

/// A closed pipe ends the run, but not while there is a report to finish.
fn unless_unwanted(printed: io::Result<()>, has_report: bool) -> io::Result<()> {
    match printed {
        Err(error) if has_report && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

impl Args {
    fn start_report(&self, job: &Job<'_>) -> Result<Option<Output>> {
        let Some(path) = &self.html else { return Ok(None) };
        let inputs = self.input.files.iter().chain(&self.model.model).chain(&self.policy.rules);
        let mut report = input::output_beside(inputs, path, Kind::Report)?;
        let info = job.model.info();
        let threshold = job.policy.thresholds(&info.thresholds).risk;
        report.write_all(html::head(info, threshold, job.privacy).as_bytes())?;
        Ok(Some(report))
    }
}

/// What to make of each record. The work, drawing included, is done on every core.
struct Job<'a> {
    model: &'a Model,
    policy: Policy,
    json: bool,
    html: bool,
    terminal: Option<Terminal>,
    privacy: Privacy,
}

#[derive(Default)]
struct Outcome {
    printed: Vec<u8>,
    html: String,
    escalates: bool,
    is_in_doubt: bool,
}

impl Job<'_> {
    fn score(&self, record: &Record) -> Result<Outcome> {
        let info = self.model.info();
        let id = || record.id().to_owned();
        match record {
            Record::Chat(transcript) => {
                let chat = &transcript.chat;
                let trace = self.model.trace(chat.exchanges()).with_context(id)?;
                let analysis = self.policy.analyse(chat, &trace, &info.thresholds);
                let tau_a = info.has_attention.then_some(info.thresholds.switches.tau_a);
                let sheet =
                    || self.privacy.chat(chat, Sheet::of_chat(chat, &trace, &analysis, tau_a));
                let is_in_doubt = Verdict::of(&analysis).is_in_doubt();
                Ok(Outcome {
                    escalates: analysis.escalate,
                    is_in_doubt,
                    ..self.show(&analysis, sheet)?
                })
            }
            Record::Document(document) => {
                let analysis = self.model.classify(&document.text).with_context(id)?;
                let line = Classified::new(&document.id, &analysis, &info.classes);
                self.show(&line, || {
                    let sheet = Sheet::of_document(document, &analysis, &info.classes);
                    self.privacy.document(document, &analysis, sheet)
                })
            }
        }
    }

    fn show(&self, line: &impl Serialize, sheet: impl FnOnce() -> Sheet) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        if self.json {
            output::json_line(&mut outcome.printed, line)?;
        }
        if let Some(terminal) = &self.terminal {
            outcome.printed = terminal.draw(&sheet()).into_bytes();
        } else if self.html {
            outcome.html = html::section(&sheet());
        }
        Ok(outcome)
    }
}

/// A document's line of JSON.
#[derive(Serialize)]
struct Classified<'a> {
    id: &'a str,
    label: &'a str,
    probabilities: BTreeMap<&'a str, f64>,
    sentence_bytes: Vec<[usize; 2]>,
    attention: Vec<f64>,
    unread_from_byte: Option<usize>,
}

impl<'a> Classified<'a> {
    fn new(id: &'a str, analysis: &DocumentAnalysis, classes: &'a [String]) -> Self {
        let sentences = analysis.sentences.iter();
        Self {
            id,
            label: &classes[analysis.class],
            probabilities: classes
                .iter()
                .map(String::as_str)
                .zip(analysis.probabilities.iter().copied())
                .collect(),
            sentence_bytes: sentences
                .clone()
                .map(|sentence| [sentence.bytes.start, sentence.bytes.end])
                .collect(),
            attention: sentences.filter_map(|sentence| sentence.attention).collect(),
            unread_from_byte: analysis.unread_from,
        }
    }
}
