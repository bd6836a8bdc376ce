//! Jobs and items behind doors and on other floors.

use npc_sim::nav::{Door, Keys, Link};

use crate::harness::*;

const STAFF: Keys = Keys::key(0);

/// Two floors side by side, whose stairs are at their far ends.
fn two_floors(agents: &[(AgentKind, u16, u16)], stairs: fn(Cell, Cell) -> Link) -> Sim {
    let mut sim = yard(&["....................#...................."; 20], agents);
    sim.add_link(stairs(cell(0, 0), cell(40, 0)).cost(2)).unwrap();
    sim
}

#[test]
fn a_job_behind_a_door_goes_to_one_with_the_key_once_the_door_is_unlocked() {
    let rows = ["......#..", ".........", "......#.."];
    let mut sim = yard(&rows, &[(WORKER, 5, 0), (WORKER, 0, 1)]);
    sim.set_door(cell(6, 1), Door::new().for_keys(STAFF).locked(true)).unwrap();
    sim.set_keys(id(1), STAFF).unwrap();
    let job = sim.post_job(Job::new(DIG, cell(8, 0))).unwrap();
    run(&mut sim, 60);
    check_explains(&sim, 1, "Open jobs: 1 out of its reach.");
    sim.set_locked(cell(6, 1), false).unwrap();
    run(&mut sim, 30);
    assert_eq!(sim.job(job).unwrap().worker, Some(id(1)));
    run_until(&mut sim, |sim| sim.jobs().count() == 0);
}

#[test]
fn an_item_behind_a_door_needs_the_key() {
    let mut sim = yard(&["....."], &[(PUPPET, 0, 0)]);
    sim.set_door(cell(2, 0), Door::new().for_keys(STAFF)).unwrap();
    sim.add_item(PLANK, cell(4, 0)).unwrap();
    assert_eq!(carry_out(&mut sim, Request::pick_up(PLANK)), Outcome::Failed(Failure::Unreachable));
    sim.set_keys(id(0), STAFF).unwrap();
    assert_eq!(carry_out(&mut sim, Request::pick_up(PLANK)), Outcome::Succeeded);
}

#[test]
fn what_is_just_up_the_stairs_beats_hundreds_that_are_nearer_in_a_straight_line() {
    let mut sim = two_floors(&[(PORTER, 1, 0)], Link::stairs);
    for cell in (10..40).filter(|&x| x != 20).flat_map(|x| (8..20).map(move |y| cell(x, y))) {
        sim.post_job(Job::new(HAUL, cell)).unwrap();
        sim.add_item(PLANK, cell).unwrap();
    }
    let job = sim.post_job(Job::new(HAUL, cell(39, 1))).unwrap();
    let plank = sim.add_item(PLANK, cell(40, 2)).unwrap();
    run_until(&mut sim, |sim| sim.jobs().any(|it| it.worker.is_some()));
    assert_eq!(sim.job(job).unwrap().worker, Some(id(0)));
    run_until(&mut sim, |sim| sim.job(job).is_err());
    assert_eq!(sim.item(plank).unwrap().cell, cell(39, 1));
}

#[test]
fn the_worker_by_the_stairs_gets_the_job_unless_they_lead_the_other_way() {
    let down_only = |bottom, top| Link::stairs(top, bottom).one_way();
    for (stairs, winner) in [(Link::stairs as fn(_, _) -> _, 0), (down_only, 1)] {
        let mut sim = two_floors(&[(WORKER, 1, 0), (WORKER, 28, 0)], stairs);
        run(&mut sim, 5);
        let job = sim.post_job(Job::new(DIG, cell(39, 1))).unwrap();
        run(&mut sim, 1);
        assert_eq!(sim.job(job).unwrap().worker, Some(id(winner)));
    }
}
