//! The model that a command runs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use turnlight_model::Model;

/// Far above any model that can be trained here, and low enough to refuse a wrong file quickly.
const MAX_MODEL_BYTES: u64 = 512 << 20;

/// `--model`. Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct ModelArg {
    /// A model file from `turnlight train`, in place of the bundled model
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
}

impl ModelArg {
    pub fn load(&self) -> Result<Arc<Model>> {
        match &self.model {
            Some(path) => open(path).with_context(|| format!("cannot load {}", path.display())),
            None => Model::bundled().context("cannot load the bundled model"),
        }
    }
}

fn open(path: &Path) -> Result<Arc<Model>> {
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= MAX_MODEL_BYTES,
        "it is past the limit of {} MiB for a model file",
        MAX_MODEL_BYTES >> 20
    );
    let mut bytes = Vec::new();
    file.take(MAX_MODEL_BYTES).read_to_end(&mut bytes)?;
    Ok(Arc::new(Model::from_bytes(&bytes)?))
}
