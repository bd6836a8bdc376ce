//! Workloads that read and write values: iteration, systems and random access.

use std::sync::atomic::Ordering::Relaxed;

use thousands::Separable;

use super::worlds::{churned, fragmented};
use crate::adapter::{Ecs, Lookups, Passes, RunCount, Total};
use crate::components::{Columns, Velocity, boid};
use crate::engine::is_native_build;
use crate::engines::{on_every_engine, throng_for_loop, throng_serial_tick};
use crate::kernels::{Integrate, Invert, Kernel};
use crate::random::shuffled;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

const VECS: Engine = Engine::Other("plain Vecs");
const SERIAL: Engine = Engine::Other("Throng, serial");

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let mut table = Vec::new();
    for count in [10_000, 1_000_000] {
        let (name, rows) = (format!("Iterate {}", count.separate_with_commas()), scale.of(count));
        let contest =
            move || Ok(on_every_engine!(W => pass(bodies::<W>(rows), W::iterate)).and(vecs(rows)));
        let row = Row::new(name, (rows, "row"), contest);
        table.push(if is_native_build() { row.against(&[VECS]) } else { row });
    }

    let rows = scale.of(10_000);
    table.push(Row::new("Steering closure", (rows, "row"), move || {
        Ok(on_every_engine!(W => pass(boids::<W>(rows), W::steer)))
    }));
    table.push(Row::new("Plain for loop", (rows, "row"), move || {
        Ok(on_every_engine!(
            W => pass(bodies::<W>(rows), W::iterate),
            throng => pass(bodies(rows), throng_for_loop)
        ))
    }));

    let rows = scale.of(1_000_000);
    table.push(Row::new("Iterate 1,000,000 after churn", (rows, "row"), move || {
        Ok(on_every_engine!(W => pass(churned::<W>(rows), W::iterate)))
    }));
    for count in [26, 1000] {
        let name = format!("Iterate {} archetypes of 20", count.separate_with_commas());
        let archetypes = scale.of(count);
        table.push(Row::new(name, (archetypes * 20, "row"), move || {
            Ok(on_every_engine!(W => pass(fragmented::<W>(archetypes, 20), W::iterate)))
        }));
    }

    let parallel = |rows| on_every_engine!(W => pass(bodies::<W>(rows), W::parallel::<Integrate>));
    table.push(Row::new("Parallel iterate 1,000,000", (rows, "row"), move || Ok(parallel(rows))));
    for count in [1000, 10_000] {
        let (name, rows) =
            (format!("Parallel iterate {}", count.separate_with_commas()), scale.of(count));
        let contest = move || Ok(parallel(rows).and(serial_tick(rows)));
        table.push(Row::new(name, (rows, "row"), contest).against(&[SERIAL]));
    }

    let rows = scale.of(1000);
    table.push(Row::new("Heavy compute", (rows, "row"), move || {
        Ok(on_every_engine!(W => pass(bodies::<W>(rows), W::parallel::<Invert>)))
    }));
    let rows = scale.of(40_000);
    table.push(Row::new("Three systems on 40,000", (rows, "row"), move || {
        Ok(on_every_engine!(W => three_systems::<W>(rows)))
    }));
    table.push(Row::new("100 empty systems", (100, "system"), move || {
        Ok(on_every_engine!(W => empty_systems::<W>(100)))
    }));

    for count in [10_000, 1_000_000] {
        let (name, rows) =
            (format!("Random get {}", count.separate_with_commas()), scale.of(count));
        table.push(Row::new(name, (rows, "get"), move || {
            Ok(on_every_engine!(W => random_get(rows, W::random_get)))
        }));
    }
    table
}

fn bodies<World: Ecs>(rows: usize) -> World {
    World::of_bodies(rows).0
}

fn boids<World: Ecs>(rows: usize) -> World {
    let mut world = World::empty();
    (0..rows).for_each(|row| world.spawn_boid(boid(row)));
    world
}

/// A side that writes positions and velocities only.
fn pass<World: Ecs>(mut world: World, ways: fn(&mut World) -> Ways<World>) -> Side {
    Side::new(World::ENGINE, ways(&mut world), world, (), motion)
}

fn motion<World: Ecs>(world: &mut World, (): &()) -> u64 {
    checksum::column::<Velocity, _>(world)
}

pub(crate) fn vecs(rows: usize) -> Side {
    let ways = Ways::new().way("zip", |columns: &mut Columns, ()| {
        Integrate::apply_to_slices(&mut columns.positions, &columns.velocities)
    });
    Side::new(VECS, ways, Columns::new(rows), (), |columns, ()| {
        checksum::slices(&columns.positions, &columns.velocities)
    })
}

fn serial_tick(rows: usize) -> Side {
    Side::new(SERIAL, throng_serial_tick(), bodies(rows), (), motion)
}

fn three_systems<World: Passes>(rows: usize) -> Side {
    let mut world = bodies::<World>(rows);
    Side::new(World::ENGINE, world.three_systems(), world, (), |world, ()| checksum::bodies(world))
}

fn empty_systems<World: Passes>(systems: usize) -> Side {
    let (mut world, counts) = (World::empty(), (0..systems).map(|_| RunCount::default()));
    let counts: Vec<_> = counts.collect();
    Side::new(World::ENGINE, world.empty_systems(&counts), world, counts, |_, counts| {
        checksum::sequence(counts.iter().map(|count| count.0.load(Relaxed)))
    })
}

pub(super) fn random_get<World: Ecs>(
    rows: usize,
    ways: impl Fn(&mut World, &[World::Entity]) -> Ways<World, Lookups<World>>,
) -> Side {
    let (mut world, entities) = World::of_bodies(rows);
    let entities: Vec<_> = shuffled(rows, 0).into_iter().map(|row| entities[row]).collect();
    let ways = ways(&mut world, &entities);
    Side::new(World::ENGINE, ways, world, (entities, Total(0)), |_, (_, total)| total.0)
}
