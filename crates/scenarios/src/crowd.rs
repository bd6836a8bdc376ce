//! A scenario that is chosen at run time, by its name or by what a save holds.

use std::io::{self, Read};

use npc_sim::{LoadError, Simulation};

use crate::{Evacuate, Scenario, ScenarioName, School, Setup, SetupError, Wander};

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
pub struct Crowd(Typed);

#[derive(Debug)]
enum Typed {
    School(Simulation<School>),
    Wander(Simulation<Wander>),
    Evacuate(Simulation<Evacuate>),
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
            ScenarioName::School => Typed::School(School::set_up(setup)?),
            ScenarioName::Wander => Typed::Wander(Wander::set_up(setup)?),
            ScenarioName::Evacuate => Typed::Evacuate(Evacuate::set_up(setup)?),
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
        let mut input = Rereadable { reader, read: Vec::new(), position: 0 };
        let mut misfit = None;
        for scenario in ScenarioName::ALL {
            let loaded = match scenario {
                ScenarioName::School => input.load().map(Typed::School),
                ScenarioName::Wander => input.load().map(Typed::Wander),
                ScenarioName::Evacuate => input.load().map(Typed::Evacuate),
            };
            match loaded {
                Err(error @ (LoadError::UnknownType(_) | LoadError::UnknownAction(_))) => {
                    misfit.get_or_insert(error)
                }
                result => return result.map(Self),
            };
        }
        Err(misfit.expect("there are scenarios"))
    }

    /// Which scenario it is.
    pub fn scenario(&self) -> ScenarioName {
        match self.0 {
            Typed::School(_) => ScenarioName::School,
            Typed::Wander(_) => ScenarioName::Wander,
            Typed::Evacuate(_) => ScenarioName::Evacuate,
        }
    }

    /// Hands the simulation to `visitor`.
    pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
        match self.0 {
            Typed::School(simulation) => visitor.visit(simulation),
            Typed::Wander(simulation) => visitor.visit(simulation),
            Typed::Evacuate(simulation) => visitor.visit(simulation),
        }
    }
}

/// Keeps what has been read, to try it as a save of one scenario after another.
struct Rereadable<R> {
    reader: R,
    read: Vec<u8>,
    /// How much of `read` the present attempt has had.
    position: usize,
}

impl<R: Read> Rereadable<R> {
    fn load<S: Scenario>(&mut self) -> Result<Simulation<S>, LoadError> {
        self.position = 0;
        Simulation::load(S::rules(), self)
    }
}

impl<R: Read> Read for Rereadable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = (&self.read[self.position..]).read(buffer)?;
        if count == 0 {
            count = self.reader.read(buffer)?;
            self.read.extend_from_slice(&buffer[..count]);
        }
        self.position += count;
        Ok(count)
    }
}
