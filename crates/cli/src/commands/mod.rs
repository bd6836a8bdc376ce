//! The subcommands. Each has its own arguments, and none knows another.

mod map;
mod paths;
mod run;
mod saves;

use std::process::ExitCode;

use clap::Subcommand;

use self::saves::{diff, inspect};
use crate::error::Error;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a scenario and print a summary
    #[command(after_long_help = include_str!("run/help.txt"))]
    Run(run::Arguments),
    /// Print the length of a shortest path for each query of a scenario file
    #[command(override_usage = "throng paths [OPTIONS] <MAP> <SCEN>\n       \
                                throng paths --dynamic <SCEN>")]
    #[command(after_long_help = include_str!("paths.txt"))]
    Paths(paths::Arguments),
    /// Print the size and contents of a map as one JSON object
    Map(map::Arguments),
    /// Show a save of any game: in outline, or the values of its entities
    #[command(after_long_help = include_str!("saves/inspect.txt"))]
    Inspect(inspect::Arguments),
    /// Say where two saves of any game differ; exits with 0 if they do not, 1 if they do, 2 on an error
    #[command(after_long_help = include_str!("saves/diff.txt"))]
    Diff(diff::Arguments),
}

impl Command {
    pub(crate) fn execute(&self) -> Result<ExitCode, Error> {
        match self {
            Self::Run(arguments) => run::run(arguments)?,
            Self::Paths(arguments) => paths::answer_queries(arguments)?,
            Self::Map(arguments) => map::describe(arguments)?,
            Self::Inspect(arguments) => inspect::inspect(arguments)?,
            Self::Diff(arguments) => return Ok(u8::from(diff::diff(arguments)?).into()),
        }
        Ok(ExitCode::SUCCESS)
    }
}
