//! Parties that move: escorts, and those who carry.

use std::time::Duration;

use npc_sim::nav::{Cell, Door, Keys, Link};
use npc_sim::*;

use crate::clinic::*;

fn two_rooms() -> nav::Grid {
    grid(&[
        "......##############......",
        "......##############......",
        "..........................",
        "......##############......",
        "......##############......",
    ])
}

/// Runs until the order ends. Returns its outcome, and the most that agents 0 and 1 were apart on the way.
fn travel(sim: &mut Sim, order: RequestId) -> (Outcome, u16) {
    let mut widest = 0;
    for _ in 0..6000 {
        if let Some(&(_, outcome)) = ends(&run(sim, 1)).iter().find(|it| it.0 == order) {
            return (outcome, widest);
        } else if sim.party(id(0)).unwrap().unwrap().has_begun {
            // One who is on a link has no cell.
            let [one, other] = [0, 1].map(|it| sim.agent(id(it)).unwrap().cell);
            widest = widest.max(one.zip(other).map_or(0, |(one, other)| distance(one, other)));
        }
    }
    panic!("it never ended:\n{}\n{}", sim.explain(id(0)).unwrap(), sim.explain(id(1)).unwrap());
}

#[test]
fn an_escort_fetches_its_charge_and_keeps_close_whoever_is_faster() {
    with_both_bodies(|settings| {
        for (speeds, guard) in [([3, 3], 0), ([9, 2], 0), ([2, 9], 0), ([3, 3], 25)] {
            let mut sim = puppets(two_rooms(), settings, &[(guard, 0), (4, 4)]);
            (0..2).for_each(|it| sim.set_speeds(id(it), speeds[it as usize] as f32, 9.0).unwrap());
            let order = sim.order(id(0), Request::escort(id(1), Cell::new(24, 4))).unwrap();
            run_until(&mut sim, |kind| matches!(kind, EventKind::Met { .. }));
            let (set_out, slowest) = (sim.ticks(), speeds[0].min(speeds[1]));
            assert_eq!(cell_of(&sim, 1), Cell::new(4, 4));

            let (outcome, widest) = travel(&mut sim, order);
            assert_eq!((outcome, cell_of(&sim, 1)), (Outcome::Succeeded, Cell::new(24, 4)));
            assert!(widest <= 3 && distance(cell_of(&sim, 0), cell_of(&sim, 1)) <= 1, "{widest}");
            // The way is about 22 cells long.
            let ticks = sim.ticks() - set_out;
            assert!(ticks < 32 * 30 / slowest, "{ticks} ticks at {speeds:?} from {guard}");
        }
    });
}

#[test]
fn three_carry_from_a_site_which_they_give_up_to_one_that_moves() {
    with_both_bodies(|settings| {
        let mut sim = puppets(two_rooms(), settings, &[(0, 0), (5, 0), (5, 4)]);
        let [store, ward] = [Cell::new(1, 3), Cell::new(25, 0)]
            .map(|cell| sim.add_site(Site::new(BED, cell)).unwrap());
        let order = sim.order(id(0), lift(1, 2, 9999).claiming(store).moving_to(ward)).unwrap();
        run_to_start(&mut sim);
        assert_eq!((cell_of(&sim, 0), sim.claims_on(store)), (Cell::new(1, 3), Ok(0)));
        assert_eq!(calls(&run(&mut sim, 60)), [Call::Tick; 60]);

        sim.move_site(ward, Cell::new(23, 4)).unwrap();
        let events = run_to_end(&mut sim, order);
        assert_eq!(calls(&events).last(), Some(&Call::Stop(Status::Ended(Outcome::Succeeded))));
        assert_eq!(cell_of(&sim, 0), Cell::new(23, 4));
        assert!((0..3).all(|it| distance(cell_of(&sim, it), Cell::new(23, 4)) <= 2));
        assert!((0..3).all(|it| actions_of(&sim, it).is_empty()));
    });
}

