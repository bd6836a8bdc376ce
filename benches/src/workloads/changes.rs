//! Workloads that change which entities and components exist.

use super::worlds::fragmented;
use crate::adapter::script::{self, Script};
use crate::adapter::{Batch, Changes, Ecs, Marks};
use crate::checksum::{self, Sum};
use crate::components::{A, Columns, body};
use crate::engines::{on_every_engine, throng_toggle_in_pass};
use crate::random::shuffled;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side};

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let (few, rows, many) = (scale.of(10_000), scale.of(100_000), scale.of(1_000_000));
    let (tenth, mix_each) = (rows / 10, rows / 16);
    let all = move || 0..rows;
    let scattered = move || shuffled(rows, 0).into_iter().take(tenth);
    let mix_commands = script::mix_commands(mix_each * 16);
    vec![
        Row::new("Batch spawn 10,000", (few, "entity"), move || {
            Ok(on_every_engine!(W => spawn_batch::<W>(few)))
        }),
        Row::new("Immediate add, remove", (2 * rows, "change"), move || {
            Ok(on_every_engine!(W => add_remove(rows, all(), W::add_remove_now())))
        }),
        Row::new("Deferred add, remove: all", (2 * rows, "command"), move || {
            Ok(on_every_engine!(W => add_remove(rows, all(), W::add_remove_deferred())))
        }),
        Row::new("Deferred add, remove: 10%", (2 * tenth, "command"), move || {
            Ok(on_every_engine!(W => add_remove(rows, scattered(), W::add_remove_deferred())))
        }),
        Row::new("Deferred add, remove: 20 of 400", (2 * 20, "command"), move || {
            let few = || shuffled(400, 0).into_iter().take(20);
            Ok(on_every_engine!(W => add_remove(400, few(), W::add_remove_deferred())))
        }),
        Row::new("Deferred despawn, spawn: 10%", (2 * tenth, "command"), move || {
            Ok(on_every_engine!(W => scripted(W::of_bodies(rows).0, script::write_turnover)))
        }),
        Row::new("Deferred mix", (mix_commands, "command"), move || {
            Ok(on_every_engine!(W => scripted(fragmented::<W>(16, mix_each), script::write_mix)))
        }),
        Row::new("Query-wide tag on 1,000,000", (2 * many, "change"), move || {
            Ok(on_every_engine!(W => tag_all::<W>(many)))
        }),
        Row::new("Toggle by handle", (2 * rows, "toggle"), move || {
            Ok(on_every_engine!(W => toggle(rows, W::toggle)))
        })
        .against(&[Engine::Shipyard]),
        Row::new("Toggle in a pass", (2 * rows, "toggle"), move || {
            Ok(on_every_engine!(
                W => toggle(rows, W::toggle),
                throng => toggle(rows, throng_toggle_in_pass)
            ))
        })
        .against(&[Engine::Shipyard]),
    ]
}

fn spawn_batch<World: Changes>(rows: usize) -> Side {
    let batch = Batch { rows: (0..rows).map(body).collect(), columns: Columns::default() };
    let start_afresh = |world: &mut World, batch: &mut Batch| {
        *world = World::empty();
        if batch.columns.positions.is_empty() {
            batch.columns = Columns::new(batch.rows.len());
        }
    };
    let checksum = |world: &mut World, _: &Batch| checksum::bodies(world);
    let ways = <World as Changes>::spawn_batch();
    Side::prepared(World::ENGINE, ways, World::empty(), batch, start_afresh, checksum)
}

fn add_remove<World: Ecs>(
    rows: usize,
    marked: impl Iterator<Item = usize>,
    ways: Ways<World, Marks<World>>,
) -> Side {
    let (world, entities) = World::of_bodies(rows);
    let marks = marked.map(|row| (entities[row], A(row as u32))).collect();
    Side::new(World::ENGINE, ways, world, marks, |world, _| checksum::bodies_and_extras(world))
}

fn scripted<World: Changes>(world: World, write: fn(&mut World, &mut Script<World>)) -> Side {
    let checksum = |world: &mut World, _: &Script<World>| checksum::bodies_and_extras(world);
    Side::prepared(World::ENGINE, World::play(), world, Script::new(), write, checksum)
}

fn tag_all<World: Changes>(rows: usize) -> Side {
    Side::new(World::ENGINE, World::tag_all(), World::of_bodies(rows).0, (), |world, ()| {
        let mut tagged = Sum::default();
        world.each_tagged(|position| tagged.add(position, position));
        checksum::sequence([tagged.0, checksum::bodies(world)])
    })
}

fn toggle<World: Changes>(
    rows: usize,
    ways: impl Fn(&mut World, &[World::Entity]) -> Ways<World, Vec<World::Entity>>,
) -> Side {
    let (mut world, entities) = World::of_bodies(rows);
    Side::new(World::ENGINE, ways(&mut world, &entities), world, entities, |world, _| {
        let mut switched_on = Sum::default();
        world.each_switched_on(|position| switched_on.add(position, position));
        switched_on.0
    })
}
