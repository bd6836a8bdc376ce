//! The `throng` binary: headless crowd runs and path queries.

#![forbid(unsafe_code)]

mod arguments;
mod crowd;
mod diff;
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
    let command = Command::from_command_line();
    let done = |()| ExitCode::SUCCESS;
    let result = match &command {
        Command::Run(arguments) => run::run(arguments).map(done),
        Command::Paths(arguments) => paths::answer_queries(arguments).map(done),
        Command::Map(arguments) => map::describe(arguments).map(done),
        Command::Inspect(arguments) => inspect::inspect(arguments).map(done),
        Command::Diff(arguments) => diff::diff(arguments).map(|differ| u8::from(differ).into()),
    };
    match result {
        Ok(status) => status,
        Err(error) if error.is_closed_stdout() => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this does not panic if stderr is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            // To `diff`, status 1 means that the files differ.
            let is_two = matches!(error, Error::Usage(_)) || matches!(command, Command::Diff(_));
            if is_two { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}
