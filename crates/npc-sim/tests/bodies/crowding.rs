//! Many agents and one cell, and more agents than cells.

use crate::*;

const MIDDLE: Cell = Cell::new(12, 12);

fn cells_in_use(sim: &Sim) -> usize {
    BTreeSet::from_iter(sim.agents().filter_map(|agent| agent.cell)).len()
}

fn set_ghosts(sim: &mut Sim, ghosts: AgentKinds) -> Result<(), Error> {
    let mut settings = sim.settings();
    settings.ghosts = ghosts;
    sim.set_settings(settings)
}

#[test]
fn many_who_are_sent_to_one_cell_gather_round_it_and_succeed() {
    for destination in [MIDDLE.into(), Destination::Nearest(SiteKind::EXIT)] {
        let starts = Vec::from_iter((0..48).map(|n| (n / 2, n % 2 * 24)));
        let mut sim = coarse(puppets(open_ground(25, 25), &starts));
        sim.add_site(Site::new(SiteKind::EXIT, MIDDLE)).unwrap();
        let orders = Vec::from_iter((0..48).map(|number| send(&mut sim, number, destination)));
        succeed(&mut sim, &orders, 20);
        // They would just fit within four cells of it.
        assert_eq!(sim.agents_near(MIDDLE, 7).count(), 48, "{}", picture(&sim));
        assert_eq!(sim.agents_near(MIDDLE, 0).count(), 1);
    }
}

/// Sends so many through a door in the wall at x = 8 to `goal`, and counts those who end up inside.
fn gather_beyond_door(door_width: u16, (room_depth, goal): (u32, u16), count: u16) -> usize {
    let is_open = |Cell { x, y }| x != 8 || (6..6 + door_width).contains(&y);
    let starts = Vec::from_iter((0..count).map(|n| (n / 13, n % 13)));
    let mut sim = coarse(puppets(Grid::from_fn(9 + room_depth, 13, is_open).unwrap(), &starts));
    let orders = Vec::from_iter((0..count).map(|it| send(&mut sim, it.into(), cell(goal, 6))));
    succeed(&mut sim, &orders, 90);
    run(&mut sim, 10);
    sim.agents().filter(|agent| agent.cell.unwrap().x > 8).count()
}

#[test]
fn a_crowd_that_is_sent_just_inside_a_door_goes_in() {
    for (door_width, goal, count) in [(1, 9, 5), (1, 9, 30), (1, 12, 30), (2, 10, 30), (3, 9, 20)] {
        let inside = gather_beyond_door(door_width, (12, goal), count);
        // In a wide door, one may be pushed back beside the last who comes in.
        let least = usize::from(count + 1 - door_width);
        assert!(inside >= least, "{inside}, with a door of {door_width} and the goal at {goal}");
    }
}

#[test]
fn those_for_whom_a_room_has_no_space_succeed_before_its_door() {
    let inside = gather_beyond_door(1, (1, 9), 20);
    assert!((1..=13).contains(&inside), "{inside}");
}

#[test]
fn a_walker_gets_through_a_crowd_whose_plans_send_it_to_one_cell_again_and_again() {
    let gather = Operator::request(|_, _, _| Some(Request::go_to(cell(9, 0))));
    let domain = domain().primitive(htn::Primitive::new("gather", gather)).build("gather").unwrap();
    let rules = rules().kind(THINKER, "fan", domain);
    let mut sim = coarse(Sim::new(rules, open_ground(10, 1), Settings::default()).unwrap());
    let spec =
        |n| AgentSpec::new(id(n), if n == 0 { PUPPET } else { THINKER }).at(cell(n as u16, 0));
    sim.create_all((0..7).map(spec)).unwrap();
    run(&mut sim, 80);
    assert_eq!(sim.audit(seconds(2)), Audit::default(), "{}", picture(&sim));
    let order = send(&mut sim, 0, cell(8, 0));
    succeed(&mut sim, &[order], 30);
}

