//! The `throng` binary: runs crowds without a window, reads saves and answers path queries.
//!
//! From the bottom up: `error`, `output`, `commands`.

#![forbid(unsafe_code)]

mod commands;
mod error;
mod output;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Runs crowds and answers path queries. With no command, it runs a day of `school`.
#[derive(Parser)]
#[command(name = "throng", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

fn main() -> ExitCode {
    let command = CommandLine::parse()
        .command
        .or_else(|| CommandLine::parse_from(["throng", "run", "school"]).command)
        .expect("the default command line names a command");
    match command.execute() {
        Ok(status) => status,
        Err(error) if error.is_closed_stdout() => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this does not panic if stderr is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            // To `diff`, status 1 means that the files differ.
            let is_two = error.is_usage() || matches!(command, Command::Diff(_));
            if is_two { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}
