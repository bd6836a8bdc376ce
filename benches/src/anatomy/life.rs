//! The life of many bodies, one structural change after another.

use std::time::{Duration, Instant};

use throng::prelude::*;

use super::times::Times;
use crate::Scale;
use crate::components::{A, Body, body};

const STEPS: [&str; 5] = ["Create", "Add", "Set shared", "Remove", "Destroy"];
const ROUNDS: usize = 21;

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Team(u8);

#[derive(Clone, Copy)]
enum Way {
    AtOnce,
    Recorded,
    QueryWide,
}

struct Life {
    world: World,
    commands: CommandBuffer,
    bodies: Vec<Body>,
}

pub(super) fn times(scale: Scale) -> Times {
    let bodies = (0..scale.of(100_000)).map(body).collect();
    let mut life = Life { world: World::new(), commands: CommandBuffer::new(), bodies };
    let ways = [Way::AtOnce, Way::Recorded, Way::QueryWide];
    let rounds: Vec<_> = (0..ROUNDS).map(|_| ways.map(|way| life.live(way))).collect();
    let median = |way: usize, step: usize| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[way][step]).collect();
        times.select_nth_unstable(ROUNDS / 2).1.as_nanos() as f64 / life.bodies.len() as f64
    };
    let line = |(step, name)| (name, (0..ways.len()).map(|way| median(way, step)).collect());
    Times {
        headings: ["Step", "At once", "Recorded", "All together"].map(String::from).into(),
        lines: STEPS.into_iter().enumerate().map(line).collect(),
    }
}

impl Life {
    /// The time of each step. Panics if a step leaves another world than it should.
    fn live(&mut self, way: Way) -> [Duration; STEPS.len()] {
        let all = self.bodies.len();
        // Indices are reused last in, first out. This way every life begins with them in order.
        let mut placeholders = self.world.spawn_batch(std::iter::repeat_n((), all));
        placeholders.sort_unstable();
        placeholders.into_iter().rev().for_each(|it| self.world.despawn(it).unwrap());

        let create = self.step([all, 0, 0], |Life { world, commands, bodies }, _| match way {
            Way::AtOnce => bodies.iter().for_each(|&it| _ = world.spawn(it)),
            Way::Recorded => bodies.iter().for_each(|&it| _ = commands.spawn(it)),
            Way::QueryWide => _ = world.spawn_batch(bodies.iter().copied()),
        });
        let add = self.step([all, all, 0], |life, each| life.insert(way, each, A(1)));
        let share = self.step([all; 3], |life, each| life.insert(way, each, Shared(Team(1))));
        let remove = self.step([all, 0, all], |Life { world, commands, .. }, each| match way {
            Way::AtOnce => each.iter().for_each(|&it| world.remove::<A>(it).unwrap()),
            Way::Recorded => each.iter().for_each(|&it| commands.remove::<A>(it)),
            Way::QueryWide => world.all::<()>().remove::<A>(),
        });
        let destroy = self.step([0; 3], |Life { world, commands, .. }, each| match way {
            Way::AtOnce => each.iter().for_each(|&it| world.despawn(it).unwrap()),
            Way::Recorded => each.iter().for_each(|&it| commands.despawn(it)),
            Way::QueryWide => _ = world.all::<()>().despawn(),
        });
        [create, add, share, remove, destroy]
    }

    fn insert(&mut self, way: Way, each: &[Entity], bundle: impl Bundle + Clone) {
        match way {
            Way::AtOnce => {
                each.iter().for_each(|&it| self.world.insert(it, bundle.clone()).unwrap())
            }
            Way::Recorded => each.iter().for_each(|&it| self.commands.insert(it, bundle.clone())),
            Way::QueryWide => _ = self.world.all::<()>().insert(bundle),
        }
    }

    /// `expected` counts the entities, those with the added component and those in the team.
    fn step(
        &mut self,
        expected: [usize; 3],
        change: impl FnOnce(&mut Self, &[Entity]),
    ) -> Duration {
        let entities: Vec<_> = self.world.query::<Entity>().into_iter().collect();
        let started = Instant::now();
        change(self, &entities);
        self.commands.apply(&mut self.world);
        let time = started.elapsed();

        let in_team = self.world.query::<Entity>().sharing(&Team(1)).count();
        assert_eq!([self.world.len(), self.world.query::<&A>().count(), in_team], expected);
        time
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_way_takes_every_step() {
        assert_eq!(super::times(crate::Scale::Small).lines.len(), super::STEPS.len());
    }
}
