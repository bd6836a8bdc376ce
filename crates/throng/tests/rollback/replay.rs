//! After any rollback, the future is that of a straight run with the same inputs.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use throng::prelude::*;
use throng::{Snapshot, Vanished};

use crate::game::{self, Energy, Sprite};
use crate::support::{Number, Other, Tag, numbered, on_threads};

const RING: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Move {
    Tick(u32),
    /// Goes back this many ticks, and plays the same inputs again.
    Replay(usize),
    /// Goes back, for the following ticks to take another course.
    Rewind(usize),
    /// Carries on in a fork, with a new schedule and the old world's snapshots.
    Fork,
    Shrink,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        14 => (0..64u32).prop_map(Move::Tick),
        2 => (1..=RING).prop_map(Move::Replay),
        3 => (1..=RING).prop_map(Move::Rewind),
        1 => Just(Move::Fork),
        1 => Just(Move::Shrink),
    ];
    vec(one, 1..50)
}

/// What a renderer believes, from changes and events alone.
type Screen = BTreeMap<Entity, u32>;

fn draw(
    mut vanished: EventReader<Vanished>,
    mut changed: Query<(Entity, &Energy, &mut Sprite), Changed<Energy>>,
    mut screen: NonSend<Screen>,
) {
    vanished.read().for_each(|it| _ = screen.remove(&it.entity));
    changed.for_each(|(entity, energy, sprite)| {
        assert_eq!(**sprite.0.get_or_insert_with(|| Box::new(entity)), entity, "another's sprite");
        screen.insert(entity, energy.0);
    });
}

struct Player {
    world: World,
    schedule: Schedule,
    render: Schedule,
    screen: Screen,
    ring: [Snapshot; RING],
    inputs: Vec<u32>,
    /// After each of the inputs.
    hashes: Vec<u64>,
    /// The first tick that the ring still holds.
    oldest: usize,
}

impl Player {
    fn tick(&mut self, input: u32) {
        let tick = self.inputs.len();
        self.world.snapshot_into(&mut self.ring[tick % RING]).unwrap();
        self.oldest = self.oldest.max((tick + 1).saturating_sub(RING));
        game::tick(&mut self.world, &mut self.schedule, input);
        self.inputs.push(input);
        self.hashes.push(self.world.state_hash().unwrap());
    }

    /// Returns the inputs that were undone.
    fn rewind(&mut self, ticks: usize) -> Vec<u32> {
        let tick = self.inputs.len().saturating_sub(ticks).max(self.oldest);
        if tick < self.inputs.len() {
            assert_eq!(self.ring[tick % RING].tick(), tick as u64);
            self.world.restore(&self.ring[tick % RING]).unwrap();
        }
        self.hashes.truncate(tick);
        self.inputs.split_off(tick)
    }

    fn play(&mut self, next: Move) {
        match next {
            Move::Tick(input) => self.tick(input),
            Move::Replay(ticks) => {
                let before = self.hashes.clone();
                self.rewind(ticks).into_iter().for_each(|input| self.tick(input));
                assert_eq!(self.hashes, before);
            }
            Move::Rewind(ticks) => _ = self.rewind(ticks),
            Move::Fork => {
                self.world = self.world.fork().unwrap();
                (self.schedule, self.render) = (game::schedule(), Schedule::read_only().add(draw));
            }
            Move::Shrink => self.world.shrink_to_fit(),
        }
        self.world.check_invariants();
        self.render.tick_with(&mut self.world, &mut self.screen);
        for (entity, energy) in self.world.query::<(Entity, &Energy)>() {
            assert_eq!(self.screen.get(&entity), Some(&energy.0), "the renderer missed {entity}");
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_history_of_rollbacks_equals_a_straight_run_of_the_inputs_that_stood(moves in moves()) {
        let player = on_threads(3, || {
            let mut player = Player {
                world: game::world(),
                schedule: game::schedule(),
                render: Schedule::read_only().add(draw),
                screen: Screen::new(),
                ring: Default::default(),
                inputs: Vec::new(),
                hashes: Vec::new(),
                oldest: 0,
            };
            moves.iter().for_each(|&next| player.play(next));
            player
        });

        let (mut world, mut schedule) = (game::world(), game::schedule());
        for (&input, &hash) in player.inputs.iter().zip(&player.hashes) {
            on_threads(1, || game::tick(&mut world, &mut schedule, input));
            prop_assert_eq!(world.state_hash().unwrap(), hash, "at tick {}", world.current_tick());
        }
        prop_assert_eq!(world.diff(&player.world), Ok(None));
    }
}

#[test]
fn the_next_ids_and_the_order_of_iteration_are_those_of_the_original() {
    let future = |world: &mut World| {
        let spawned = [world.spawn((Number(0), Other(0))), world.spawn((Number(0), Tag))];
        (spawned, world.query::<Entity>().iter().collect::<Vec<_>>())
    };
    let past = || {
        let (mut world, entities) = numbered(600);
        [7, 300, 599, 2].into_iter().for_each(|it| world.despawn(entities[it]).unwrap());
        world
    };
    let mut world = past();
    let (snapshot, mut fork) = (world.snapshot().unwrap(), world.fork().unwrap());
    // The abandoned timeline makes the same archetypes in another order.
    world.spawn_batch([(Number(0), Tag); 300]);
    world.spawn(Other(0));
    world.clear();
    world.restore(&snapshot).unwrap();

    let expected = future(&mut past());
    assert_eq!((future(&mut world), future(&mut fork)), (expected.clone(), expected));
}

#[test]
fn a_cached_query_follows_a_restore_of_another_worlds_snapshot() {
    let (mut world, _) = numbered(3);
    let mut cached = QueryState::<&Number, Changed<Number>>::new();
    assert_eq!(cached.query(&world).count(), 3);

    let mut other = World::new();
    other.spawn(Other(1));
    other.spawn((Tag, Number(9)));
    world.restore(&other.snapshot().unwrap()).unwrap();
    assert!(cached.query(&world).iter().eq([&Number(9)]));
    assert!(cached.query(&world).is_empty());
}

#[test]
fn onlookers_learn_who_vanished_and_the_simulation_may_not() {
    let (mut world, entities) = numbered(2);
    let mut cursor = world.event_cursor::<Vanished>();
    let snapshot = world.snapshot().unwrap();
    world.despawn(entities[1]).unwrap();
    let later = world.spawn_batch([Tag, Tag]);
    world.restore(&snapshot).unwrap();
    assert!(cursor.reader(&world).read().map(|it| it.entity).eq(later));

    fn peek(_: EventReader<Vanished>) {}
    crate::support::assert_panics(&["peek", "read_only"], || {
        Schedule::new().add(peek).prepare(&mut world)
    });
}
