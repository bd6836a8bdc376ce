//! An engine runs the crowd in a world and a schedule of its own.

use npc_sim::embed::{self, AgentId};
use npc_sim::{Error, Failure, LoadError, Outcome, Request, Simulation, Site, SiteKind};
use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

use crate::harness::*;
use crate::saves::sight::Sight;
use crate::saves::village::*;

/// The engine's own, on agents. At 0 the engine despawns its holder.
#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct Candle(u32);

#[derive(Resource, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
struct Census(Vec<usize>);

fn burn(mut candles: Query<(Entity, &mut Candle)>, mut commands: Commands) {
    candles.for_each(|(holder, candle)| match candle.0.checked_sub(1) {
        Some(left) => candle.0 = left,
        None => commands.despawn(holder),
    });
}

fn take_census(agents: Query<&AgentId>, mut census: ResMut<Census>) {
    census.0.push(agents.count());
}

struct Engine {
    world: World,
    schedule: Schedule,
}

impl Engine {
    fn around(world: World) -> Self {
        let schedule = Schedule::new().add(burn.before(embed::SET));
        let schedule = embed::add_systems(schedule, &RULES).add(take_census.after(embed::SET));
        Self { world, schedule }
    }

    fn new() -> Self {
        let mut engine = Self::around(World::new());
        engine.world.insert_resource(Census::default());
        embed::install(&mut engine.world, RULES.clone(), grid(&MAP), settings()).unwrap();
        settle(&mut engine.crowd(), 12);
        engine
    }

    /// Agent `n` is despawned in tick `3 * n + 1`. A tree stands among them.
    fn with_candles() -> Self {
        let mut engine = Self::new();
        for number in 0..9 {
            let agent = engine.crowd().entity_of(id(number)).unwrap();
            engine.world.insert(agent, Candle(3 * number)).unwrap();
        }
        engine.world.spawn(Candle(1000));
        engine
    }

    fn crowd(&mut self) -> Simulation<Lab, &mut World> {
        Simulation::within(&mut self.world)
    }

    fn play(&mut self, ticks: u32, player: u64) {
        for _ in 0..ticks {
            meddle(&mut self.crowd(), player);
            self.schedule.tick(&mut self.world);
        }
    }

    fn saved(&self) -> Vec<u8> {
        let mut save = Vec::new();
        self.world.save(&mut save).unwrap();
        save
    }

    fn load(&mut self, save: &[u8]) {
        let schema = Schema::new().component::<Candle>().resource::<Census>();
        self.world.load(save, &embed::add_to_schema(schema, &RULES)).unwrap();
        embed::after_load(&mut self.world, RULES.clone()).unwrap();
    }

    fn state(&mut self) -> (u64, Sight) {
        (self.world.state_hash().unwrap(), Sight::of(&self.crowd()))
    }
}

#[test]
fn an_engines_schedule_gives_the_results_of_the_facade() {
    let (mut engine, mut alone) = (Engine::new(), village(12));
    let mut counts = Vec::new();
    for tick in 1..=100 {
        engine.play(1, 4);
        play_until(&mut alone, tick, 4);
        assert_eq!(Sight::of(&engine.crowd()), Sight::of(&alone), "at tick {tick}");
        assert!(engine.crowd().drain_events().eq(alone.drain_events()));
        counts.push(alone.agent_count());
    }
    assert_eq!(engine.world.resource::<Census>().0, counts);
    assert!(alone.counters().arrivals > 10);
}

#[test]
fn an_agent_that_the_engine_despawns_fails_its_order_and_frees_its_seat() {
    let mut engine = Engine::new();
    let mut crowd = engine.crowd();
    let bed = crowd.add_site(Site::new(SiteKind::custom(0), cell(0, 9))).unwrap();
    let order = crowd.order(id(3), Request::sit(bed, seconds(60))).unwrap();
    let sleeper = crowd.entity_of(id(3)).unwrap();
    engine.world.insert(sleeper, Candle(4)).unwrap();

    let mut events = Vec::new();
    for claims in [1, 1, 1, 1, 1, 0] {
        engine.schedule.tick(&mut engine.world);
        assert_eq!(engine.crowd().claims_on(bed), Ok(claims));
        events.extend(engine.crowd().drain_events());
    }
    assert_eq!(outcome(&events, order), Outcome::Failed(Failure::Removed));
    assert_eq!(engine.crowd().agent(id(3)), Err(Error::UnknownAgent(id(3))));
    assert_eq!(engine.crowd().agent_count(), 11);
}

#[test]
fn an_engines_save_continues_exactly_in_a_new_world_and_in_a_live_one() {
    let (mut straight, mut live) = (Engine::with_candles(), Engine::new());
    for _ in 0..30 {
        let (save, mut fresh) = (straight.saved(), Engine::around(World::new()));
        for loaded in [&mut fresh, &mut live] {
            loaded.load(&save);
            assert_eq!(loaded.state(), straight.state());
            loaded.play(1, 9);
        }
        straight.play(1, 9);
        assert_eq!(fresh.state(), straight.state());
        assert_eq!(live.state(), straight.state());
        live.play(2, 10);
    }
}

#[test]
fn an_engines_restore_and_its_fork_continue_exactly() {
    let (mut engine, mut straight) = (Engine::with_candles(), Engine::with_candles());
    let mut snapshot = throng::Snapshot::default();
    for attempt in 0..15 {
        engine.world.snapshot_into(&mut snapshot).unwrap();
        let mut fork = Engine::around(engine.world.fork().unwrap());
        engine.play(4, 100 + attempt);
        engine.world.restore(&snapshot).unwrap();
        for copy in [&mut engine, &mut fork] {
            embed::after_restore(&mut copy.world);
            assert_eq!(copy.state(), straight.state());
            copy.play(2, 9);
        }
        straight.play(2, 9);
        assert_eq!(fork.state(), straight.state());
    }
    assert_eq!(engine.state(), straight.state());
}

#[test]
fn the_facade_refuses_a_save_with_an_engines_types_by_name() {
    let error = Sim::load(RULES.clone(), &Engine::with_candles().saved()[..]).unwrap_err();
    assert!(matches!(error, LoadError::UnknownType(name) if name == "Candle"));
}

#[test]
fn a_world_takes_one_simulation() {
    let mut engine = Engine::new();
    let before = engine.state();
    let second = embed::install(&mut engine.world, rules(), open_ground(1, 1), settings());
    assert_eq!((second, engine.state()), (Err(Error::AlreadyInstalled), before));
}

#[test]
#[should_panic = "the world holds no simulation of `lab`"]
fn the_facade_says_so_when_a_world_holds_no_simulation() {
    Simulation::<Lab, _>::within(&World::new());
}
