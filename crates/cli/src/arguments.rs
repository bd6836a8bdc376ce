//! The command line.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use throng::Entity;
use throng_nav::MapOptions;
use throng_scenarios::{MAX_AGENTS, ScenarioName};

/// No pass has work for more, and each thread costs a stack and a path finder.
pub(crate) const MAX_THREADS: u16 = 256;

/// Runs crowds and answers path queries. With no command, it runs a day of `school`.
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
    /// Show a save of any game: in outline, or the values of its entities
    Inspect(InspectArguments),
    /// Say where two saves of any game differ; exits with 0 if they do not, 1 if they do, 2 on an error
    Diff(DiffArguments),
}

#[derive(Args)]
pub(crate) struct RunArguments {
    /// What the crowd does; not needed with --load
    #[arg(required_unless_present = "load", value_parser = scenario_parser())]
    pub(crate) scenario: Option<ScenarioName>,

    /// How many agents there are, at most 10,000,000 [default: the scenario's own]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(0..=i64::from(MAX_AGENTS)))]
    pub(crate) agents: Option<u32>,

    /// How many ticks to run; 30 are a simulated second [default: the scenario's own]
    #[arg(long, value_name = "N")]
    pub(crate) ticks: Option<u64>,

    /// How many school days of 18,000 ticks to run
    #[arg(long, value_name = "N", conflicts_with = "ticks")]
    pub(crate) days: Option<u32>,

    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,

    /// How many threads to use, from 1 to 256 [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub(crate) threads: Option<u16>,

    /// A Moving AI, plain text or Tiled map [default: the scenario's own]
    #[arg(long, value_name = "FILE")]
    pub(crate) map: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) layers: LayerArguments,

    /// How far away a goal of `wander` may be in x and y, at least 1 [default: 10]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) radius: Option<u32>,

    /// Leave the first N of the ticks out of the tick times and the moving share
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) warmup: u64,

    /// Print the summary as one JSON object
    #[arg(long)]
    pub(crate) json: bool,

    /// Write every agent's cell and action after every tick, as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) dump: Option<PathBuf>,

    /// Draw the map and the crowd after the last tick
    #[arg(long, value_name = "FILE")]
    pub(crate) png: Option<PathBuf>,

    /// Add the time of each system to the summary
    #[arg(long)]
    pub(crate) profile: bool,

    /// Print what agent N is doing after the last tick, and why
    #[arg(long, value_name = "N")]
    pub(crate) explain: Option<u32>,

    /// Write the state after the last tick, with the map
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,

    /// Continue from a save, for --ticks more
    #[arg(long, value_name = "FILE", conflicts_with_all = ["agents", "map", "seed", "radius"])]
    #[arg(conflicts_with = "collision_layer")]
    pub(crate) load: Option<PathBuf>,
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

#[derive(Args)]
pub(crate) struct InspectArguments {
    /// A save of any game
    #[arg(value_name = "SAVE")]
    pub(crate) save: PathBuf,

    /// Show the values of one entity, given as 7v1 or by its index alone
    #[arg(long, value_name = "ID", group = "part")]
    pub(crate) entity: Option<EntityId>,

    /// Show the values of every entity
    #[arg(long, group = "part")]
    pub(crate) entities: bool,

    /// Show the resource, the events or the local of this name
    #[arg(long, value_name = "NAME", group = "part")]
    pub(crate) value: Option<String>,

    /// Print JSON, one object on a line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct DiffArguments {
    /// A save of any game
    #[arg(value_name = "A")]
    pub(crate) first: PathBuf,

    /// Another save of that game
    #[arg(value_name = "B")]
    pub(crate) second: PathBuf,

    /// Print JSON, one object for each difference
    #[arg(long)]
    pub(crate) json: bool,
}

/// An entity as people write it, perhaps without its generation.
#[derive(Clone, Copy)]
pub(crate) struct EntityId {
    index: u32,
    generation: Option<u32>,
}

impl EntityId {
    pub(crate) fn matches(self, entity: Entity) -> bool {
        entity.index() == self.index && self.generation.is_none_or(|it| it == entity.generation())
    }
}

impl FromStr for EntityId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.parse().map_err(|_| "write an entity as 7v1, or as 7");
        let (index, generation) =
            text.split_once('v').map_or((text, None), |it| (it.0, Some(it.1)));
        Ok(Self { index: number(index)?, generation: generation.map(number).transpose()? })
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.index)?;
        self.generation.iter().try_for_each(|generation| write!(f, "v{generation}"))
    }
}

/// For a command that has an argument `map`.
#[derive(Args)]
pub(crate) struct LayerArguments {
    /// A layer or group of a Tiled map that holds walls; repeat it for several
    /// [default: collision or collisions]
    #[arg(long, value_name = "NAME", requires = "map")]
    collision_layer: Vec<String>,
}

impl LayerArguments {
    pub(crate) fn options(&self) -> MapOptions {
        self.collision_layer.iter().fold(MapOptions::default(), MapOptions::collision_layer)
    }
}

impl Command {
    /// Exits with status 2 if the command line is wrong, and with 0 after help or the version.
    pub(crate) fn from_command_line() -> Self {
        CommandLine::parse()
            .command
            .or_else(|| CommandLine::parse_from(["throng", "run", "school"]).command)
            .expect("the default command line names a command")
    }
}

fn scenario_parser() -> impl TypedValueParser<Value = ScenarioName> {
    let value = |name: &ScenarioName| PossibleValue::new(name.as_str()).help(name.description());
    PossibleValuesParser::new(ScenarioName::ALL.iter().map(value)).try_map(|name| name.parse())
}
