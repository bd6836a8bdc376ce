//! Speed, the choice of a path, and going after another agent.

mod long_searches;
mod moving_sites;
pub mod trail;

use std::num::NonZeroU8;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

use self::trail::*;
use crate::harness::*;

const UNREACHABLE: Outcome = Outcome::Failed(Failure::Unreachable);

fn drawn_positions(sim: &Sim) -> Vec<[f32; 3]> {
    let mut instances = Vec::new();
    sim.fill_instances(1.0, &mut instances);
    instances.iter().map(|instance| instance.position).collect()
}

#[test]
fn a_walk_takes_its_cost_over_the_speed() {
    for ghosts in GHOSTS_AND_SOLIDS {
        let ticks = |request: Request<GoTo>, cost| {
            let mut sim = cast(ghosts, open_ground(11, 11), &[(0, 0)]);
            sim.set_speeds(id(0), 3.0, 6.0).unwrap();
            sim.set_cost(cell(1, 0), NonZeroU8::new(cost).unwrap()).unwrap();
            sim.order(id(0), request).unwrap();
            watch(&mut sim, 200);
            sim.ticks()
        };
        assert_eq!(ticks(Request::go_to(cell(10, 0)), 1), 100);
        assert_eq!(ticks(Request::go_to(cell(10, 10)), 1), 142);
        assert_eq!(ticks(Request::go_to(cell(10, 0)).running(), 1), 50);
        assert_eq!(ticks(Request::go_to(cell(1, 0)), 7), 70);
        assert_eq!(ticks(Request::go_to(cell(0, 0)), 1), 1);
    }
}

#[test]
fn a_fast_agent_spends_its_movement_round_corners_and_stops_at_the_end() {
    for ghosts in GHOSTS_AND_SOLIDS {
        let mut sim = cast(ghosts, grid(&[".....", "####.", ".....", ".####", "....."]), &[(0, 0)]);
        sim.set_speeds(id(0), 210.0, 210.0).unwrap();
        let order = send(&mut sim, 0, cell(3, 4));
        let mut events = Vec::new();
        for expected in [cell(3, 2), cell(2, 4), cell(3, 4), cell(3, 4)] {
            events.extend(run(&mut sim, 1));
            assert_eq!(cell_of(&sim, 0), expected);
            // A solid agent's steps are timed to a 1,024th of a tick.
            let slack = if ghosts == AgentKinds::ALL { 0.0 } else { 0.05 };
            let drawn = glam::Vec3::from(drawn_positions(&sim)[0]);
            assert!(drawn.abs_diff_eq(sim.space().position_of(expected).into(), slack), "{drawn}");
        }
        assert_eq!(ends(&events, order), [(3, Outcome::Succeeded)]);
    }
}

#[test]
fn equal_paths_do_not_make_an_agent_alternate_even_if_it_is_ordered_again_and_again() {
    let rows = ["...........", ".#########.", "..........."];
    for period in [1, 4, 15] {
        let mut sim = puppets(grid(&rows), &[(0, 1)]);
        let mut trail = vec![cell(0, 1)];
        for tick in 0..121 {
            if tick % period == 0 {
                sim.cancel_orders(id(0)).unwrap();
                send(&mut sim, 0, cell(10, 1));
            }
            run(&mut sim, 1);
            trail.push(cell_of(&sim, 0));
        }
        trail.dedup();
        assert_eq!((trail.len(), cell_of(&sim, 0)), (13, cell(10, 1)), "{period}: {trail:?}");
    }
}

#[test]
fn agents_that_start_and_finish_in_different_orders_keep_their_own_positions() {
    // Each has a row of its own, and every walk begins and ends at another time.
    let starts: Vec<_> = (0..12).map(|row| (0, row)).collect();
    let mut sim = puppets(open_ground(9, 12), &starts);
    let walks: Vec<(u64, u16)> =
        (0..12).map(|row| (row * 7 % 12, 1 + row as u16 * 5 % 8)).collect();
    for tick in 0..100 {
        for (row, &(_, length)) in (0..).zip(&walks).filter(|(_, walk)| walk.0 == tick) {
            send(&mut sim, row, cell(length, row as u16));
        }
        run(&mut sim, 1);
        for ((row, &(start, length)), drawn) in (0..).zip(&walks).zip(drawn_positions(&sim)) {
            let tenths = (tick + 1).saturating_sub(start).min(10 * u64::from(length)) as u16;
            assert_eq!(cell_of(&sim, row.into()), cell(tenths / 10, row));
            assert!((drawn[0] - 0.5 - f32::from(tenths) / 10.0).abs() < 1e-4, "{row}: {drawn:?}");
            assert_eq!(drawn[2], f32::from(row) + 0.5);
        }
    }
}

