//! The files of `--load` and `--save`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use npc_sim::{Game, SaveError, SaveFile, Simulation};
use throng_scenarios::Crowd;

use crate::error::Error;

pub(crate) fn load(file: &Path) -> Result<Crowd, Error> {
    File::open(file)
        .map_err(|cause| throng::LoadError::Io(cause).into())
        .and_then(|input| Crowd::load(BufReader::new(input)))
        .map_err(|cause| Error::Load { file: file.to_owned(), cause })
}

/// A save whose path is known to be writable. Dropping it leaves the earlier file as it was.
pub(crate) struct PendingSave<'a> {
    file: &'a Path,
    output: SaveFile,
}

impl<'a> PendingSave<'a> {
    pub(crate) fn create(file: &'a Path) -> Result<Self, Error> {
        let failed = |cause| Error::Save { file: file.to_owned(), cause: SaveError::Io(cause) };
        Ok(Self { file, output: SaveFile::create(file).map_err(failed)? })
    }

    pub(crate) fn write<G: Game>(self, simulation: &Simulation<G>) -> Result<(), Error> {
        let Self { file, output } = self;
        simulation.save_to(output).map_err(|cause| Error::Save { file: file.to_owned(), cause })
    }
}
