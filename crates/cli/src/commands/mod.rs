//! One module for each subcommand, with its `Args` and its `run`.

mod convert;
mod eval;
mod info;
mod ratings;
mod report;
mod score;
mod study;
mod switches;
mod train;

/// Each one's help is the doc comment on its `Args`.
#[derive(clap::Subcommand)]
pub enum Command {
    Score(score::Args),
    Report(report::Args),
    Switches(switches::Args),
    Convert(convert::Args),
    Info(info::Args),
    Eval(eval::Args),
    Train(train::Args),
    Study(study::Args),
    Ratings(ratings::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Score(args) => score::run(args),
            Self::Report(args) => report::run(args),
            Self::Switches(args) => switches::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Info(args) => info::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Train(args) => train::run(args),
            Self::Study(args) => study::run(args),
            Self::Ratings(args) => ratings::run(args),
        }
    }
}
