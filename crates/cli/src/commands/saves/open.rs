//! Opening a save without knowing its game.

use std::fs::File;
use std::path::Path;

use io_tee::TeeReader;
use npc_sim::{SaveError, Simulation};
use throng::SaveContents;
use throng_scenarios::{Crowd, Scenario, ScenarioName, Visitor};

use crate::error::Error;

/// A save of any game.
pub(super) struct OpenSave {
    pub(super) contents: SaveContents,
    /// Of the file. The contents of a scenario's save are of the present format whatever it is.
    pub(super) format: u32,
    /// If it is a save of one of the scenarios.
    pub(super) crowd: Option<Crowd>,
}

impl OpenSave {
    pub(super) fn read(file: &Path) -> Result<Self, Error> {
        let failed = |cause| Error::load(file, cause);
        let input = File::open(file).map_err(|cause| failed(cause.into()))?;
        // A pipe can be read only once.
        let mut bytes = Vec::new();
        let mut contents = SaveContents::read(TeeReader::new(input, &mut bytes)).map_err(failed)?;
        let format = contents.format();
        let is_named = |it: &ScenarioName| {
            contents.globals().any(|(_, name)| name.ends_with(&format!("<{it}>")))
        };
        // Another game may have a scenario's name.
        let crowd =
            ScenarioName::ALL.iter().any(is_named).then(|| Crowd::load(&bytes[..]).ok()).flatten();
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

/// Gives the values of a save of format 1 their names.
struct Resave;

impl Visitor for Resave {
    type Output = Result<Vec<u8>, SaveError>;

    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Self::Output {
        let mut bytes = Vec::new();
        simulation.save(&mut bytes).map(|()| bytes)
    }
}