#[test]
fn a_walk_together_ends_for_both_and_leaves_the_leader_its_own_speed() {
    type Blow = fn(&mut Sim, SiteId);
    let cases: [(Blow, _); 4] = [
        (|sim, _| sim.cancel_orders(id(0)).unwrap(), Outcome::Cancelled),
        (|sim, _| sim.withdraw(id(0)).unwrap(), failed(Failure::Withdrawn)),
        (|sim, gate| sim.remove_site(gate).unwrap(), failed(Failure::SiteGone)),
        (|sim, _| sim.set_open(Cell::new(18, 2), false).unwrap(), failed(Failure::Unreachable)),
    ];
    with_both_bodies(|settings| {
        for (blow, expected) in cases {
            let mut sim = puppets(two_rooms(), settings, &[(0, 2), (1, 2)]);
            sim.set_speeds(id(0), 1.0, 1.0).unwrap();
            let gate = sim.add_site(Site::new(SiteKind::EXIT, Cell::new(25, 2))).unwrap();
            let order = sim.order(id(0), Request::escort(id(1), gate)).unwrap();
            run(&mut sim, 100);
            blow(&mut sim, gate);
            assert_eq!(outcome(&run_to_end(&mut sim, order), order), expected);
            assert_eq!([0, 1].map(|it| actions_of(&sim, it).len()), [0, 0]);

            run(&mut sim, 70);
            let on = Cell::new(cell_of(&sim, 1).x + 3, 2);
            let walk = sim.order(id(1), Request::go_to(on)).unwrap();
            assert_eq!(outcome(&run(&mut sim, 35), walk), Outcome::Succeeded);
        }
    });
}

#[test]
fn the_leader_waits_for_one_who_has_fallen_behind() {
    with_both_bodies(|settings| {
        let mut sim = puppets(hall(), settings, &[(9, 5), (10, 5)]);
        let order = sim.order(id(0), Request::escort(id(1), Cell::new(23, 5))).unwrap();
        run(&mut sim, 30);
        sim.teleport(id(0), Cell::new(0, 0)).unwrap();
        let before = cell_of(&sim, 1);
        run(&mut sim, 80);
        assert!(distance(before, cell_of(&sim, 1)) <= 2);
        assert_eq!(sim.audit(Duration::from_secs(1)).stuck, 0);
        assert_eq!(travel(&mut sim, order).0, Outcome::Succeeded);
    });
}

#[test]
fn a_guard_can_lend_its_keys_for_the_walk_and_no_longer() {
    const STAFF: Keys = Keys::key(0);
    with_both_bodies(|settings| {
        let mut sim = puppets(two_rooms(), settings, &[(0, 0), (4, 4)]);
        sim.set_door(Cell::new(12, 2), Door::new().for_keys(STAFF)).unwrap();
        sim.set_keys(id(0), STAFF).unwrap();
        let escort = Request::escort(id(1), Cell::new(24, 4));
        let order = sim.order(id(0), escort.clone()).unwrap();
        assert_eq!(travel(&mut sim, order).0, failed(Failure::Unreachable));

        let order = sim.order(id(0), escort.lending_keys()).unwrap();
        run(&mut sim, 40);
        let (hash, mut sim) = (sim.state_hash(), Sim::load(rules(), &saved(&sim)[..]).unwrap());
        assert_eq!(sim.state_hash(), hash);
        assert_eq!(travel(&mut sim, order).0, Outcome::Succeeded);
        let escape = sim.order(id(1), Request::go_to(Cell::new(0, 0))).unwrap();
        assert_eq!(outcome(&run(&mut sim, 3), escape), failed(Failure::Unreachable));
    });
}

#[test]
fn an_escort_takes_the_stairs() {
    with_both_bodies(|settings| {
        let mut sim = puppets(grid(&["........#........"; 3]), settings, &[(0, 0), (2, 2)]);
        sim.add_link(Link::stairs(Cell::new(6, 1), Cell::new(10, 1))).unwrap();
        let order = sim.order(id(0), Request::escort(id(1), Cell::new(16, 1))).unwrap();
        assert_eq!(travel(&mut sim, order).0, Outcome::Succeeded);
        assert_eq!([0, 1].map(|it| distance(cell_of(&sim, it), Cell::new(16, 1))), [1, 0]);
    });
}
