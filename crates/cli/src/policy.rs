//! A team's own say in what escalates.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use turnlight_analysis::Policy;
use turnlight_model::Model;

/// `--threshold` and `--rules`. Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct PolicyArgs {
    /// The risk at which a chat escalates, from 0 to 1, in place of the model's own
    #[arg(long, value_name = "RISK", value_parser = Policy::parse_threshold)]
    threshold: Option<f64>,
    /// A JSON file of rules that also escalate: [{"name": "VIP", "phrases": ["platinum plan"]}]
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

impl PolicyArgs {
    pub fn load(&self, model: &Model) -> Result<Policy> {
        let is_set = self.threshold.is_some() || self.rules.is_some();
        ensure!(model.info().reads_chats || !is_set, "--threshold and --rules need a chat model");
        let Some(path) = &self.rules else { return Ok(Policy::new(self.threshold, None)?) };
        let name = || path.display().to_string();
        let bytes = std::fs::read(path).with_context(name)?;
        let rules = turnlight_transcript::decode(&bytes).with_context(name)?;
        Policy::new(self.threshold, Some(&rules)).with_context(name)
    }
}
