//! Choosing the scenario, by its name or by what a save holds.

use clap::ValueEnum;
use npc_sim::{Game, LoadError};
use throng_nav::read_map;
use throng_scenarios::{Evacuate, Scenario, School, Setup, Wander};

use crate::arguments::{RunArguments, ScenarioName};
use crate::error::Error;
use crate::length::Length;
use crate::run::simulate;
use crate::saves::{PendingSave, SaveSource};

const USUAL_RADIUS: u32 = 10;

/// Calls a generic function with the type of the named scenario.
macro_rules! with_scenario {
    ($name:expr, $function:ident($($argument:expr),*)) => {
        match $name {
            ScenarioName::School => $function::<School>($($argument),*),
            ScenarioName::Wander => $function::<Wander>($($argument),*),
            ScenarioName::Evacuate => $function::<Evacuate>($($argument),*),
        }
    };
}

/// Runs the crowd that the arguments describe, and returns the text to print.
pub(crate) fn start(
    arguments: &RunArguments,
    mut save: Option<PendingSave<'_>>,
) -> Result<String, Error> {
    let Some(file) = &arguments.load else {
        let name = arguments.scenario.expect("the command line has a scenario or a save");
        return with_scenario!(name, set_up(arguments, save));
    };
    let mut source = SaveSource::open(file)?;
    let mut misfit = None;
    let named_first = arguments.scenario.iter().chain(ScenarioName::value_variants());
    for &name in named_first {
        let is_wanted = arguments.scenario.is_none_or(|wanted| wanted == name);
        match with_scenario!(name, resume(arguments, &mut source, is_wanted, &mut save)) {
            Err(error @ Error::Load { cause: LoadError::UnknownType(_), .. }) => {
                misfit.get_or_insert(error)
            }
            result => return result,
        };
    }
    Err(misfit.expect("there are scenarios"))
}

fn set_up<S: Scenario>(
    arguments: &RunArguments,
    save: Option<PendingSave<'_>>,
) -> Result<String, Error> {
    // Before the crowd is built, which can take seconds.
    Length::of::<S>(arguments)?;
    if arguments.radius.is_some() && S::NAME != Wander::NAME {
        return Err(Error::Usage(format!(
            "--radius is an option of `wander`, not of `{}`",
            S::NAME
        )));
    }
    let level = arguments.map.as_ref().map(|file| read_map(file, &arguments.layers.options()));
    let simulation = S::set_up(Setup {
        agents: arguments.agents.unwrap_or(S::USUAL_AGENTS),
        seed: arguments.seed,
        radius: arguments.radius.unwrap_or(USUAL_RADIUS),
        level: level.transpose()?,
    })?;
    simulate(arguments, simulation, save)
}

fn resume<S: Scenario>(
    arguments: &RunArguments,
    source: &mut SaveSource<'_>,
    is_wanted: bool,
    save: &mut Option<PendingSave<'_>>,
) -> Result<String, Error> {
    let file = source.file.to_owned();
    match source.load::<S>() {
        Ok(simulation) if is_wanted => simulate(arguments, simulation, save.take()),
        Ok(_) => Err(Error::OtherScenario { file, saved: S::NAME }),
        Err(cause) => Err(Error::Load { file, cause }),
    }
}