#[test]
fn paths_on_weighted_ground_are_optimal_by_search_and_by_field() {
    for seed in 0..6 {
        let random = &mut Random::new(seed, []);
        let mut sim = without_bodies(brisk_crowd(rubble(20, random), 16, random));
        for _ in 0..150 {
            let cost = NonZeroU8::new(1 + random.below(5) as u8).unwrap();
            sim.set_cost(any_open_cell(sim.map(), random), cost).unwrap();
        }
        if seed % 2 == 1 {
            // Few searches fit this, so most go on over several ticks.
            tune(&mut sim, |budget| (budget.searches, budget.field_count) = (64, 16));
        }
        let exits = [(); 3].map(|()| any_open_cell(sim.map(), random));
        for exit in exits {
            sim.add_site(Site::new(SiteKind::EXIT, exit)).unwrap();
        }
        let mut order = |number| match any_open_cell(sim.map(), random) {
            _ if number < 4 => {
                (send(&mut sim, number, Destination::Nearest(SiteKind::EXIT)), exits.to_vec())
            }
            goal => (send(&mut sim, number, goal), vec![goal]),
        };
        let orders: Vec<_> = (0..16).map(&mut order).collect();

        let (trails, grid) = (watch(&mut sim, 1000), sim.map().grid());
        for (number, (order, goals)) in orders.iter().enumerate() {
            let walked = trails.cost(grid, number);
            let expected = cheapest(grid, trails.cells[number][0], goals)
                .map_or((UNREACHABLE, 0), |cost| (Outcome::Succeeded, cost));
            assert_eq!((outcome(&trails.events, *order), walked), expected, "{seed}, {number}");
        }
    }
}

#[test]
fn a_path_with_more_turns_than_an_agent_stores_is_walked_without_a_pause() {
    let is_open = |Cell { x, y }| x % 2 == 0 || y == if x % 4 == 1 { 2 } else { 0 };
    let mut sim = puppets(Grid::from_fn(29, 3, is_open).unwrap(), &[(0, 0)]);
    send(&mut sim, 0, cell(28, 0));
    let trails = watch(&mut sim, 600);
    assert_eq!((trails.cells[0].len(), sim.ticks(), sim.counters().paths), (57, 560, 3));
}

#[test]
fn an_agent_is_shown_walking_from_one_walk_into_the_next_and_idle_after_the_last() {
    let exit = Destination::Nearest(SiteKind::EXIT);
    let walk = |name, to: Destination| {
        Primitive::new(name, Operator::request(move |_, _, _| Some(Request::go_to(to))))
    };
    let any_seat = SiteChoice::AnyNear(SiteKind::SEAT, 20);
    let sit = Operator::request(move |_, _, _| Some(Request::sit(any_seat, seconds(1))));
    let steps = ["gate", "exit", "friend", "well", "sit", "home", "wait"];
    let domain = domain()
        .compound(Compound::new("round").method(Method::new("round").subtasks(steps)))
        .primitive(walk("gate", cell(2, 0).into()))
        .primitive(walk("exit", exit))
        .primitive(walk("friend", id(1).into()))
        .primitive(walk("well", cell(9, 0).into()))
        .primitive(Primitive::new("sit", sit))
        .primitive(walk("home", cell(13, 0).into()));
    let rules = rules().kind(THINKER, "guard", domain.build("round").unwrap());
    let mut sim = Sim::new(rules, open_ground(14, 2), Settings::default()).unwrap();
    sim.add_site(Site::new(SiteKind::EXIT, cell(4, 0))).unwrap();
    sim.add_site(Site::new(SiteKind::SEAT, cell(11, 0))).unwrap();
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(8, 1))).unwrap();
    let mut shown = Vec::new();
    for _ in 0..200 {
        run(&mut sim, 1);
        shown.push(agent(&sim, 0).animation);
    }
    shown.dedup();
    let [idle, walk] = [Animation::IDLE, Animation::WALK];
    assert_eq!(shown[..3], [idle, walk, Animation::SIT]);
    assert!(shown.ends_with(&[walk, idle]) && cell_of(&sim, 0) == cell(13, 0), "{shown:?}");
}

