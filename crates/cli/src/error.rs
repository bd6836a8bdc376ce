//! What can go wrong once the command line is accepted.

use std::io;
use std::path::{Path, PathBuf};

use npc_sim::{LoadError, SaveError};
use throng_nav::{ReadCause, ReadError};
use throng_scenarios::{ScenarioName, SetupError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Options that do not suit the scenario or each other. It gives exit status 2.
    #[error("{0}")]
    Usage(String),
    #[error("{0}{hint}", hint = hint(&.0.cause))]
    Read(#[from] ReadError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(
        "{}:{line}: the query is for a map of {} by {} cells, but {} is {} by {}",
        scenario.display(), stated.0, stated.1, map.display(), actual.0, actual.1
    )]
    OtherMapSize {
        scenario: PathBuf,
        line: usize,
        stated: (u32, u32),
        map: PathBuf,
        actual: (u32, u32),
    },
    #[error("cannot start {threads} threads: {cause}; ask for fewer with --threads")]
    Threads { threads: usize, cause: rayon::ThreadPoolBuildError },
    #[error("{}: the {output} would overwrite the {victim}; give --{output} another file", file.display())]
    Overlap { file: PathBuf, output: &'static str, victim: &'static str },
    #[error("{}: cannot load: {cause}", file.display())]
    Load { file: PathBuf, cause: LoadError },
    #[error("{}: it has no {what}", file.display())]
    NotInSave { file: PathBuf, what: String },
    #[error("{}: it is a save of `{saved}`; leave the scenario out to continue it", file.display())]
    OtherScenario { file: PathBuf, saved: ScenarioName },
    #[error("{}: cannot write the save: {cause}", file.display())]
    Save { file: PathBuf, cause: SaveError },
    #[error("{}: cannot write the dump: {cause}", file.display())]
    Dump { file: PathBuf, cause: io::Error },
    #[error("{}: cannot write the picture: {cause}", file.display())]
    Picture { file: PathBuf, cause: io::Error },
    #[error("cannot write to standard output: {0}")]
    Stdout(io::Error),
}

impl Error {
    pub(crate) fn unnamed(file: &Path) -> Self {
        Self::Load { file: file.to_owned(), cause: throng::LoadError::Unnamed.into() }
    }

    /// Whether the reader of the output has had enough, as `head` does. That is no failure.
    pub(crate) fn is_closed_stdout(&self) -> bool {
        matches!(self, Self::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// The library does not know the options that mend a fault.
fn hint(cause: &ReadCause) -> &'static str {
    match cause {
        ReadCause::NoLayers => "; leave --collision-layer out",
        ReadCause::DynamicScenario => "; use `throng paths --dynamic SCEN`",
        _ => "",
    }
}
