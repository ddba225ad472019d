//! Assembles the bundled model's training data, test sets and word vectors.

mod messages;
mod noise;
mod sources;
mod splice;
mod vectors;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use turnlight_transcript::Chat;

use crate::sources::{Part, Sources};

/// Writes train.jsonl, validation.jsonl, embeddings.txt, and a tune- and a test- file for each source.
#[derive(Parser)]
struct Args {
    /// The folder with the public data sets that the model card lists
    data: PathBuf,
    /// The folder with all-MiniLM-L6-v2's model.safetensors and vocab.txt
    minilm: PathBuf,
    /// The folder to write to
    out: PathBuf,
}

fn main() -> Result<()> {
    let Args { data, minilm, out } = Args::parse();
    let sources = Sources::read(&data)?;
    fs::create_dir_all(&out)?;
    for (name, chats) in sources.evaluated() {
        write(&out.join(format!("tune-{name}.jsonl")), chats.part(Part::Tune))?;
        write(&out.join(format!("test-{name}.jsonl")), chats.part(Part::Test))?;
    }
    let validation = sources.evaluated().into_iter().flat_map(|(_, chats)| chats.part(Part::Tune));
    write(&out.join("validation.jsonl"), validation)?;
    write(
        &out.join("train.jsonl"),
        &splice::training_chats(&sources, &mut Pcg64Mcg::seed_from_u64(1)),
    )?;
    fs::write(out.join("embeddings.txt"), vectors::reduce(&minilm, &sources)?)?;
    Ok(())
}

fn write<'a>(path: &Path, chats: impl IntoIterator<Item = &'a Chat>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for chat in chats {
        serde_json::to_writer(&mut file, chat)?;
        writeln!(file)?;
    }
    Ok(file.flush()?)
}
