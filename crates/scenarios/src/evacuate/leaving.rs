//! Taking agents off the map at the exits.

use npc_sim::{Action, Effects, EventKind, Progress, Simulation, Situation, Slots};
use serde::{Deserialize, Serialize};

use super::game::Evacuate;

/// It tells the scenario that its agent has reached an exit.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Leave;

impl Action<Evacuate> for Leave {
    const NAME: &'static str = "leave";
    const SLOTS: Slots = Slots::LEGS;

    fn start(
        &mut self,
        _: &Situation<Evacuate>,
        _: &bool,
        out: &mut Effects<Evacuate>,
    ) -> Progress {
        out.emit(());
        Progress::Succeeded
    }

    fn tick(&mut self, _: &Situation<Evacuate>, _: &bool, _: &mut Effects<Evacuate>) -> Progress {
        Progress::Succeeded
    }
}

/// Call it after each tick, so that an exit is free again in the next.
pub(super) fn withdraw_arrivals(simulation: &mut Simulation<Evacuate>) {
    let now = simulation.ticks();
    let events = simulation.events().rev().take_while(|event| event.tick == now);
    let arrivals: Vec<_> =
        events.filter(|event| event.kind == EventKind::Game(())).map(|event| event.agent).collect();
    for agent in arrivals {
        simulation.withdraw(agent).expect("an agent that acts is on the map");
    }
}
