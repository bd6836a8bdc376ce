//! The options that `throng run` and the viewer share, and the crowd that they ask for.

use std::fs::File;
use std::io::{self, BufReader};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use npc_sim::htn::DomainFile;
use npc_sim::nav::{
    Level, MapOptions, Marker, MarkerClass, NavMap, ReadCause, ReadError, read_map,
};
use npc_sim::{LoadError, ReloadError};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::crowd::Crowd;
use super::name::ScenarioName;
use crate::common::{Bodies, MAX_AGENTS, Setup, SetupError};
use crate::hospital::Hospital;

/// No pass has work for more, and each thread costs a stack and a path finder.
const MAX_THREADS: u16 = 256;

/// A map alone gets a crowd thin enough to see the map through.
const OPEN_CELLS_PER_AGENT: u32 = 20;

const USUAL_SEED: u64 = 1;

/// The options that choose a crowd, to flatten into a clap command.
#[derive(Args, Clone, Debug)]
#[command(allow_negative_numbers = true)]
pub struct CrowdOptions {
    /// What the crowd does; not needed with --load
    #[arg(value_parser = scenario_parser())]
    pub scenario: Option<ScenarioName>,

    /// How many agents there are, at most 10,000,000 [default: the scenario's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=i64::from(MAX_AGENTS)))]
    agents: Option<u32>,

    /// Whether agents stand in each other's way [default: ghost for `wander`, else solid]
    #[arg(long, value_name = "KIND")]
    bodies: Option<Bodies>,

    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,

    /// How many threads to use, from 1 to 256 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,

    /// A Moving AI, plain text or Tiled map [default: the scenario's own]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    #[command(flatten)]
    layers: LayerOptions,

    /// How far away a goal of `wander` may be in x and y, at least 1 [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    radius: Option<u32>,

    /// A TOML file that replaces the behaviour of `hospital`, also in a loaded game
    #[arg(long, value_name = "FILE")]
    pub behaviour: Option<PathBuf>,

    /// Continue from a save, for --ticks more
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["agents", "bodies", "map", "seed", "radius", "collision_layer"])]
    pub load: Option<PathBuf>,

    /// Show what agent N is doing, and why; agents count from 0
    #[arg(long, value_name = "N")]
    pub explain: Option<u32>,
}

impl CrowdOptions {
    /// The threads to open and run the crowd on.
    pub fn thread_pool(&self) -> Result<ThreadPool, InputError> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or(cores.min(MAX_THREADS.into()), usize::from);
        // Without a handler, a panic in a spawned job aborts before its owner can report it.
        let pool = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
        pool.map_err(|cause| InputError::Threads { threads, cause })
    }

    /// Loads the save or sets the scenario up. With neither, that is `wander` on a given map, and
    /// else `school`.
    ///
    /// It also gives the places that the map file marks, whose names a simulation does not keep.
    pub fn open(&self) -> Result<(Crowd, Vec<Marker>), InputError> {
        let behaviour =
            self.behaviour.as_ref().map(DomainFile::open).transpose().map_err(ReloadError::File)?;
        let (mut crowd, places) = match &self.load {
            Some(file) => (self.load(file)?, Vec::new()),
            None => self.set_up()?,
        };
        if let Some(file) = &behaviour {
            let refusal = InputError::NoBehaviourFile(crowd.scenario());
            Hospital::reload(crowd.hospital_mut().ok_or(refusal)?, file)?;
        }
        let agents = crowd.agent_count();
        match self.explain.filter(|&number| number as usize >= agents) {
            Some(number) => Err(InputError::UnknownAgent { number, agents }),
            None => Ok((crowd, places)),
        }
    }

    /// What [`open`](Self::open) gives for this map and no other option.
    pub fn wander_on(level: Level) -> Result<(Crowd, Vec<Marker>), InputError> {
        let (setup, places) = (Setup::new(thin_crowd(&level)).seed(USUAL_SEED), places_of(&level));
        Ok((Crowd::set_up(ScenarioName::Wander, setup.level(level))?, places))
    }

    fn load(&self, file: &Path) -> Result<Crowd, InputError> {
        let input =
            File::open(file).map_err(|cause| InputError::Open { file: file.into(), cause })?;
        let crowd = Crowd::load(BufReader::new(input))
            .map_err(|cause| InputError::Load { file: file.into(), cause })?;
        let saved = crowd.scenario();
        if self.scenario.is_some_and(|wanted| wanted != saved) {
            return Err(InputError::OtherScenario { file: file.into(), saved });
        }
        Ok(crowd)
    }

    fn set_up(&self) -> Result<(Crowd, Vec<Marker>), InputError> {
        let usual = if self.map.is_some() { ScenarioName::Wander } else { ScenarioName::School };
        let scenario = self.scenario.unwrap_or(usual);
        if self.radius.is_some() && scenario != ScenarioName::Wander {
            return Err(InputError::Radius(scenario));
        }
        if self.behaviour.is_some() && scenario != ScenarioName::Hospital {
            return Err(InputError::NoBehaviourFile(scenario));
        }
        let level = self.map.as_ref().map(|file| self.layers.read_map(file)).transpose()?;
        let alone = level.as_ref().filter(|_| self.scenario.is_none());
        let agents = alone.map_or(scenario.usual_agents(), thin_crowd);
        let places = level.as_ref().map(places_of).unwrap_or_default();
        let setup = Setup::new(self.agents.unwrap_or(agents)).seed(self.seed);
        let setup = Setup { level, bodies: self.bodies, ..setup };
        Ok((Crowd::set_up(scenario, self.radius.into_iter().fold(setup, Setup::radius))?, places))
    }
}

