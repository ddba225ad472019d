//! The turnlight command.

mod commands;
mod input;
mod messages;
mod model;
mod output;
mod parallel;
mod policy;
mod progress;
mod sheet;
mod table;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shows which customer turns made a bot chat fail.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    if let Err(error) = Cli::parse().command.run()
        && !output::is_closed_pipe(&error)
    {
        messages::error(&error);
    }
    if messages::failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
