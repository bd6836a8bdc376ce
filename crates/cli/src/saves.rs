//! Save files: those of `--load` and `--save`, and those that are only looked at.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use npc_sim::{Game, SaveError, SaveFile, Simulation};
use throng::SaveContents;
use throng_scenarios::{Crowd, Scenario, ScenarioName, Visitor};

use crate::error::Error;

pub(crate) fn load(file: &Path) -> Result<Crowd, Error> {
    File::open(file)
        .map_err(|cause| throng::LoadError::Io(cause).into())
        .and_then(|input| Crowd::load(BufReader::new(input)))
        .map_err(|cause| Error::Load { file: file.to_owned(), cause })
}

/// A save of any game.
pub(crate) struct OpenSave {
    pub(crate) contents: SaveContents,
    /// Of the file. The contents of a scenario's save are of the present format whatever it is.
    pub(crate) format: u32,
    /// If it is a save of one of the scenarios.
    pub(crate) crowd: Option<Crowd>,
}

impl OpenSave {
    pub(crate) fn read(file: &Path) -> Result<Self, Error> {
        let failed =
            |cause: throng::LoadError| Error::Load { file: file.to_owned(), cause: cause.into() };
        let input = File::open(file).map_err(|cause| failed(cause.into()))?;
        // A pipe can be read only once.
        let mut input = Recording { input, bytes: Vec::new() };
        let mut contents = SaveContents::read(&mut input).map_err(failed)?;
        let format = contents.format();
        let is_named = |it: &ScenarioName| {
            contents.globals().any(|(_, name)| name.ends_with(&format!("<{it}>")))
        };
        // Another game may have a scenario's name.
        let crowd = ScenarioName::ALL
            .iter()
            .any(is_named)
            .then(|| Crowd::load(&input.bytes[..]).ok())
            .flatten();
        let crowd = match crowd {
            Some(crowd) if format == 1 => {
                let bytes = crowd
                    .visit(Resave)
                    .map_err(|cause| Error::Save { file: file.to_owned(), cause })?;
                contents = SaveContents::read(&bytes[..]).map_err(failed)?;
                Crowd::load(&bytes[..]).ok()
            }
            crowd => crowd,
        };
        Ok(Self { contents, format, crowd })
    }
}

struct Recording {
    input: File,
    bytes: Vec<u8>,
}

impl Read for Recording {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}

/// Gives the values of a save of format 1 their names.
struct Resave;

impl Visitor for Resave {
    type Output = Result<Vec<u8>, SaveError>;

    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Self::Output {
        let mut bytes = Vec::new();
        simulation.save(&mut bytes).map(|()| bytes)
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
