use std::io::Write;

use anyhow::Result;
use turnlight_model::Info;

use crate::model::ModelArg;
use crate::output::{self, safe};

/// Describe a model: its sizes, outputs and thresholds
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArg,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let model = args.model.load()?;
    let mut out = output::stdout();
    if args.json {
        output::json_line(&mut out, model.info())?;
    } else {
        for (name, value) in facts(model.info()) {
            writeln!(out, "{name:<12}{}", safe(&value))?;
        }
    }
    Ok(out.flush()?)
}

fn facts(info: &Info) -> Vec<(&'static str, String)> {
    let reads_chats = info.reads_chats;
    let outputs = [
        (true, if reads_chats { "risk" } else { "class" }),
        (info.has_attention, "attention"),
        (info.has_attention && reads_chats, "switch weights"),
        (info.has_cause, "cause"),
        (info.has_reason, "reason"),
        (info.reads_replies, "need, failed replies"),
    ];
    let outputs: Vec<_> =
        outputs.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
    let mut facts = vec![
        ("Model", format!("{} ({})", info.name, info.id)),
        ("Preset", info.preset.clone()),
        ("Format", format!("version {}", info.format_version)),
        ("Vocabulary", format!("{} tokens", info.vocabulary)),
        ("Embeddings", format!("{} dimensions", info.embedding_dim)),
        ("LSTM", format!("{} units in each direction", info.hidden_dim)),
        ("Outputs", outputs.join(", ")),
    ];
    if !info.languages.is_empty() {
        facts.push(("Languages", info.languages.join(", ")));
    }
    if reads_chats {
        let sides = if info.reads_replies { "the customer and the bot" } else { "the customer" };
        facts.push(("Reads", sides.into()));
        let (risk, taus) = (info.thresholds.risk, info.thresholds.switches);
        facts.push((
            "Thresholds",
            format!(
                "risk {risk:.3}, tau_a {:.3}, tau_c {:.3}, tau_v {:.3}",
                taus.tau_a, taus.tau_c, taus.tau_v
            ),
        ));
    } else {
        facts.push(("Classes", info.classes.join(", ")));
    }
    facts.extend(info.token_budget.map(|tokens| ("Budget", format!("{tokens} tokens a document"))));
    facts
}
