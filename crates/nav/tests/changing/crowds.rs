//! A crowd leaves a town while cells on its paths keep closing and opening.

use std::collections::VecDeque;

use throng_nav::{Cell, Guidance};

use crate::common::{Random, is_legal_step, map_from_fn};
use crate::world::World;

const TICKS_PER_STEP: u32 = 10;

struct Walker {
    cell: Cell,
    next_tick: u32,
    has_started: bool,
}

#[derive(Debug, Default)]
struct Outcome {
    ticks: u32,
    lagging_ticks: u32,
    /// Of walkers that had started.
    longest_wait: u32,
    most_waiting: u32,
}

#[test]
fn a_crowd_leaves_a_changing_town_nearly_as_fast_as_with_instant_repairs() {
    let (ideal, lagging) = (evacuate(1_000_000), evacuate(50));
    assert_eq!(ideal.lagging_ticks, 0);
    assert!(lagging.lagging_ticks > lagging.ticks * 2 / 3, "{lagging:?}");
    assert!(lagging.ticks < ideal.ticks * 5 / 4, "{lagging:?}, {ideal:?}");
    assert!(lagging.longest_wait <= 30 && lagging.most_waiting <= 20, "{lagging:?}");
}

/// Closes a cell on some path, or opens one again.
fn disturb(world: &mut World, closed: &mut VecDeque<Cell>, random: &mut Random) {
    if closed.len() > 8 {
        return world.toggle(closed.pop_front().unwrap());
    }
    let mut cell = world.map.grid().nearest_open(random.cell(world.map.grid())).unwrap();
    for _ in 0..random.below(40) {
        if let Guidance::Step(step) = world.guide(cell) {
            cell = cell.step(step);
        }
    }
    if world.guide(cell) != Guidance::Arrived {
        world.toggle(cell);
        closed.push_back(cell);
    }
}

fn evacuate(max_work: u32) -> Outcome {
    let mut random = Random(3);
    let map = map_from_fn(90, 90, |cell| cell.x % 11 < 3 || cell.y % 9 < 2);
    let mut open_cell = || map.nth_open_cell(random.bits() as u32 % map.open_count()).unwrap();
    let exits = [open_cell(), open_cell()];
    let walker = |_| Walker { cell: open_cell(), next_tick: 0, has_started: false };
    let mut walkers = Vec::from_iter((0..600).map(walker));
    let mut world = World::new(map, exits);
    let mut closed = VecDeque::new();
    let mut outcome = Outcome::default();

    while !walkers.is_empty() {
        outcome.ticks += 1;
        let tick = outcome.ticks;
        assert!(tick < 3000, "{} walkers are left", walkers.len());
        if tick % 3 == 0 {
            disturb(&mut world, &mut closed, &mut random);
        }
        world.advance(max_work);
        outcome.lagging_ticks += u32::from(!world.field.is_settled());

        let mut waiting = 0;
        walkers.retain_mut(|walker| {
            if walker.next_tick > tick {
                return true;
            }
            walker.cell = world.map.grid().nearest_open(walker.cell).unwrap();
            match world.guide(walker.cell) {
                Guidance::Arrived => return false,
                Guidance::Step(step) => {
                    assert!(is_legal_step(world.map.grid(), walker.cell, step));
                    let (cell, next_tick) = (walker.cell.step(step), tick + TICKS_PER_STEP);
                    *walker = Walker { cell, next_tick, has_started: true };
                }
                Guidance::Pending => {
                    world.field.request(walker.cell);
                    if walker.has_started {
                        waiting += 1;
                        outcome.longest_wait =
                            outcome.longest_wait.max(tick + 1 - walker.next_tick);
                    }
                }
                Guidance::Unreachable => walker.next_tick = tick + 1,
            }
            true
        });
        outcome.most_waiting = outcome.most_waiting.max(waiting);
    }
    world.settle();
    world.check();
    outcome
}
