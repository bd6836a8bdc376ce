//! `position += velocity` over the same bodies, from scattered objects to chunks.

use thousands::Separable;

use super::times::Times;
use crate::adapter::Ecs;
use crate::checksum::{self, Sum};
use crate::components::{Body, Velocity, body};
use crate::engines::throng_serial_tick;
use crate::kernels::{Integrate, Kernel};
use crate::random::shuffled;
use crate::row::Contest;
use crate::side::Ways;
use crate::workloads::vecs;
use crate::{Engine, Side, take_turns};

const SIZES: [usize; 3] = [10, 10_000, 1_000_000];

pub(super) fn times() -> Times {
    let mut times = Times { headings: vec!["Layout".into()], lines: Vec::new() };
    for rows in SIZES {
        let timings = take_turns(&mut checked_sides(rows), rows);
        times.headings.push(rows.separate_with_commas());
        times.lines.resize(timings.len(), Default::default());
        for ((name, line), timing) in times.lines.iter_mut().zip(timings) {
            *name = timing.engine.name();
            line.push(timing.nanoseconds().median);
        }
    }
    times
}

fn checked_sides(rows: usize) -> Vec<Side> {
    let sides = vec![boxes(rows), structs(rows), vecs(rows), tick(rows)];
    Contest { reference: structs(rows), sides }.check("layouts")
}

/// The order of visits is not that of the heap, as in a game that has run for a while.
fn boxes(rows: usize) -> Side {
    let mut boxes: Vec<_> = (0..rows).map(|row| Some(Box::new(body(row)))).collect();
    let boxes: Vec<_> = shuffled(rows, 0).into_iter().filter_map(|row| boxes[row].take()).collect();
    let ways = Ways::new().way("loop", |boxes: &mut Vec<Box<Body>>, ()| {
        boxes.iter_mut().for_each(|body| integrate(body))
    });
    let engine = Engine::Other("a Box for each object");
    Side::new(engine, ways, boxes, (), |boxes, ()| motion(boxes.iter().map(|body| **body)))
}

fn structs(rows: usize) -> Side {
    let ways =
        Ways::new().way("loop", |bodies: &mut Vec<Body>, ()| bodies.iter_mut().for_each(integrate));
    let (engine, bodies) = (Engine::Other("a Vec of structs"), (0..rows).map(body).collect());
    Side::new(engine, ways, bodies, (), |bodies, ()| motion(bodies.iter().copied()))
}

fn tick(rows: usize) -> Side {
    let world = throng::World::of_bodies(rows).0;
    Side::new(Engine::Throng, throng_serial_tick(), world, (), |world, ()| {
        checksum::column::<Velocity, _>(world)
    })
}

fn integrate((_, position, _, velocity): &mut Body) {
    Integrate::apply(position, velocity);
}

fn motion(bodies: impl Iterator<Item = Body>) -> u64 {
    let mut sum = Sum::default();
    bodies.for_each(|(_, position, _, velocity)| sum.add(position, velocity));
    sum.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_layout_gets_the_same_result() {
        assert_eq!(super::checked_sides(600).len(), 4);
    }
}
