//! The files of `--load` and `--save`.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use npc_sim::{Game, LoadError, SaveError, SaveFile, Simulation};
use throng_scenarios::Scenario;

use crate::error::Error;

/// A file to try as a save of one scenario after another. It keeps what has been read, as it may be
/// a pipe.
pub(crate) struct SaveSource<'a> {
    pub(crate) file: &'a Path,
    input: BufReader<File>,
    read: Vec<u8>,
    /// How much of `read` the present attempt has had.
    position: usize,
}

impl<'a> SaveSource<'a> {
    pub(crate) fn open(file: &'a Path) -> Result<Self, Error> {
        let failed = |cause| Error::Load {
            file: file.to_owned(),
            cause: throng::LoadError::Io(cause).into(),
        };
        let input = BufReader::new(File::open(file).map_err(failed)?);
        Ok(Self { file, input, read: Vec::new(), position: 0 })
    }

    pub(crate) fn load<S: Scenario>(&mut self) -> Result<Simulation<S>, LoadError> {
        self.position = 0;
        let simulation = Simulation::load(S::rules(), &mut *self)?;
        self.read = Vec::new();
        Ok(simulation)
    }
}

impl Read for SaveSource<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = (&self.read[self.position..]).read(buffer)?;
        if count == 0 {
            count = self.input.read(buffer)?;
            self.read.extend_from_slice(&buffer[..count]);
        }
        self.position += count;
        Ok(count)
    }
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
