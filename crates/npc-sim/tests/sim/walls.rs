//! Cells that close and open while agents walk.

use std::num::NonZeroU8;

use npc_sim::htn::Primitive;
use npc_sim::nav::Cell;
use npc_sim::*;

use crate::harness::*;
use crate::walking::trail::*;

const EXIT: Destination = Destination::Nearest(SiteKind::EXIT);

/// Runs `check` for an agent that has a path of its own to `goal`, and for one that follows a field,
/// each as a ghost and with a body.
fn by_path_and_by_field(rows: &[&str], goal: Cell, check: impl Fn(Sim, RequestId)) {
    for (ghosts, destination) in
        GHOSTS_AND_SOLIDS.into_iter().flat_map(|it| [(it, goal.into()), (it, EXIT)])
    {
        let mut sim = cast(ghosts, grid(rows), &[(0, 0)]);
        sim.add_site(Site::new(SiteKind::EXIT, goal)).unwrap();
        let order = send(&mut sim, 0, destination);
        check(sim, order);
    }
}

#[test]
fn a_wall_built_across_a_path_is_walked_round_whenever_it_is_built() {
    for delay in [0, 1, 20, 29, 30, 39] {
        by_path_and_by_field(&["........"; 4], cell(7, 0), |mut sim, order| {
            run(&mut sim, delay);
            (0..3).for_each(|y| sim.set_open(cell(4, y), false).unwrap());
            let trails = watch(&mut sim, 200);
            assert!(trails.cells[0].contains(&cell(4, 3)), "{:?}", trails.cells);
            assert_eq!(outcome(&trails.events, order), Outcome::Succeeded);
        });
    }
}

#[test]
fn a_solid_agent_learns_of_a_distant_wall_before_its_next_step() {
    let mut sim = cast(AgentKinds::NONE, open_ground(100, 3), &[(0, 1)]);
    send(&mut sim, 0, cell(99, 1));
    run(&mut sim, 25);
    let crosses = |sim: &Sim| sim.route(id(0)).unwrap().any(|it| it == cell(90, 1));
    assert!(crosses(&sim));
    sim.set_open(cell(90, 1), false).unwrap();
    run(&mut sim, 12);
    assert!(!crosses(&sim));
    assert_eq!(sim.route(id(0)).unwrap().last(), Some(cell(99, 1)));
}

#[test]
fn a_diagonal_step_is_given_up_when_a_cell_beside_it_closes() {
    by_path_and_by_field(&["..", ".."], cell(1, 1), |mut sim, _| {
        run(&mut sim, 13);
        sim.set_open(cell(1, 0), false).unwrap();
        assert_eq!(watch(&mut sim, 30).cells[0], [cell(0, 0), cell(0, 1), cell(1, 1)]);
    });
}

