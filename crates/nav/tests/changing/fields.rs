//! Flow fields are right, lazy, and cheap to mend.

use std::hash::{Hash, Hasher};

use proptest::prelude::*;
use throng_nav::{Cell, Direction, FlowField, Guidance};

use crate::common::{cells, map_from_fn};
use crate::world::{Action, World, config, cost, hash_of, worlds};

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_field_is_safe_in_mid_repair_and_optimal_once_settled((grid, goals, actions) in worlds()) {
        let mut world = World::from_spots(&grid, &goals);
        let mut requested = Vec::new();
        for action in actions {
            world.apply(action);
            if let Action::Request(spot) = action {
                requested.push(spot.on(&grid));
            }
            requested.retain(|&cell| world.guide(cell) != Guidance::Unreachable);
            if let Action::Advance(_) = action {
                world.check();
            }
        }
        world.settle();
        world.check();
        prop_assert!(requested.iter().all(|&cell| world.guide(cell) != Guidance::Pending));
        world.request_all();
        world.settle();
        world.check();
        prop_assert!(cells(&grid).all(|cell| world.guide(cell) != Guidance::Pending));
    }
}

/// A wall along row 20 with a door near the goal, and a gap further on.
fn world_with_a_door(side: u16) -> (World, Cell) {
    let map = map_from_fn(side, side, |cell| cell.y != 20 || cell.x == 10 || cell.x == 25);
    let mut world = World::new(map, [Cell::new(10, 15)]);
    world.field.request(Cell::new(10, 25));
    world.settle();
    (world, Cell::new(10, 20))
}

#[test]
fn a_field_grows_only_as_far_as_it_is_asked() {
    let (mut world, _) = world_with_a_door(1000);
    assert_eq!(world.field.distance(Cell::new(10, 25)), Some(10 * 2378));
    assert_eq!(world.guide(Cell::new(10, 40)), Guidance::Pending);
    assert!(world.field.bytes() < 12_000);

    let before = hash_of(&world.field);
    world.toggle(Cell::new(500, 500));
    world.field.request(Cell::new(10, 25));
    world.field.request(Cell::new(1000, 0));
    assert_eq!((world.advance(100), hash_of(&world.field)), (0, before));
}

#[test]
fn a_swinging_door_makes_a_field_neither_creep_nor_allocate() {
    let (mut world, door) = world_with_a_door(300);
    let swing = |world: &mut World, times| {
        for time in 0..times {
            // Some swings come in mid-repair.
            for max_work in [100, 700, 1500].into_iter().take(1 + time % 3) {
                world.toggle(door);
                world.advance(max_work);
            }
            world.settle();
            assert!(matches!(world.guide(Cell::new(10, 25)), Guidance::Step(_)));
        }
    };
    swing(&mut world, 30);
    assert_eq!(allocation_counter::measure(|| swing(&mut world, 30)).count_total, 0);
    assert_eq!(world.field.distance(Cell::new(10, 70)), None);
    assert!(world.field.bytes() < 60_000);
}

#[test]
fn the_work_of_a_repair_follows_what_the_edit_affects() {
    let work = [40, 160].map(|side| {
        let mut world = World::new(map_from_fn(side, side, |_| true), [Cell::new(0, 0)]);
        world.request_all();
        assert!(world.settle() > u32::from(side * side));
        world.toggle(Cell::new(20, 9));
        let work = world.settle();
        world.check();
        work
    });
    assert!(work[0] == work[1] && work[0] < 100, "{work:?}");
}

#[test]
fn walkers_keep_going_during_a_long_repair_even_in_front_of_the_wall() {
    let (mut world, door) = world_with_a_door(100);
    world.request_all();
    world.settle();
    world.toggle(door);
    let pending = |world: &World| {
        cells(world.map.grid()).filter(|&cell| world.guide(cell) == Guidance::Pending).count()
    };
    assert_eq!(pending(&world), 1);
    for round in 0.. {
        if world.advance(1000) == 0 {
            assert!(round > 10);
            break;
        }
        assert!(pending(&world) <= usize::from(round < 4), "round {round}");
    }
    assert_eq!(world.guide(door.step(Direction::South)), Guidance::Step(Direction::East));
}

