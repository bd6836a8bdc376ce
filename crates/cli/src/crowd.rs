//! The crowd that a run begins with.

use throng_nav::read_map;
use throng_scenarios::{Crowd, ScenarioName, Setup};

use crate::arguments::RunArguments;
use crate::error::Error;
use crate::length::Length;
use crate::saves;

/// Loads the save or sets the scenario up, and says how long it is to run.
pub(crate) fn prepare(arguments: &RunArguments) -> Result<(Crowd, Length), Error> {
    let Some(file) = &arguments.load else {
        let scenario = arguments.scenario.expect("the command line has a scenario or a save");
        // Before the crowd is built, which can take seconds.
        let length = Length::of(scenario, arguments)?;
        return Ok((Crowd::set_up(scenario, setup(scenario, arguments)?)?, length));
    };
    let crowd = saves::load(file)?;
    let saved = crowd.scenario();
    if arguments.scenario.is_some_and(|wanted| wanted != saved) {
        return Err(Error::OtherScenario { file: file.clone(), saved });
    }
    Ok((crowd, Length::of(saved, arguments)?))
}

fn setup(scenario: ScenarioName, arguments: &RunArguments) -> Result<Setup, Error> {
    let agents = arguments.agents.unwrap_or(scenario.usual_agents());
    let mut setup = Setup::new(agents).seed(arguments.seed);
    if let Some(radius) = arguments.radius {
        if scenario != ScenarioName::Wander {
            let message = format!("--radius is an option of `wander`, not of `{scenario}`");
            return Err(Error::Usage(message));
        }
        setup = setup.radius(radius);
    }
    if let Some(file) = &arguments.map {
        setup = setup.level(read_map(file, &arguments.layers.options())?);
    }
    Ok(setup)
}
