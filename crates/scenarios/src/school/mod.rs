//! The `school` scenario: a whole game written against the facade of `npc-sim`.
//!
//! From the bottom up: the `state`; the agents' `behaviour` and the `set_up`; `counting`, the `report`
//! and the saves of `format_1`. This module only joins them, and rings the bells.

mod behaviour;
mod counting;
mod format_1;
mod report;
mod set_up;
mod state;

use std::io::Read;

use npc_sim::{LoadError, Rules, Simulation};

pub use self::report::{SchoolFigures, SchoolReport};
pub(crate) use self::state::TICKS_PER_DAY;
use self::state::{ALARM_TICKS, DRILL, Period};
pub use self::state::{Deed, School};
use crate::common::{Room, Scenario, Sealed, Setup, SetupError};

impl Sealed for School {}

impl Scenario for School {
    const HAS_ALARM: bool = true;
    type Report = SchoolReport;

    fn rules() -> Rules<Self> {
        behaviour::rules().format_1_migration(format_1::migration()).retired_action("queue")
    }

    fn load(reader: &mut dyn Read) -> Result<Simulation<Self>, LoadError> {
        Simulation::load(Self::rules(), reader)
    }

    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError> {
        set_up::set_up(Self::rules(), setup)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        ring_bells(simulation);
        simulation.tick();
        counting::update_records(simulation);
    }

    fn ring_alarm(simulation: &mut Simulation<Self>) {
        let ends = simulation.ticks() + ALARM_TICKS;
        if simulation.globals_mut().alarm_ends.replace(ends).is_none() {
            simulation.records_mut().alarms += 1;
        }
    }

    fn is_alarm_ringing(simulation: &Simulation<Self>) -> bool {
        simulation.globals().alarm_ends.is_some()
    }

    fn phase(simulation: &Simulation<Self>) -> Option<String> {
        Some(match simulation.globals().period {
            Period::Break => "break".to_owned(),
            Period::Class(lesson) => format!("lesson {}", u32::from(lesson) + 1),
            Period::Lunch => "lunch".to_owned(),
        })
    }

    fn rooms(simulation: &Simulation<Self>) -> Vec<Room> {
        simulation.globals().campus.rooms(simulation.map().grid())
    }

    fn report(simulation: &Simulation<Self>) -> SchoolReport {
        SchoolReport::of(simulation)
    }
}

/// Changing the globals makes every agent sense, so they are touched only when a bell rings.
fn ring_bells(simulation: &mut Simulation<School>) {
    let now = simulation.ticks();
    let period = Period::at(now);
    if period != simulation.globals().period {
        simulation.globals_mut().period = period;
    }
    if now % TICKS_PER_DAY == DRILL {
        School::ring_alarm(simulation);
    }
    if simulation.globals().alarm_ends.is_some_and(|ends| now >= ends) {
        simulation.globals_mut().alarm_ends = None;
    }
}
