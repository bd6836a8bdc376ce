//! The crowd that the command line asks for.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use throng_nav::{Level, MapOptions, MarkerClass, NavMap, read_map};
use throng_scenarios::{Crowd, ScenarioName, Setup};

use crate::arguments::Arguments;
use crate::error::Error;
use crate::frame::Room;

/// A map alone gets a crowd thin enough to see the map through.
const OPEN_CELLS_PER_AGENT: u32 = 20;

/// With the places that a map file marks, whose names and sizes a simulation does not keep.
pub(crate) fn open(arguments: &Arguments) -> Result<(Crowd, Vec<Room>), Error> {
    if let Some(file) = &arguments.load {
        return Ok((load(file, arguments.scenario)?, Vec::new()));
    }
    let layer = arguments.collision_layer.iter();
    let options = layer.fold(MapOptions::default(), MapOptions::collision_layer);
    let level = arguments.map.as_ref().map(|file| read_map(file, &options)).transpose()?;
    let markers = level.iter().flat_map(|level| &level.markers);
    let places = markers.filter(|marker| marker.class == MarkerClass::Place);
    let places = places.map(|it| Room { name: it.name.clone(), corners: it.corners }).collect();
    Ok((set_up(arguments, level)?, places))
}

fn load(file: &Path, wanted: Option<ScenarioName>) -> Result<Crowd, Error> {
    let input = File::open(file).map_err(|cause| Error::Open { file: file.into(), cause })?;
    match Crowd::load(BufReader::new(input)) {
        Ok(crowd) if wanted.is_none_or(|wanted| wanted == crowd.scenario()) => Ok(crowd),
        Ok(crowd) => Err(Error::OtherScenario { file: file.into(), saved: crowd.scenario() }),
        Err(cause) => Err(Error::Load { file: file.into(), cause }),
    }
}

fn set_up(arguments: &Arguments, level: Option<Level>) -> Result<Crowd, Error> {
    let (scenario, usual_agents) = match (arguments.scenario, &level) {
        (Some(scenario), _) => (scenario, scenario.usual_agents()),
        (None, Some(level)) => (ScenarioName::Wander, wanderers_for(level)),
        (None, None) => (ScenarioName::School, ScenarioName::School.usual_agents()),
    };
    if arguments.radius.is_some() && scenario != ScenarioName::Wander {
        return Err(Error::Radius(scenario));
    }
    let setup = Setup::new(arguments.agents.unwrap_or(usual_agents)).seed(arguments.seed);
    let setup = arguments.radius.into_iter().fold(setup, Setup::radius);
    Ok(Crowd::set_up(scenario, level.into_iter().fold(setup, Setup::level))?)
}

fn wanderers_for(level: &Level) -> u32 {
    let open_cells = NavMap::new(level.grid.clone()).open_count();
    open_cells.div_ceil(OPEN_CELLS_PER_AGENT).min(ScenarioName::Wander.usual_agents())
}
