//! The `throng` binary: headless crowd runs and path queries.

#![forbid(unsafe_code)]

mod arguments;
mod crowd;
mod dump;
mod error;
mod inspect;
mod length;
mod map;
mod output;
mod overlap;
mod paths;
mod picture;
mod profile;
mod run;
mod saves;
mod summary;
mod tick_times;

use std::io::{self, Write};
use std::process::ExitCode;

use crate::arguments::Command;
use crate::error::Error;

fn main() -> ExitCode {
    let result = match Command::from_command_line() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Paths(arguments) => paths::answer_queries(&arguments),
        Command::Map(arguments) => map::describe(&arguments),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
    };
    match result {
        Err(error) if !error.is_closed_stdout() => {
            // Unlike `eprintln!`, this does not panic if stderr is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            if matches!(error, Error::Usage(_)) { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
        _ => ExitCode::SUCCESS,
    }
}
