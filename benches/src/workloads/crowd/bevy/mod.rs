//! `wander` on bevy_ecs, with the stages of `npc-sim` that the scenario uses.
//!
//! It is built for speed: agents never change archetype, passes run in parallel and bypass change
//! detection where they write every row, and parallel passes report through thread-local queues.

mod behaviour;
mod intents;
mod movement;
mod route;
mod scene;
mod search;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use throng_nav::{Cell, Grid, NavMap};

use self::scene::{Counters, Due, Scene};
use self::search::Search;
pub(super) use self::search::{AStar, Ours};
use super::trial::{Crowd, Totals, Trial, Way};
use crate::adapter::Ecs;
use crate::{Engine, Side};

struct Game {
    world: World,
    schedule: Schedule,
}

pub(super) fn side<S: Search>(
    engine: Engine,
    grid: &Grid,
    starts: &[Cell],
    (trial, expected): (Trial, f64),
) -> Side {
    const WAYS: [Way<Game>; 2] =
        [("par_iter", Game::tick::<true>), ("one thread", Game::tick::<false>)];
    let (ways, warm_up) = match trial.agents {
        ..100_000 => (&WAYS[..], WAYS[1].1),
        _ => (&WAYS[..1], WAYS[0].1),
    };
    // Either search finds shortest paths, so the faster one can do the warming up.
    let mut game = Game::new(grid, starts, trial.radius);
    trial.warm_up(&mut game, warm_up);
    game.world.insert_resource(S::new(grid));
    game.schedule = schedule::<S>();
    super::trial::side(engine, game, ways, (trial, expected))
}

impl Game {
    fn new(grid: &Grid, starts: &[Cell], radius: u32) -> Self {
        let (mut world, map) = (World::empty(), NavMap::new(grid.clone()));
        world.insert_resource(Scene { map, radius, tick: 0, is_parallel: false });
        world.insert_resource(Ours::new(grid));
        world.init_resource::<Counters>();
        world.init_resource::<behaviour::Wanderer>();
        world.init_resource::<intents::Queues>();
        world.init_resource::<Messages<intents::Outcome>>();
        world.spawn_batch(starts.iter().map(|&cell| {
            let brain = behaviour::Brain::default();
            (Due::Task, brain, intents::Body::default(), movement::standing_at(cell))
        }));
        Self { world, schedule: schedule::<Ours>() }
    }

    fn tick<const IS_PARALLEL: bool>(&mut self) {
        let mut scene = self.world.resource_mut::<Scene>();
        (scene.tick, scene.is_parallel) = (scene.tick + 1, IS_PARALLEL);
        self.schedule.run(&mut self.world);
        self.world.resource_mut::<Messages<intents::Outcome>>().update();
    }
}

impl Crowd for Game {
    fn totals(&self) -> Totals {
        self.world.resource::<Counters>().0
    }
}

/// Each stage needs the one before, so the threads go to the passes and not to the executor.
fn schedule<S: Search>() -> Schedule {
    let stages = (
        intents::arbitrate,
        movement::find_paths::<S>,
        movement::walk,
        intents::retire,
        behaviour::conclude_requests,
        behaviour::start_tasks,
        movement::interpolate,
        intents::open,
    );
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(stages.chain());
    schedule
}
