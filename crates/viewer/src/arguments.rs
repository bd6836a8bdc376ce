//! The command line. Options mean what they do in `throng run`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Parser, value_parser};
use throng_scenarios::ScenarioName;

use crate::session::Command;

const MAX_THREADS: u16 = 256;

/// Shows a crowd in a window. With no arguments, it shows the school.
#[derive(Parser)]
#[command(name = "throng-viewer", version, allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// school, wander or evacuate [default: that of --load; wander with --map; or else school]
    pub(crate) scenario: Option<ScenarioName>,

    /// How many agents there are [default: the scenario's own, or as many as suit a map alone]
    #[arg(long, value_name = "N")]
    pub(crate) agents: Option<u32>,

    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,

    /// How far away a goal of `wander` may be in x and y [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) radius: Option<u32>,

    /// A Moving AI, plain text or Tiled map [default: the scenario's own]
    #[arg(long, value_name = "FILE")]
    pub(crate) map: Option<PathBuf>,

    /// A layer or group of a Tiled map that holds walls; repeat it for several
    /// [default: collision or collisions]
    #[arg(long, value_name = "NAME", requires = "map")]
    pub(crate) collision_layer: Vec<String>,

    /// Open a save of `throng run`
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["agents", "seed", "radius", "map", "collision_layer"])]
    pub(crate) load: Option<PathBuf>,

    /// Run N ticks as fast as possible, and pause there [default: play at once]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,

    /// Select agent N; agents count from 0
    #[arg(long, value_name = "N")]
    pub(crate) explain: Option<u32>,

    /// How many threads run the crowd, from 1 to 256 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
}

impl Arguments {
    pub(crate) fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or(cores.min(MAX_THREADS.into()), usize::from)
    }

    /// What the session is told before its first frame.
    pub(crate) fn opening_commands(&self) -> Vec<Command> {
        let skip = self.ticks.map(|ticks| Command::Skip(ticks.try_into().unwrap_or(i64::MAX)));
        skip.into_iter().chain([Command::Select(self.explain)]).collect()
    }
}
