//! What can go wrong once the command line is accepted.

use std::io;
use std::path::{Path, PathBuf};

use npc_sim::SaveError;
use throng_scenarios::InputError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Options that do not suit the scenario or each other.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Input(#[from] InputError),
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
    #[error("{}: the {output} would overwrite the {victim}; give --{output} another file", file.display())]
    Overlap { file: PathBuf, output: &'static str, victim: &'static str },
    #[error("{}: it has no {what}", file.display())]
    NotInSave { file: PathBuf, what: String },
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
    pub(crate) fn load(file: &Path, cause: throng::LoadError) -> Self {
        InputError::Load { file: file.to_owned(), cause: cause.into() }.into()
    }

    /// Whether the command line is at fault, and not a file or the system.
    pub(crate) fn is_usage(&self) -> bool {
        matches!(self, Self::Usage(_)) || matches!(self, Self::Input(error) if error.is_usage())
    }

    /// Whether the reader of the output has had enough, as `head` does. That is no failure.
    pub(crate) fn is_closed_stdout(&self) -> bool {
        matches!(self, Self::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}
