//! Assembles the bundled model's training data, test sets and word vectors.

mod alternatives;
mod heat;
mod messages;
mod noise;
mod pools;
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
use turnlight_chat::Chat;

use crate::sources::{Part, Sources};

/// Writes train.jsonl, validation.jsonl, embeddings.txt, logs-dstc2.jsonl, and a test- file for each source.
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
        write(&out.join(format!("test-{name}.jsonl")), chats.part(Part::Test))?;
    }
    // Most teams know only whether a chat was handed over.
    let bare = |chat: &Chat| Chat { escalate_at: None, causes: None, reason: None, ..chat.clone() };
    write(
        &out.join("logs-dstc2.jsonl"),
        &Vec::from_iter(sources.dstc2.part(Part::Tune).map(bare)),
    )?;
    let validation =
        sources.written.part(Part::Tune).chain(sources.messages.unseen.part(Part::Tune));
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
