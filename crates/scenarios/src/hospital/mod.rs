//! The `hospital` scenario: doors, floors, sight, jobs, items and joint actions in one game.
//!
//! From the bottom up: the `state`; the agents' `behaviour`; the management's `routine` and the
//! `set_up`; its `dispatch` and `inspection`; and the `report`. This module only joins them.

mod behaviour;
mod dispatch;
mod inspection;
mod report;
mod routine;
mod set_up;
mod state;

use std::io::Read;

use npc_sim::htn::DomainFile;
use npc_sim::{LoadError, ReloadError, Rules, Simulation};

pub use self::report::{HospitalFigures, HospitalReport};
pub(crate) use self::state::TICKS_PER_DAY;
pub use self::state::{Care, Hospital};
use self::state::{Post, ROOMS};
use crate::common::{Room, Scenario, Sealed, Setup, SetupError};

impl Hospital {
    /// The behaviour file that it begins with.
    pub const BEHAVIOUR: &'static str = behaviour::BEHAVIOUR;

    /// Gives every agent the behaviour in `file`.
    ///
    /// # Errors
    /// Refuses a file with a mistake, and then changes nothing.
    pub fn reload(hospital: &mut Simulation<Self>, file: &DomainFile) -> Result<(), ReloadError> {
        Post::ALL.iter().try_for_each(|(post, _)| hospital.reload(post.kind(), file).map(drop))
    }
}

impl Sealed for Hospital {}

impl Scenario for Hospital {
    type Report = HospitalReport;

    fn rules() -> Rules<Self> {
        behaviour::rules()
    }

    fn load(reader: &mut dyn Read) -> Result<Simulation<Self>, LoadError> {
        Simulation::load(Self::rules(), reader)
    }

    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError> {
        set_up::set_up(Self::rules(), setup)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        routine::keep(simulation);
        simulation.tick();
        dispatch::answer_events(simulation);
        inspection::inspect(simulation);
    }

    fn phase(simulation: &Simulation<Self>) -> Option<String> {
        Some(if simulation.globals().is_night { "night" } else { "day" }.to_owned())
    }

    fn rooms(simulation: &Simulation<Self>) -> Vec<Room> {
        let (campus, grid) = (simulation.globals().campus, simulation.map().grid());
        let of_wing = |wing| {
            ROOMS.iter().map(move |room| {
                let corners = room.corners.map(|it| campus.block(wing).cell(room.is_upstairs, it));
                Room { name: room.name, corners: corners.into() }
            })
        };
        let wings = 0..simulation.globals().wings.len() as u32;
        wings.flat_map(of_wing).filter(|room| grid.contains(room.corners.1)).collect()
    }

    fn report(simulation: &Simulation<Self>) -> HospitalReport {
        HospitalReport::of(simulation)
    }
}
