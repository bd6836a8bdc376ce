//! A scenario that is chosen at run time, by its name or by what a save holds.

use std::io::Read;

use io_tee::TeeReader;
use npc_sim::{LoadError, Simulation};

use super::name::ScenarioName;
use crate::common::{Scenario, Setup, SetupError};
use crate::evacuate::Evacuate;
use crate::hospital::Hospital;
use crate::school::School;
use crate::wander::Wander;

/// The simulation of any scenario. A [`Visitor`] gets it with its type.
///
/// ```
/// use npc_sim::Simulation;
/// use throng_scenarios::{Crowd, Scenario, ScenarioName, Setup, Visitor};
///
/// struct TickAndSave;
///
/// impl Visitor for TickAndSave {
///     type Output = Vec<u8>;
///
///     fn visit<S: Scenario>(self, mut simulation: Simulation<S>) -> Vec<u8> {
///         let mut save = Vec::new();
///         S::tick(&mut simulation);
///         simulation.save(&mut save).unwrap();
///         save
///     }
/// }
///
/// let save = Crowd::set_up("evacuate".parse()?, Setup::new(20))?.visit(TickAndSave);
/// assert_eq!(Crowd::load(&save[..])?.scenario(), ScenarioName::Evacuate);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Crowd(AnySimulation);

#[derive(Debug)]
enum AnySimulation {
    School(Simulation<School>),
    Wander(Simulation<Wander>),
    Evacuate(Simulation<Evacuate>),
    Hospital(Simulation<Hospital>),
}

/// Code that works on every scenario, for [`Crowd::visit`].
pub trait Visitor {
    /// What it gives.
    type Output;

    /// Takes the simulation over.
    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Self::Output;
}

impl Crowd {
    /// The first state of the named scenario.
    ///
    /// # Errors
    /// Refuses a number out of range, and a map that does not suit the scenario.
    pub fn set_up(scenario: ScenarioName, setup: Setup) -> Result<Self, SetupError> {
        Ok(Self(match scenario {
            ScenarioName::School => AnySimulation::School(School::set_up(setup)?),
            ScenarioName::Wander => AnySimulation::Wander(Wander::set_up(setup)?),
            ScenarioName::Evacuate => AnySimulation::Evacuate(Evacuate::set_up(setup)?),
            ScenarioName::Hospital => AnySimulation::Hospital(Hospital::set_up(setup)?),
        }))
    }

    /// Reads a save of whichever scenario. The reader may be a pipe.
    ///
    /// # Errors
    /// Fails as [`Simulation::load`] does. A save of no scenario has an unknown type or action.
    pub fn load(mut reader: impl Read) -> Result<Self, LoadError> {
        Self::load_from(&mut reader)
    }

    /// Not generic, or each calling crate would compile the systems of every scenario again.
    fn load_from(reader: &mut dyn Read) -> Result<Self, LoadError> {
        // What one attempt has read is kept for the next.
        let (mut kept, mut first_error) = (Vec::new(), None);
        for scenario in ScenarioName::ALL {
            let mut fresh = Vec::new();
            let input = kept.as_slice().chain(TeeReader::new(&mut *reader, &mut fresh));
            let loaded = match scenario {
                ScenarioName::School => load_as(input).map(AnySimulation::School),
                ScenarioName::Wander => load_as(input).map(AnySimulation::Wander),
                ScenarioName::Evacuate => load_as(input).map(AnySimulation::Evacuate),
                ScenarioName::Hospital => load_as(input).map(AnySimulation::Hospital),
            };
            match loaded {
                Err(error @ (LoadError::UnknownType(_) | LoadError::UnknownAction(_))) => {
                    first_error.get_or_insert(error)
                }
                result => return result.map(Self),
            };
            kept.extend(fresh);
        }
        Err(first_error.expect("there are scenarios"))
    }

    /// Which scenario it is.
    pub fn scenario(&self) -> ScenarioName {
        match self.0 {
            AnySimulation::School(_) => ScenarioName::School,
            AnySimulation::Wander(_) => ScenarioName::Wander,
            AnySimulation::Evacuate(_) => ScenarioName::Evacuate,
            AnySimulation::Hospital(_) => ScenarioName::Hospital,
        }
    }

    /// How many agents it has.
    pub fn agent_count(&self) -> usize {
        match &self.0 {
            AnySimulation::School(simulation) => simulation.agent_count(),
            AnySimulation::Wander(simulation) => simulation.agent_count(),
            AnySimulation::Evacuate(simulation) => simulation.agent_count(),
            AnySimulation::Hospital(simulation) => simulation.agent_count(),
        }
    }

    /// The simulation, if it is the hospital.
    #[cfg(feature = "command-line")]
    pub(super) fn hospital_mut(&mut self) -> Option<&mut Simulation<Hospital>> {
        if let AnySimulation::Hospital(simulation) = &mut self.0 { Some(simulation) } else { None }
    }

    /// Hands the simulation to `visitor`.
    pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
        match self.0 {
            AnySimulation::School(simulation) => visitor.visit(simulation),
            AnySimulation::Wander(simulation) => visitor.visit(simulation),
            AnySimulation::Evacuate(simulation) => visitor.visit(simulation),
            AnySimulation::Hospital(simulation) => visitor.visit(simulation),
        }
    }
}

fn load_as<S: Scenario>(mut input: impl Read) -> Result<Simulation<S>, LoadError> {
    S::load(&mut input)
}
