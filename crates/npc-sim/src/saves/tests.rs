//! Saves whose checksum is fine, but whose world is not.

use serde::{Deserialize, Serialize};
use throng_htn::{Domain, Planner, Primitive};
use throng_nav::{Cell, Direction, Grid, Leg, NavMap};

use super::*;
use crate::{Scenario, Wander};

const SETTINGS: Wander = Wander { agents: 3, seed: 2, radius: 4 };

/// Loads a crowd in mid-walk after `tamper` has had its world and its first agent.
fn load_tampered(tamper: impl FnOnce(&mut World, Entity)) -> Result<Simulation, LoadError> {
    let map = NavMap::new(Grid::from_fn(9, 6, |cell| cell != Cell::new(4, 4)).unwrap());
    let mut simulation = Simulation::wander(map, SETTINGS).unwrap();
    for _ in 0..5 {
        simulation.tick();
    }
    let agent = simulation.world.query::<(Entity, &AgentId)>().iter().next().unwrap().0;
    tamper(&mut simulation.world, agent);
    let mut save = Vec::new();
    simulation.save(&mut save).unwrap();
    Simulation::load(&save[..])
}

#[track_caller]
fn check_refused(message: &str, tamper: impl FnOnce(&mut World, Entity)) {
    let error = load_tampered(tamper).expect_err("the save was accepted").to_string();
    assert!(error.contains(message), "the error is {error:?}");
}

fn set<T: Component>(world: &mut World, entity: Entity, value: T) {
    *world.get_mut(entity).unwrap() = value;
}

fn intent_of(world: &World, agent: Entity) -> Entity {
    world.get::<Body>(agent).unwrap().legs().unwrap()
}

#[test]
fn the_world_of_another_program_is_refused() {
    #[derive(Component)]
    struct Dragon;
    check_refused("unknown type `Dragon`", |world, _| _ = world.spawn(Dragon));
    check_refused("no save of a crowd", |world, _| *world = World::new());
}

#[test]
fn a_missing_resource_is_named() {
    check_refused("`Behaviour`", |world, _| _ = world.remove_resource::<Behaviour>());
    check_refused("`Terrain`", |world, _| _ = world.remove_resource::<Terrain>());
    check_refused("`Seed`", |world, _| _ = world.remove_resource::<Seed>());
    check_refused("`Counters`", |world, _| _ = world.remove_resource::<Counters>());
}

#[test]
fn impossible_settings_and_counters_are_refused() {
    let with = |settings| Behaviour::from(Scenario::Wander(settings));
    for (message, settings) in [
        ("radius of 0", Wander { radius: 0, ..SETTINGS }),
        ("more than the limit", Wander { agents: u32::MAX, ..SETTINGS }),
        ("its agents are not those", Wander { agents: 4, ..SETTINGS }),
        ("two different seeds", Wander { seed: 3, ..SETTINGS }),
    ] {
        check_refused(message, |world, _| _ = world.insert_resource(with(settings)));
    }
    check_refused("a counter", |world, _| world.resource_mut::<Counters>().paths = u64::MAX);
}

#[test]
fn an_absurd_map_size_is_refused() {
    #[derive(Resource, Serialize, Deserialize)]
    #[resource(name = "Terrain")]
    struct Forged(u32, u32, Vec<u8>);

    for (width, height) in [(u32::MAX, u32::MAX), (16_384, 16_384), (0, 1), (9, 1)] {
        check_refused("`Terrain` cannot be read", |world, _| {
            *world = World::new();
            world.insert_resource(Forged(width, height, vec![1]));
        });
    }
}

#[test]
fn an_agent_off_the_open_cells_is_refused() {
    for cell in [Cell::new(4, 4), Cell::new(9, 0), Cell::new(u16::MAX, u16::MAX)] {
        check_refused("agent 0 is on a blocked cell or off the map", |world, agent| {
            set(world, agent, Position(cell));
        });
    }
}

#[test]
fn a_plan_step_that_the_domain_lacks_is_refused() {
    let names = ["first", "second", "third"].into_iter();
    let builder = names.fold(Domain::builder(), |it, name| it.primitive(Primitive::new(name, ())));
    let plan = Planner::new().plan(&builder.build("third").unwrap(), &()).unwrap();
    check_refused("agent 0 has a plan with an unknown step", |world, agent| {
        world.get_mut::<Mind>(agent).unwrap().plan = plan;
    });
}

#[test]
fn a_plan_whose_length_or_cursor_is_out_of_range_is_refused() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(name = "Mind")]
    struct Forged {
        has_room: bool,
        plan: ([u16; 15], u8, u8),
        delay: u8,
    }

    for (message, len, cursor) in
        [("`Mind` cannot be read", 16, 0), ("`Mind` cannot be read", 1, 2), ("lacks", 1, 1)]
    {
        check_refused(message, |world, _| {
            *world = World::new();
            world.spawn(Forged { has_room: true, plan: ([0; 15], len, cursor), delay: 0 });
        });
    }
}

#[test]
fn a_walk_that_cannot_go_on_is_refused() {
    for steps in [0, 100] {
        check_refused("does not lead over open cells", |world, agent| {
            set(world, agent, Stride::along(Leg { direction: Direction::North, steps }));
        });
    }
    check_refused("walks without an intent", |world, agent| set(world, agent, Body::default()));
    check_refused("both stands and walks", |world, agent| {
        world.set_enabled::<Walking>(agent, false).unwrap();
    });
}

#[test]
fn entities_that_do_not_fit_together_are_refused() {
    check_refused("neither an agent nor", |world, agent| world.remove::<Task>(agent).unwrap());
    check_refused("its agents are not those", |world, agent| set(world, agent, AgentId(1)));
    check_refused("out of its agent's reach", |world, agent| {
        set(world, intent_of(world, agent), GoTo { goal: Cell::new(4, 4) });
    });
    check_refused("neither waits", |world, agent| {
        world.set_enabled::<AwaitsSlots>(intent_of(world, agent), true).unwrap();
    });
}

#[test]
fn stray_events_do_not_stop_a_loaded_crowd() {
    use crate::stages::intent::Priority;
    use crate::stages::request::{Action, RequestId};
    use crate::stages::slots::SlotSet;

    let mut loaded = load_tampered(|world, agent| {
        let (go_to, id) = (GoTo { goal: Cell::new(900, 900) }, RequestId::of_order(7));
        world.outbox().send(Request { id, priority: Priority::ORDER, action: Action::GoTo(go_to) });
        world.outbox().send(Bid { intent: agent, slots: SlotSet::LEGS, go_to });
        world.outbox().send(Outcome { request: id, result: Ok(()) });
        world.outbox().send_to(agent, ActionEnded(Ok(())));
    })
    .unwrap();
    for _ in 0..200 {
        loaded.tick();
        assert!(loaded.agents().all(|agent| loaded.map().grid().is_open(agent.cell)));
    }
    assert!(loaded.counters().arrivals > 6);
}
