//! Snapshots of a world in which every value has changed, against copying its components' bytes.

use throng::{Snapshot, World};

use crate::adapter::Ecs;
use crate::components::{Columns, Position, Rotation, Transform, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin};
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

const MEMCPY: Engine = Engine::Other("memcpy");

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let rows = scale.of(100_000);
    let row = |name, ours: fn(usize) -> Side, plain: fn(usize) -> Side| {
        let contest =
            move || Ok(Contest { reference: plain(rows), sides: vec![ours(rows), plain(rows)] });
        Row::new(name, (rows, "entity"), contest).against(&[MEMCPY])
    };
    vec![row("Snapshot 100,000", snapshot, copy_out), row("Restore 100,000", restore, copy_back)]
}

fn snapshot(rows: usize) -> Side {
    let ways = Ways::new().way("snapshot_into", |world: &mut World, snapshot| {
        world.snapshot_into(snapshot).expect("bodies are plain data")
    });
    on_world(rows, ways, |_, snapshot| {
        let mut copy = World::new();
        copy.restore(snapshot).expect("bodies are plain data");
        checksum::bodies(&mut copy)
    })
}

fn restore(rows: usize) -> Side {
    let ways = Ways::new().way("restore", |world: &mut World, snapshot: &mut Snapshot| {
        world.restore(snapshot).expect("bodies are plain data")
    });
    on_world(rows, ways, |world, _| checksum::bodies(world))
}

fn on_world(
    rows: usize,
    ways: Ways<World, Snapshot>,
    checksum: fn(&mut World, &Snapshot) -> u64,
) -> Side {
    let world = World::of_bodies(rows).0;
    let snapshot = world.snapshot().expect("bodies are plain data");
    let change_all = |world: &mut World, _: &mut Snapshot| {
        let mut bodies =
            world.query_mut::<(&mut Transform, &mut Position, &mut Rotation, &mut Velocity)>();
        bodies.for_each(change);
    };
    Side::prepared(Engine::Throng, ways, world, snapshot, change_all, checksum)
}

fn copy_out(rows: usize) -> Side {
    on_vecs(rows, |live, saved| copy(live, saved), |_, saved| checksum::columns(saved))
}

fn copy_back(rows: usize) -> Side {
    on_vecs(rows, |live, saved| copy(saved, live), |live, _| checksum::columns(live))
}

fn on_vecs(
    rows: usize,
    step: fn(&mut Columns, &mut Columns),
    checksum: fn(&mut Columns, &Columns) -> u64,
) -> Side {
    let change_all = |live: &mut Columns, _: &mut Columns| {
        let Columns { transforms, positions, rotations, velocities } = live;
        let rows = transforms.iter_mut().zip(positions).zip(rotations).zip(velocities);
        rows.for_each(|(((a, b), c), d)| change((a, b, c, d)));
    };
    let ways = Ways::new().way("copy_from_slice", step);
    Side::prepared(MEMCPY, ways, Columns::new(rows), Columns::new(rows), change_all, checksum)
}

fn copy(from: &Columns, to: &mut Columns) {
    to.transforms.copy_from_slice(&from.transforms);
    to.positions.copy_from_slice(&from.positions);
    to.rotations.copy_from_slice(&from.rotations);
    to.velocities.copy_from_slice(&from.velocities);
}

fn change(body: (&mut Transform, &mut Position, &mut Rotation, &mut Velocity)) {
    let (transform, position, rotation, velocity) = body;
    Shift::apply(transform, velocity);
    Integrate::apply(position, velocity);
    Spin::apply(rotation, velocity);
    velocity.0.z += 1.0;
}
