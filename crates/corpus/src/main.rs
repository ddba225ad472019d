//! Builds the bundled model from its data, and measures it. `data/experiments.mk` calls this.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use turnlight_corpus::sources::{Part, Sources};
use turnlight_corpus::{build, figures};
use turnlight_model::Model;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Args {
    /// The folder with the public data sets that the model card lists
    #[arg(long, global = true)]
    public: Option<PathBuf>,
    /// The project's own data
    #[arg(long, global = true, default_value = "data")]
    data: PathBuf,
    /// The model to measure, instead of the bundled one
    #[arg(long, global = true)]
    model: Option<PathBuf>,
    /// The part of each set to measure on
    #[arg(long, global = true, default_value = "test")]
    part: Part,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Train the model
    Build {
        /// The folder with the teacher and the word lists
        downloads: PathBuf,
        /// The model file to write
        out: PathBuf,
        #[arg(long, default_value_t = 1_800_000)]
        lessons: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Write each set's test part as chat lines
    Sets { folder: PathBuf },
    /// Print the model card's tables
    Figures,
    /// Print how often a signature, a link or the like turns a right verdict
    Flips,
    /// Print how many errors a hundred corrections remove
    Corrections {
        /// The `turnlight` command
        turnlight: PathBuf,
    },
    /// Print the tuning chats of a set that the model gets most wrong
    Errors {
        set: String,
        #[arg(long, default_value_t = 20)]
        most: usize,
    },
}

fn main() -> Result<()> {
    let Args { public, data, model, part, command } = Args::parse();
    let sources = Sources::read(&data, public.as_deref())?;
    let model = match model {
        Some(path) => Arc::new(Model::from_bytes(
            &fs::read(&path).with_context(|| path.display().to_string())?,
        )?),
        None => Model::bundled()?,
    };
    match command {
        Command::Build { downloads, out, lessons, seed } => {
            fs::write(out, build::model(&sources, &downloads, lessons, seed)?)?
        }
        Command::Sets { folder } => build::write_sets(&sources, &folder)?,
        Command::Figures => print!(
            "{}\n{}",
            figures::tables(&model, &sources, part)?,
            figures::unread(&model, &sources, part)?
        ),
        Command::Flips => print!("{}", figures::flips(&model, &sources, part)?),
        Command::Corrections { turnlight } => {
            print!("{}", figures::corrections(&model, &sources, part, &turnlight)?)
        }
        Command::Errors { set, most } => {
            print!("{}", figures::errors(&model, &sources, &set, most)?)
        }
    }
    Ok(())
}
