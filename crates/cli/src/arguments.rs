//! The command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use npc_sim::{Simulation, Wander};
use throng_nav::MapOptions;

/// No pass has work for more, and each thread costs a stack and a path finder.
pub(crate) const MAX_THREADS: u16 = 256;

/// Runs crowds and answers path queries. With no command, it runs `wander` on a built-in map.
#[derive(Parser)]
#[command(name = "throng", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a scenario and print a summary
    #[command(allow_negative_numbers = true)]
    Run(RunArguments),
    /// Print the length of a shortest path for each query of a scenario file
    #[command(override_usage = "throng paths [OPTIONS] <MAP> <SCEN>\n       \
                                throng paths --dynamic <SCEN>")]
    Paths(PathsArguments),
    /// Print the size and contents of a map as one JSON object
    Map(MapArguments),
}

#[derive(Args)]
pub(crate) struct RunArguments {
    /// What the crowd does; not needed with --load
    #[arg(required_unless_present = "load")]
    pub(crate) scenario: Option<Scenario>,

    /// How many agents there are, at most 10,000,000
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u32).range(0..=i64::from(Wander::MAX_AGENTS)))]
    pub(crate) agents: u32,

    /// How many ticks to run; 30 are a simulated second
    #[arg(long, value_name = "N", default_value_t = 300)]
    pub(crate) ticks: u64,

    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,

    /// How many threads to use, from 1 to 256 [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub(crate) threads: Option<u16>,

    /// A Moving AI, plain text or Tiled map [default: a built-in town]
    #[arg(long, value_name = "FILE")]
    pub(crate) map: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) layers: LayerArguments,

    /// How far away a goal may be in x and y, at least 1
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) radius: u32,

    /// Leave the first N of the ticks out of the tick times and the moving share
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) warmup: u64,

    /// Print the summary as one JSON object
    #[arg(long)]
    pub(crate) json: bool,

    /// Write every agent's cell and action after every tick, as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) dump: Option<PathBuf>,

    /// Write the state after the last tick, with the map
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,

    /// Continue from a save, for --ticks more
    #[arg(long, value_name = "FILE", conflicts_with_all = ["agents", "map", "seed", "radius"])]
    #[arg(conflicts_with = "collision_layer")]
    pub(crate) load: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Scenario {
    /// Every agent walks to a random cell nearby, again and again
    Wander,
}

impl Scenario {
    pub(crate) fn of(simulation: &Simulation) -> Self {
        match simulation.scenario() {
            npc_sim::Scenario::Wander(_) => Self::Wander,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wander => "wander",
        }
    }
}

#[derive(Args)]
pub(crate) struct PathsArguments {
    /// A Moving AI, plain text or Tiled map
    #[arg(required_unless_present = "dynamic")]
    pub(crate) map: Option<PathBuf>,

    /// A Moving AI .scen file with queries for that map
    #[arg(value_name = "SCEN", required_unless_present = "dynamic")]
    pub(crate) scenario: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) layers: LayerArguments,

    /// Replay a dynamic .scen file, whose map changes between the queries
    #[arg(long, value_name = "SCEN", conflicts_with_all = ["map", "scenario", "collision_layer"])]
    pub(crate) dynamic: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct MapArguments {
    /// A Moving AI, plain text or Tiled map
    #[arg(value_name = "FILE")]
    pub(crate) map: PathBuf,

    #[command(flatten)]
    pub(crate) layers: LayerArguments,
}

/// For a command that has an argument `map`.
#[derive(Args)]
pub(crate) struct LayerArguments {
    /// The tile layer of a Tiled map that holds the walls [default: collision or collisions]
    #[arg(long, value_name = "NAME", requires = "map")]
    collision_layer: Option<String>,
}

impl LayerArguments {
    pub(crate) fn options(&self) -> MapOptions {
        self.collision_layer.iter().fold(MapOptions::default(), MapOptions::collision_layer)
    }
}

impl Command {
    /// Exits with status 2 if the command line is wrong, and with 0 after help or the version.
    pub(crate) fn from_command_line() -> Self {
        let command = CommandLine::parse()
            .command
            .or_else(|| CommandLine::parse_from(["throng", "run", "wander"]).command)
            .expect("the default command line names a command");
        if let Self::Run(RunArguments { warmup, ticks, .. }) = command
            && warmup > 0
            && warmup >= ticks
        {
            let message = format!(
                "--warmup {warmup} leaves none of --ticks {ticks} to measure; the warm-up is a \
                 part of the ticks, so make it smaller than they are"
            );
            CommandLine::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        command
    }
}