#[test]
fn a_wall_that_cuts_no_path_costs_no_path_and_no_time() {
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
fn an_agent_that_a_wall_is_built_on_steps_back_and_carries_on() {
    by_path_and_by_field(&["......", "......"], cell(5, 0), |mut sim, order| {
        run(&mut sim, 25);
        assert_eq!(cell_of(&sim, 0), cell(2, 0));
        sim.create(AgentSpec::new(id(1), PUPPET).at(cell(2, 0))).unwrap();
        sim.set_open(cell(2, 0), false).unwrap();
        assert_eq!(run(&mut sim, 1), []);
        // The second has never walked, so it goes to the first of three cells in reading order.
        // Solid agents cannot both have that one.
        let row = u16::from(sim.settings().ghosts == AgentKinds::NONE);
        assert_eq!([cell_of(&sim, 0), cell_of(&sim, 1)], [cell(1, row), cell(1, 0)]);
        assert_eq!(outcome(&watch(&mut sim, 100).events, order), Outcome::Succeeded);
        assert_eq!([cell_of(&sim, 0), cell_of(&sim, 1)], [cell(5, 0), cell(1, 0)]);
    });
}

/// Walks an agent from `S` to `A`, closes `A` and each `x`, and expects it on `e`, or on `S` if there
/// is none. Without an `S` it is created on `A`. Tries the map in each of its eight orientations.
#[track_caller]
fn check_displacement(rows: &[&str]) {
    for orientation in 0..8 {
        let mut marks: Vec<Vec<char>> = rows.iter().map(|row| row.chars().collect()).collect();
        if orientation & 1 != 0 {
            marks.reverse();
        }
        if orientation & 2 != 0 {
            marks.iter_mut().for_each(|row| row.reverse());
        }
        if orientation & 4 != 0 {
            marks = (0..marks[0].len()).map(|x| marks.iter().map(|row| row[x]).collect()).collect();
        }
        let rows: Vec<String> = marks.iter().map(String::from_iter).collect();
        let marked = |wanted: &str| -> Vec<Cell> {
            let row = |(y, row): (u16, &Vec<char>)| {
                Vec::from_iter(
                    (0..).zip(row).filter(|it| wanted.contains(*it.1)).map(|it| cell(it.0, y)),
                )
            };
            (0..).zip(&marks).flat_map(row).collect()
        };
        let (here, start) = (marked("A")[0], marked("S").pop());
        let Cell { x, y } = start.unwrap_or(here);
        let mut sim = puppets(grid(&Vec::from_iter(rows.iter().map(String::as_str))), &[(x, y)]);
        send(&mut sim, 0, here);
        watch(&mut sim, 200);
        marked("Ax").into_iter().for_each(|wall| sim.set_open(wall, false).unwrap());
        run(&mut sim, 1);
        assert_eq!(Some(cell_of(&sim, 0)), marked("e").pop().or(start), "{rows:#?}");
    }
}

#[test]
fn a_closing_door_puts_an_agent_back_on_the_side_that_it_came_from() {
    check_displacement(&[".....", "##A##", "#.S.#", "#####"]);
    // The other side is nearer, and can be reached by another way.
    check_displacement(&[".....", "##A#.", "##x#.", "##x#.", "#.S.."]);
    // The passage bends.
    check_displacement(&["......", "#A####", "#xxxS#", "######"]);
    // It was crossing a thick wall at a slant.
    check_displacement(&["......", "xxxAxx", "xxxxxx", ".S.e..", "......"]);
}

#[test]
fn an_agent_steps_aside_from_a_wall_along_its_way_and_is_not_shut_in_for_no_reason() {
    check_displacement(&["##...#", "##...#", "SxxAx#", "...e..", "......"]);
    check_displacement(&["#...#", "#xAx#", "..e..", "....."]);
}

#[test]
fn an_agent_under_a_new_building_leaves_it_without_passing_an_older_wall() {
    check_displacement(&["###xxxx.", ".##xxxx.", "..#Axxxe", ".##xxxx.", "###xxxx."]);
    // The only way out is onwards.
    check_displacement(&["#######", ".#xAxe.", "#######"]);
}

#[test]
fn a_wall_that_opens_and_closes_between_two_ticks_is_no_way_out() {
    let mut sim = puppets(grid(&[".#....."]), &[(2, 0)]);
    sim.set_open(cell(1, 0), true).unwrap();
    (1..6).for_each(|x| sim.set_open(cell(x, 0), false).unwrap());
    run(&mut sim, 1);
    assert_eq!(cell_of(&sim, 0), cell(6, 0));
}

#[test]
fn a_wall_that_advances_pushes_an_agent_ahead_of_it_and_a_filled_room_lets_it_out() {
    let mut sim = puppets(grid(&["....#..."]), &[(2, 0)]);
    send(&mut sim, 0, cell(3, 0));
    watch(&mut sim, 20);
    for (wall, refuge) in [(3, 2), (2, 1), (1, 0), (0, 5)] {
        sim.set_open(cell(wall, 0), false).unwrap();
        run(&mut sim, 1);
        assert_eq!(cell_of(&sim, 0), cell(refuge, 0));
    }
}

#[test]
fn a_save_between_the_closing_and_the_tick_displaces_alike() {
    let mut sim = puppets(grid(&[".......", "#.#####", "#.....#"]), &[(5, 2)]);
    send(&mut sim, 0, cell(1, 1));
    watch(&mut sim, 100);
    [(1, 1), (1, 2), (2, 2)].iter().for_each(|&(x, y)| sim.set_open(cell(x, y), false).unwrap());
    let mut loaded = reloaded(&sim);
    run(&mut loaded, 1);
    assert_eq!(cell_of(&loaded, 0), cell(3, 2));
}

#[test]
fn a_walk_fails_with_the_reason_when_its_goal_is_built_on_or_cut_off() {
    for (wall, failure) in [(9, Failure::Blocked), (5, Failure::Unreachable)] {
        // So many share a field.
        for (ghosts, count) in [(AgentKinds::NONE, 1), (AgentKinds::ALL, 1), (AgentKinds::ALL, 100)]
        {
            let mut sim = cast(ghosts, grid(&["#.#.......", "....######"]), &vec![(0, 1); count]);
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
        for tick in 0..700 {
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
    for seed in 0..10 {
        let random = &mut Random::new(seed, []);
        let mut sim = brisk_crowd(rubble(14, random), CROWD, random);
        if seed >= 6 {
            sim = without_bodies(sim);
        }
        sim.add_site(Site::new(SiteKind::EXIT, any_open_cell(sim.map(), random))).unwrap();
        if seed % 2 == 1 {
            tune(&mut sim, |it| (it.searches, it.fields, it.field_count) = (64, 64, 12));
        }
        let (mut orders, mut events) = (Vec::new(), Vec::new());
        for tick in 0..200 {
            let earlier = sim.map().grid().clone();
            orders.push(stir(&mut sim, random));
            let before: Vec<_> = sim.agents().map(|agent| agent.cell.unwrap()).collect();
            events.extend(run(&mut sim, 1));
            let grid = sim.map().grid();
            for (agent, before) in sim.agents().zip(before) {
                let (is_built_on, to) = (!grid.is_open(before), agent.cell.unwrap());
                let is_legal = if is_built_on {
                    let was_or_is_open = |cell| earlier.is_open(cell) || grid.is_open(cell);
                    let passable = nav::Grid::from_fn(14, 14, was_or_is_open).unwrap();
                    let exits =
                        (0..196).map(|n| cell(n % 14, n / 14)).filter(|&it| grid.is_open(it));
                    let has_way_out = cheapest(&passable, before, &Vec::from_iter(exits)).is_some();
                    grid.is_open(to) && has_way_out == cheapest(&passable, before, &[to]).is_some()
                } else {
                    before == to || step_cost(grid, before, to).is_some()
                };
                assert!(is_legal, "seed {seed}, tick {tick}, from {before}: {agent:?}");
                steps += u32::from(before != to && !is_built_on);
                rescues += u32::from(is_built_on);
            }
        }
        events.extend(watch(&mut sim, 2000).events);
        assert!(orders.iter().all(|&order| ends(&events, order).len() == 1), "seed {seed}");
    }
    assert!(steps > 2500 && rescues > 10, "{steps} steps, {rescues} agents built on");
}
