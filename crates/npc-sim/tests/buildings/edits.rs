//! An edit costs what it touches.

use std::collections::VecDeque;

use npc_sim::*;

use crate::harness::*;
use crate::house::*;

#[test]
fn beside_a_ring_of_snapshots_an_edit_copies_neither_the_map_nor_a_field() {
    let mut sim = puppets(open_ground(1024, 1024), &[(200, 200)]);
    sim.add_site(Site::new(SiteKind::EXIT, cell(0, 0))).unwrap();
    sim.order(id(0), Request::go_to(Destination::Nearest(SiteKind::EXIT))).unwrap();
    run(&mut sim, 12);
    assert!(sim.field_bytes() > 500_000);
    let bytes = on_threads(1, || {
        let mut snapshots = VecDeque::new();
        let mut edit = |x| {
            snapshots.push_back((sim.snapshot(), x));
            snapshots.drain(..snapshots.len().saturating_sub(3));
            allocation_counter::measure(|| sim.set_open(cell(x, 9), false).unwrap()).bytes_total
        };
        let bytes = Vec::from_iter((100..110).map(&mut edit));
        for (snapshot, x) in snapshots {
            sim.restore(&snapshot).unwrap();
            assert_eq!([x - 1, x].map(|x| sim.map().grid().is_open(cell(x, 9))), [false, true]);
        }
        bytes
    });
    assert!(bytes[0] > 250_000 && bytes[4..].iter().all(|&it| it < 50_000), "{bytes:?}");
}

#[test]
fn a_wall_far_ahead_is_never_walked_through() {
    for_both(|ghosts| {
        // The wall falls on the first leg, and then on the second.
        for wall in [cell(80, 0), cell(99, 60)] {
            let rows = Vec::from_iter(
                (0..70).map(|y| if y < 2 { ".".repeat(100) } else { "#".repeat(98) + ".." }),
            );
            let mut sim = house(&Vec::from_iter(rows.iter().map(String::as_str)), ghosts);
            let order = send(&mut sim, cell(0, 0), Keys::NONE, cell(99, 69));
            sim.set_speeds(id(0), 30.0, 30.0).unwrap();
            play(&mut sim, 5);
            sim.set_open(wall, false).unwrap();
            arrival(&play(&mut sim, 190), order);
        }
    });
}

#[test]
fn large_fields_grow_alike_on_any_number_of_threads() {
    let grow = || {
        let mut sim = puppets(open_ground(400, 400), &[(0, 0), (399, 0)]);
        for (number, kind) in [(0, SiteKind::EXIT), (1, SiteKind::PLACE)] {
            sim.add_site(Site::new(kind, cell(200, 200))).unwrap();
            sim.order(id(number), Request::go_to(Destination::Nearest(kind))).unwrap();
        }
        run(&mut sim, 12);
        assert!(sim.counters().field_work > 200_000);
        sim.state_hash()
    };
    assert_eq!(on_threads(1, grow), on_threads(3, grow));
}
