//! Walking to sites that move, come and go.

use npc_sim::nav::Cell;
use npc_sim::*;

use super::trail::*;
use crate::budgets::divided_hall;
use crate::harness::*;

const EXIT: Destination = Destination::Nearest(SiteKind::EXIT);

/// Runs `check` with room for fields and with none, so that agents search.
fn by_field_and_by_search(mut sim: impl FnMut() -> Sim, check: impl Fn(Sim)) {
    for field_bytes in [1 << 20, 0] {
        let mut sim = sim();
        tune(&mut sim, |budget| budget.field_bytes = field_bytes);
        check(sim);
    }
}

fn add_exit(sim: &mut Sim, at: Cell) -> SiteId {
    sim.add_site(Site::new(SiteKind::EXIT, at)).unwrap()
}

/// Calls `change` before each tick until `order` succeeds, and returns the number of ticks.
#[track_caller]
fn ticks_to_arrive(sim: &mut Sim, order: RequestId, mut change: impl FnMut(&mut Sim, u16)) -> u16 {
    for tick in 1..2000 {
        change(sim, tick);
        if let [(_, outcome)] = ends(&run(sim, 1), order)[..] {
            assert_eq!(outcome, Outcome::Succeeded);
            return tick;
        }
    }
    panic!("it is still on its way: {:?}", agent(sim, 0));
}

#[test]
fn those_on_their_way_to_the_nearest_site_follow_when_sites_come_and_go() {
    let mut sim = puppets(open_ground(30, 1), &[(10, 0)]);
    let far = add_exit(&mut sim, cell(29, 0));
    let first = send(&mut sim, 0, EXIT);
    run(&mut sim, 25);
    let near = add_exit(&mut sim, cell(8, 0));
    assert_eq!(outcome(&watch(&mut sim, 70).events, first), Outcome::Succeeded);
    assert_eq!(cell_of(&sim, 0), cell(8, 0));

    sim.remove_site(near).unwrap();
    let second = send(&mut sim, 0, EXIT);
    run(&mut sim, 25);
    sim.remove_site(far).unwrap();
    assert_eq!(outcome(&watch(&mut sim, 15).events, second), Outcome::Failed(Failure::NoSite));
}

#[test]
fn other_sites_that_move_come_and_go_in_every_tick_cost_a_walker_no_time() {
    let start = || puppets(open_ground(60, 10), &[(10, 5)]);
    by_field_and_by_search(start, |mut sim| {
        add_exit(&mut sim, cell(0, 5));
        let [ferry, mut stall] = [59, 50].map(|x| add_exit(&mut sim, cell(x, 0)));
        let order = send(&mut sim, 0, EXIT);
        let ticks = ticks_to_arrive(&mut sim, order, |sim, tick| {
            sim.move_site(ferry, cell(59, tick % 10)).unwrap();
            sim.remove_site(stall).unwrap();
            stall = add_exit(sim, cell(40 + tick % 7, tick % 3));
        });
        assert!(ticks <= 104 && cell_of(&sim, 0) == cell(0, 5), "{ticks}");
    });
}

#[test]
fn nobody_arrives_where_the_nearest_site_no_longer_is() {
    for (speed, delay) in [(3.0, 5), (3.0, 30), (1000.0, 2), (100.0, 3)] {
        let start = || puppets(open_ground(30, 1), &[(10, 0)]);
        by_field_and_by_search(start, |mut sim| {
            sim.set_speeds(id(0), speed, speed).unwrap();
            // Two share a cell, which stays a goal until both have left it.
            let [near, _, twin] = [4, 29, 29].map(|x| add_exit(&mut sim, cell(x, 0)));
            let order = send(&mut sim, 0, EXIT);
            run(&mut sim, delay);
            [near, twin].into_iter().for_each(|site| sim.remove_site(site).unwrap());
            ticks_to_arrive(&mut sim, order, |_, _| {});
            assert_eq!(cell_of(&sim, 0), cell(29, 0));
        });
    }
}

#[test]
fn an_agent_gets_to_a_site_that_moves_in_every_tick_though_its_search_takes_many() {
    for is_nearest in [false, true] {
        let start = || puppets(divided_hall(40), &[(0, 0)]);
        by_field_and_by_search(start, |mut sim| {
            tune(&mut sim, |budget| (budget.searches, budget.fields) = (64, 256));
            sim.set_speeds(id(0), 15.0, 15.0).unwrap();
            let cart = add_exit(&mut sim, cell(39, 0));
            let order = send(&mut sim, 0, if is_nearest { EXIT } else { cart.into() });
            let ticks = ticks_to_arrive(&mut sim, order, |sim, tick| {
                sim.move_site(cart, cell(39, tick % 3)).unwrap();
            });
            assert_eq!(cell_of(&sim, 0), sim.site(cart).unwrap().cell);
            assert!(ticks < 350, "{ticks}");
        });
    }
}
