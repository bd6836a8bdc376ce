//! Cells that close and open while agents walk.

use std::num::NonZeroU8;

use npc_sim::htn::Primitive;
use npc_sim::nav::Cell;
use npc_sim::*;

use crate::harness::*;
use crate::walking::trail::*;

const EXIT: Destination = Destination::Nearest(SiteKind::EXIT);

/// Runs `check` for an agent that has a route of its own to `goal`, and for one that follows a field.
fn by_route_and_by_field(rows: &[&str], goal: Cell, check: impl Fn(Sim, RequestId)) {
    for destination in [goal.into(), EXIT] {
        let mut sim = puppets(grid(rows), &[(0, 0)]);
        sim.add_site(Site::new(SiteKind::EXIT, goal)).unwrap();
        let order = send(&mut sim, 0, destination);
        check(sim, order);
    }
}

#[test]
fn a_wall_built_across_a_route_is_walked_round_whenever_it_is_built() {
    for delay in 0..38 {
        by_route_and_by_field(&["........"; 4], cell(7, 0), |mut sim, order| {
            run(&mut sim, delay);
            (0..3).for_each(|y| sim.set_open(cell(4, y), false).unwrap());
            let trails = watch(&mut sim, 200);
            assert!(trails.cells[0].contains(&cell(4, 3)), "{:?}", trails.cells);
            assert_eq!(outcome(&trails.events, order), Outcome::Succeeded);
        });
    }
}

#[test]
fn a_diagonal_step_is_given_up_when_a_cell_beside_it_closes() {
    by_route_and_by_field(&["..", ".."], cell(1, 1), |mut sim, _| {
        run(&mut sim, 13);
        sim.set_open(cell(1, 0), false).unwrap();
        assert_eq!(watch(&mut sim, 30).cells[0], [cell(0, 0), cell(0, 1), cell(1, 1)]);
    });
}

#[test]
fn a_wall_that_cuts_no_route_costs_no_path_and_no_time() {
    let mut sim = puppets(grid(&["....#....", "....#....", "........."]), &[(0, 0)]);
    send(&mut sim, 0, cell(8, 0));
    let mut undisturbed = puppets(sim.map().grid().clone(), &[(0, 0)]);
    send(&mut undisturbed, 0, cell(8, 0));
    for tick in 0..110 {
        sim.set_open(cell(3, 0), tick % 2 == 0).unwrap();
        run(&mut sim, 1);
        run(&mut undisturbed, 1);
    }
    assert_eq!((sim.counters(), sim.counters().arrivals), (undisturbed.counters(), 1));
}

#[test]
fn an_agent_that_a_wall_is_built_on_goes_to_the_nearest_open_cell_and_carries_on() {
    by_route_and_by_field(&["......", "......"], cell(5, 0), |mut sim, order| {
        sim.create(AgentSpec::new(id(1), PUPPET).at(cell(2, 0))).unwrap();
        run(&mut sim, 25);
        assert_eq!(cell_of(&sim, 0), cell(2, 0));
        sim.set_open(cell(2, 0), false).unwrap();
        assert_eq!(run(&mut sim, 1), []);
        // Three cells are as near, and this is the first in reading order.
        assert_eq!([cell_of(&sim, 0), cell_of(&sim, 1)], [cell(1, 0); 2]);
        assert_eq!(outcome(&watch(&mut sim, 100).events, order), Outcome::Succeeded);
        assert_eq!([cell_of(&sim, 0), cell_of(&sim, 1)], [cell(5, 0), cell(1, 0)]);
    });
}

#[test]
fn a_walk_fails_with_the_reason_when_its_goal_is_built_on_or_cut_off() {
    for (wall, failure) in [(9, Failure::Blocked), (5, Failure::Unreachable)] {
        // So many share a field.
        for count in [1, 100] {
            let mut sim = puppets(grid(&["#.#.......", "....######"]), &vec![(0, 1); count]);
            let orders: Vec<_> = (0..count as u32).map(|n| send(&mut sim, n, cell(9, 0))).collect();
            run(&mut sim, 15);
            assert_eq!(sim.counters().field_work > 0, count > 1);
            sim.set_open(cell(wall, 0), false).unwrap();
            let events = watch(&mut sim, 12).events;
            assert!(orders.iter().all(|&it| outcome(&events, it) == Outcome::Failed(failure)));
        }
    }
}

