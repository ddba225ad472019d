use std::io::Write;

use anyhow::Result;
use turnlight_transcript::Record;

use crate::input::Input;
use crate::{messages, output};

/// Turn any supported transcript into chat lines
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<()> {
    let mut out = output::stdout();
    let mut records = args.input.records();
    let is_live = args.input.is_live();
    for record in records.by_ref().filter_map(messages::or_report) {
        match record {
            Record::Chat(transcript) => output::json_line(&mut out, &transcript.chat)?,
            Record::Document(document) => output::json_line(&mut out, &document)?,
        }
        if is_live {
            out.flush()?;
        }
    }
    out.flush()?;
    records.summarise();
    Ok(())
}
