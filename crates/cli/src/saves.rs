//! The files of `--load` and `--save`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use npc_sim::Simulation;
use throng::SaveFile;

use crate::arguments::Scenario;
use crate::error::Error;

/// Loads `file`, which has to be a save of `scenario` if that is given.
pub(crate) fn load(file: &Path, scenario: Option<Scenario>) -> Result<Simulation, Error> {
    let simulation = File::open(file)
        .map_err(|cause| throng::LoadError::Io(cause).into())
        .and_then(|opened| Simulation::load(BufReader::new(opened)))
        .map_err(|cause| Error::Load { file: file.to_owned(), cause })?;
    let saved = Scenario::of(&simulation);
    if scenario.is_some_and(|scenario| scenario != saved) {
        return Err(Error::OtherScenario { file: file.to_owned(), saved: saved.name() });
    }
    Ok(simulation)
}

/// A save whose path is known to be writable. Dropping it leaves the earlier file as it was.
pub(crate) struct PendingSave<'a> {
    file: &'a Path,
    output: SaveFile,
}

impl<'a> PendingSave<'a> {
    pub(crate) fn create(file: &'a Path) -> Result<Self, Error> {
        let failed =
            |cause| Error::Save { file: file.to_owned(), cause: throng::SaveError::Io(cause) };
        Ok(Self { file, output: SaveFile::create(file).map_err(failed)? })
    }

    pub(crate) fn write(self, simulation: &Simulation) -> Result<(), Error> {
        let Self { file, output } = self;
        simulation.save_to(output).map_err(|cause| Error::Save { file: file.to_owned(), cause })
    }
}
