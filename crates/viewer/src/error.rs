//! What can go wrong once the command line is accepted.

use std::io::{self, Write};
use std::path::PathBuf;

use npc_sim::LoadError;
use throng_nav::{ReadCause, ReadError};
use throng_scenarios::{ScenarioName, SetupError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("--radius is an option of `wander`, not of `{0}`")]
    Radius(ScenarioName),
    #[error("--explain {number} names none of the {agents} agents, which are numbered from 0")]
    UnknownAgent { number: u32, agents: usize },
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("{0}{advice}", advice = advice(.0))]
    Map(#[from] ReadError),
    #[error("{}: cannot open the save: {cause}", file.display())]
    Open { file: PathBuf, cause: io::Error },
    #[error("{}: cannot load: {cause}", file.display())]
    Load { file: PathBuf, cause: LoadError },
    #[error("{}: it is a save of `{saved}`; leave the scenario out to open it", file.display())]
    OtherScenario { file: PathBuf, saved: ScenarioName },
    #[error("cannot start the threads: {0}; ask for fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(
        "cannot open a window: {0}\nThe viewer needs a display with OpenGL; on Linux, X11 or \
         XWayland. `throng run --png FILE` draws a crowd without one."
    )]
    Window(String),
    #[error("the simulation has stopped unexpectedly")]
    Stopped,
}

impl Error {
    /// Prints it, and gives the exit status: 2 for a wrong command line, as clap does, or else 1.
    pub(crate) fn report(&self) -> u8 {
        // Unlike `eprintln!`, this does not panic if stderr is closed.
        let _ = writeln!(io::stderr(), "error: {self}");
        match self {
            Self::Radius(_)
            | Self::UnknownAgent { .. }
            | Self::Setup(SetupError::TooManyAgents(_) | SetupError::ZeroRadius) => 2,
            _ => 1,
        }
    }
}

fn advice(error: &ReadError) -> &'static str {
    match error.cause {
        ReadCause::NoLayers => "; leave --collision-layer out",
        _ => "",
    }
}