fn thin_crowd(level: &Level) -> u32 {
    let open_cells = NavMap::new(level.grid.clone()).open_count();
    ScenarioName::Wander.usual_agents().min(open_cells.div_ceil(OPEN_CELLS_PER_AGENT))
}

fn places_of(level: &Level) -> Vec<Marker> {
    level.markers.iter().filter(|it| it.class == MarkerClass::Place).cloned().collect()
}

fn scenario_parser() -> impl TypedValueParser<Value = ScenarioName> {
    let value = |name: &ScenarioName| PossibleValue::new(name.as_str()).help(name.description());
    PossibleValuesParser::new(ScenarioName::ALL.iter().map(value)).try_map(|name| name.parse())
}

/// The option `--collision-layer`, for a command that has an argument `map`.
#[derive(Args, Clone, Debug)]
pub struct LayerOptions {
    /// A layer or group of a Tiled map that holds walls; repeat it for several, or give `none`
    /// [default: collision or collisions]
    #[arg(long, value_name = "NAME", requires = "map")]
    collision_layer: Vec<String>,
}

impl LayerOptions {
    /// Reads a map whose walls are on these layers.
    pub fn read_map(&self, file: &Path) -> Result<Level, InputError> {
        let layers = self.collision_layer.iter();
        Ok(read_map(file, &layers.fold(MapOptions::default(), MapOptions::collision_layer))?)
    }
}

/// Why the options, or a file that they name, were refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum InputError {
    #[error("--radius is an option of `wander`, not of `{0}`")]
    Radius(ScenarioName),
    #[error("--behaviour is an option of `hospital`, not of `{0}`")]
    NoBehaviourFile(ScenarioName),
    #[error(transparent)]
    Behaviour(#[from] ReloadError),
    #[error("--explain {number} names none of the {agents} agents, which are numbered from 0")]
    UnknownAgent { number: u32, agents: usize },
    #[error("{0}{hint}", hint = hint(&.0.cause))]
    Read(#[from] ReadError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("{}: cannot load: {cause}", file.display())]
    Open { file: PathBuf, cause: io::Error },
    #[error("{}: cannot load: {cause}", file.display())]
    Load { file: PathBuf, cause: LoadError },
    #[error("{}: it is a save of `{saved}`; leave the scenario out to continue it", file.display())]
    OtherScenario { file: PathBuf, saved: ScenarioName },
    #[error("cannot start {threads} threads: {cause}; ask for fewer with --threads")]
    Threads { threads: usize, cause: ThreadPoolBuildError },
}

impl InputError {
    /// Whether the command line is at fault, and not a file or the system.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Radius(_) | Self::NoBehaviourFile(_) | Self::UnknownAgent { .. })
    }
}

/// The map reader does not know the options that mend a fault.
fn hint(cause: &ReadCause) -> &'static str {
    match cause {
        ReadCause::NoLayers => "; leave --collision-layer out",
        ReadCause::DynamicScenario => "; use `throng paths --dynamic SCEN`",
        _ => "",
    }
}
