//! What a game takes from the simulation in each frame.

use glam::{Mat4, Vec3};
use npc_sim::*;

use crate::harness::*;

fn instances(sim: &Sim, fraction: f32) -> Vec<Instance> {
    let mut instances = Vec::new();
    sim.fill_instances(fraction, &mut instances);
    instances
}

#[track_caller]
fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 1e-3), "{actual} is not {expected:?}");
}

#[test]
fn events_stay_bounded_if_nobody_drains_them_and_the_newest_are_kept() {
    for (capacity, kept) in [(4, vec![17, 18, 19, 20]), (0, vec![])] {
        let mut sim = puppets(open_ground(1, 1), &[(0, 0)]);
        let mut settings = sim.settings();
        settings.event_capacity = capacity;
        sim.set_settings(settings).unwrap();
        sim.order(id(0), probe(0, 99, Slots::NONE)).unwrap();
        (0..20).for_each(|_| sim.tick());
        assert_eq!(sim.dropped_events(), u64::from(20 - capacity));
        assert_eq!(sim.drain_events().map(|event| event.tick).collect::<Vec<_>>(), kept);
        assert_eq!(sim.drain_events().count(), 0);
    }
}

#[test]
fn draining_drawing_and_the_space_do_not_affect_the_state() {
    let [mut watched, mut ignored] = [(); 2].map(|()| puppets(open_ground(4, 4), &[(0, 0)]));
    for sim in [&mut watched, &mut ignored] {
        sim.order(id(0), probe(0, 9, Slots::NONE).at(cell(1, 1))).unwrap();
    }
    watched.set_space(Space::new(3.0, [1.0; 3], UpAxis::Z).unwrap());
    for _ in 0..30 {
        run(&mut watched, 1);
        assert_eq!(instances(&watched, 0.5).len(), watched.agents_near(cell(0, 0), 9).count());
        ignored.tick();
        assert_eq!(watched.state_hash(), ignored.state_hash());
    }
}

#[test]
fn a_frame_lies_between_the_last_two_ticks_on_either_up_axis() {
    let cases = [(UpAxis::Y, [0.0, 0.0, 1.0]), (UpAxis::Z, [0.0, 1.0, 0.0])];
    for (up, south) in cases {
        let mut sim = ghosts(open_ground(1, 9), &[(0, 0)]);
        sim.set_space(Space::new(2.0, [10.0, 20.0, 30.0], up).unwrap());
        sim.order(id(0), Request::go_to(cell(0, 8))).unwrap();
        run(&mut sim, 5);
        for (fraction, cells) in [(0.0, 0.4), (0.5, 0.45), (1.0, 0.5), (7.0, 0.5), (f32::NAN, 0.5)]
        {
            let instance = instances(&sim, fraction)[0];
            let expected = Vec3::new(11.0, 20.0, 30.0) + Vec3::from(south) * (1.0 + 2.0 * cells);
            assert_near(instance.position, expected.into());
            let matrix = Mat4::from_cols_array(&instance.matrix());
            assert_near(matrix.transform_point3(Vec3::ZERO), expected.into());
            assert_near(matrix.transform_vector3(Vec3::X), south);
        }
    }
}

#[test]
fn a_teleport_is_not_drawn_as_a_dash() {
    let mut sim = puppets(open_ground(9, 9), &[(0, 0)]);
    run(&mut sim, 1);
    sim.teleport(id(0), cell(8, 8)).unwrap();
    for _ in 0..2 {
        assert_near(instances(&sim, 0.0)[0].position, [8.5, 0.0, 8.5]);
        run(&mut sim, 1);
    }
}

#[test]
fn the_buffer_is_refilled_with_the_model_and_animation_of_those_on_the_map() {
    let mut sim = puppets(open_ground(9, 9), &[]);
    let spec = |n| AgentSpec::new(id(n), PUPPET).at(cell(2 * n as u16, 0)).model(10 + n);
    sim.create_all((0..5).map(spec)).unwrap();
    let mut buffer = instances(&sim, 1.0);
    sim.order(id(1), Request::go_to(cell(8, 8))).unwrap();
    sim.order(id(2), Request::go_to(cell(8, 8)).running()).unwrap();
    sim.order(id(3), probe(0, 99, Slots::HANDS)).unwrap();
    sim.withdraw(id(4)).unwrap();
    run(&mut sim, 2);
    sim.fill_instances(1.0, &mut buffer);
    let name = |it: &Instance| sim.rules().animation_name(it.animation).unwrap();
    let seen: Vec<_> = buffer.iter().map(|it| (it.id.as_u128(), it.model, name(it))).collect();
    assert_eq!(seen, [(0, 10, "idle"), (1, 11, "walk"), (2, 12, "run"), (3, 13, "wave")]);
}

#[test]
fn a_space_converts_both_ways_and_refuses_numbers_that_are_not_finite() {
    for up in [UpAxis::Y, UpAxis::Z] {
        let space = Space::new(0.25, [-3.0, 5.0, 7.0], up).unwrap();
        for cell in [cell(0, 0), cell(3, 700), cell(u16::MAX, 1)] {
            assert_eq!(space.cell_at(space.position_of(cell)), Some(cell));
        }
        assert_eq!(space.cell_at([f32::NAN; 3]), None);
        for (size, x) in [(0.0, 0.0), (f32::NAN, 0.0), (1.0, f32::INFINITY)] {
            assert!(matches!(Space::new(size, [x; 3], up), Err(Error::OutOfRange { .. })));
        }
    }
}
