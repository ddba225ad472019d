//! One module for each subcommand, with its `Args` and its `run`.

mod convert;
mod eval;
mod train;

/// Each one's help is the doc comment on its `Args`.
#[derive(clap::Subcommand)]
pub enum Command {
    Convert(convert::Args),
    Eval(eval::Args),
    Train(train::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Convert(args) => convert::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Train(args) => train::run(args),
        }
    }
}