#[test]
fn an_edit_outside_the_map_or_of_the_last_open_cell_is_refused() {
    let mut sim = puppets(grid(&[".#"]), &[(0, 0)]);
    let (before, outside) = (sim.state_hash(), cell(2, 0));
    assert_eq!(sim.set_open(outside, true), Err(Error::OutsideMap(outside)));
    assert_eq!(sim.set_cost(outside, NonZeroU8::MAX), Err(Error::OutsideMap(outside)));
    assert_eq!(sim.set_open(cell(0, 0), false), Err(Error::LastOpenCell(cell(0, 0))));
    assert_eq!(sim.state_hash(), before);
}

#[test]
fn a_walled_in_agent_backs_off_and_sets_out_as_soon_as_the_wall_opens() {
    for destination in [cell(4, 0).into(), EXIT] {
        let leave = Operator::request(move |_, _, _| Some(Request::go_to(destination)));
        let domain = domain().primitive(Primitive::new("leave", leave)).build("leave").unwrap();
        let rules = rules().kind(THINKER, "prisoner", domain);
        let mut sim = Sim::new(rules, grid(&["..#..", "..#.."]), Settings::default()).unwrap();
        sim.add_site(Site::new(SiteKind::EXIT, cell(4, 0))).unwrap();
        sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
        for tick in 0..1500 {
            // Edits that join nothing are no reason to try again.
            sim.set_open(cell(4, 1), tick % 2 == 0).unwrap();
            run(&mut sim, 1);
        }
        let counters = *sim.counters();
        assert!((2..=12).contains(&counters.plans), "{counters:?}");
        assert!(counters.failures().eq([("unreachable", counters.requests)]));
        assert_eq!(counters.search_work, 0);
        assert!(counters.field_work < 20, "{counters:?}");

        sim.set_open(cell(2, 0), true).unwrap();
        run(&mut sim, 44);
        assert_eq!(cell_of(&sim, 0), cell(4, 0));
    }
}

const CROWD: u32 = 24;

/// Edits the map, and gives an agent a new destination. Returns the order.
fn stir(sim: &mut Sim, random: &mut Random) -> RequestId {
    for _ in 0..random.below(4) {
        let anywhere = cell(random.below(14) as u16, random.below(14) as u16);
        let ahead = sim.route(id(random.below(CROWD))).unwrap().nth(random.below(4) as usize);
        match random.below(8) {
            0 => sim.set_open(ahead.unwrap_or(anywhere), false),
            1 => sim.set_open(anywhere, false),
            2 => sim.set_cost(anywhere, NonZeroU8::new(1 + random.below(3) as u8).unwrap()),
            _ => sim.set_open(anywhere, true),
        }
        .unwrap();
    }
    let number = random.below(CROWD);
    sim.cancel_orders(id(number)).unwrap();
    match random.below(4) {
        0 => send(sim, number, EXIT),
        // Those with lower numbers never chase back, so every chase ends.
        1 if number > 0 => send(sim, number, id(random.below(number))),
        _ => send(sim, number, any_open_cell(sim.map(), random)),
    }
}

#[test]
fn under_random_edits_nobody_steps_into_a_wall_or_cuts_a_corner_and_every_order_ends() {
    let (mut steps, mut rescues) = (0, 0);
    for seed in 0..12 {
        let random = &mut Random::new(seed, []);
        let mut sim = brisk_crowd(rubble(14, random), CROWD, random);
        sim.add_site(Site::new(SiteKind::EXIT, any_open_cell(sim.map(), random))).unwrap();
        if seed % 2 == 1 {
            tune(&mut sim, |it| (it.searches, it.fields, it.field_count) = (64, 64, 12));
        }
        let (mut orders, mut events) = (Vec::new(), Vec::new());
        for tick in 0..200 {
            orders.push(stir(&mut sim, random));
            let before: Vec<_> = sim.agents().map(|agent| agent.cell.unwrap()).collect();
            events.extend(run(&mut sim, 1));
            let grid = sim.map().grid();
            for (agent, before) in sim.agents().zip(before) {
                let (from, to) = (grid.nearest_open(before).unwrap(), agent.cell.unwrap());
                let is_legal = from == to || step_cost(grid, from, to).is_some();
                assert!(is_legal, "seed {seed}, tick {tick}, from {before}: {agent:?}");
                (steps, rescues) =
                    (steps + u32::from(from != to), rescues + u32::from(from != before));
            }
        }
        events.extend(watch(&mut sim, 2000).events);
        assert!(orders.iter().all(|&order| ends(&events, order).len() == 1), "seed {seed}");
    }
    assert!(steps > 5000 && rescues > 20, "{steps} steps, {rescues} agents built on");
}
