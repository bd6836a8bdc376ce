//! Saves whose checksum is fine, but whose world is not.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_htn::{Planner, Primitive};
use throng_nav::{Cell, Direction, Grid};

use crate::agents::Position;
use crate::base::{AgentId, Clock, Globals, Notice, Profile};
use crate::behaviour::{CurrentPlan, TaskState};
use crate::intents::{Body, ClaimChange, Ended, Intent, Requester, Target};
use crate::movement::{Path, Stride, Walking};
use crate::sites::{Claims, Sites};
use crate::*;

struct Yard;

impl Game for Yard {
    const NAME: &'static str = "yard";
    type Facts = ();
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

const PILLAR: Cell = Cell::new(4, 4);
const OUTSIDE: Cell = Cell::new(900, 900);

fn rules() -> Rules<Yard> {
    let any_seat = SiteChoice::AnyNear(SiteKind::SEAT, 20);
    let sit = Operator::request(move |_, _, ()| Some(Request::sit(any_seat, Duration::ZERO)));
    let domain = Domain::builder().primitive(Primitive::new("sit", sit)).build("sit");
    Rules::new().kind(AgentKind::custom(0), "sitter", domain.unwrap())
}

/// Two agents are on their way to seats. This is the first, with its intent and its seat.
#[derive(Clone, Copy)]
struct Victim {
    agent: Entity,
    intent: Entity,
    seat: SiteId,
    neighbour: Entity,
}

fn load_tampered(tamper: impl FnOnce(&mut World, Victim)) -> Result<Simulation<Yard>, LoadError> {
    let grid = Grid::from_fn(9, 6, |cell| cell != PILLAR).unwrap();
    let mut sim = Simulation::new(rules(), grid, Settings::default()).unwrap();
    let [(agent, seat), (neighbour, _)] = [0, 1].map(|row| {
        let id = Uuid::from_u128(row.into());
        sim.create(AgentSpec::new(id, AgentKind::custom(0)).at(Cell::new(0, row))).unwrap();
        let seat = sim.add_site(Site::new(SiteKind::SEAT, Cell::new(8, row)));
        (sim.entity_of(id).unwrap(), seat.unwrap())
    });
    (0..5).for_each(|_| sim.tick());

    let (mut world, mut save) = (sim.world().fork().unwrap(), Vec::new());
    let intent = world.get::<Body>(agent).unwrap().intents().next().unwrap();
    tamper(&mut world, Victim { agent, intent, seat, neighbour });
    world.save(&mut save).unwrap();
    Simulation::load(rules(), &save[..])
}

#[track_caller]
fn check_refused<T>(message: &str, tamper: impl FnOnce(&mut World, Victim) -> T) {
    let load = load_tampered(|world, victim| drop(tamper(world, victim)));
    let error = load.expect_err("the save was accepted").to_string();
    assert!(error.contains(message), "the error is {error:?}");
}

fn part<T: Component>(world: &mut World, entity: Entity) -> &mut T {
    world.get_mut(entity).unwrap()
}

fn unclaim(world: &mut World, seat: SiteId) {
    let sites = world.resource::<Sites>().clone();
    world.resource_mut::<Claims>().add(seat, -1, &sites);
}

#[test]
fn the_save_of_another_game_or_program_is_refused() {
    struct Other;
    impl Game for Other {
        const NAME: &'static str = "other";
        type Facts = ();
        type Globals = ();
        type Records = ();
        type Argument = ();
        type Event = ();
    }
    check_refused("`npc.Globals<other>`, so it is of another game", |world, _| {
        world.remove_resource::<Globals<Yard>>();
        world.insert_resource(Globals::<Other>(()))
    });
    check_refused("no save of this game", |world, _| *world = World::new());
}

#[test]
fn impossible_settings_clocks_and_counters_are_refused() {
    check_refused("sensing period", |world, _| world.resource_mut::<Settings>().sensing_period = 0);
    check_refused("two tick rates", |world, _| world.resource_mut::<Clock>().ticks_per_second = 7);
    check_refused("its clock", |world, _| world.resource_mut::<Clock>().tick = u64::MAX);
    check_refused("a counter", |world, _| world.resource_mut::<Counters>().paths = u64::MAX);
}

#[test]
fn an_absurd_map_size_is_refused() {
    #[derive(Resource, Serialize, Deserialize)]
    #[resource(name = "npc.Terrain")]
    struct Forged(u32, u32, Vec<u8>);

    for (width, height) in [(u32::MAX, u32::MAX), (16_384, 16_384), (0, 1), (9, 1)] {
        check_refused("`npc.Terrain` cannot be read", |world, _| {
            *world = World::new();
            world.insert_resource(Forged(width, height, vec![1]))
        });
    }
}

#[test]
fn an_agent_or_a_site_off_the_open_cells_is_refused() {
    for (cell, message) in [(PILLAR, "is on a blocked cell"), (OUTSIDE, "is outside the map")] {
        check_refused(message, |world, it| *part(world, it.agent) = Position(cell));
    }
    check_refused("outside the map", |world, it| {
        world.resource_mut::<Sites>().relocate(it.seat, OUTSIDE)
    });
}

#[test]
fn a_task_or_a_kind_that_the_rules_lack_is_refused() {
    let names = ["first", "second", "third"].into_iter();
    let builder = htn::Domain::builder();
    let builder = names.fold(builder, |builder, name| builder.primitive(Primitive::new(name, ())));
    let plan = Planner::new().plan(&builder.build("third").unwrap(), &(), 0).unwrap();
    check_refused("has a plan with an unknown step", |world, it| {
        *part(world, it.agent) = CurrentPlan::<Yard>(plan);
    });
    let stranger = AgentKind::custom(5);
    check_refused("not fit the rules", |world, it| {
        part::<Profile>(world, it.agent).kind = stranger
    });
    check_refused("of two kinds", |world, it| part::<TaskState>(world, it.agent).kind = stranger);
}

#[test]
fn a_walk_that_cannot_go_on_is_refused() {
    check_refused("over open cells", |world, it| part::<Stride>(world, it.agent).steps = 100);
    check_refused("over open cells", |world, it| {
        *part(world, it.agent) = Path::between(OUTSIDE, OUTSIDE);
    });
    check_refused("steps into a wall", |world, it| {
        part::<Stride>(world, it.agent).direction = Direction::North;
    });
    check_refused("impossible speed", |world, it| part::<Stride>(world, it.agent).length = 0);
    check_refused("both stands and walks", |world, it| {
        world.set_enabled::<Walking>(it.agent, false)
    });
}

#[test]
fn entities_that_do_not_fit_together_are_refused() {
    check_refused("two agents have one id", |world, it| {
        *part(world, it.neighbour) = AgentId(Uuid::nil());
    });
    check_refused("an intent has no agent", |world, it| {
        part::<Intent>(world, it.intent).agent = Entity::DANGLING;
    });
    check_refused("disagree", |world, it| part::<Intent>(world, it.intent).agent = it.neighbour);
    check_refused("disagree", |world, it| *part(world, it.agent) = Body::default());
    check_refused("lists an intent that is gone", |world, it| {
        unclaim(world, it.seat);
        world.despawn(it.intent)
    });
    check_refused("awaits a request that nobody has", |world, it| {
        part::<TaskState>(world, it.agent).awaited =
            Some(RequestId::of_task(it.agent, 777).shortened());
    });
    check_refused("its claims", |world, it| unclaim(world, it.seat));
}

#[test]
fn stray_events_and_goals_do_not_stop_a_loaded_crowd() {
    let stray = |world: &mut World, it: Victim| {
        let Intent { request, action, .. } = *part(world, it.intent);
        let (requester, outcome, restores) = (Requester::Task, Outcome::Succeeded, None);
        let ended = Ended { intent: it.agent, request, requester, action, outcome, restores };
        world.outbox().send_to(it.neighbour, ended);
        world.outbox().send_to(it.agent, Notice::Granted);
        world.outbox().send_to(it.intent, Notice::Arrived(OUTSIDE));
        let want = ClaimChange::Want { priority: Priority::ORDER, request, intent: it.agent };
        world.outbox().send(want);
    };
    let far_goal = |world: &mut World, it: Victim| {
        unclaim(world, it.seat);
        part::<Intent>(world, it.intent).target = Target::Cell(OUTSIDE);
    };
    for mut loaded in [load_tampered(stray).unwrap(), load_tampered(far_goal).unwrap()] {
        loaded.teleport(Uuid::nil(), Cell::new(7, 3)).unwrap();
        for _ in 0..200 {
            loaded.tick();
            assert!(loaded.agents().all(|it| loaded.map().grid().is_open(it.cell.unwrap())));
        }
        assert!(loaded.counters().arrivals > 6);
    }
}