#[test]
fn no_stream_of_edits_keeps_a_far_cell_pending() {
    // The first edit changes every distance. The second cuts the walker off half of the time.
    for (edited, max_work) in [(Cell::new(1, 0), 1), (Cell::new(1, 0), 30), (Cell::new(4, 1), 30)] {
        for period in 1..5 {
            let map = map_from_fn(200, 3, |cell| cell.x != 4 || cell.y == 1);
            let (mut world, walker) = (World::new(map, [Cell::new(0, 0)]), Cell::new(199, 1));
            let is_served = (0..60_000 / max_work).any(|tick| {
                if tick % period == 0 {
                    world.toggle(edited);
                }
                world.advance(max_work);
                if world.guide(walker) == Guidance::Pending {
                    world.field.request(walker);
                }
                matches!(world.guide(walker), Guidance::Step(_))
            });
            assert!(is_served, "{edited} every {period} ticks, with {max_work} work");
        }
    }
}

#[test]
fn a_goal_that_moves_in_every_tick_does_not_keep_a_far_cell_pending() {
    for (others, max_work) in [(0, 30), (0, 300), (1, 30)] {
        let place = |tick: u32| Cell::new(tick as u16 % 7, tick as u16 % 5);
        let goals = [place(0), Cell::new(20, 2)].into_iter().take(1 + others);
        let (mut world, walker) =
            (World::new(map_from_fn(200, 5, |_| true), goals), Cell::new(199, 1));
        let is_served = (0..30_000 / max_work).any(|tick| {
            world.field.add_goal(&world.map, place(tick + 1));
            world.field.remove_goal(&world.map, place(tick));
            world.field.request(walker);
            world.advance(max_work);
            matches!(world.guide(walker), Guidance::Step(_))
        });
        assert!(is_served, "with {others} fixed goals and {max_work} work");
    }
}

#[test]
fn a_distance_may_exceed_32_bits() {
    let mut map = map_from_fn(16_384, 1, |_| true);
    for x in 0..16_384 {
        map.set_cost(Cell::new(x, 0), cost(255)).unwrap();
    }
    let mut world = World::new(map, [Cell::new(0, 0)]);
    world.field.request(Cell::new(16_383, 0));
    world.settle();
    assert_eq!(world.field.distance(Cell::new(16_383, 0)), Some(16_383 * 255 * 2378));
}

#[test]
fn goals_are_sorted_and_unique_and_may_lie_off_the_map() {
    let map = map_from_fn(4, 4, |_| true);
    let [first, second] = [Cell::new(9, 0), Cell::new(0, 9)];
    let field = FlowField::new(&map, [second, first, second]);
    assert_eq!(field.goals(), [first, second]);
    for cell in [first, Cell::new(0, 0)] {
        assert_eq!(field.guide(&map, cell), Guidance::Unreachable);
    }
}

#[test]
fn a_field_does_not_fit_a_map_whose_edit_it_missed() {
    let (mut world, door) = world_with_a_door(50);
    assert!(world.field.fits(&world.map));
    assert!(!world.field.fits(&map_from_fn(50, 51, |_| true)));
    world.map.set_open(door, false).unwrap();
    assert!(!world.field.fits(&world.map));
}

#[test]
fn a_field_in_mid_repair_hashes_alike_on_every_platform() {
    /// FNV-1a, which takes only explicit bytes.
    struct Portable(u64);
    impl Hasher for Portable {
        fn write(&mut self, bytes: &[u8]) {
            for &byte in bytes {
                self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
            }
        }
        fn write_usize(&mut self, _: usize) {
            panic!("the width of a usize depends on the platform");
        }
        fn finish(&self) -> u64 {
            self.0
        }
    }
    let (mut world, door) = world_with_a_door(50);
    world.toggle(door);
    assert_eq!(world.advance(200), 200);
    let mut hasher = Portable(0xCBF2_9CE4_8422_2325);
    world.field.hash(&mut hasher);
    assert_eq!(hasher.finish(), 14507044644237191558);
}