#[test]
fn a_runner_catches_a_walker_and_stops_beside_it_with_few_paths() {
    let mut sim = puppets(open_ground(90, 20), &[(0, 19), (30, 0)]);
    let chase = sim.order(id(0), Request::go_to(id(1)).running()).unwrap();
    send(&mut sim, 1, cell(89, 0));
    let caught = (0..580).find_map(|_| ends(&run(&mut sim, 1), chase).pop());
    assert_eq!(caught.map(|end| end.1), Some(Outcome::Succeeded));
    assert!(step_cost(sim.map().grid(), cell_of(&sim, 0), cell_of(&sim, 1)).is_some());
    assert_eq!(agent(&sim, 1).animation, Animation::WALK);
    assert!(sim.counters().paths < 20, "{:?}", sim.counters());
}

#[test]
fn a_pursuer_goes_round_a_wall_and_does_not_reach_across_a_corner() {
    let mut sim = puppets(grid(&["....", "..#.", ".#..", "...."]), &[(1, 1), (2, 2)]);
    let chase = send(&mut sim, 0, id(1));
    let trails = watch(&mut sim, 200);
    assert_eq!(outcome(&trails.events, chase), Outcome::Succeeded);
    assert!([cell(2, 3), cell(3, 2)].contains(&cell_of(&sim, 0)), "{:?}", trails.cells);
}

#[test]
fn two_who_go_after_each_other_meet_on_one_side_of_an_obstacle() {
    for seed in 0..8 {
        let random = &mut Random::new(seed, []);
        let side = 3 + seed as u16 % 8;
        let is_open = |Cell { x, y }| [x, y].iter().any(|&at| at == 0 || at == side);
        let ring = Grid::from_fn((side + 1).into(), (side + 1).into(), is_open).unwrap();
        let start = any_open_cell(&nav::NavMap::new(ring.clone()), random);
        let mut sim = puppets(ring, &[(start.x, start.y), (side - start.x, side - start.y)]);
        let orders = [send(&mut sim, 0, id(1)), send(&mut sim, 1, id(0))];
        let trails = watch(&mut sim, 1000);
        assert_eq!(orders.map(|it| outcome(&trails.events, it)), [Outcome::Succeeded; 2]);
    }
}

#[test]
fn a_pursuit_outlives_a_wall_on_the_cell_where_the_other_was() {
    let mut sim = puppets(open_ground(30, 3), &[(0, 1), (25, 1)]);
    let chase = send(&mut sim, 0, id(1));
    send(&mut sim, 1, cell(27, 1));
    run(&mut sim, 25);
    sim.set_open(cell(25, 1), false).unwrap();
    assert_eq!(outcome(&watch(&mut sim, 400).events, chase), Outcome::Succeeded);
}

#[test]
fn a_pursuer_sets_out_on_a_long_way_round_to_one_who_keeps_moving_nearby() {
    // The other paces behind a wall, and no search round that fits the budget.
    let is_open = |Cell { x, y }| (x != 30 || y == 57) && (x % 4 != 3 || y % 4 != 3);
    let mut sim = puppets(Grid::from_fn(60, 60, is_open).unwrap(), &[(29, 0), (31, 0)]);
    tune(&mut sim, |budget| (budget.searches, budget.fields) = (64, 128));
    sim.set_speeds(id(0), 9.0, 9.0).unwrap();
    let chase = send(&mut sim, 0, id(1));
    for lap in 0..20 {
        send(&mut sim, 1, cell(if lap % 2 == 0 { 35 } else { 31 }, 0));
    }
    assert_eq!(outcome(&run(&mut sim, 750), chase), Outcome::Succeeded);
}

#[test]
fn a_pursuit_fails_once_the_other_is_gone_or_out_of_reach() {
    let end_after = |change: fn(&mut Sim) -> Result<(), Error>| {
        let mut sim = puppets(grid(&["....................#."]), &[(0, 0), (19, 0)]);
        let chase = send(&mut sim, 0, id(1));
        run(&mut sim, 5);
        change(&mut sim).unwrap();
        outcome(&run(&mut sim, 12), chase)
    };
    assert_eq!(end_after(|sim| sim.remove(id(1))), Outcome::Failed(Failure::PartnerGone));
    assert_eq!(end_after(|sim| sim.withdraw(id(1))), Outcome::Failed(Failure::PartnerGone));
    assert_eq!(end_after(|sim| sim.set_open(cell(10, 0), false)), UNREACHABLE);
    assert_eq!(end_after(|sim| sim.teleport(id(1), cell(21, 0))), UNREACHABLE);
}
