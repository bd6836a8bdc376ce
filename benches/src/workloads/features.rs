//! Workloads for hooks, relations, change detection and queries built at run time.

use crate::adapter::{Features, Groups, Tally, Walked, Writes};
use crate::checksum::{self, Sum};
use crate::components::{A, Velocity, body};
use crate::engines::on_engines;
use crate::kernels::{Kernel, Localize};
use crate::random::shuffled;
use crate::{Row, Scale, Side};

const SOURCES_PER_TARGET: usize = 100;

macro_rules! on_full_engines {
    ($($side:tt)*) => { on_engines!([bevy_ecs::world::World, flecs_ecs::core::World] $($side)*) };
}

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let (few, rows) = (scale.of(10_000), scale.of(100_000));
    vec![
        Row::new("Hooks on 10%", (2 * (rows / 10), "command"), move || {
            Ok(on_full_engines!(W => hooks::<W>(rows)))
        }),
        Row::new("Relation: add, walk, remove", (rows, "pair"), move || {
            Ok(on_full_engines!(W => relations::<W>(rows)))
        }),
        Row::new("Change filter: 1%", (rows / 100, "write"), move || {
            Ok(on_full_engines!(W => change_filter::<W>(rows)))
        }),
        Row::new("Run-time query 10,000", (few, "row"), move || {
            Ok(on_full_engines!(W => dynamic_query::<W>(few)))
        }),
    ]
}

fn hooks<World: Features>(rows: usize) -> Side {
    let (mut world, entities) = World::of_bodies(rows);
    let marked = shuffled(rows, 0).into_iter().take(rows / 10);
    let marks = marked.map(|row| (entities[row], A(row as u32 + 1))).collect();
    // Steps that were timed earlier on this thread have left their sums.
    Tally::take();
    Side::new(World::ENGINE, world.hooks(), world, marks, |world, _| {
        let mut hooked = Sum::default();
        world.each_hooked(|position, mark| hooked.add(position, mark));
        checksum::sequence([hooked.0, checksum::bodies(world)].into_iter().chain(Tally::take()))
    })
}

fn relations<World: Features>(pairs: usize) -> Side {
    let (mut world, entities) = World::of_bodies(pairs + pairs / SOURCES_PER_TARGET);
    let (sources, targets) = entities.split_at(pairs);
    let members = targets.iter().copied().zip(sources.chunks(SOURCES_PER_TARGET).map(Vec::from));
    let groups = Groups { members: members.collect(), walked: Walked(0) };
    Side::new(World::ENGINE, world.relations(), world, groups, |world, groups| {
        let mut pairs = Sum::default();
        world.each_pair(|source, target| pairs.add(source, target));
        checksum::sequence([pairs.0, groups.walked.0, checksum::bodies(world)])
    })
}

fn change_filter<World: Features>(rows: usize) -> Side {
    let mut world = World::empty();
    // Rows start up to date, so an engine that reports too many as changed loses only time.
    let spawn = |(transform, position, mut rotation, velocity)| {
        Localize::apply(&mut rotation, &transform);
        world.spawn_body((transform, position, rotation, velocity))
    };
    let entities: Vec<_> = (0..rows).map(body).map(spawn).collect();
    let writes = Writes::new(shuffled(rows, 0).into_iter().map(|row| entities[row]).collect());
    let ways = world.change_filter();
    Side::new(World::ENGINE, ways, world, writes, |world, _| checksum::bodies(world))
}

fn dynamic_query<World: Features>(rows: usize) -> Side {
    let mut world = World::of_bodies(rows).0;
    let ways = world.dynamic_query();
    Side::new(World::ENGINE, ways, world, (), |world, ()| checksum::column::<Velocity, _>(world))
}