#[test]
fn two_hundred_who_are_put_on_one_cell_are_apart_in_ten_seconds() {
    let stack = |ghosts| coarse(cast(ghosts, open_ground(25, 25), &[(MIDDLE.x, MIDDLE.y); 200]));
    let created = stack(AgentKinds::NONE);
    let mut placed = coarse(puppets(open_ground(25, 25), &[]));
    for number in 0..200 {
        placed.create(AgentSpec::new(id(number), PUPPET)).unwrap();
        placed.place(id(number), MIDDLE).unwrap();
    }
    let mut embodied = stack(AgentKinds::ALL);
    set_ghosts(&mut embodied, AgentKinds::NONE).unwrap();
    let mut under_way = reloaded(&created);
    run(&mut under_way, 5);

    for mut sim in [reloaded(&under_way), created, placed, embodied] {
        (sim.ticks()..100).for_each(|_| sim.tick());
        assert_eq!((cells_in_use(&sim), sim.agents_near(MIDDLE, 11).count()), (200, 200));
        assert!(sim.agents().all(|agent| agent.animation == Animation::IDLE));
    }
}

#[test]
fn those_who_find_no_room_walk_apart_once_there_is_some() {
    let mut sim = coarse(puppets(grid(&["..#....."]), &[(0, 0); 5]));
    run(&mut sim, 30);
    assert_eq!(cells_in_use(&sim), 2);
    sim.set_open(cell(2, 0), true).unwrap();
    run(&mut sim, 40);
    assert_eq!(cells_in_use(&sim), 5);
}

#[test]
fn more_solid_agents_than_open_cells_is_an_error_that_changes_nothing() {
    let refusal = Err(Error::TooCrowded { agents: 4, open_cells: 3 });
    let mut sim = puppets(grid(&["..#."]), &[(0, 0); 3]);
    sim.create(AgentSpec::new(id(3), PUPPET)).unwrap();
    let before = sim.state_hash();
    assert_eq!(sim.create(AgentSpec::new(id(4), PUPPET).at(cell(0, 0))), refusal);
    assert_eq!(sim.place(id(3), cell(0, 0)), refusal);
    assert_eq!(sim.state_hash(), before);

    set_ghosts(&mut sim, AgentKinds::ALL).unwrap();
    sim.place(id(3), cell(0, 0)).unwrap();
    let before = sim.state_hash();
    assert_eq!(set_ghosts(&mut sim, AgentKinds::NONE), refusal);
    assert_eq!(sim.state_hash(), before);
}

#[test]
fn walkers_arrive_whenever_they_gain_and_lose_their_bodies() {
    for period in [1, 7, 25] {
        let mut sim = puppets(open_ground(9, 2), &[(0, 0), (0, 1), (8, 0), (8, 1)]);
        let goals = [cell(8, 1), cell(8, 0), cell(0, 1), cell(0, 0)];
        let orders = Vec::from_iter((0..).zip(goals).map(|(n, goal)| send(&mut sim, n, goal)));
        for ghosts in GHOSTS_AND_SOLIDS.repeat(2) {
            run(&mut sim, period);
            set_ghosts(&mut sim, ghosts).unwrap();
            sim = reloaded(&sim);
        }
        let events = watch(&mut sim, 300).events;
        assert!(orders.iter().all(|&order| outcome(&events, order) == Outcome::Succeeded));
    }
}

#[test]
fn a_ghost_and_a_solid_agent_pass_through_each_other() {
    let rules = rules().kind(THINKER, "ghost", domain().build("wait").unwrap());
    let settings = with_ghosts(AgentKinds::NONE.with(THINKER));
    let mut sim = Sim::new(rules, open_ground(6, 1), settings).unwrap();
    sim.create(AgentSpec::new(id(0), PUPPET).at(cell(0, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), THINKER).at(cell(5, 0))).unwrap();
    let orders = [send(&mut sim, 0, cell(5, 0)), send(&mut sim, 1, cell(0, 0))];
    assert_eq!(succeed(&mut sim, &orders, 2), 5 * TICKS_PER_STEP);
}
