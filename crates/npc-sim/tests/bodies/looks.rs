//! A crowd looks like people.

use glam::{Quat, Vec3};

use crate::*;

/// Open rows between two walls.
fn hall(length: u32, width: u16) -> Grid {
    Grid::from_fn(length, u32::from(width) + 2, |cell| (1..=width).contains(&cell.y)).unwrap()
}

#[test]
fn opposing_streams_form_lanes() {
    let mut sim = coarse(puppets(hall(40, 6), &[]));
    let (mut referee, random) = (Referee::new(&sim), &mut Random::new(1, []));
    // How often the next agent in a row was of the same stream, and of the other. By chance they are equal.
    let (mut alike, mut unlike, mut count) = (0, 0, 0);
    for tick in 0..400 {
        // Each comes in on any row, and means to keep to it.
        if tick % 2 == 0 {
            let ([from, to], y) =
                ([[0, 39], [39, 0]][count as usize % 2], 1 + random.below(6) as u16);
            sim.create(AgentSpec::new(id(count), PUPPET).at(cell(from, y))).unwrap();
            referee.excuse(&sim, id(count));
            send(&mut sim, count, cell(to, y));
            count += 1;
        }
        let arrived = Vec::from_iter(referee.tick(&mut sim).iter().map(|event| event.agent));
        sim.remove_all(arrived).unwrap();
        if tick > 150 && tick % 5 == 0 {
            let place = |it: Agent<_>| it.cell.map(|cell| ((cell.y, cell.x), it.id.as_u128() % 2));
            let middle = BTreeMap::from_iter(sim.agents_near(cell(20, 3), 10).filter_map(place));
            for (one, next) in middle.iter().zip(middle.iter().skip(1)) {
                alike += u32::from(one.0.0 == next.0.0 && one.1 == next.1);
                unlike += u32::from(one.0.0 == next.0.0 && one.1 != next.1);
            }
        }
    }
    assert!(alike > 3 * unlike && alike > 500, "{alike} to {unlike}");
    assert!(sim.counters().arrivals > 100, "{:?}", sim.counters());
}

#[test]
fn a_walker_keeps_off_a_wall_and_does_not_zigzag() {
    let mut sim = coarse(puppets(hall(30, 4), &[(0, 1)]));
    send(&mut sim, 0, cell(29, 1));
    let trail = &watch(&mut sim, 120).cells[0];
    let mut rows = Vec::from_iter(trail.iter().map(|cell| cell.y));
    assert!(rows.iter().filter(|&&y| y == 1).count() <= 5, "{rows:?}");
    rows.dedup();
    assert_eq!(rows, [1, 2, 1]);
}

#[test]
fn a_walker_who_goes_back_turns_round_over_several_ticks() {
    let mut sim = puppets(open_ground(3, 1), &[(2, 0)]);
    send(&mut sim, 0, cell(0, 0));
    let mut instances = Vec::new();
    let eastward = (0..12).map(|_| {
        sim.tick();
        sim.fill_instances(1.0, &mut instances);
        (Quat::from_array(instances[0].rotation) * Vec3::X).x
    });
    let eastward = Vec::from_iter(eastward);
    assert!(eastward.is_sorted_by(|earlier, later| earlier >= later), "{eastward:?}");
    assert!(eastward[0] > 0.9 && eastward[4].abs() < 0.1 && eastward[11] < -0.999, "{eastward:?}");
}
